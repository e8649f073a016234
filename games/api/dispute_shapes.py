"""What a program sends about a dispute, and what it gets back."""

from datetime import datetime
from typing import Annotated, Any, Self

from django.db.models import Q
from django.urls import reverse
from msgspec import Meta, Struct

from games import engine
from games.api.adjustments import AdjustmentOut
from games.archive.policy import read_hand
from games.common.structs import from_row
from games.disputes.assessments import Assessment
from games.disputes.history import Ruling, assessment_in, current_assessment, history_of, ruling_in
from games.disputes.photos import MAX_PHOTOS
from games.disputes.rulings import rulings_in_force
from games.models import Dispute, DisputeEvent, DisputePhoto, Game

Index = Annotated[int, Meta(ge=0, le=1_000_000, description="Counts from 0.")]
Correction = Annotated[engine.Hand | None, Meta(description="The disputed hand, whole, as it should be.")]
Figures = Annotated[list[engine.Delta], Meta(min_length=2, max_length=engine.MOST_PLAYERS)]
Totals = Annotated[Figures | None, Meta(description="In place of `correction`, for a game that has only totals.")]
Photos = Annotated[list[bytes], Meta(max_length=MAX_PHOTOS, description="JPEG, PNG or WebP files in base64.")]
KeepDeals = Annotated[
    bool, Meta(description="Later hands with no log or named dealer also keep the deal as it was played.")
]


class DisputePreviewIn(Struct, forbid_unknown_fields=True, kw_only=True):
    hand: Annotated[Index | None, Meta(description="Required, except for a game that has only totals.")] = None
    move: Index | None = None
    correction: Correction = None
    totals: Totals = None
    base_revision: Annotated[int, Meta(ge=1, description="If this is no longer the current one: 409.")] | None = None


class DisputeIn(DisputePreviewIn, kw_only=True):
    statement: str
    photos: Photos = []


class CommentIn(Struct, forbid_unknown_fields=True):
    text: Annotated[str, Meta(description="May be blank if there are photos or a log.")] = ""
    photos: Photos = []
    log: Annotated[engine.Hand | None, Meta(description="A move log of the disputed hand.")] = None


class _StepIn(Struct, forbid_unknown_fields=True, kw_only=True):
    version: Annotated[int, Meta(ge=1, description="The dispute's, as last read. If it has changed: 409.")] | None = (
        None
    )


class WithdrawalIn(_StepIn, kw_only=True):
    reason: str = ""


class RefreshIn(_StepIn, kw_only=True):
    hand: Annotated[Index | None, Meta(description="Where the disputed hand is now, if it cannot be followed.")] = None
    correction: Correction = None
    totals: Totals = None


class ReopeningIn(RefreshIn, kw_only=True):
    reason: str


class RulingIn(_StepIn, kw_only=True):
    """`corrected` applies `correction` or `record`, or with neither, the proposal. `adjusted` needs `points`."""

    outcome: Dispute.Outcome
    reason: str
    correction: Correction = None
    totals: Totals = None
    record: Annotated[engine.Record | None, Meta(description="The whole game, when more than one hand changes.")] = None
    points: Annotated[Figures | None, Meta(description="For each seat.")] = None
    keep_deals: KeepDeals = False
    replaces_earlier: Annotated[
        bool | None,
        Meta(description="Undo the rulings in force. True by default; required if one is another dispute's."),
    ] = None


class DisputeSummary(Struct, kw_only=True):
    id: str
    game: str
    state: Dispute.State
    outcome: Annotated[Dispute.Outcome | None, Meta(description="That of the ruling in force.")]
    version: Annotated[int, Meta(description="Raised by everything but a comment.")]
    revision: Annotated[int, Meta(description="The revision that it is about.")]
    outdated: Annotated[bool, Meta(description="It is open, and the game has been corrected since. Refresh it.")]
    hand: int
    move: int | None
    statement: str
    author: str
    created_at: datetime

    @classmethod
    def of(cls, dispute: Dispute, **more: Any) -> Self:
        where = {"game": dispute.game.public_id, "revision": dispute.revision_number, "outdated": dispute.is_outdated}
        return from_row(cls, dispute, outcome=dispute.outcome or None, **where, **more)


class PhotoOut(Struct):
    id: str
    url: Annotated[str, Meta(description="The path of the JPEG, which only members can read.")]
    width: int
    height: int

    @classmethod
    def of(cls, photo: DisputePhoto, dispute: Dispute) -> Self:
        url = reverse("api:dispute-photo", args=[dispute.public_id, photo.public_id])
        return cls(photo.public_id, url, photo.width, photo.height)


class DisputeEventOut(Struct, kw_only=True):
    kind: DisputeEvent.Kind
    text: Annotated[str, Meta(description="The statement, comment or reason.")]
    author: str
    created_at: datetime
    assessment: Annotated[Assessment | None, Meta(description="Its `proposal` is the log, in a comment.")]
    ruling: Annotated[Ruling | None, Meta(description="With `ruled`.")]
    adjustments: Annotated[list[AdjustmentOut], Meta(description="Those that a ruling made, as they are now.")]
    photos: list[PhotoOut]

    @classmethod
    def of(cls, event: DisputeEvent) -> Self:
        return from_row(
            cls,
            event,
            assessment=assessment_in(event),
            ruling=ruling_in(event),
            adjustments=[AdjustmentOut.of(adjustment) for adjustment in event.adjustments.all()],
            photos=[PhotoOut.of(photo, event.dispute) for photo in event.photos.all()],
        )


class DisputeOut(DisputeSummary, kw_only=True):
    """A dispute with what the engine said of its hand."""

    assessment: Assessment
    decision: Annotated[DisputeEventOut | None, Meta(description="The ruling that closed it.")]
    in_force: Annotated[list[DisputeEventOut], Meta(description="The hand's rulings in force, oldest first.")]
    in_force_from: Annotated[list[str], Meta(description="The other disputes that have a ruling in `in_force`.")]
    photos: Annotated[list[PhotoOut], Meta(description="Those that came with the statement.")]


def present_dispute(dispute: Dispute) -> DisputeOut:
    opened, *closed = history_of(dispute).filter(Q(kind="opened") | Q(kind="ruled", version=dispute.version))
    in_force = [each.event for each in rulings_in_force(dispute)]
    return DisputeOut.of(
        dispute,
        assessment=current_assessment(dispute),
        decision=DisputeEventOut.of(closed[0]) if closed else None,
        in_force=[DisputeEventOut.of(event) for event in in_force],
        in_force_from=sorted({event.dispute.public_id for event in in_force} - {dispute.public_id}),
        photos=DisputeEventOut.of(opened).photos,
    )


def checked_hand(hand: engine.Hand, game: Game, pointer: str = "/correction") -> engine.Hand:
    """Reading a body checks only its types. This checks the tiles too, and spells them canonically."""
    try:
        return read_hand(game, engine.dump(hand))
    except engine.Unreadable as error:
        raise error.under(pointer) from None
