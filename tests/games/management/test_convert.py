"""`convert`, and text notation in the other commands."""

import json

import pytest
from django.core.management import call_command

from games import engine
from tests.examples import EXAMPLES, example
from tests.games.engine.notation.logs import CHINESE, ENGLISH


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("LANGUAGE", "en")

    def run(*arguments, text=None, encoding="utf-8"):
        if text is not None:
            (tmp_path / "log.txt").write_bytes(text.encode(encoding))
            arguments = (*arguments, tmp_path / "log.txt")
        try:
            call_command(*map(str, arguments))
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run


def answers(out):
    return [json.loads(line) for line in out.splitlines()]


@pytest.mark.parametrize("language", engine.LANGUAGES)
def test_several_files_go_to_text_and_back(run, language):
    names = ["clean-game", "hongzhong-game", "illegal-game"]
    _, text, _ = run("convert", "--to", "text", "--language", language, *(EXAMPLES / f"{name}.json" for name in names))
    status, out, _ = run("convert", "--to", "json", text=text)
    assert text.startswith("玩家: " if language == "zh" else "players: ")
    assert status == 0
    assert list(map(engine.read_record, answers(out))) == [engine.read_record(example(name)) for name in names]


def test_an_unreadable_game_is_reported_and_the_rest_are_converted(run):
    text = ENGLISH.replace("9s", "9x") + CHINESE
    status, out, errors = run("convert", "--to", "text", text=text)
    assert (status, out.count("players:"), "Line 6, column 15" in errors) == (2, 1, True)
    unreadable, record = answers(run("convert", "--to", "json", text=text)[1])
    assert (unreadable["errors"][0]["line"], record["players"][0]) == (6, "甲")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_verify_names_the_files_line_of_an_illegal_move(run, encoding):
    text = (CHINESE + ENGLISH.replace("discard N", "discard 5m")).replace("\n", "\r\n")
    status, out, _ = run("verify", "--json", text=text, encoding=encoding)
    good, illegal = answers(out)
    assert (status, good["status"], illegal["hands"][0]["error"]["line"]) == (1, "verified", 17)
    assert "Line 17: Seat East discarded 5m" in run("verify", text=text, encoding=encoding)[1]


def test_explain_lists_repairs_by_line(run):
    status, out, _ = run("explain", text=ENGLISH.replace("South discard", "West discard"))
    assert status == 1
    assert "not findings about the players" in out
    assert "Line 6: Possible recording error: at move 2 (West discards 9s) the seat may have been South" in out
