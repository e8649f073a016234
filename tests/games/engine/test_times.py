import pytest

from games import engine
from tests.games.engine.helpers import faults, record


def game(played_at):
    return record({"exhausted": True}, played_at=played_at)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("2026/3/5", "2026-03-05"),
        ("2026.3.5", "2026-03-05"),
        ("2026年3月5日", "2026-03-05"),
        (" ２０２６年 ３月 １５号 ", "2026-03-15"),
        ("2026-3-5 19:30", "2026-03-05T19:30:00"),
        ("2026/03/05 9:30:15", "2026-03-05T09:30:15"),
        ("2026年3月5日19：30", "2026-03-05T19:30:00"),
        ("2026年3月5日 晚上7点30分", "2026-03-05T19:30:00"),
        ("2026年3月5日下午2点", "2026-03-05T14:00:00"),
        ("2026/3/5 7:30 pm", "2026-03-05T19:30:00"),
        ("2026/3/5 12:05 AM", "2026-03-05T00:05:00"),
        ("2026/3/5 19:30 +08:00", "2026-03-05T19:30:00+08:00"),
    ],
)
def test_a_typed_date_is_stored_as_iso_8601(typed, stored):
    assert engine.read_record(game(typed)).played_at == stored


@pytest.mark.parametrize("iso", ["2026-03-05", "2026-03-05 19:30", "2026-03-05T19:30:00.5Z", "2026-03-05T19:30+0800"])
def test_an_iso_time_is_kept_as_written(iso):
    assert engine.read_record(game(iso)).played_at == iso


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "3/5/2026",
        "26/3/5",
        "2026/2/30",
        "2026/13/5",
        "2026/3",
        "2026/3/519:30",
        "2026/3/5 25:00",
        "2026年3月5日晚上12点",
    ],
)
def test_an_unclear_date_is_refused(typed):
    assert faults(game(typed)) == [("/played_at", "invalid_time")]
