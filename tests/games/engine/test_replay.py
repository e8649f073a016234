from random import Random

import pytest

from games import engine
from games.engine.simulation import simulate_game
from tests.effort import how_many
from tests.examples import example
from tests.games.engine.helpers import moves, record

DEAL = ["123567m 234678p 4s E", "NNN FF 1122s 44s 99m", "55566677788s 99p", "SSSS WWW PP CC 11p"]


def replayer(log):
    return engine.HandReplayer(engine.read_record(record({"indicator": "3s", "deal": DEAL, "moves": moves(log)})), 0)


@pytest.mark.parametrize("rules", [{}, {"variant": "hongzhong"}])
@pytest.mark.parametrize("evidence", ["wall", "moves"])
def test_jumping_gives_the_frame_that_stepping_does_and_each_move_was_listed_as_legal(rules, evidence):
    game = simulate_game(Random(3), 2, rules, evidence=evidence)
    frames = engine.HandReplayer(game, 1).replay().frames
    assert len(frames) == len(game.hands[1].moves) + 1
    for index in range(0, len(frames), 7):
        assert engine.HandReplayer(game, 1).frame(index) == frames[index]
    for frame, move in zip(frames, game.hands[1].moves, strict=False):
        assert (engine.Move("draw", move.seat) if move.type == "draw" else move) in frame.legal_moves
    assert (frames[-1].to_act, frames[-1].legal_moves) == (None, [])


def test_the_legal_moves_after_a_discard():
    frame = replayer("0 discard E, 1 draw W, 1 discard W").frame(3)
    assert engine.to_builtins(frame.legal_moves) == moves("2 draw, 3 pung W, 3 kong W")
    assert (frame.to_act, frame.open_discard, frame.tiles_left) == (2, "W", 81)


def test_a_seat_sees_nothing_that_is_another_seats_secret():
    def seen_by_east(drawn):
        log = f"0 discard E, 1 draw {drawn}, 1 discard 9m, 2 draw 8m, 2 discard 8m, 3 draw 8m, 3 kong S, 3 draw 5p"
        table = replayer(log)
        return table.replay(0).frames, table.hints(8, 0)

    frames, _ = seen_by_east("4m")
    assert seen_by_east("4m") == seen_by_east("9s")
    assert [seat.tiles is not None for seat in frames[-1].seats] == [True, False, False, False]
    assert b'"S"' not in engine.to_json(frames)
    assert str(frames[7].text) == "North makes a concealed kong."


def test_an_illegal_hand_has_frames_up_to_its_fault():
    replay = engine.HandReplayer(engine.read_record(example("illegal-game")), 0).replay()
    assert (replay.error.code, replay.error.move, len(replay.frames)) == ("tile_not_held", 12, 13)


def test_the_review_lists_a_win_that_was_passed_up():
    (missed,) = replayer("0 discard E, 1 draw 8m, 1 discard 8m").missed_wins()
    assert (missed.frame, missed.seat, missed.points, missed.instead.tile) == (0, 0, 25, "E")
    assert replayer("0 win").missed_wins() == []


def test_hints_at_a_frame_count_what_is_on_the_table():
    table = replayer("0 discard E, 1 draw 8m, 1 discard 9m")
    waits = {wait.tile: wait.unseen for wait in table.hints(3, 0).waits}
    assert (waits["E"], waits["9m"], waits["8m"], waits["4s"]) == (3, 3, 4, 3)
    assert table.hints(0).now.points == 25


@pytest.mark.parametrize("rules", [{}, {"max_pungs": 4, "chain_scales": "both"}])
def test_hints_before_the_winning_draw_foretell_its_score(rules):
    game = simulate_game(Random(4), how_many(12, 40), rules)
    for index, hand in enumerate(game.hands):
        table = engine.HandReplayer(game, index)
        if table.verdict.winner is not None and len(hand.moves) > 12:
            waits = table.hints(len(hand.moves) - 2, table.verdict.winner).waits
            assert {wait.tile: wait.points for wait in waits}[hand.moves[-2].tile] == table.verdict.points


def test_a_seat_that_is_owed_a_replacement_out_of_turn_has_no_waits_yet():
    deal = ["123567m 234678p 4s E", "F 112233p 556677p", "55566677788s 99p", "SSSS WWW PP CC 99m"]
    hand = {"indicator": "3s", "deal": deal, "moves": moves("1 bonus F")}
    hints = engine.HandReplayer(engine.read_record(record(hand)), 0).hints(1, 1)
    assert (hints.size, hints.waits, hints.message.code) == (12, [], "hints.replacement_due")


def test_a_misdeal_has_no_legal_move_and_no_hint():
    hand = {"indicator": "3s", "deal": ["4s " * 14, *DEAL[1:]], "moves": []}
    table = engine.HandReplayer(engine.read_record(record(hand)), 0)
    assert (table.frame(0).legal_moves, table.hints(0).error.code, table.missed_wins()) == ([], "fifth_copy", [])


def test_the_review_lists_a_win_passed_up_on_the_last_tile():
    deal = ["123567m 234678p 4s E", "2m 99m SSS WWW PPP C", "123m 567789s NNN 4s", "3m 888m 111p 999p FFF"]
    used = engine.parse_tiles(" ".join([*deal, "3s", "5s"]))
    rest = engine.names_of(tile for tile in range(34) for _ in range(4 - used.count(tile)))
    log = "0 discard E, " + "".join(f"{n % 4} draw {t}, {n % 4} discard {t}, " for n, t in enumerate(rest, 1))
    hand = {"indicator": "3s", "deal": deal, "moves": moves(log + "2 draw 5s")}
    table = engine.HandReplayer(engine.read_record(record(hand)), 0)
    last = table.missed_wins()[-1]
    assert (table.verdict.status, last.frame, last.seat, last.instead) == ("verified", 164, 2, None)
