from random import Random

from games import engine
from games.engine.simulation import simulate_game
from replays.web.games.history import differences
from tests.records import logged


def test_differences_are_in_words():
    before, after = logged(), logged() | {"rules": {"dealer_bonus": False}}
    after["hands"][0]["moves"].insert(0, {"type": "discard", "seat": 1, "tile": "5m"})
    assert differences(engine.read_record(before), engine.read_record(after)) == [
        ("Hand 1 · Move 1", "", "South discard 5 characters"),
        ("Dealer bonus", "Yes", "No"),
    ]


def test_any_two_records_can_be_compared():
    records = [simulate_game(Random(seed), 1, evidence=level) for seed in (1, 2) for level in engine.EVIDENCE]
    records.append(engine.read_record({"players": list("ABCDEF"), "totals": [5, -1, -1, -1, -1, -1]}))
    places = {found.place for one in records for other in records for found in differences(one, other)}
    assert len(places) > 20
    assert [place for place in places if "_" in place] == []
