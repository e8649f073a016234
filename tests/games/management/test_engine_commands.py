import gzip
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from django.core.management import CommandError, call_command

from games import engine
from games.engine.simulation import simulate_game
from tests.examples import EXAMPLES, ROOT, example
from tests.transfers import zipped

HAND = ["--tiles", "12346789m 4s 234p EE", "--indicator", "3s", "--winning-tile", "1m"]


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")

    def run(*arguments):
        try:
            call_command(*map(str, arguments))
        except SystemExit as stop:
            return stop.code, capsys.readouterr().out
        return 0, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("clean-game", 0, "The characters 1 to 9 are all there."),
        ("hongzhong-game", 0, "Horses"),
        ("mis-scored-game", 1, "The table said 3; the rules give 6."),
        ("illegal-game", 1, "Seat South discarded 5m but does not hold one."),
        ("no-such-game", 2, "Cannot read"),
    ],
)
def test_verify_reports_for_people(run, name, status, words):
    code, out = run("verify", EXAMPLES / f"{name}.json")
    assert (code, words in out) == (status, True)


def test_verify_needs_no_database_and_answers_each_entry_in_its_place(tmp_path):
    lines = [json.dumps(example("clean-game")), '{"players": 5', json.dumps(example("illegal-game"))]
    environment = os.environ | {"ZONGYANG_DATA_DIR": str(tmp_path / "data"), "PYTHONIOENCODING": "ascii"}
    environment |= {"DJANGO_SETTINGS_MODULE": "config.settings"}
    command = [sys.executable, ROOT / "manage.py", "verify", "--json", "-"]
    done = subprocess.run(command, input="\r\n".join(lines).encode("utf-16"), capture_output=True, env=environment)
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["verified", "unreadable", "illegal"]
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (2, b"", [])


def test_a_name_is_not_markup(run, tmp_path):
    (tmp_path / "game").write_text(json.dumps(example("clean-game") | {"players": ["[/b] :smile:", "B", "C", "D"]}))
    assert "Winner: [/b] :smile:" in run("verify", tmp_path / "game")[1]


def test_an_empty_file_is_not_a_pass(run, tmp_path):
    (tmp_path / "empty").touch()
    assert run("verify", tmp_path / "empty")[0] == 2


@pytest.mark.parametrize("path", [EXAMPLES / "mis-scored-game.json", ROOT / "tests/fixtures/export-1.0.jsonl"])
def test_a_gzip_gets_the_answer_of_what_it_holds(run, tmp_path, path):
    (tmp_path / "packed").write_bytes(gzip.compress(path.read_bytes()))
    assert run("verify", "--json", tmp_path / "packed") == run("verify", "--json", path)


def test_a_damaged_gzip_and_a_zip_are_each_refused_once_with_the_cause(run, tmp_path):
    data = (EXAMPLES / "clean-game.json").read_bytes()
    packed = gzip.compress(data)
    for content, cause in (
        (packed[:-3], "cut short"),
        (packed[:-8] + bytes(8), "damaged"),
        (packed[:10] + b"\xff" * 20, "damaged"),
        (zipped({"game.json": data}), "unpack it first"),
    ):
        (tmp_path / "packed").write_bytes(content)
        code, out = run("verify", "--json", tmp_path / "packed")
        assert (code, cause in json.loads(out)["errors"][0]["message"]) == (2, True)


def test_score_takes_a_hand_as_options(run):
    code, out = run("score", "--json", *HAND, "--seat", "1", "--rule", "max_points=10")
    assert (code, json.loads(out)["deltas"]) == (0, [-10, 30, -10, -10])
    assert run("score", *HAND, "--rule", "minimum_points=15")[0] == 1
    assert run("score", *HAND, "--rule", "minimum=15")[0] == 2


def test_reports_come_in_chinese(run):
    out = run("score", *HAND, "--language", "zh")[1]
    assert "一万到九万俱全" in out
    assert not any(sign.isascii() and sign.isalpha() for sign in out)


def test_nothing_to_read_is_an_error(run):
    with pytest.raises(CommandError, match="Name a file"):
        run("score")


def test_hints(run):
    code, out = run("hints", "--tiles", "23567m 234p EE", "--pung", "8p", "--indicator", "3s")
    assert (code, "Wins on 14m." in out, "1 short of the minimum" in out) == (0, True, True)


def test_explain(run):
    code, out = run("explain", *HAND, "--claimed-points", "6")
    assert (code, "1. Straight (一龙), worth 8, was left out." in out) == (1, True)
    assert run("explain", EXAMPLES / "clean-game.json")[0] == 0


def test_review_gives_the_same_mistakes_in_words_and_as_json(capsys, tmp_path):
    game = str(tmp_path / "game.json")
    Path(game).write_bytes(engine.to_json(simulate_game(Random(2), 2)))
    call_command("review", game, "--json", "--seat", "1", "--language", "zh")
    review = json.loads(capsys.readouterr().out)
    call_command("review", game, "--language", "zh")
    words = capsys.readouterr().out
    costliest = [turn["message"] for hand in review["hands"] for seat in hand["seats"] for turn in seat["costliest"]]
    assert [seat["seat"] for seat in review["seats"]] == [1]
    assert costliest
    assert all(message in words for message in [*costliest, "衡量胡牌的快慢", "张钻"])
