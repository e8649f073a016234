import pytest
from django.utils import translation

from games import engine
from replays.web.words import STATUS_NAMES


@pytest.mark.parametrize(
    ("language", "engine_language", "neutral"), [("en", "en", "points only"), ("zh-hans", "zh", "只记分数")]
)
def test_pages_call_a_status_what_the_commands_call_it_except_unverified(language, engine_language, neutral):
    with translation.override(language):
        names = {status: name.lower() for status, name in STATUS_NAMES.items()}
    in_commands = {status: engine.Message(f"status.{status}").text(engine_language) for status in engine.STATUSES}
    assert names == in_commands | {"unverified": neutral}
