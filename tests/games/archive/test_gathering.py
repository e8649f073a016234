import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection
from django.utils import translation

from games import engine
from games.actors import Actor
from games.models import Club, Role
from games.problems import Conflict
from games.services import submission
from games.services.submission import submit
from tests.records import record


@pytest.fixture
def together(transactional_db, club):
    """Submits (record, author, language) entries so that all are waiting when the first gets its turn."""

    def send(body, author, language="en"):
        try:
            with translation.override(language):
                return submit(Club.objects.get(pk=club.pk), engine.read_record(body), Actor(Role.RECORDER, author))
        except Exception as error:
            return error
        finally:
            connection.close()

    def submit_all(*entries):
        gathering = submission._submitting.setdefault(club.pk, submission.Gathering())
        with ThreadPoolExecutor(len(entries)) as pool, gathering._turn:
            calls = []
            for entry in entries:
                calls.append(pool.submit(send, *entry))
                while len(gathering._waiting) < len(calls) and not calls[-1].done():
                    time.sleep(0.001)
        return [call.result() for call in calls]

    return submit_all


def test_waiting_submissions_share_a_transaction_and_keep_their_authors(together, club, monkeypatch):
    locked_by = []
    lock_club = submission.lock_club
    monkeypatch.setattr(
        submission, "lock_club", lambda club: (locked_by.append(threading.get_ident()), lock_club(club))
    )
    other = record(players=["Eve", "Bo", "Cai", "Dan"])
    first, second, repeat = together((record(), "one"), (other, "two"), (record(), "three"))
    assert len(locked_by) == 1
    assert [(stored.created, len(stored.new_players)) for stored in (first, second, repeat)] == [
        (True, 4),
        (True, 1),
        (False, 0),
    ]
    assert repeat.game.pk == first.game.pk
    assert [stored.game.revisions.get().author for stored in (first, second)] == ["one", "two"]
    assert list(club.changes.order_by("number").values_list("kind", "author"))[-7:] == [
        *[("player", "one")] * 4,
        ("game", "one"),
        ("player", "two"),
        ("game", "two"),
    ]


def test_a_refusal_is_in_its_own_language_and_stops_no_other(together, club):
    twice = record(players=["Ann", "ANN", "Cai", "Dan"])
    english, chinese, stored = together((twice, "one", "en"), (twice, "two", "zh-hans"), (record(), "three"))
    assert (type(english), type(chinese)) == (Conflict, Conflict)
    assert ("same player" in english.detail, "same player" in chinese.detail) == (True, False)
    assert club.games.get() == stored.game


def test_when_the_transaction_fails_nobody_is_told_that_a_game_is_stored(together, club, monkeypatch):
    def fail(*_):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr("games.services.new_rows.log_changes", fail)
        results = together((record(), "one"), (record(title="2"), "two"))
    assert [type(result) for result in results] == [OperationalError] * 2
    assert not club.games.exists()
    assert together((record(), "one"))[0].created
