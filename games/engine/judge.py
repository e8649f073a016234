"""Verdicts: how each hand ended, who pays what (S1 to S4), and whether the table's claim was right."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.engine.record import Claim, Hand, KongPayment, Record, ScoreRequest, Showdown
from games.engine.rules import resolve_rules
from games.engine.scoring.holding import Holding, impossible
from games.engine.table import Table
from games.engine.tiles import NAMES, parse_tiles
from games.engine.variants import variant_of
from games.engine.variants.base import Variant, refused
from games.engine.verdict import (
    STATUSES,
    DeltasMismatch,
    Fault,
    HandVerdict,
    Mismatch,
    Note,
    PointsMismatch,
    Score,
    Verdict,
)


class Deal(NamedTuple):
    dealer: int
    streak: int


class HandOutcome(Struct, kw_only=True):
    dealer: int
    streak: int
    wild: str | None = None
    winner: int | None = None
    score: Score | None = None  # None for a reported win
    kongs: list[KongPayment] = []
    fault: Fault | None = None
    complete: bool = True
    notes: list[Note] = []
    table: Table | None = None

    def end_at(self, table: Table, hand: Hand) -> None:
        """For a log whose every move was legal."""
        self.winner, self.score, self.kongs = table.winner, table.score, table.kongs
        self.complete = table.winner is not None or not table.tiles_left or hand.abandoned  # P9, D7

    def winning_hand(self, hand: Hand, variant: Variant) -> Holding | None:
        """The winner's tiles, as `variant` would score them."""
        if hand.showdown is not None:
            return _laid_down(variant, hand, hand.showdown)
        if self.table is None or self.table.winner is None:
            return None
        return self.table.winning_hand(self.table.winner, variant)


def play_out(variant: Variant, hand: Hand, due: Deal, watch: Callable[[Table], None] | None = None) -> HandOutcome:
    """`watch` sees a log's table after the deal and after each legal move."""
    (dealer, streak), is_legal = deal_of(hand, due)
    outcome = HandOutcome(dealer=dealer, streak=streak)
    if not is_legal:
        message = variant.seating.message("wrong_dealer", seat=dealer, other_seat=due.dealer)
        outcome.fault = Fault("wrong_dealer", None, "S3", message)
    elif (dealer, streak) != due:
        winds = {"seat": variant.seating.wind(dealer), "other_seat": variant.seating.wind(due.dealer)}
        outcome.notes.append(Note.of("deal_restated", streak=streak, other_streak=due.streak, **winds))
    if hand.moves is not None:
        table = outcome.table = Table(variant, hand, dealer)
        outcome.wild = NAMES[table.roles.wild]
        if watch:
            watch(table)
        outcome.fault = outcome.fault or table.misdeal() or table.play_from(hand.moves, 0, watch)
        if not outcome.fault:
            outcome.end_at(table, hand)
    elif is_legal:
        outcome.winner, outcome.kongs = hand.winner, hand.kong_payments
        if hand.showdown is not None:
            _show_down(variant, hand, hand.showdown, outcome)
    return outcome


def stated_dealer(hand: Hand) -> int | None:
    if hand.deal is None:
        return hand.dealer
    return [len(parse_tiles(held, unseen=True) if isinstance(held, str) else held) for held in hand.deal].index(14)


def apparent_winner(hand: Hand) -> int | None:
    """S4: who won as the table saw it."""
    if hand.moves:
        return hand.moves[-1].seat if hand.moves[-1].type == "win" else None
    return hand.winner if hand.showdown is None else hand.showdown.seat


def deal_of(hand: Hand, due: Deal) -> tuple[Deal, bool]:
    """The deal that a hand is scored with (S3, A5), and whether that is a legal one."""
    stated = stated_dealer(hand)
    if stated is not None and hand.streak is not None:
        return Deal(stated, hand.streak), True
    return (due, True) if stated is None or stated == due.dealer else (Deal(stated, 0), False)


def deal_after(variant: Variant, hand: Hand, dealer: int, streak: int) -> Deal:
    """The deal that is due after `hand`, which was played with this dealer and streak."""
    if hand.moves_the_deal:
        dealer, streak = variant.next_deal(dealer, streak, apparent_winner(hand))
    return Deal(dealer, streak)


def deal_due(record: Record, hand_index: int) -> Deal:
    """No hand is replayed for this (S4). Raises IndexError if the record has no such hand."""
    if not 0 <= hand_index < len(record.hands):
        raise IndexError(hand_index)
    variant, due = variant_of(record), Deal(record.first_dealer, record.first_streak)
    for hand in record.hands[:hand_index]:
        due = deal_after(variant, hand, *deal_of(hand, due)[0])
    return due


def _laid_down(variant: Variant, hand: Hand, showdown: Showdown) -> Holding:
    return replace(variant.holding(showdown), declared=hand.declared)


