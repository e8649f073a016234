import pytest

from games import engine
from tests.games.engine.helpers import items, moves, record, verify

# 4s is wild. East is complete but for the N; South holds three N and two bonus tiles.
DEAL = ["123567m 234678p E N", "NNN FF 1122s 44s 99m", "55566677788s 99p", "SSSS WWW PP CC 11p"]


def play(log, deal=DEAL, **more):
    return verify({"indicator": "3s", "deal": deal, "moves": moves(log)}, **more).hands[0]


@pytest.mark.parametrize(
    ("log", "code", "rule"),
    [
        ("0 discard 9m", "tile_not_held", "P1"),
        ("1 discard N", "out_of_turn", "P1"),
        ("0 draw 1m", "out_of_turn", "P1"),
        ("0 discard 1m, 1 chow 1m", "chow_not_allowed", "P2"),
        ("0 discard N, 0 pung N", "out_of_turn", "P1"),
        ("0 discard N, 1 win", "not_self_drawn", "P6"),
        ("0 discard N, 1 pung N, 1 win", "not_self_drawn", "P6"),
        ("0 discard N, 1 kong N, 1 win", "not_self_drawn", "P6"),
        ("0 discard N, 1 kong N, 1 discard 9m", "out_of_turn", "P5"),
        ("0 discard N, 1 pung 9m", "wrong_tile", "P2"),
        ("0 discard N, 2 pung N", "tile_not_held", "P2"),
        ("0 discard N, 3 kong S", "wrong_tile", "P2"),
        ("0 discard N, 1 draw N", "fifth_copy", "T1"),
        ("0 discard N, 1 bonus F", "out_of_turn", "P1"),
        ("0 bonus 1m", "wrong_tile", "T4"),
        ("0 bonus F", "tile_not_held", "T4"),
        ("1 bonus F, 0 discard N", "out_of_turn", "P5"),
        ("1 bonus F, 0 win", "out_of_turn", "P5"),
        ("0 kong 4s", "tile_not_meldable", "T3"),
        ("0 discard N, 1 draw 8m, 1 discard 8m, 2 draw F, 2 discard F, 1 pung F", "tile_not_meldable", "T4"),
        (
            "0 discard N, 1 pung N, 1 discard 9m, 2 draw 9m, 2 discard 5s, 3 draw 1s, 3 discard 1s, 1 pung 1s",
            "pung_limit",
            "P3",
        ),
        ("0 win", "no_winning_shape", "H1"),
    ],
)
def test_the_first_fault_has_its_code_move_and_rule(log, code, rule):
    error = play(log).error
    assert (error.code, error.move, error.rule) == (code, len(moves(log)) - 1, rule)
    assert error.message.text("zh") != error.message.text("en")


def test_a_fault_is_worded_for_a_player():
    message = play("0 discard N, 1 draw 8m, 1 discard 5m").error.message
    assert message.text("en") == "Seat South discarded 5m but does not hold one."
    assert message.text("zh") == "南家打出五万，但手里没有这张牌。"


def test_a_pung_can_be_raised_at_once():
    assert play("0 discard N, 1 pung N, 1 kong N, 1 draw 8m").status == "incomplete"


def test_other_seats_opening_replacements_leave_the_dealer_untouched():
    deal = ["123567m 234678p 4s F", "NNN FF 1122s 44s 99m", *DEAL[2:]]
    log = "0 bonus F, 0 draw E, 1 bonus F, 1 draw 8m, 0 win"
    assert items(play(log, deal)).items() >= {"direct_call": 6, "heavenly": 20, "replacements": 1}.items()
    assert items(play(log, deal, rules={"bonus_tile_blooms": False}))["any_tile_wait"] == 3


def test_the_deal_and_streak_follow_every_kind_of_hand():
    false_win = {"showdown": {"seat": 2, "indicator": "3s", "tiles": "123567m 234678p EN", "winning_tile": "N"}}
    hands = [
        {"winner": 0, "claim": {"points": 5}},
        {"exhausted": True},
        {"winner": 3, "claim": {"points": 5}},
        false_win,
    ]
    verdict = verify(*hands)
    assert [(hand.dealer, hand.streak) for hand in verdict.hands] == [(0, 0), (0, 1), (0, 2), (1, 0)]
    assert (verdict.status, verdict.totals, verdict.next_dealer, verdict.next_streak) == (
        "illegal",
        [7, -10, -10, 13],
        2,
        0,
    )


def test_reported_payments_stand_as_given():
    hand = verify({"winner": 1, "claim": {"deltas": [-1, 9, -3, -5]}}).hands[0]
    assert (hand.status, hand.points, hand.deltas) == ("unverified", None, [-1, 9, -3, -5])


def test_a_claim_on_an_exhausted_hand_is_checked():
    assert verify({"exhausted": True, "claim": {"points": 3}}).hands[0].mismatch.points.computed == 0


def test_a_what_if_keeps_dealers_and_winners():
    won = {"showdown": {"seat": 2, "indicator": "3s", "tiles": "123567m 234678p EE", "winning_tile": "1m"}}
    game = engine.read_record(record(won | {"claim": {"points": 6}}, won))
    other = engine.rescore(game, {"winner_deals": True, "points": {"concealed": 5}})
    assert [(hand.status, hand.dealer, hand.points) for hand in other.hands] == [("verified", 0, 8), ("verified", 1, 8)]
    refused = engine.rescore(game, {"minimum_points": 7, "base_points": 1}).hands[0]
    assert (refused.winner, refused.deltas, refused.error.code) == (2, [0, 0, 0, 0], "below_minimum")


def test_what_the_table_paid_for_a_false_win():
    shown = {"seat": 2, "indicator": "3s", "tiles": "123567m 234678p EN", "winning_tile": "N"}
    game = engine.read_record(record({"showdown": shown, "claim": {"points": 6}}, first_streak=1))
    verdict = engine.verify(game)
    assert engine.is_false_win(verdict.hands[0].error)
    assert engine.paid_deltas(game, verdict, 0) == [-7, -6, 19, -6]
