"""Logs with unseen tiles (B1 to B4). The indicator is 3s, so 4s is wild."""

from random import Random

import pytest
from msgspec.structs import replace

from games import engine
from games.engine.simulation import hide_tiles, simulate_game
from games.engine.texts import short_notation
from tests.games.engine.helpers import faults, items, moves, record, verify

EAST = "123567m 234678p E N"
HIDDEN = "?" * 13
ROUND = "0 discard N, 1 draw ?, 1 discard 9s, 2 draw ?, 2 discard 8s, 3 draw ?, 3 discard 7s"
SOUTH_WINS = "0 discard N, 1 draw 1m, 1 win"
SOUTH_SHOWS = "123456789m 234p WW"


def log(played, south=HIDDEN, **more):
    return {"indicator": "3s", "deal": [EAST, south, HIDDEN, HIDDEN], "moves": moves(played), **more}


def fault(hand, **more):
    error = verify(hand, **more).hands[0].error
    return error and (error.code, error.move)


def replayer(hand):
    return engine.HandReplayer(engine.read_record(record(hand)), 0)


def test_a_seen_seat_wins_without_shown():
    (hand,) = verify(log(ROUND + ", 0 draw E, 0 win")).hands
    assert (hand.status, hand.evidence, hand.winner, hand.points) == ("verified", "observed", 0, 6)


def test_an_unseen_seat_is_scored_on_what_it_shows_and_what_it_did():
    played = "0 discard N, 1 pung N, 1 bonus F, 1 draw 1m, 1 win"
    (hand,) = verify(log(played, shown="123456789m WW")).hands
    assert items(hand).keys() >= {"kong_bloom", "replacements", "straight", "half_flush"}
    assert "concealed" not in items(hand)


def test_one_unseen_draw_makes_a_hand_observed():
    hand = {"indicator": "3s", "deal": [EAST, "NNN FF 1122s 44s 99m", "55566677788s 99p", "SSSS WWW PP CC 11p"]}
    assert [verify(hand | {"moves": moves(f"0 discard N, 1 draw {tile}")}).evidence for tile in ("1m", "?")] == [
        "moves",
        "observed",
    ]


def test_every_spelling_of_unseen_tiles_has_one_digest():
    spellings = ["12m???????????", "?????2m ?????? 1m", "一二万？？？？？？？？？？？", [*"?" * 11, "1m", "二万"]]
    records = [engine.read_record(record(log("0 discard N, 1 draw ？", south))) for south in spellings]
    assert len(set(map(engine.digest, records))) == 1
    assert records[0].hands[0].deal[1] == ["1m", "2m", *"?" * 11]


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        (log("0 discard 9s"), ("tile_not_held", 0)),
        (log("0 discard N, 1 pung N", "111222333s 999p ?"), ("tile_not_held", 1)),
        (log("0 discard N, 1 pung N", "111222333s 99p N ?"), None),
        (log("0 discard N, 1 kong N", "111222333s 99p N ?"), ("tile_not_held", 1)),
        (log("0 discard N, 1 kong N, 1 draw ?, 1 discard N"), ("fifth_copy", 3)),
        (log("0 discard N, 1 kong N, 1 draw N"), ("fifth_copy", 2)),
        (log("0 discard N, 1 draw ?, 1 kong E"), ("fifth_copy", 2)),
        (log("0 discard N, 1 draw ?, 1 kong 3s"), ("fifth_copy", 2)),
        (log("0 discard N, 1 draw ?, 1 kong W"), None),
        (log("0 discard N, 1 draw ?, 1 kong 4s"), ("tile_not_meldable", 2)),
        (log("0 discard N, 2 pung N", "NN???????????"), ("fifth_copy", 1)),
        (log("0 discard N, 1 pung N, 1 kong N", "NN???????????"), None),
        (log("0 discard N, 1 draw ?, 1 discard W", "WWWW?????????"), None),
        (log("2 bonus F", "FFFF?????????"), ("fifth_copy", 0)),
        (log("0 discard N, 2 draw ?"), ("out_of_turn", 1)),
        (log("0 discard N, 1 pung N, 1 discard 9s, 2 draw ?, 2 discard W, 1 pung W"), ("pung_limit", 5)),
        (log("", "EEEE?????????"), ("fifth_copy", None)),
        (log(SOUTH_WINS, shown=SOUTH_SHOWS), None),
        (log(SOUTH_WINS, shown="234567m 999m 234p WW"), ("shown_differs", 2)),
        (log(SOUTH_WINS, "S????????????", shown=SOUTH_SHOWS), ("shown_differs", 2)),
        (log(SOUTH_WINS, shown="123456789m WW"), ("shown_differs", 2)),
        (log(SOUTH_WINS, shown=""), ("shown_differs", 2)),
        (log(SOUTH_WINS, shown="111123m 456m 234p WW"), ("fifth_copy", 2)),
        (log(SOUTH_WINS, shown="123456789m 234p WS"), ("no_winning_shape", 2)),
        (log(ROUND + ", 0 draw E, 0 win", shown=SOUTH_SHOWS), ("shown_differs", 8)),
        (log("0 discard N, 1 draw ?, 1 discard 9s, 1 win", shown=SOUTH_SHOWS), ("not_self_drawn", 3)),
    ],
)
def test_the_first_fault_of_an_observed_log(hand, expected):
    assert fault(hand) == expected


