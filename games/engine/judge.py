"""Verdicts: each hand's outcome settled (S1 to S4) and compared with what the table claimed."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from games.engine.outcome import Outcome, apparent_winner, play_out
from games.engine.record import Claim, Hand, Record, ScoreRequest
from games.engine.rules import resolve_rules
from games.engine.scoring.holding import impossible
from games.engine.variants.base import Variant, refused
from games.engine.variants.registry import variant_for
from games.engine.verdict import STATUSES, DeltasMismatch, Fault, HandVerdict, Mismatch, PointsMismatch, Score, Verdict


def score(request: ScoreRequest) -> Score:
    variant = variant_for(request.rules)
    hand = variant.holding(request)
    if request.heavenly and request.seat is not None and request.dealer not in (None, request.seat):
        return refused(hand, impossible("P6", "heavenly_seat", seat=request.seat))
    result = variant.score_shown(hand)
    if result.valid and request.seat is not None:
        bonus = variant.dealer_bonus(request.streak)
        result.deltas = variant.settle(result.points, request.seat, request.dealer, bonus)
    return result


def verify(record: Record) -> Verdict:
    variant = variant_for(record.rules)
    return _verdict(record, variant, [settle(variant, hand, outcome) for hand, outcome in outcomes(variant, record)])


def rescore(record: Record, rule_changes: Mapping[str, Any]) -> Verdict:
    """The same wins under other scoring rules, each hand keeping its wild, dealer, streak and winner.

    Claims are not checked. A win that the other rules would refuse pays nothing and has that `error`.
    """
    played, other = variant_for(record.rules), variant_for(record.rules, rule_changes)
    hands = []
    for hand, outcome in outcomes(played, record):
        holding = outcome.winning_hand(hand, other) if outcome.score else None
        if holding is not None:
            outcome.score = other.rescore(holding) or outcome.score
        verdict = settle(other, hand, outcome, check_claim=False)
        if outcome.score and outcome.score.error:
            verdict.error = Fault.at(len(hand.moves) - 1 if hand.moves else None, outcome.score.error)
        hands.append(verdict)
    return replace(_verdict(record, played, hands), rules=resolve_rules(record.rules, rule_changes))


def paid_deltas(record: Record, verdict: Verdict, hand_index: int) -> list[int] | None:
    """The payments that the table claims to have made, even for a false win. None if the claim does not say."""
    hand, judged = record.hands[hand_index], verdict.hands[hand_index]
    claim, winner = hand.claim or Claim(), apparent_winner(hand)
    if claim.deltas is not None or claim.points is None or winner is None:
        return claim.deltas
    variant = variant_for(record.rules)
    won = variant.settle(claim.points, winner, judged.dealer, variant.dealer_bonus(judged.streak))
    return _added(won, judged.kong_deltas or [0, 0, 0, 0])


def outcomes(variant: Variant, record: Record) -> Iterator[tuple[Hand, Outcome]]:
    dealer, streak = record.first_dealer, record.first_streak
    for hand in record.hands:
        outcome = play_out(variant, hand, dealer, streak)
        yield hand, outcome
        dealer, streak = variant.next_deal(outcome.dealer, outcome.streak, apparent_winner(hand))


def settle(variant: Variant, hand: Hand, outcome: Outcome, *, check_claim: bool = True) -> HandVerdict:
    verdict = HandVerdict(
        status="unverified" if hand.evidence == "reported" else "verified",
        evidence=hand.evidence,
        dealer=outcome.dealer,
        streak=outcome.streak,
        wild=outcome.wild,
        deltas=[0, 0, 0, 0],
    )
    if outcome.fault or not outcome.complete:  # S4
        verdict.status, verdict.error = "illegal" if outcome.fault else "incomplete", outcome.fault
        return verdict
    verdict.winner = outcome.winner
    if outcome.score:
        verdict.points, verdict.items = outcome.score.points, outcome.score.items
        verdict.reading = outcome.score.reading
    elif outcome.winner is not None and hand.claim:
        verdict.points = hand.claim.points
        if verdict.points is None:
            verdict.deltas = list(hand.claim.deltas or verdict.deltas)
    if outcome.winner is not None and verdict.points is not None and not (outcome.score and outcome.score.error):
        verdict.dealer_bonus = variant.dealer_bonus(outcome.streak)
        verdict.deltas = variant.settle(verdict.points, outcome.winner, outcome.dealer, verdict.dealer_bonus)
    if outcome.kongs and (kong_deltas := variant.kong_deltas(outcome.kongs)):
        verdict.kong_deltas = kong_deltas
        verdict.deltas = _added(verdict.deltas, kong_deltas)
    if check_claim and hand.claim and (mismatch := compare(hand.claim, verdict.points, verdict.deltas)):
        verdict.status, verdict.mismatch = "score_mismatch", mismatch
    return verdict


def compare(claim: Claim, points: int | None, deltas: list[int] | None) -> Mismatch | None:
    mismatch = Mismatch()
    if claim.points is not None and points is not None and claim.points != points:
        mismatch.points = PointsMismatch(claim.points, points)
    if claim.deltas is not None and deltas is not None and claim.deltas != deltas:
        mismatch.deltas = DeltasMismatch(claim.deltas, deltas)
    return mismatch if mismatch.points or mismatch.deltas else None


def _verdict(record: Record, variant: Variant, hands: list[HandVerdict]) -> Verdict:
    dealer, streak = record.first_dealer, record.first_streak
    if hands:
        dealer, streak = variant.next_deal(hands[-1].dealer, hands[-1].streak, apparent_winner(record.hands[-1]))
    return Verdict(
        rules=resolve_rules(record.rules),  # its own copy: the variant is shared
        status=min((hand.status for hand in hands), key=STATUSES.index, default="verified"),
        totals=_added([0, 0, 0, 0], *(hand.deltas for hand in hands)),
        hands=hands,
        next_dealer=dealer,
        next_streak=streak,
    )


def _added(*deltas: list[int]) -> list[int]:
    return [sum(column) for column in zip(*deltas, strict=True)]
