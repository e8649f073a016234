"""Totals, figures that do not balance, payments and restated deals (A1 to A5)."""

import json
from random import Random

import pytest

from games import engine
from games.engine.simulation import simulate_game
from tests.games.engine.helpers import PLAYERS, faults, record, verify

HONGZHONG = {"variant": "hongzhong"}
EXHAUSTED = {"exhausted": True}
FORFEIT = {"claim": {"deltas": [-6, 2, 2, 2]}}


def win(seat, points=5, **more):
    return {"winner": seat, "claim": {"points": points}, **more}


def deals(verdict):
    return [(hand.dealer, hand.streak) for hand in verdict.hands] + [(verdict.next_dealer, verdict.next_streak)]


@pytest.mark.parametrize("totals", [[3, -3], [5, -1, -4], [1, 2, 3, -6], [7, -1, -1, -1, -1, -1, -1, -1]])
def test_totals_are_repeated_and_unverified(totals):
    game = engine.read_record({"players": list("ABCDEFGH")[: len(totals)], "totals": totals})
    verdict = engine.verify(game)
    assert (verdict.status, verdict.evidence, verdict.imbalance) == ("unverified", "totals", None)
    assert (verdict.totals, verdict.hands) == (totals, [])
    assert engine.read_record(engine.canonical_json(game)) == engine.load_record(engine.canonical_json(game)) == game
    assert engine.load_verdict(engine.dump_verdict(verdict)) == verdict
    assert engine.rescore(game, {"base_points": 2}).totals == totals


def test_totals_that_do_not_balance_stand():
    verdict = engine.verify(engine.read_record({"players": PLAYERS, "totals": [10, -3, -3, -6]}))
    assert (verdict.status, verdict.imbalance, verdict.totals) == ("score_mismatch", -2, [10, -3, -3, -6])


def test_a_game_with_no_hands_yet_keeps_its_canonical_form():
    assert json.loads(engine.canonical_json(engine.Record(players=PLAYERS, hands=[]))) == record()


def test_a_verdict_stored_without_its_evidence_gets_that_of_its_weakest_hand():
    verdict = verify(EXHAUSTED, win(1))
    stored = json.loads(engine.dump_verdict(verdict))
    del stored["evidence"]
    assert engine.load_verdict(json.dumps(stored).encode()).evidence == verdict.evidence == "reported"


def test_deltas_that_do_not_balance_stand():
    verdict = verify({"winner": 1, "claim": {"deltas": [-5, 16, -5, -5]}})
    (hand,) = verdict.hands
    assert (hand.status, hand.imbalance, hand.winner, hand.points) == ("score_mismatch", 1, 1, None)
    assert (verdict.status, verdict.imbalance, verdict.totals) == ("score_mismatch", None, [-5, 16, -5, -5])


def test_deltas_beside_points_are_still_replaced_by_the_engines():
    (hand,) = verify({"winner": 1, "claim": {"points": 5, "deltas": [-5, 16, -5, -5]}}).hands
    assert (hand.status, hand.imbalance, hand.deltas) == ("score_mismatch", None, [-5, 15, -5, -5])


def test_a_winner_who_pays_has_not_won_but_the_deal_moves():
    paying = {"winner": 2, "claim": {"deltas": [5, 5, -15, 5]}}
    verdict = verify(paying)
    (hand,) = verdict.hands
    assert (hand.status, hand.winner, hand.deltas, hand.is_payment) == ("score_mismatch", None, [5, 5, -15, 5], False)
    assert deals(verdict) == [(0, 0), (1, 0)]
    (with_kongs,) = verify(paying, rules=HONGZHONG).hands
    assert (with_kongs.status, with_kongs.winner) == ("unverified", 2)


@pytest.mark.parametrize(("rules", "streak"), [({}, 1), (HONGZHONG, 0)])
def test_a_payment_leaves_the_deal_alone(rules, streak):
    verdict = verify(EXHAUSTED, FORFEIT, FORFEIT, rules=rules)
    hand = verdict.hands[1]
    assert (hand.status, hand.evidence, hand.winner, hand.is_payment) == ("unverified", "reported", None, True)
    assert verdict.totals == [-12, 4, 4, 4]
    assert deals(verdict) == [(0, 0), *[(0, streak)] * 3]


def test_a_payment_that_does_not_balance_is_flagged():
    (hand,) = verify({"claim": {"deltas": [-6, 0, 0, 0]}}).hands
    assert (hand.status, hand.imbalance, hand.deltas) == ("score_mismatch", -6, [-6, 0, 0, 0])


def test_a_restated_deal_is_taken_as_played_and_noted():
    game = engine.read_record(record(win(0), win(2, dealer=2, streak=2), win(0), win(0, dealer=3, streak=0)))
    verdict = engine.verify(game)
    assert deals(verdict) == [(0, 0), (2, 2), (2, 3), (3, 0), (0, 0)]
    assert (verdict.status, verdict.hands[1].deltas) == ("unverified", [-8, -8, 24, -8])
    assert [[note.code for note in hand.notes] for hand in verdict.hands] == [[], ["deal_restated"], [], []]
    assert game.longest_stated_streak == 2
    assert engine.read_record(engine.canonical_json(game)).hands[3].streak == 0


def test_a_deal_of_fourteen_tiles_states_the_dealer_of_a_restated_streak():
    game = simulate_game(Random(1), 1, evidence="moves")
    game.first_dealer, game.hands[0].streak = 3, 0
    assert engine.verify(engine.read_record(engine.canonical_json(game))).status == "verified"


def test_a_hongzhong_win_given_as_points_may_list_its_kongs():
    hand = win(1, 2, kong_payments=[{"seat": 0, "from": 2}])
    game = engine.read_record(record(hand, rules=HONGZHONG))
    assert engine.verify(game).totals == engine.rescore(game, {"horses": 2}).totals == [-1, 6, -3, -2]
    only_deltas = record(hand | {"claim": {"deltas": [-1, 6, -3, -2]}}, rules=HONGZHONG)
    assert faults(only_deltas) == [("/hands/0/claim/points", "required")]