def test_tiles_shown_count_toward_a_horses_fifth_copy():
    hand = {"deal": ["?" * 14, *[HIDDEN] * 3], "moves": moves("0 win"), "shown": "111m 234567p 55s 78s C"}
    faulty = [fault(hand | {"horses": horses}, rules={"variant": "hongzhong"}) for horses in ("1234m", "1134m")]
    assert faulty == [None, ("impossible_hand", 0)]


@pytest.mark.parametrize(
    ("hand", "pointer", "code"),
    [
        (log(SOUTH_WINS), "/shown", "required"),
        (log("0 discard N, 1 draw ?, 1 win", shown=SOUTH_SHOWS), "/moves/1/tile", "required"),
        (log("1 bonus F, 1 draw ?, 0 discard ?"), "/moves/2/tile", "unknown_tile"),
        (log(SOUTH_WINS, shown="123456789m 234p W?"), "/shown", "unknown_tile"),
        (log(SOUTH_WINS, shown=["1m", "?"]), "/shown/1", "unknown_tile"),
        (log("", indicator="?"), "/indicator", "unknown_tile"),
        (log("", "?" * 12), "/deal/1", "wrong_count"),
        (log(SOUTH_WINS, ["?"] * 12 + ["x"], shown=SOUTH_SHOWS), "/deal/1/12", "unknown_tile"),
        ({"wall": "?" * 136, "dice": [[1, 1], [1, 1]], "moves": []}, "/wall", "unknown_tile"),
        ({"wall": ["1m"] * 136, "dice": [[1, 1], [1, 1]], "moves": moves("0 draw ?")}, "/moves/0/tile", "unknown_tile"),
        (
            {"showdown": {"seat": 0, "indicator": "3s", "tiles": ["?"], "winning_tile": "1m"}},
            "/showdown/tiles/0",
            "unknown_tile",
        ),
        ({"exhausted": True, "shown": "1m"}, "/shown", "mixed_evidence"),
    ],
)
def test_what_may_not_be_unseen(hand, pointer, code):
    assert faults(record(hand)) == [("/hands/0" + pointer, code)]


def test_a_seat_whose_unseen_tiles_have_all_been_played_needs_no_shown():
    played = "0 discard N, 1 pung N, 1 bonus F, 1 draw 1m, 1 win"
    assert verify(log(played, "23456789m WW ???")).hands[0].winner == 1


def test_frames_show_unseen_tiles_until_the_win_turns_them_up():
    frames = replayer(log(SOUTH_WINS, shown=SOUTH_SHOWS)).replay().frames
    assert (frames[2].seats[1].tiles, frames[2].seats[1].drawn) == (["1m", *HIDDEN], "1m")
    assert short_notation(frames[3].seats[1].tiles) == "123456789m 234p WW"
    drawn = replayer(log(ROUND)).frame(2)
    assert (str(drawn.text), drawn.seats[1].drawn, drawn.seats[1].tile_count) == ("South draws a tile.", "?", 14)


def test_only_a_seen_seat_has_hints_or_missed_wins():
    hand = replayer(log(ROUND + ", 0 draw E, 0 discard E"))
    assert (hand.hints(2, 1).discards, hand.hints(2, 1).message.code) == ([], "hints.unseen")
    assert [wait.tile for wait in hand.hints(2, 0).waits] == ["4s", "E"]
    assert [(missed.seat, missed.frame) for missed in hand.missed_wins()] == [(0, 8)]


def test_an_observed_win_is_explained_and_rescored_like_any_other():
    game = engine.read_record(record(log(SOUTH_WINS, shown=SOUTH_SHOWS, claim={"points": 7})))
    assert engine.explain_hand(game, 0).explanations[0].slips[0].item == "straight"
    assert engine.rescore(game, {"points": {"straight": 10}}).hands[0].points == 17


@pytest.mark.parametrize(("south", "count"), [(HIDDEN, 0), ("NNN FF 1122s 44s 99m", 1)])
def test_only_a_deal_that_was_mostly_seen_has_a_fingerprint(south, count):
    game = engine.read_record(record(log("", south)))
    assert len(list(engine.deal_fingerprints(game, engine.verify(game)))) == count


@pytest.mark.parametrize("variant", engine.VARIANTS)
def test_the_reader_asks_for_shown_exactly_when_the_table_needs_it(variant):
    rng, needed = Random(9), set()
    game = simulate_game(rng, 30, {"variant": variant}, evidence="moves")
    for hand in hide_tiles(game, lambda seat: rng.random() < 0.15).hands:
        if hand.shown:
            alone = replace(game, hands=[replace(hand, shown=None, streak=0, claim=None)])
            error = engine.verify(alone).hands[0].error
            needed.add(error is not None)
            if error:
                assert error.code == "shown_differs"
                assert faults(engine.canonical_json(alone)) == [("/hands/0/shown", "required")]
            else:
                assert engine.read_record(engine.canonical_json(alone)) == alone
    assert needed == {True, False}
