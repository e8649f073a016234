import gzip
import json
from pathlib import Path

import pytest

from games import engine

PLAYERS = ["Player A", "Player B", "Player C", "Player D"]


def cases(name):
    path = Path(__file__).parent / "conformance" / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def score(tiles, winning_tile=None, indicator="3s", **more):
    request = {"indicator": indicator, "tiles": tiles, "winning_tile": winning_tile, **more}
    return engine.score(engine.read_score_request(request))


def items(scored):
    return {item.id: item.points for item in scored.items}


def record(*hands, **more):
    return {"players": PLAYERS, "hands": list(hands), **more}


def verify(*hands, **more):
    return engine.verify(engine.read_record(record(*hands, **more)))


def moves(log):
    """ "0 discard E, 1 draw 5m, 1 win" as a list of moves."""
    steps = [step.split() for step in log.split(",") if step.strip()]
    return [{"seat": int(seat), "type": kind, **({"tile": tile[0]} if tile else {})} for seat, kind, *tile in steps]


def faults(data, read=engine.read_record, *args):
    with pytest.raises(engine.Unreadable) as refusal:
        read(data, *args)
    for fault in refusal.value.faults:
        assert fault.message.text("en") != fault.message.text("zh")
    return [(fault.pointer, fault.code) for fault in refusal.value.faults]
