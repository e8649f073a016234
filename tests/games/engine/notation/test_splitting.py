import pytest

from games import engine
from tests.games.engine.notation.logs import CHINESE, ENGLISH, read


def split(text, size=1 << 16, **limits):
    data = text.encode()
    return list(engine.split_games((data[at : at + size] for at in range(0, len(data), size)), engine.Limits(**limits)))


@pytest.mark.parametrize("size", [1, 7, 1 << 16])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_players_line_starts_the_next_game(size, newline):
    totals = "ＰＬＡＹＥＲＳ：A B\ntotals: 1 -1\n"
    games = split(f"# two evenings\n{CHINESE}{totals}\n{ENGLISH}".replace("\n", newline), size)
    assert [line for line, _ in games] == [1, 14, 17]
    assert [engine.read_record(data) for _, data in games] == [read(CHINESE), read(totals), read(ENGLISH)]


def test_a_fault_names_the_files_line_and_spoils_only_its_game():
    first, second, third = (data for _, data in split(ENGLISH + ENGLISH.replace("9s", "9x") + ENGLISH))
    with pytest.raises(engine.Unreadable, match="Line 15, column 15"):
        engine.read_record(second)
    assert engine.read_record(first) == engine.read_record(third)


def test_a_second_title_above_the_players_is_the_next_games():
    games = split(f"title: One\n{ENGLISH}\ntitle: Two\nrules: max_pungs=2\n{ENGLISH}")
    records = [(line, (record := engine.read_record(data)).title, record.rules) for line, data in games]
    assert records == [(1, "One", {}), (12, "Two", {"max_pungs": 2})]


def test_a_game_over_the_limit_is_refused_alone():
    (_, long), (line, short) = split(f"{ENGLISH}# {'x' * 1000}\n{ENGLISH}", size=100, record_bytes=300)
    assert (long.faults[0].code, line, engine.read_record(short)) == ("too_large", 11, read(ENGLISH))


@pytest.mark.parametrize(
    ("head", "is_log"),
    [
        (CHINESE, True),
        ("# remark\n" + ENGLISH.upper(), True),
        ("玩家：甲，乙，丙\n总分：1，2，-3", True),
        ("players: A B C D\nhand 1\nexhausted", True),
        ("players A B C D\nEast discard 1m", True),
        ("玩家,甲,乙,丙,丁\n第1局,3,-1,-1,-1", False),
        ("玩家：甲 乙 丙 丁,,,\n日期,甲,乙,丙,丁\n第1局,3,-1,-1,-1", False),
        ("时间: 2026年3月\n东家\t南家\t西家\t北家", False),
        ("East Draw,East Score,South,South Score\nA,1,B,-1", False),
    ],
)
def test_a_log_is_told_from_a_table(head, is_log):
    assert engine.looks_like_log(head) is is_log
