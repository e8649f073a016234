from random import Random

import pytest
from msgspec.structs import replace

from games import engine
from games.engine.simulation import simulate_game
from tests.effort import how_many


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
