"""Advice, reviews and luck."""

from copy import deepcopy
from random import Random

import pytest

from games import engine
from games.engine.simulation import simulate_game
from tests.games.engine.helpers import moves, record

UNSEEN = "?" * 13


def advice(tiles, **more):
    return engine.hints(engine.read_hints_request({"indicator": "3s", "tiles": tiles, **more})).advice


def replayer(tiles, log, second=UNSEEN, **more):
    hand = {"indicator": "3s", "deal": [tiles, second, UNSEEN, UNSEEN], "moves": moves(log)}
    return engine.HandReplayer(engine.read_record(record(hand, **more)), 0)


@pytest.mark.parametrize(
    ("tiles", "move", "reason"),
    [
        ("12367m 23478p 56s EE", ("discard", "6s"), "advice.discard.suit"),
        ("123567m 2347p EE N F", ("bonus", "F"), "advice.bonus"),
        ("147m 258p ESWNCF PP", ("discard", "P"), "advice.discard"),
        ("1111m 567m 2347p EE N", ("kong", "1m"), "advice.kong"),
        ("123567m 234678p EE", ("win", None), "advice.win"),
        ("123567m 234678p 44s", ("discard", "4s"), "advice.throw_wild.instead"),
    ],
)
def test_advice_knows_the_game(tiles, move, reason):
    given = advice(tiles, winning_tile="1m")
    assert (given.type, given.message.code) == (move[0], reason)
    assert given.tile == move[1] or {given.tile, move[1]} == {"5s", "6s"}


@pytest.mark.parametrize(
    ("held", "action", "reason"),
    [
        ("123567m 237p EE 99p", "pass", "advice.pass.costly"),  # waiting, but then below the minimum
        ("123456789m 2p EE N", "pung", "advice.claim.costly"),
        ("123567m 23478p EE", "pass", "advice.pass.no_gain"),
    ],
)
def test_a_pung_is_weighed_against_the_concealed_hand(held, action, reason):
    rules = {"minimum_points": 4}
    given = replayer(UNSEEN + "?", "0 discard E", held, rules=rules).hints(1, 1).advice
    assert (given.type, given.message.code) == (action, reason)
    assert "门清" in given.message.text("zh")


def test_after_a_pung_nobody_is_said_to_have_declared_a_win():
    hints = replayer(UNSEEN + "?", "0 discard E, 1 pung E", "123567m 234p 99p EE").hints(2, 1)
    assert (hints.distance, hints.now.error.code) == (0, "not_self_drawn")
    assert all("cannot win now" in str(message) for message in (hints.message, hints.now.error.message))


@pytest.mark.parametrize(
    ("tiles", "thrown", "mark", "reason"),
    [
        ("123567m 23478p EE N", "N", "best", "review.best"),
        ("123567m 23478p EE N", "2m", "mistake", "review.further"),
        ("123567m 234568p EE", "2p", "mistake", "review.fewer"),
        ("123567m 23478p EE F", "F", "mistake", "review.bonus"),
        ("456m 1234567899p E", "4m", "choice", "full_flush"),
        ("112233m 55p 13p 789p E", "8p", "choice", "seven_pairs"),
        ("123567m 23478p 4s E N", "4s", "choice", "wild_discard"),
    ],
)
def test_only_clear_losses_are_mistakes(tiles, thrown, mark, reason):
    (seat,) = replayer(tiles, f"0 discard {thrown}").review(0).seats
    (turn,) = seat.turns
    assert (turn.mark, turn.message.params.get("item", turn.message.code)) == (mark, reason)
    assert seat.costliest == [turn] * (mark == "mistake")


def test_a_wait_that_the_rules_refuse_is_given_its_reason():
    (turn,) = replayer("122345678m 234p EE", "0 discard 5m", rules={"minimum_points": 8}).review(0).seats[0].turns
    assert (turn.mark, turn.thrown.useful, turn.best.tile) == ("mistake", 0, "2m")
    assert "No tile wins after 5m" in str(turn.message)
    assert "short of the minimum of 8" in str(turn.message)


def test_one_tile_is_counted_in_the_singular():
    assert str(engine.Share(1, 1.5, 1.4).words("wilds")) == "1 wild, against 1.5 expected: ordinary"


@pytest.mark.parametrize("variant", engine.VARIANTS)
@pytest.mark.parametrize("players", ["AB", "ABC", "ABCD"])
def test_a_seat_is_reviewed_alike_from_one_camera_and_the_advice_has_no_mistake(variant, players):
    whole, seen = (
        simulate_game(Random(3), 1, {"variant": variant}, players, evidence, advised=0)
        for evidence in ("wall", "observed")
    )
    review, from_camera = (engine.HandReplayer(game, 0).review(0) for game in (whole, seen))
    assert review.seats == from_camera.seats
    assert (bool(review.seats[0].turns), review.seats[0].costliest) == (True, [])
    assert (from_camera.distances[0], from_camera.distances[1][0]) == (review.distances[0], None)
    assert engine.to_json(review, "zh") != engine.to_json(review, "en")


def luck(game):
    return engine.luck(game, engine.verify(game))


def test_luck_follows_the_deal_and_each_legal_draw():
    deal = ["12346789m 4s 234p EN", "1122335s 99s WWW P", "55566677788p SS", "567m 1199p 678s CCP"]
    hand = {"indicator": "3s", "deal": deal, "moves": moves("0 discard N, 1 draw 4s, 2 draw 4s")}
    east, south, west, _ = luck(engine.read_record(record(hand)))
    assert (east.wilds.received, south.wilds.received, west.wilds.received) == (1, 1, 0)
    assert (east.wilds.expected, east.wilds.variance) == pytest.approx((56 / 135, 14 * 4 * 131 * 121 / 135**2 / 134))
    assert south.wilds.expected - west.wilds.expected == pytest.approx(3 / 82)
    assert south.bonus_tiles.variance - west.bonus_tiles.variance == pytest.approx(4 * 78 / 82**2)
    assert str(engine.Share(41, 38.2, 35).words("wilds")) == "41 wilds, against 38 expected: ordinary"


@pytest.mark.parametrize(("variant", "tiles"), [("zongyang", 135), ("hongzhong", 112)])
def test_luck_is_the_same_however_the_tiles_were_recorded(variant, tiles):
    wall, dealt, seen = (
        simulate_game(Random(5), 6, {"variant": variant}, "ABC", evidence) for evidence in ("wall", "moves", "observed")
    )
    unnamed = deepcopy(wall)
    for move in (move for hand in unnamed.hands for move in hand.moves if move.type == "draw"):
        move.tile = None
    assert luck(wall) == luck(dealt) == luck(unnamed)
    assert ([each.hands for each in luck(wall)], luck(seen)) == ([6] * 3, [engine.Luck()] * 3)
    wall.hands[1:], wall.hands[0].moves = [], []
    assert luck(wall)[1].wilds.expected == pytest.approx(13 * 4 / tiles)


def test_four_wilds_in_one_hand_are_no_alarm_though_the_normal_curve_would_raise_one():
    once = engine.Luck(1, engine.Share(4, 0.41, 0.36))
    assert once.wilds.z > 5
    assert list(engine.unlikely_luck({0: once})) == []
    assert [player for player, _, _ in engine.unlikely_luck({0: once + once + once, 1: once})] == [0]
    assert list(engine.unlikely_luck({0: engine.Luck(60, engine.Share(5, 40, 36))})) == [(0, "wilds", 10**9)]
