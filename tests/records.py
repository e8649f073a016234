"""Small records for tests of the archive, and short ways to send them."""

import random

from games import engine
from games.engine.simulation import simulate_game

PLAYERS = ["Ann", "Bo", "Cai", "Dan"]
EXHAUSTED = {"exhausted": True}


def won(seat=0, **more):
    """A showdown with a straight."""
    shown = {"seat": seat, "indicator": "3s", "tiles": "123m456m789m 111p 4s5p", "winning_tile": "5p"}
    return {"showdown": shown, **more}


def plain_win(seat=0):
    """A showdown that is worth less than `won`, with no straight."""
    return {"showdown": {"seat": seat, "indicator": "3s", "tiles": "123m345m789m 123p 55p", "winning_tile": "5p"}}


def reported(seat=0, points=10):
    return {"winner": seat, "claim": {"points": points}}


def record(*hands, **fields):
    """A dated record. A field set to None is left out."""
    made = {"played_at": "2026-03-14T19:30:00+08:00", "players": PLAYERS, "hands": list(hands) or [won()], **fields}
    return {key: value for key, value in made.items() if value is not None}


def logged(seed=1, hands=1, evidence="moves"):
    """An undated record with a move log."""
    game = simulate_game(random.Random(seed), hands=hands, players=PLAYERS, evidence=evidence)
    return {"players": PLAYERS, "hands": engine.to_builtins(game.hands)}


def send(client, body, status=201, club="riverside", **headers):
    return answer(client.post(f"/api/v1/clubs/{club}/games/", body, headers=headers), status)


def act(client, game, action, body=None, status=200, **headers):
    return answer(client.post(f"/api/v1/games/{game['id']}/{action}/", body, headers=headers), status)


def read(client, game, below="", status=200):
    return answer(client.get(f"/api/v1/games/{game['id']}/{below}"), status)


def correct(client, game, new_record, status=201, **more):
    return act(client, game, "revisions", {"record": new_record, "reason": "A slip of the pen.", **more}, status)


def answer(response, status):
    assert response.status_code == status, response.content
    return response.json()
