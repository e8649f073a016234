from random import Random

import pytest

from games import engine
from games.engine.simulation import hide_tiles, simulate_game
from tests.effort import how_many


@pytest.mark.parametrize("variant", engine.VARIANTS)
def test_following_a_legal_log_agrees_with_the_table(variant):
    random = Random(5)
    record = simulate_game(random, how_many(4, 12), rules={"variant": variant}, evidence="moves")
    record = hide_tiles(record, lambda seat: seat % 2 == 1 and random.random() < 0.8)
    for index, hand in enumerate(record.hands):
        replay = engine.HandReplayer(record, index).replay()
        for frame in replay.frames:
            moves = hand.moves[: frame.index]
            due = engine.due_move(moves, replay.verdict.dealer, record.seating)
            if frame.winner is not None:
                assert due is None
            elif frame.tiles_left:
                assert (due.type, due.seat) in {(move.type, move.seat) for move in frame.legal_moves}
                for seat, state in enumerate(frame.seats):
                    assert sorted(engine.tiles_held(hand.deal[seat], moves, seat)) == sorted(state.tiles)


def test_play_goes_on_after_a_chow():
    moves = [engine.Move("discard", 0, "5m"), engine.Move("chow", 1, "5m")]
    assert engine.due_move(moves, 0, engine.Seating()) == engine.Move("discard", 1)
    assert len(engine.tiles_held(["?"] * 13, moves, 1)) == 11
