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
from games.archive.edit import Edited, preview_edits
from games.common.problems import BadRequest
from games.engine import Effect, HandExplanation, HandVerdict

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
    proposal = propose(content, hand, correction, added) if correction is not None or added else None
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


def propose(content: Content, hand: int, correction: Correction | None, added: Sequence[engine.Hand] = ()) -> Proposal:
    return proposal_of(preview_edits(content, edits_for(content.tracked, hand, correction, added)), hand)


def proposal_of(edited: Edited, hand: int) -> Proposal:
    before, after = edited.before, edited.after
    if after.canonical == before.canonical:
        raise BadRequest("nothing_changed", _("This is the same as the hand on record."), pointer="/correction")
    hands = list(zip(after.hand_ids, after.record.hands, after.verdict.hands, strict=True))
    added = [AddedHand(new, verdict) for hand_id, new, verdict in hands if hand_id not in before.hand_ids]
    place = after.place_of(before.hand_ids[hand]) if hands else 0
    return Proposal(disputable_hands(after.record)[place], hand_verdicts(after.verdict)[place], edited.effect, added)


def edits_for(
    tracked: engine.TrackedRecord, hand: int, correction: Correction | None, added: Sequence[engine.Hand] = ()
) -> list[engine.Edit]:
    if isinstance(correction, list):
        return [engine.SetDetails(totals=correction)]
    if tracked.record.totals:
        detail = _("This game has only totals, so it has no hands to change.")
        raise BadRequest("totals_only", detail, pointer="/correction")
    edits: list[engine.Edit] = [engine.InsertHand(each) for each in added]
    if correction is not None:
        edits.append(engine.ReplaceHand(tracked.tracking.ids[hand], without_unused_kongs(correction)))
    return edits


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


def _explain_totals(record: engine.Record) -> HandExplanation:
    found = engine.explain_record(record)
    assert found.message
    return HandExplanation(
        result="unexplained" if found.imbalance else "unchecked",
        message=found.message,
        points=None,
        deltas=record.totals or [],
    )
