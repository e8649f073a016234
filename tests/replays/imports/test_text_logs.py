import pytest

from tests.games.engine.notation.logs import CHINESE, ENGLISH
from tests.transfers import column, imported, zipped

GAMES = f"# 周六\n{CHINESE}{ENGLISH.replace('9s', '9x')}{ENGLISH}玩家：甲，乙，丙\n总分：5，-2，-3\n".encode("gbk")


@pytest.mark.parametrize("file", [GAMES, zipped({"games.txt": GAMES})], ids=["plain", "zip"])
def test_each_game_of_a_text_log_is_imported_once_and_a_fault_names_the_files_line(club, recorder, file):
    first, again = imported(recorder, file), imported(recorder, file)
    assert column(first, "status") == ["created", "refused", "created", "created"]
    assert column(first, "line") == [1, 14, 23, 32]
    [fault] = column(first, "errors")[1]
    assert (fault["line"], "Line 19, column 15" in fault["message"]) == (19, True)
    assert again["counts"] == {"created": 0, "existing": 3, "refused": 1, "skipped": 0}


def test_an_illegal_move_is_stored_and_names_the_files_line(club, recorder):
    results = imported(recorder, (CHINESE + ENGLISH.replace("discard N", "discard S")).encode())["results"]
    legal, illegal = results
    assert (legal["errors"], illegal["status"], illegal["code"]) == ([], "created", "illegal")
    [fault] = illegal["errors"]
    assert (fault["code"], fault["line"], fault["place"]) == ("tile_not_held", 17, "hand 1, move 1")
