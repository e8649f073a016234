"""Correcting one hand, by a ruling and directly."""

import pytest

from tests.games.disputes.helpers import dispute, rule
from tests.records import act, logged, read, record, reported, send

PAID = [30, -10, -10, -10]


@pytest.fixture(params=["ruling", "direct"])
def fix(request, referee):
    def corrected(game, index, hand, **more):
        if request.param == "ruling":
            rule(referee, dispute(referee, game, hand=index), "corrected", correction=hand, **more)
        else:
            act(referee, game, f"hands/{index}/correct", {"correction": hand, "reason": "A slip.", **more}, 201)
        return read(referee, game)["verdict"]["hands"]

    return corrected


def figures(hands, *names):
    return [tuple(hand[name] for name in names) for hand in hands]


@pytest.mark.parametrize("winner", range(4))
def test_later_logs_keep_their_deal_and_their_payments(referee, fix, winner):
    game = send(referee, logged(hands=4))
    names = "status", "dealer", "streak", "deltas"
    assert figures(fix(game, 0, reported(winner))[1:], *names) == figures(game["verdict"]["hands"][1:], *names)


@pytest.mark.parametrize(("keep_deals", "deals"), [(False, [(1, 0), (0, 2)]), (True, [(0, 1), (0, 2)])])
def test_the_referee_chooses_for_hands_that_name_no_dealer(referee, fix, keep_deals, deals):
    game = send(referee, record(reported(0), reported(0), reported(2) | {"dealer": 0}))
    assert figures(fix(game, 0, reported(1), keep_deals=keep_deals)[1:], "dealer", "streak") == deals


def test_a_kept_deal_outlasts_a_correction_of_its_own_hand(referee, fix):
    game = send(referee, record(reported(0), reported(0)))
    fix(game, 0, reported(1), keep_deals=True)
    assert figures(fix(game, 1, reported(3))[1:], "winner", "dealer", "streak") == [(3, 0, 1)]


def test_a_correction_can_make_a_wrong_dealer_right(referee, fix):
    game = send(referee, record(reported(0), reported(2) | {"dealer": 1}))
    assert game["verdict"]["hands"][1]["status"] == "illegal"
    assert fix(game, 0, reported(1))[1]["status"] == "unverified"


def test_a_proposal_shows_what_the_ruling_then_does(referee):
    game = send(referee, logged(hands=3))
    opened = dispute(referee, game, correction=reported(((game["verdict"]["hands"][0]["winner"] or 0) + 1) % 4))
    effect = opened["assessment"]["proposal"]["effect"]
    assert [hand["hand"] for hand in effect["hands"]] == [0]
    assert rule(referee, opened, "corrected")["decision"]["ruling"]["effect"] == effect


@pytest.mark.parametrize(
    ("before", "winner", "after", "expected"),
    [
        ({"points": 10, "deltas": PAID}, 0, {"points": 12, "deltas": PAID}, (12, [36, -12, -12, -12])),
        ({"points": 10, "deltas": PAID}, 1, {"points": 10, "deltas": PAID}, (10, [-10, 30, -10, -10])),
        ({"points": 10, "deltas": PAID}, 0, {"points": 10, "deltas": [36, -12, -12, -12]}, (12, [36, -12, -12, -12])),
        ({"points": 10, "deltas": PAID}, 0, {"points": 10, "deltas": [30, -30, 0, 0]}, (None, [30, -30, 0, 0])),
        ({"points": 10}, 0, {"points": 10, "deltas": [24, -8, -8, -8]}, (8, [24, -8, -8, -8])),
        ({"deltas": PAID}, 0, {"points": 12, "deltas": PAID}, (12, [36, -12, -12, -12])),
    ],
)
def test_the_other_figure_of_a_points_only_hand_follows(referee, fix, before, winner, after, expected):
    game = send(referee, record({"winner": 0, "claim": before}))
    hands = fix(game, 0, {"winner": winner, "claim": after})
    assert figures(hands, "status", "points", "deltas") == [("unverified", *expected)]


def test_two_new_figures_that_disagree_stand_as_written(referee, fix):
    game = send(referee, record({"winner": 0, "claim": {"points": 10, "deltas": PAID}}))
    hands = fix(game, 0, {"winner": 0, "claim": {"points": 12, "deltas": [24, -8, -8, -8]}})
    assert figures(hands, "status", "points") == [("score_mismatch", 12)]


@pytest.mark.parametrize(("payments", "points"), [([0, 8, -4, -4], 3), ([0, 16, -5, -11], None)])
def test_the_payments_of_a_hand_with_kongs_can_be_corrected(referee, fix, payments, points):
    hand = reported(1, 2) | {"kong_payments": [{"seat": 0}]}
    game = send(referee, record(hand, rules={"variant": "hongzhong"}))
    hands = fix(game, 0, hand | {"claim": {"points": 2, "deltas": payments}})
    assert figures(hands, "status", "points", "deltas") == [("unverified", points, payments)]
