"""The engine's assessment of a disputed hand, and the effect of a correction on each seat.

An assessment is stored with its dispute, so later corrections and engine upgrades do not change it.
"""

from itertools import zip_longest
from typing import Annotated, Self

from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.archive.contents import Content
from games.common.limits import record_limits
from games.common.problems import BadRequest
from games.engine import HandExplanation, HandVerdict

BySeat = Annotated[list[int], Meta(min_length=4, max_length=4)]


class HandFigures(Struct, kw_only=True):
    status: engine.Status
    dealer: int
    streak: int
    winner: int | None
    points: int | None
    deltas: BySeat

    @classmethod
    def of(cls, hand: engine.HandVerdict) -> Self:
        return cls(**{name: getattr(hand, name) for name in cls.__struct_fields__})


class HandEffect(Struct):
    """One side is null where a correction adds or removes hands."""

    hand: int
    before: HandFigures | None
    after: HandFigures | None


class Effect(Struct, kw_only=True):
    """What a correction does to the game's totals. A new winner can change the dealer and streak of later hands."""

    totals_before: BySeat
    totals_after: BySeat
    change: Annotated[BySeat, Meta(description="What each seat gains or loses by it.")]
    hands: Annotated[list[HandEffect], Meta(description="Every hand whose figures or status change.")]


class Proposal(Struct):
    """A hand to put in place of the disputed one, the verdict that it would get, and what that would do."""

    hand: engine.Hand
    verdict: HandVerdict
    effect: Effect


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


def assess(content: Content, hand: int, move: int | None = None, correction: engine.Hand | None = None) -> Assessment:
    assert content.revision
    check_place(content.record, hand, move)
    proposal = None
    if correction is not None:
        corrected = with_hand(content.record, hand, correction)
        if engine.digest(corrected) == content.revision.digest:
            raise BadRequest("nothing_changed", _("This is the same as the hand on record."), pointer="/correction")
        after = engine.verify(corrected)
        proposal = Proposal(correction, after.hands[hand], effect_of(content.verdict, after))
    return Assessment(
        revision=content.revision.number,
        digest=content.revision.digest,
        hand=hand,
        move=move,
        engine=engine.VERSION,
        verdict=content.verdict.hands[hand],
        explanation=engine.explain_hand(content.record, hand),
        proposal=proposal,
    )


def effect_of(before: engine.Verdict, after: engine.Verdict) -> Effect:
    pairs = zip_longest(map(HandFigures.of, before.hands), map(HandFigures.of, after.hands))
    return Effect(
        totals_before=before.totals,
        totals_after=after.totals,
        change=[new - old for old, new in zip(before.totals, after.totals, strict=True)],
        hands=[HandEffect(index, old, new) for index, (old, new) in enumerate(pairs) if old != new],
    )


def with_hand(record: engine.Record, index: int, hand: engine.Hand) -> engine.Record:
    """The record with one hand replaced. It is read again to check the whole record against the limits."""
    hands = [*record.hands[:index], hand, *record.hands[index + 1 :]]
    try:
        return engine.read_record(engine.canonical_json(replace(record, hands=hands)), record_limits())
    except engine.Unreadable as error:
        faults = [replace(fault, pointer=fault.pointer.removeprefix(f"/hands/{index}")) for fault in error.faults]
        raise engine.Unreadable(faults).under("/correction") from None


def check_place(record: engine.Record, hand: int, move: int | None) -> None:
    if not 0 <= hand < len(record.hands):
        detail = _("There is no such hand: this game has %(count)d.") % {"count": len(record.hands)}
        raise BadRequest("no_such_hand", detail, pointer="/hand", hand_count=len(record.hands))
    count = len(record.hands[hand].moves or ())
    if move is not None and not 0 <= move < count:
        detail = _("There is no such move: this hand has %(count)d on record.") % {"count": count}
        raise BadRequest("no_such_move", detail, pointer="/move", move_count=count)