def _show_down(variant: Variant, hand: Hand, showdown: Showdown, outcome: HandOutcome) -> None:
    score = variant.score_shown(_laid_down(variant, hand, showdown))
    outcome.wild = score.wild
    if showdown.heavenly and showdown.seat != outcome.dealer:
        outcome.fault = Fault.at(None, impossible("P6", "heavenly_seat", seat=variant.seating.wind(showdown.seat)))
    elif score.error:
        outcome.fault = Fault.at(None, score.error)
    else:
        outcome.winner, outcome.score = showdown.seat, score


def score(request: ScoreRequest) -> Score:
    variant = variant_of(request)
    hand = variant.holding(request)
    if request.heavenly and request.seat is not None and request.dealer not in (None, request.seat):
        return refused(hand, impossible("P6", "heavenly_seat", seat=variant.seating.wind(request.seat)))
    result = variant.score_shown(hand)
    if result.valid and request.seat is not None:
        terms = variant.terms(request.dealer, request.streak, request.side_stakes)
        result.deltas = variant.settle(result.points, request.seat, terms)
        if request.kong_payments:
            result.kong_deltas = variant.kong_deltas(request.kong_payments)
            result.deltas = summed(result.deltas, result.kong_deltas)
    return result


def verify(record: Record) -> Verdict:
    variant = variant_of(record)
    hands = [settle(variant, hand, outcome) for hand, outcome in outcomes(variant, record)]
    return game_verdict(record, variant, hands)


def paid_deltas(record: Record, verdict: Verdict, hand_index: int) -> list[int] | None:
    """The payments that the table claims to have made, even for a false win. None if the claim does not say."""
    hand, judged = record.hands[hand_index], verdict.hands[hand_index]
    claim, winner = hand.claim or Claim(), apparent_winner(hand)
    if hand.abandoned:
        return None
    if claim.deltas is not None or claim.points is None or winner is None:
        return claim.deltas
    variant = variant_of(record)
    won = variant.settle(claim.points, winner, variant.terms(judged.dealer, judged.streak, hand.side_stakes))
    return summed(won, judged.kong_deltas)


def outcomes(variant: Variant, record: Record) -> Iterator[tuple[Hand, HandOutcome]]:
    due = Deal(record.first_dealer, record.first_streak)
    for hand in record.hands:
        outcome = play_out(variant, hand, due)
        yield hand, outcome
        due = deal_after(variant, hand, outcome.dealer, outcome.streak)


def settle(variant: Variant, hand: Hand, outcome: HandOutcome, *, check_claim: bool = True) -> HandVerdict:
    evidence, claim = hand.evidence, hand.claim
    verdict = HandVerdict(
        status="unverified" if evidence == "reported" else "verified",
        evidence=evidence,
        dealer=outcome.dealer,
        streak=outcome.streak,
        wild=outcome.wild,
        deltas=variant.seating.zeros(),
        notes=outcome.notes.copy(),
    )
    if hand.abandoned:
        verdict.notes.append(Note.of("abandoned"))
    if outcome.fault or not outcome.complete:  # S4
        verdict.status, verdict.error = "illegal" if outcome.fault else "incomplete", outcome.fault
        return verdict
    if hand.abandoned:  # D7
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
        terms = variant.terms(outcome.dealer, outcome.streak, hand.side_stakes)
        verdict.dealer_bonus = terms.dealer_bonus
        verdict.deltas = variant.settle(verdict.points, outcome.winner, terms)
    if outcome.kongs and (kong_deltas := variant.kong_deltas(outcome.kongs)):
        verdict.kong_deltas = kong_deltas
        verdict.deltas = summed(verdict.deltas, kong_deltas)
    if check_claim and claim and (mismatch := _compare(claim, verdict.points, verdict.deltas)):
        verdict.status, verdict.mismatch = "score_mismatch", mismatch
    return verdict


def _as_written(variant: Variant, verdict: HandVerdict, deltas: list[int]) -> HandVerdict:
    """Reported deltas with no points stand even when they must be wrong, since nobody can tell which figure is."""
    verdict.points, verdict.deltas = None, deltas.copy()
    if total := sum(deltas):  # A2
        verdict.status, verdict.imbalance = "score_mismatch", total
        verdict.notes.append(Note.of("unbalanced", total=total))
    if verdict.winner is not None and deltas[verdict.winner] < 0 and not variant.kong_points:  # A3, D4
        wind = variant.seating.wind(verdict.winner)
        verdict.notes.append(Note.of("winner_pays", seat=wind, points=-deltas[verdict.winner]))
        verdict.status, verdict.winner = "score_mismatch", None
    return verdict


def _compare(claim: Claim, points: int | None, deltas: list[int] | None) -> Mismatch | None:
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
        totals=summed(variant.seating.zeros(), *(hand.deltas for hand in hands)),
        hands=hands,
        next_dealer=dealer,
        next_streak=streak,
    )
    if record.totals is not None:  # A1, A2
        verdict.evidence, verdict.totals, verdict.imbalance = "totals", record.totals.copy(), sum(record.totals) or None
        verdict.status = "score_mismatch" if verdict.imbalance else "unverified"
    return verdict


def summed(*deltas: list[int] | None) -> list[int]:
    """Seat by seat, of those that are given."""
    return [sum(column) for column in zip(*filter(None, deltas), strict=True)]
