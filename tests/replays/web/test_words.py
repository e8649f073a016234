import pytest
from django.utils import translation

from games import engine
from replays.web.words import STATUS_NAMES


@pytest.mark.parametrize(("language", "engine_language"), [("en", "en"), ("zh-hans", "zh")])
def test_pages_call_a_status_what_the_commands_call_it(language, engine_language):
    with translation.override(language):
        names = [name.lower() for name in STATUS_NAMES.values()]
    assert names == [engine.Message(f"status.{status}").text(engine_language) for status in engine.STATUSES]
