import pytest

from games import engine
from tests.games.engine.helpers import record

POINTS = {"winner": 1, "claim": {"points": 20}}
DELTAS = {"winner": 1, "claim": {"deltas": [-20, 60, -20, -20]}}
UNEVEN = {"winner": 1, "claim": {"deltas": [-20, 50, -20, -10]}}
PAYMENT = {"claim": {"deltas": [-20, 20, 0, 0]}}


@pytest.mark.parametrize(
    ("hand", "rules", "changes", "won", "noted"),
    [
        (POINTS, {}, {"max_points": 10}, 30, False),
        (DELTAS, {}, {"max_points": 10}, 30, False),
        (POINTS, {}, {"base_points": 2}, 66, False),
        (DELTAS, {}, {"base_points": 2, "max_points": 10}, 36, False),
        (POINTS, {}, {"points": {"hard": 2}, "base_points": 2}, 66, True),
        (POINTS, {}, {"winner_deals": True}, 60, False),
        (POINTS, {"max_points": 20}, {"max_points": None}, 60, True),
        (POINTS, {"max_points": 20}, {"max_points": 15}, 45, False),
        (POINTS, {"max_points": 10}, {}, 60, False),
        (UNEVEN, {}, {"max_points": 10}, 50, True),
        (PAYMENT, {}, {"max_points": 10}, 20, False),
    ],
)
def test_a_hand_with_no_tiles_takes_the_changes_it_can_and_notes_the_rest(hand, rules, changes, won, noted):
    (verdict,) = engine.rescore(engine.read_record(record(hand, rules=rules)), changes).hands
    assert (verdict.deltas[1], verdict.has_note("not_rescored")) == (won, noted)


def test_a_win_with_too_few_recorded_horses_is_noted():
    shown = {"seat": 0, "tiles": "123456789m 123p 5s C", "horses": "1234s"}
    game = engine.read_record(record({"showdown": shown}, rules={"variant": "hongzhong"}))
    assert [engine.rescore(game, {"horses": count}).hands[0].has_note("not_rescored") for count in (2, 6)] == [
        False,
        True,
    ]
