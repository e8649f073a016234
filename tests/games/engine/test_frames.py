from random import Random

import pytest
from msgspec.structs import replace

from games import engine
from games.engine.simulation import simulate_game
from tests.effort import how_many
from tests.games.engine.helpers import faults, moves

DEAL = ["?" * 13, "123567m 234678p E N", "?" * 13, "?" * 13]


def position(played, **more):
    hand = {"indicator": "3s", "deal": DEAL, "moves": moves(played)}
    return engine.position(engine.read_position_request({"hand": hand, **more}))


def test_a_position_says_who_acts_and_what_is_legal():
    answer = position("1 discard N")
    assert (answer.index, answer.to_act, answer.wild, answer.error) == (1, 2, "4s", None)
    assert {(move.type, move.seat) for move in answer.legal_moves} == {
        ("draw", 2),
        *((claim, seat) for claim in ("pung", "kong") for seat in (0, 2, 3)),
    }
    assert answer.after_unseen_draw == position("1 discard N, 2 draw ?").legal_moves
    assert engine.Move("win", 2) in answer.after_unseen_draw


def test_a_kind_whose_four_copies_are_out_cannot_be_discarded():
    legal = position("1 discard N, 2 kong N, 2 draw ?").legal_moves
    assert set(engine.TILE_NAMES) - {move.tile for move in legal if move.type == "discard"} == {"N"}


def test_an_illegal_log_has_its_fault_and_the_frame_before_it():
    answer = position("1 discard N, 3 draw ?, 3 discard E")
    assert (answer.error.code, answer.error.move, answer.index) == ("out_of_turn", 1, 1)
    assert position("", dealer=0).error.code == "wrong_dealer"


def test_a_finished_log_is_settled_with_the_streak_and_rules():
    played = "1 discard N, 2 draw ?, 2 discard 9s, 3 draw ?, 3 discard 8s, 0 draw ?, 0 discard 7s, 1 draw E, 1 win"
    answer = position(played, streak=2, rules={"base_points": 1})
    assert (answer.to_act, answer.legal_moves, answer.verdict.deltas) == (None, [], [-10, 30, -10, -10])


def test_hongzhong_offers_only_its_own_tiles_and_moves_may_be_left_out():
    request = {"hand": {"deal": ["?" * 14, *DEAL[2:], DEAL[0]]}, "rules": {"variant": "hongzhong"}}
    legal = engine.position(engine.read_position_request(request)).legal_moves
    assert len([move for move in legal if move.type == "discard"]) == 28


@pytest.mark.parametrize(
    ("request_", "pointer"),
    [({}, "/hand"), ({"hand": {"exhausted": True}}, "/hand"), ({"hand": {"deal": DEAL}}, "/hand/indicator")],
)
def test_a_position_needs_a_log(request_, pointer):
    assert faults(request_, engine.read_position_request) == [(pointer, "required")]


def unfinished(seed, variant, evidence):
    record = simulate_game(Random(seed), hands=1, rules={"variant": variant}, evidence=evidence)
    [hand] = record.hands
    return engine.PositionRequest(hand=replace(hand, moves=hand.moves[:-3]), rules=record.rules)


@pytest.mark.parametrize("evidence", ["wall", "moves"])
@pytest.mark.parametrize("variant", engine.VARIANTS)
def test_an_onlookers_log_is_legal_and_names_only_open_tiles(variant, evidence):
    kongs = 0
    for seed in range(how_many(20, 60)):
        request = unfinished(seed, variant, evidence)
        seen = engine.onlooker_log(request)
        assert engine.read_hand(engine.dump(seen), {"variant": variant}) == seen
        assert {tile for held in seen.deal for tile in held} == {"?"}
        assert {move.tile for move in seen.moves if move.type == "draw"} <= {"?"}
        assert seen.wall is seen.dice is seen.horses is None

        hidden, whole = engine.position(replace(request, hand=seen)), engine.onlooker_frame(request)
        assert hidden.verdict.status == "incomplete"
        assert all(seat.tiles is None and seat.drawn is None for seat in whole.seats)
        assert whole.legal_moves == []
        assert all(meld.type != "concealed_kong" for seat in hidden.seats for meld in seat.melds)
        if concealed := [meld for seat in whole.seats for meld in seat.melds if meld.type == "concealed_kong"]:
            kongs += 1
            assert {meld.tile for meld in concealed} == {None}
        else:
            assert [seat.discards for seat in hidden.seats] == [seat.discards for seat in whole.seats]
    assert kongs
