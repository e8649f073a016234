"""The engine's assessment of a disputed hand, and the effect of a correction on each seat.

An assessment is stored with its dispute, so later corrections and engine upgrades do not change it. A game that has
only totals is disputed as a whole: its totals take the place of hand 0.
"""

from collections.abc import Sequence
from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.archive.contents import Content
from games.archive.hand_corrections import with_corrected_hand
from games.common.limits import record_limits
from games.common.problems import BadRequest, Conflict
from games.engine import Effect, HandExplanation, HandVerdict, effect_of

# A hand to put in place of the disputed one, or new totals for a game that has only totals.
Correction = engine.Hand | list[int]


class AddedHand(Struct):
    hand: engine.Hand
    verdict: HandVerdict


class Proposal(Struct):
    """A hand to put in place of the disputed one, the verdict that it would get, and what that would do.

    For a game that has only totals, `hand` is empty and the proposed totals are the effect's `totals_after`.
    """

    hand: engine.Hand
    verdict: HandVerdict
    effect: Effect
    added: Annotated[list[AddedHand], Meta(description="Hands to add after the game's last.")] = []

    @property
    def correction(self) -> Correction:
        return self.effect.totals_after if self.verdict.evidence == "totals" else self.hand

    @property
    def added_hands(self) -> list[engine.Hand]:
        return [each.hand for each in self.added]


class Assessment(Struct, kw_only=True):
    """The engine's verdict on one hand of one revision, and why the table's figure differs."""

    revision: int
    digest: str
    hand: Annotated[int, Meta(ge=0)]
    move: Annotated[int, Meta(ge=0)] | None
    engine: Annotated[str, Meta(description="The version that explained the hand and scored the proposal.")]
    verdict: HandVerdict
    explanation: HandExplanation
    proposal: Proposal | None


def assess(
    content: Content,
    hand: int,
    move: int | None = None,
    correction: Correction | None = None,
    added: Sequence[engine.Hand] = (),
) -> Assessment:
    assert content.revision
    record = content.record
    check_place(record, hand, move)
    proposal = None
    if correction is not None or added:
        proposal = propose(content, with_hand(record, hand, correction, added), hand, added)
    return Assessment(
        revision=content.revision.number,
        digest=content.revision.digest,
        hand=hand,
        move=move,
        engine=engine.VERSION,
        verdict=hand_verdicts(content.verdict)[hand],
        explanation=_explain_totals(record) if record.totals else engine.explain_hand(record, hand),
        proposal=proposal,
    )


def propose(content: Content, corrected: engine.Record, hand: int, added: Sequence[engine.Hand] = ()) -> Proposal:
    """What it would do to replace the content's record with `corrected`, which ends with the `added` hands."""
    assert content.revision
    if engine.digest(corrected) == content.revision.digest:
        raise BadRequest("nothing_changed", _("This is the same as the hand on record."), pointer="/correction")
    after = engine.verify(corrected)
    new_hands = list(map(AddedHand, added, after.hands[len(after.hands) - len(added) :]))
    effect = effect_of(content.verdict, after)
    return Proposal(disputable_hands(corrected)[hand], hand_verdicts(after)[hand], effect, new_hands)


def with_hand(
    record: engine.Record,
    index: int,
    correction: Correction | None,
    added: Sequence[engine.Hand] = (),
    *,
    keep_deals: bool = False,
) -> engine.Record:
    """The record as corrected, with any hands added. It is read again to check all of it against the limits."""
    if isinstance(correction, list):
        return _with_totals(record, correction)
    if record.totals:
        raise BadRequest(
            "totals_only", _("This game has only totals, so it has no hands to change."), pointer="/correction"
        )
    if added:
        record = replace(record, hands=[*record.hands, *added])
    if correction is not None:
        record = with_corrected_hand(record, index, correction, keep_deals=keep_deals)
        record.hands[index] = without_unused_kongs(record.hands[index])
    try:
        return engine.read_record(engine.canonical_json(record), record_limits())
    except engine.Unreadable as error:
        faults = [replace(fault, pointer=fault.pointer.removeprefix(f"/hands/{index}")) for fault in error.faults]
        raise engine.Unreadable(faults).under("/correction") from None


def without_unused_kongs(hand: engine.Hand) -> engine.Hand:
    """A win that gives only its four payments stands as written, so any kongs are already counted in them."""
    only_payments = hand.winner is not None and hand.claim is not None and hand.claim.points is None
    return replace(hand, kong_payments=[]) if only_payments else hand


def check_place(record: engine.Record, hand: int, move: int | None) -> None:
    hands = disputable_hands(record)
    if not 0 <= hand < len(hands):
        detail = _("There is no such hand: this game has %(count)d.") % {"count": len(record.hands)}
        raise BadRequest("no_such_hand", detail, pointer="/hand", hand_count=len(record.hands))
    count = len(hands[hand].moves or ())
    if move is not None and not 0 <= move < count:
        detail = _("There is no such move: this hand has %(count)d on record.") % {"count": count}
        raise BadRequest("no_such_move", detail, pointer="/move", move_count=count)


def follow_hand(then: list[engine.Hand], now: list[engine.Hand], index: int) -> int:
    """Where the disputed hand is, after corrections that may have added, removed or reordered hands."""
    disputed = then[index]
    if now[: index + 1] == then[: index + 1]:
        return index
    if then.count(disputed) == now.count(disputed) == 1:
        return now.index(disputed)
    if len(now) == len(then):
        return index
    detail = _("Hands have been added or removed since. Say which one this dispute is about.")
    raise Conflict("hand_required", detail, pointer="/hand", hand_count=len(now))


def disputable_hands(record: engine.Record) -> list[engine.Hand]:
    return [engine.Hand()] if record.totals else record.hands


def hand_verdicts(verdict: engine.Verdict) -> list[HandVerdict]:
    """A verdict for each of `disputable_hands`."""
    if verdict.evidence != "totals":
        return verdict.hands
    whole = HandVerdict(
        status=verdict.status,
        evidence="totals",
        dealer=0,
        streak=0,
        points=None,
        deltas=verdict.totals,
        imbalance=verdict.imbalance,
    )
    return [whole]


def _with_totals(record: engine.Record, totals: list[int]) -> engine.Record:
    if not record.totals:
        raise BadRequest("has_hands", _("This game's totals come from its hands. Correct a hand."), pointer="/totals")
    return engine.read_record(engine.canonical_json(replace(record, totals=totals)), record_limits())


def _explain_totals(record: engine.Record) -> HandExplanation:
    found = engine.explain_record(record)
    assert found.message
    return HandExplanation(
        result="unexplained" if found.imbalance else "unchecked",
        message=found.message,
        points=None,
        deltas=record.totals or [],
    )
