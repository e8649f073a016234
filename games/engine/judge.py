"""Verdicts: each hand's outcome settled (S1 to S4) and compared with what the table claimed."""

from collections.abc import Iterator

from games.engine.outcome import Outcome, apparent_winner, deal_after, kongs_of, play_out
from games.engine.record import Claim, Hand, Record, ScoreRequest
from games.engine.rules import resolve_rules
from games.engine.scoring.holding import impossible
from games.engine.variants.base import Variant, refused
from games.engine.variants.registry import variant_for
from games.engine.verdict import STATUSES, DeltasMismatch, HandVerdict, Mismatch, Note, PointsMismatch, Score, Verdict


def score(request: ScoreRequest) -> Score:
    variant = variant_for(request.rules)
    hand = variant.holding(request)
    if request.heavenly and request.seat is not None and request.dealer not in (None, request.seat):
        return refused(hand, impossible("P6", "heavenly_seat", seat=request.seat))
    result = variant.score_shown(hand)
    if result.valid and request.seat is not None:
        bonus = variant.dealer_bonus(request.streak)
        result.deltas = variant.settle(result.points, request.seat, request.dealer, bonus)
        if request.kong_payments:
            result.kong_deltas = variant.kong_deltas(kongs_of(request.kong_payments))
            result.deltas = _added(result.deltas, result.kong_deltas or [0, 0, 0, 0])
    return result


def verify(record: Record) -> Verdict:
    variant = variant_for(record.rules)
    return game_verdict(
        record, variant, [settle(variant, hand, outcome) for hand, outcome in outcomes(variant, record)]
    )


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
        dealer, streak = deal_after(variant, hand, outcome.dealer, outcome.streak)


def settle(variant: Variant, hand: Hand, outcome: Outcome, *, check_claim: bool = True) -> HandVerdict:
    evidence, claim = hand.evidence, hand.claim
    verdict = HandVerdict(
        status="unverified" if evidence == "reported" else "verified",
        evidence=evidence,
        dealer=outcome.dealer,
        streak=outcome.streak,
        wild=outcome.wild,
        deltas=[0, 0, 0, 0],
        notes=outcome.notes.copy(),
    )
    if outcome.fault or not outcome.complete:  # S4
        verdict.status, verdict.error = "illegal" if outcome.fault else "incomplete", outcome.fault
        return verdict
    verdict.winner = outcome.winner
    if outcome.score:
        verdict.points, verdict.items = outcome.score.points, outcome.score.items
        verdict.reading = outcome.score.reading
    elif evidence == "reported" and claim:
        if claim.deltas is not None and (claim.points is None or hand.is_payment):
            return _as_written(variant, verdict, claim.deltas)
        verdict.points = claim.points
    if outcome.winner is not None and verdict.points is not None and not (outcome.score and outcome.score.error):
        verdict.dealer_bonus = variant.dealer_bonus(outcome.streak)
        verdict.deltas = variant.settle(verdict.points, outcome.winner, outcome.dealer, verdict.dealer_bonus)
    if outcome.kongs and (kong_deltas := variant.kong_deltas(outcome.kongs)):
        verdict.kong_deltas = kong_deltas
        verdict.deltas = _added(verdict.deltas, kong_deltas)
    if check_claim and claim and (mismatch := compare(claim, verdict.points, verdict.deltas)):
        verdict.status, verdict.mismatch = "score_mismatch", mismatch
    return verdict


def _as_written(variant: Variant, verdict: HandVerdict, deltas: list[int]) -> HandVerdict:
    """Reported deltas with no points stand even when they must be wrong, since nobody can tell which figure is."""
    verdict.points, verdict.deltas = None, deltas.copy()
    if total := sum(deltas):  # A2
        verdict.status, verdict.imbalance = "score_mismatch", total
        verdict.notes.append(Note.of("unbalanced", total=total))
    if verdict.winner is not None and deltas[verdict.winner] < 0 and not variant.winner_may_pay:  # A3
        verdict.notes.append(Note.of("winner_pays", seat=verdict.winner, points=-deltas[verdict.winner]))
        verdict.status, verdict.winner = "score_mismatch", None
    return verdict


def compare(claim: Claim, points: int | None, deltas: list[int] | None) -> Mismatch | None:
    mismatch = Mismatch()
    if claim.points is not None and points is not None and claim.points != points:
        mismatch.points = PointsMismatch(claim.points, points)
    if claim.deltas is not None and deltas is not None and claim.deltas != deltas:
        mismatch.deltas = DeltasMismatch(claim.deltas, deltas)
    return mismatch if mismatch.points or mismatch.deltas else None


def game_verdict(record: Record, variant: Variant, hands: list[HandVerdict]) -> Verdict:
    dealer, streak = record.first_dealer, record.first_streak
    if hands:
        dealer, streak = deal_after(variant, record.hands[-1], hands[-1].dealer, hands[-1].streak)
    verdict = Verdict(
        rules=resolve_rules(record.rules),  # its own copy: the variant is shared
        status=min((hand.status for hand in hands), key=STATUSES.index, default="verified"),
        totals=_added([0, 0, 0, 0], *(hand.deltas for hand in hands)),
        hands=hands,
        next_dealer=dealer,
        next_streak=streak,
    )
    if record.totals is not None:  # A1, A2
        verdict.evidence, verdict.totals, verdict.imbalance = "totals", record.totals.copy(), sum(record.totals) or None
        verdict.status = "score_mismatch" if verdict.imbalance else "unverified"
    return verdict


def _added(*deltas: list[int]) -> list[int]:
    return [sum(column) for column in zip(*deltas, strict=True)]
