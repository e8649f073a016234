import pytest

from tests.games.disputes.helpers import GAME, dispute
from tests.records import send, won


@pytest.fixture
def game(recorder):
    return send(recorder, GAME)


@pytest.fixture
def opened(viewer, game):
    """A viewer says that South, not East, won the first hand."""
    return dispute(viewer, game, correction=won(1))
