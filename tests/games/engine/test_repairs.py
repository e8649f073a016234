from copy import deepcopy
from random import Random

import pytest

from benchmarks import repairing
from games import engine
from games.engine.simulation import simulate_game
from tests.effort import how_many
from tests.games.engine.helpers import cases
from tests.games.engine.notation.logs import ENGLISH, read

[MISREAD] = cases("misread-draw.json")  # move 7 should draw 2m
TRUE_DRAW = [{"op": "replace", "path": "/moves/7/tile", "value": "2m"}]


def explained(record):
    return engine.to_builtins(engine.explain_record(engine.read_record(record)))["hands"]


def repaired(record, patch):
    return record | {"hands": [repairing.patched(record["hands"][0], patch)]}


def test_a_misread_draw_is_found_far_from_the_fault():
    [hand] = explained(MISREAD)
    [repair] = [repair for repair in hand["repairs"] if repair["patch"] == TRUE_DRAW]
    assert (hand["obstacle"]["move"], repair["move"], repair["kind"], repair["points"]) == (26, 7, "tile_changed", 15)
    assert repair["message"] == (
        "Possible recording error: at move 8 (South draws 3m) the tile may have been 2m; "
        "East would then win, with a score of 15."
    )
    assert "not findings about the players" in hand["repairs_note"]


def test_a_legal_log_has_no_repairs():
    [hand] = explained(repaired(MISREAD, TRUE_DRAW))
    assert (hand["repairs"], hand["repairs_note"]) == ([], None)


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("discard N", "discard S", "tile_changed"),
        ("234p EN", "235p EN", "tile_changed"),
        ("South discard", "West discard", "seat_changed"),
        ("North pung discard", "West pung discard", "seat_changed"),
        ("North pung", "North", "move_added"),
        (" bonus", "", "move_added"),
        ("discard W", "discard W discard W", "move_removed"),
        ("pung", "chow", "action_changed"),
        ("bonus draw E", "bonus E", "action_changed"),
        ("draw F bonus", "bonus draw F", "moves_swapped"),
    ],
)
def test_each_kind_of_slip_in_typed_text_is_undone(old, new, kind):
    slipped = engine.to_builtins(read(ENGLISH.replace(old, new)))
    repairs = explained(slipped)[0]["repairs"]
    true = [repair for repair in repairs if engine.read_record(repaired(slipped, repair["patch"])) == read(ENGLISH)]
    assert [(repair["kind"], repair["status"], repair["points"]) for repair in true] == [(kind, "verified", 18)]


def test_a_tile_that_could_have_been_any_is_marked_unseen():
    text = ENGLISH.replace("East discard N", "South: 9999s ?????????\nWest: 9s ????????????\nEast discard N")
    repairs = explained(text.replace("North pung discard W", "West discard 1s\nNorth discard W").encode())[0]["repairs"]
    hidden = next(repair for repair in repairs if repair["kind"] == "tile_unseen")
    assert (hidden["patch"][0]["path"], hidden["points"]) == ("/deal/1", 18)
    assert hidden["patch"][0]["value"] == ["9s"] * 3 + ["?"] * 10


def test_two_slips_are_repaired_together():
    record = deepcopy(MISREAD)
    moves = record["hands"][0]["moves"]
    moves.insert(12, moves[12])
    first = explained(record)[0]["repairs"][0]
    assert "move 14" in first["message"]
    assert "move 28" in first["message"]
    assert engine.verify(engine.read_record(repaired(record, first["patch"]))).hands[0].points == 15


def test_a_wall_names_the_tile_that_was_drawn():
    record = engine.to_builtins(simulate_game(Random(1), hands=1))
    index, draw = [(at, move) for at, move in enumerate(record["hands"][0]["moves"]) if move["type"] == "draw"][9]
    true, draw["tile"] = draw["tile"], "N" if draw["tile"] != "N" else "S"
    [repair] = explained(record)[0]["repairs"]
    assert repair["patch"] == [{"op": "replace", "path": f"/moves/{index}/tile", "value": true}]


def test_a_patch_neither_shows_nor_loses_metadata():
    record = engine.to_builtins(read(ENGLISH.replace("discard N", 'discard S {"camera": "secret"}')))
    [hand] = explained(record)
    assert "secret" not in str(hand)
    assert repaired(record, hand["repairs"][0]["patch"])["hands"][0]["moves"][0]["metadata"] == {"camera": "secret"}


def test_the_hands_of_a_request_share_one_budget():
    hand = MISREAD["hands"][0] | {"streak": 0}
    hands = explained(MISREAD | {"hands": [hand] * 256})
    assert hands[0]["repairs"]
    assert (hands[-1]["repairs"], "reached its limit" in hands[-1]["repairs_note"]) == ([], True)


def test_simulated_slips():
    """The benchmark also checks that each patch gives the result that it promises."""
    restored, *_ = repairing.run(Random(1), logs=how_many(11, 44))
    assert restored.met, restored
