"""Why the table's figure was not the engine's."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from games.engine.analysis.repairs import Repair, find_repairs
from games.engine.analysis.repairs.search import Budget
from games.engine.analysis.slips import Slip, SlipKind, smallest_fits
from games.engine.judge import Deal, HandOutcome, deal_due, outcomes, play_out, score, settle
from games.engine.record import Claim, ExplainRequest, Hand, Record, Showdown, ShownHand
from games.engine.texts import Message
from games.engine.variants import variant_of
from games.engine.variants.base import Variant
from games.engine.verdict import Fault, Mismatch, Score

MOST_LISTED = 12
MOST_HANDS_SEARCHED = 16  # keeps the costliest record under two seconds


class Explanation(Struct):
    """Slips that together give the claimed figures. `kind` is the first one's."""

    kind: SlipKind
    message: Message
    slips: list[Slip]


class HandExplanation(Struct, kw_only=True):
    """`explanations` come likeliest first. `obstacle` is what stood in the way of a win, or the illegal move.

    The `result` is `unchecked` for a hand with no tiles whose arithmetic holds, and for an abandoned one.
    `repairs` are the smallest changes that would make an illegal log legal. Show `repairs_note` with them.
    """

    result: Literal["no_claim", "right", "unchecked", "explained", "unexplained", "not_searched"]
    message: Message
    points: int | None
    deltas: list[int]
    mismatch: Mismatch | None = None
    obstacle: Fault | None = None
    explanations: list[Explanation] = []
    repairs: list[Repair] = []
    repairs_note: Message | None = None

    @property
    def disagrees(self) -> bool:
        return self.result not in ("no_claim", "right", "unchecked")


class RequestExplanation(HandExplanation, kw_only=True):
    """One hand's explanation, with its score."""

    score: Score


class RecordExplanation(Struct):
    """A record of totals has no hands, but a `message`, and the `imbalance` of totals that do not sum to zero."""

    hands: list[HandExplanation]
    message: Message | None = None
    imbalance: int | None = None

    @property
    def disagrees(self) -> bool:
        return bool(self.imbalance) or any(hand.disagrees for hand in self.hands)


def explain(question: ExplainRequest | Record) -> RequestExplanation | RecordExplanation:
    return explain_record(question) if isinstance(question, Record) else _explain_request(question)


def explain_record(record: Record) -> RecordExplanation:
    if record.totals is not None:
        total = sum(record.totals)
        message = Message("note.unbalanced", total=total) if total else Message("explain.totals")
        return RecordExplanation([], message, total or None)
    variant = variant_of(record)
    hands, searched, budget = [], 0, Budget(sum(len(hand.moves or ()) for hand in record.hands))
    for hand, outcome in outcomes(variant, record):
        explanation = _explain(variant, hand, outcome, search=searched < MOST_HANDS_SEARCHED)
        hands.append(_with_repairs(explanation, variant, hand, outcome, budget))
        searched += hands[-1].disagrees
    return RecordExplanation(hands)


def explain_hand(record: Record, hand_index: int) -> HandExplanation:
    variant, due = variant_of(record), deal_due(record, hand_index)
    hand = record.hands[hand_index]
    outcome = play_out(variant, hand, due)
    return _with_repairs(_explain(variant, hand, outcome, search=True), variant, hand, outcome, Budget())


def _explain_request(request: ExplainRequest) -> RequestExplanation:
    """With no `seat`, the winner is whoever the claim pays most, or else the dealer.

    With no `dealer`, that is East, or a heavenly winner.
    """
    variant, claim = variant_of(request), request.claim
    if claim.points is None and claim.deltas is None:
        claim = replace(claim, points=variant.capped(sum((claim.items or {}).values())))
    seat = request.seat
    if seat is None:
        seat = max(variant.seating.seats, key=claim.deltas.__getitem__) if claim.deltas else request.dealer or 0
    dealer = request.dealer if request.dealer is not None else seat if request.heavenly else 0
    shown = {name: getattr(request, name) for name in ShownHand.__struct_fields__}
    hand = Hand(
        showdown=Showdown(seat=seat, **shown),
        declared=request.declared,
        kong_payments=request.kong_payments,
        side_stakes=request.side_stakes,
        claim=claim,
    )
    explanation = _explain(variant, hand, play_out(variant, hand, Deal(dealer, request.streak)), search=True)
    return RequestExplanation(score=score(request), **asdict(explanation))


def _explain(variant: Variant, hand: Hand, outcome: HandOutcome, *, search: bool) -> HandExplanation:
    verdict, claim = settle(variant, hand, outcome), Claim() if hand.abandoned else hand.claim or Claim()
    has_figures = claim.points is not None or claim.deltas is not None
    answer = HandExplanation(
        result="right" if has_figures else "no_claim",
        message=Message("explain.right" if has_figures else "explain.no_claim"),
        points=verdict.points,
        deltas=verdict.deltas,
        mismatch=verdict.mismatch,
        obstacle=verdict.error,
    )
    if not outcome.complete:
        return replace(answer, result="unexplained", message=Message("explain.incomplete"))
    if verdict.status == "unverified":
        return replace(answer, result="unchecked", message=Message("explain.unchecked"))
    if verdict.status == "verified" and hand.abandoned:
        return replace(answer, result="unchecked", message=Message("note.abandoned"))
    if verdict.status == "verified":
        return answer
    if not verdict.mismatch and not verdict.error:  # A2, A3: the deltas must be wrong, but there is no score to compare
        answer.explanations, answer.message = _in_words(_unbalanced(claim)), verdict.notes[-1].message
        return replace(answer, result="explained" if verdict.imbalance else "unexplained")
    if not search:
        message = Message("explain.not_searched", limit=MOST_HANDS_SEARCHED)
        return replace(answer, result="not_searched", message=message)
    found = smallest_fits(variant, hand, outcome, claim) or _unbalanced(claim)
    answer.result, answer.explanations = "explained" if found else "unexplained", _in_words(found[:MOST_LISTED])
    if verdict.error:
        answer.message = Message("explain.obstacle", parts=[verdict.error.message])
    elif len(found) > 1:
        answer.message = Message("explain.several", count=len(found))
    else:
        answer.message = Message("explain.one" if found else "explain.none")
    return answer


def _with_repairs(
    answer: HandExplanation, variant: Variant, hand: Hand, outcome: HandOutcome, budget: Budget
) -> HandExplanation:
    if hand.moves is None or outcome.fault is None or outcome.fault.code == "wrong_dealer":
        return answer
    repairs = find_repairs(variant, hand, outcome, budget)
    note = "repairs.found" if repairs else "repairs.cut_short" if budget.is_spent else "repairs.none"
    return replace(answer, repairs=repairs, repairs_note=Message(note))


def _unbalanced(claim: Claim) -> list[list[Slip]]:
    total = sum(claim.deltas or ())
    return [[Slip(kind="unbalanced", message=Message("slip.unbalanced", total=total))]] if total else []


def _in_words(found: list[list[Slip]]) -> list[Explanation]:
    return [
        Explanation(slips[0].kind, Message("explain.slips", parts=[slip.message for slip in slips]), slips)
        for slips in found
    ]
