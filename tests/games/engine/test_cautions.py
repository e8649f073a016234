import pytest

from games import engine
from games.engine.record import KongPayment
from tests.games.engine.helpers import faults

HONGZHONG = {"variant": "hongzhong"}
MELDS = [
    {"type": "claimed_kong", "tile": "1m"},
    {"type": "concealed_kong", "tile": "2m"},
    {"type": "pung", "tile": "3m"},
]
SHOWN = {"seat": 1, "tiles": "234p 5s C", "melds": MELDS, "horses": "2346s"}


@pytest.mark.parametrize(
    ("points", "rules", "codes"),
    [
        (2, {}, ["below_minimum"]),
        (3, {}, []),
        (2, {"max_points": 2}, []),
        (21, {"max_points": 20}, ["above_cap"]),
        (1, HONGZHONG, []),
    ],
)
def test_points_that_no_win_could_have_get_a_caution(points, rules, codes):
    hand = engine.read_hand({"winner": 0, "claim": {"points": points}})
    assert [note.code for note in engine.cautions(hand, rules)] == codes


@pytest.mark.parametrize(
    ("payments", "unpaid"),
    [
        ([], ["1m", "2m"]),
        ([{"seat": 0}, {"seat": 2, "from": 1}], ["1m", "2m"]),
        ([{"seat": 1}], ["1m"]),
        ([{"seat": 1, "from": 3}], ["2m"]),
        ([{"seat": 1}, {"seat": 1}], []),
    ],
)
def test_a_winners_kong_with_no_payment_gets_a_caution(payments, unpaid):
    hand = engine.read_hand({"showdown": SHOWN, "kong_payments": payments}, {"variant": "hongzhong"})
    assert [note.message.params["tile"] for note in engine.cautions(hand, HONGZHONG)] == unpaid


def test_a_score_request_pays_the_kongs_that_it_lists():
    request = engine.read_score_request(SHOWN | {"rules": HONGZHONG})
    assert engine.score(request).deltas == [-1, 3, -1, -1]
    request.kong_payments = engine.with_kongs_paid(request.melds, 1, [KongPayment(1, 3)])
    scored = engine.score(request)
    assert (scored.kong_deltas, scored.deltas) == ([-1, 4, -1, -2], [-2, 7, -2, -3])
    assert engine.with_kongs_paid(request.melds, 1) == [KongPayment(1)]


def test_a_zongyang_request_has_no_kong_payments():
    request = {"indicator": "3s", "tiles": "123567m 234678p EE", "winning_tile": "1m", "seat": 0}
    found = faults(request | {"kong_payments": [{"seat": 0}]}, engine.read_score_request)
    assert found == [("/kong_payments", "not_in_variant")]


@pytest.mark.parametrize(
    ("seat", "claim", "streak", "rules", "points"),
    [
        (0, {"points": 45}, 0, {}, 15),
        (0, {"points": 44}, 0, {}, None),
        (0, {"points": 6}, 0, {}, None),
        (0, {"points": 54}, 2, {}, 15),
        (1, {"points": 46}, 1, {}, 15),
        (1, {"points": 45}, 0, {"base_points": 2}, 13),
        (1, {"points": 45}, 0, {"max_points": 10}, None),
        (0, {"points": 45, "deltas": [135, -45, -45, -45]}, 0, {}, None),
    ],
)
def test_a_whole_take_is_turned_back_into_points(seat, claim, streak, rules, points):
    hands = [{"winner": seat, "claim": claim}]
    record = engine.read_record({"players": list("ABCD"), "rules": rules, "first_streak": streak, "hands": hands})
    assert engine.points_if_whole_take(record.hands[0], engine.verify(record).hands[0], record.rules) == points
