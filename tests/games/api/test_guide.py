"""The guide's commands and the example client, against a live server."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from config.settings.environment import BASE_DIR
from examples.client import Client, Refused, stream
from games.models import Game
from tests.examples import example

RECORD = {"players": ["甲", "乙", "丙", "丁"], "hands": [{"winner": 1, "claim": {"deltas": [-5, 15, -5, -5]}}]}


def run_commands(page, live_server, client):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    [script] = re.findall(r"```sh\n(.*?)```", (BASE_DIR / "docs/api" / page).read_text(), re.DOTALL)
    variables = {"PATH": os.environ["PATH"], "API": f"{live_server.url}/api/v1", "TOKEN": client.secret}
    script = script.replace("curl ", r"curl --fail-with-body --write-out '\n' ")
    done = subprocess.run(["sh", "-ec", script], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    return map(json.loads, done.stdout.splitlines())


def test_the_guides_commands_succeed(live_server, owner):
    _, season, game, games, changes, _ = run_commands("guide.md", live_server, owner)
    assert [found["id"] for found in games["results"]] == [game["id"]]
    assert Game.objects.get(ranked=True).season.public_id == season["id"]
    assert len(changes["results"]) >= 2


def test_the_example_client_stores_a_game(live_server, recorder, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(RECORD))
    command = [
        sys.executable,
        BASE_DIR / "examples/client.py",
        live_server.url,
        recorder.secret,
        tmp_path / "game.json",
    ]
    lines = subprocess.check_output(command, env={"PYTHONUTF8": "1"}, encoding="utf-8").splitlines()
    assert lines[1:] == ["  甲: -5", "  乙: +15", "  丙: -5", "  丁: -5", "Games in the club: 1"]


def test_the_example_room_streams_a_verified_game_of_three(live_server, recorder):
    command = [sys.executable, BASE_DIR / "examples/room.py", live_server.url, recorder.secret, "1"]
    printed, game = subprocess.check_output(command, text=True), Game.objects.get()
    assert printed.startswith(f"Game {game.public_id}: verified")
    assert (len(game.totals), game.hand_count, game.abandoned_hands) == (3, 3, 1)
    assert any(hand.declared for hand in game.revisions.get().record.hands)


def test_the_example_client_pages_and_reports_refusals(live_server, recorder):
    client, games = Client(live_server.url, recorder.secret), "clubs/riverside/games/"
    stored = [client.post(games, RECORD)["id"] for _ in range(3)]
    assert sorted(game["id"] for game in client.rows(f"{games}?page_size=2")) == sorted(stored)
    with pytest.raises(Refused, match="/players"):
        client.post(games, RECORD | {"players": ["甲"]})


def test_the_live_games_commands_succeed(live_server, recorder):
    dealt, moved, finished = run_commands("live-games.md", live_server, recorder)
    assert (dealt["sealed"], moved["move_count"], finished["state"]) == (True, 2, "finished")


@pytest.mark.parametrize("name", ["mis-scored-game", "hongzhong-game", "illegal-game"])
def test_the_example_client_streams_a_game(live_server, recorder, name):
    client = Client(live_server.url, recorder.secret)
    game = stream(client, "clubs/riverside/games/", example(name))
    assert game["verdict"] == client.post("verify/", example(name))
