"""Stored games for the pages to show."""

import random
from secrets import token_hex

import msgspec

from games import engine
from games.archive.submit import read_submission, submit
from games.clubs.access import Actor
from games.engine.simulation import simulate_game

SCRIPT = "<script>alert(1)</script>"
NAMES = ["阿芳", SCRIPT, "老周", "小林"]
# Win 1, one suit missing 1, concealed 3, hard 1.
SIX_POINTS = {"indicator": "S", "tiles": "234m567m345p678p99p", "winning_tile": "8p"}


def store(club, **record):
    """With no `hands`, an open game."""
    return submit(
        club, read_submission({"players": NAMES, **record}).record, Actor.operator(), request_key=token_hex()
    ).game


def played_hand(variant="zongyang", seed=3):
    """A legal hand with its wall and moves, played to a win."""
    record = simulate_game(random.Random(seed), hands=1, rules={"variant": variant})
    assert engine.verify(record).hands[0].winner is not None
    return msgspec.to_builtins(record.hands[0])
