from random import Random

import pytest
from msgspec.structs import replace

from games import engine
from games.engine.simulation import hide_tiles, simulate_game
from tests.effort import how_many

HOUSES = [
    {},
    {"max_pungs": 0, "indicator_count": "both_rolls", "winner_deals": True, "base_points": 2},
    {"max_pungs": 4, "bonus_tile_blooms": False, "wild_run_counted": "only", "minimum_points": 6},
    {"own_items": {"乌龟钻洞": 10}, "kong_points": 2, "stake": 3},
    {"variant": "hongzhong"},
    {"variant": "hongzhong", "seven_pairs": False, "horses": 2, "stake": 2},
]
every_house = pytest.mark.parametrize("rules", HOUSES, ids=range(len(HOUSES)))


def simulated(seed, hands, rules, evidence="wall"):
    """Seeds 0 to 2 seat four, three and two, the smaller tables with all that a room app may add."""
    room = {"named_wild": seed == 1, "side_stakes": 3, "abandoned": 0.2} if seed else {}
    return simulate_game(Random(seed), hands, rules, "ABCD"[seed:], evidence, **room)


def verified(seed, rules, evidence):
    game = simulated(seed, how_many(3, 8), rules, evidence)
    return engine.verify(engine.read_record(engine.canonical_json(game)))


@every_house
@pytest.mark.parametrize("seed", range(3))
def test_every_level_of_evidence_gives_one_verdict_whose_deltas_sum_to_zero(seed, rules):
    from_wall = verified(seed, rules, "wall")
    assert from_wall.status == "verified"
    assert any(hand.winner is not None for hand in from_wall.hands)
    assert all(sum(hand.deltas) == 0 for hand in from_wall.hands)
    for evidence in ("moves", "observed", "showdown"):
        weaker = verified(seed, rules, evidence)
        for hand, full in zip(weaker.hands, from_wall.hands, strict=True):
            hand.evidence = full.evidence
            if evidence == "showdown" and hand.winner is None:  # An exhausted hand is noted without its indicator.
                hand.wild = full.wild
        assert engine.same_outcome(weaker, from_wall)
    assert verified(seed, rules, "totals").totals == from_wall.totals
    assert verified(seed, rules, "reported").totals == from_wall.totals


@every_house
@pytest.mark.parametrize("seed", range(3))
def test_tiles_are_conserved(seed, rules):
    game = simulated(seed, 1, rules)
    for index, hand in enumerate(game.hands):
        replay = engine.HandReplayer(game, index).replay()
        out_of_play = 6 if game.variant == "hongzhong" else replay.indicator is not None
        for frame in replay.frames:
            placed = []
            for seat in frame.seats:
                placed += seat.tiles + seat.discards + seat.set_aside
                placed += [meld.tile for meld in seat.melds for _ in range(meld.size)]
            assert len(placed) + frame.tiles_left + out_of_play == len(hand.wall)
            assert max(placed.count(tile) + (tile == replay.indicator) for tile in placed) <= 4


@every_house
def test_a_what_if_with_no_change_changes_nothing(rules):
    game = simulated(1, 8, rules, "moves")
    assert engine.rescore(game, {}) == engine.verify(game)


@every_house
@pytest.mark.parametrize(("share", "seed"), [(0.05, 0), (0.5, 1), (0.9, 2), (1, 0)])
def test_hiding_any_tiles_changes_no_result(rules, share, seed):
    rng = Random(str(share))
    game = simulated(seed, how_many(4, 12), rules, "moves")
    hidden = engine.read_record(engine.canonical_json(hide_tiles(game, lambda seat: rng.random() < share)))
    verdict = engine.verify(hidden)
    assert verdict.evidence == "observed"
    assert [replace(hand, evidence="moves") for hand in verdict.hands] == engine.verify(game).hands


@every_house
def test_each_move_of_an_observed_log_was_among_the_legal_moves(rules):
    game = simulated(HOUSES.index(rules) % 3, 1, rules, "observed")
    frames = engine.HandReplayer(game, 0).replay().frames
    for frame, move in zip(frames, game.hands[0].moves, strict=False):
        assert (replace(move, tile=None) if move.type == "draw" else move) in frame.legal_moves
        assert all(len(seat.tiles) == seat.tile_count for seat in frame.seats)
