"""Listing, opening and reading disputes, and each step that one can take."""

from datetime import datetime
from io import BytesIO
from typing import Annotated, Any, Self

import msgspec
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from rest_framework.response import Response

from games import engine
from games.api.adjustments import AdjustmentOut
from games.api.edits import BaseRevision
from games.api.framework import ClubView, Download, Page, endpoint
from games.api.games import HAND_EXAMPLE, GameView
from games.archive.edit import read_correction
from games.common.problems import BadRequest
from games.common.structs import from_row
from games.disputes import discussion, history
from games.disputes.assessments import Assessment
from games.disputes.history import DisputeQuery, Ruling
from games.disputes.photos import MAX_PHOTOS, photo_response, read_photos
from games.disputes.rulings import rule, rulings_in_force
from games.models import Club, Dispute, DisputeEvent, DisputePhoto, Role

Index = Annotated[int, Meta(ge=0, le=1_000_000, description="Counts from 0.")]
Version = Annotated[int, Meta(ge=1, description="The dispute's, as last read. If it has changed: 409.")]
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
    base_revision: BaseRevision | None = None


class DisputeIn(DisputePreviewIn, kw_only=True):
    statement: str
    photos: Photos = []


class CommentIn(Struct, forbid_unknown_fields=True):
    text: Annotated[str, Meta(description="May be blank if there are photos or a log.")] = ""
    photos: Photos = []
    log: Annotated[engine.Hand | None, Meta(description="A move log of the disputed hand.")] = None


class _StepIn(Struct, forbid_unknown_fields=True, kw_only=True):
    version: Version | None = None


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
            assessment=history.assessment_in(event),
            ruling=history.ruling_in(event),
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
    opened, *closed = history.history_of(dispute).filter(Q(kind="opened") | Q(kind="ruled", version=dispute.version))
    in_force = [each.event for each in rulings_in_force(dispute)]
    return DisputeOut.of(
        dispute,
        assessment=history.current_assessment(dispute),
        decision=DisputeEventOut.of(closed[0]) if closed else None,
        in_force=[DisputeEventOut.of(event) for event in in_force],
        in_force_from=sorted({event.dispute.public_id for event in in_force} - {dispute.public_id}),
        photos=DisputeEventOut.of(opened).photos,
    )


class GameDisputeQuery(Struct):
    state: Dispute.State | None = None


class ClubDisputes(ClubView):
    @endpoint("listDisputes", role=Role.VIEWER)
    def get(self, query: DisputeQuery) -> Page[DisputeSummary]:
        """List a club's disputes, newest first."""
        return self.paginate(history.find_disputes(self.club, query), DisputeSummary.of, history.ORDER)


class GameDisputes(GameView):
    @endpoint("listGameDisputes", role=Role.VIEWER)
    def get(self, query: GameDisputeQuery) -> Page[DisputeSummary]:
        """List a game's disputes, newest first."""
        asked = DisputeQuery(query.state, self.game.public_id)
        return self.paginate(history.find_disputes(self.club, asked), DisputeSummary.of, history.ORDER)

    @endpoint(
        "openDispute",
        role=Role.VIEWER,
        status=201,
        returns=DisputeOut,
        example={"hand": 0, "statement": "It was East who won.", "correction": HAND_EXAMPLE},
        calls_once=True,
    )
    def post(self, body: DisputeIn) -> HttpResponseBase:
        """Dispute a hand or a move of a finished game.

        The engine's verdict and explanation are kept with the dispute as they are now.
        """
        photos = read_photos(list(map(BytesIO, body.photos)))

        def open_it() -> Response:
            dispute = discussion.open_dispute(self.game, self.actor, body.statement, photos, **_about(body, self))
            location = reverse("api:dispute", args=[dispute.public_id])
            return Response(present_dispute(dispute), 201, headers={"Location": location})

        return self.once(self.body, open_it)


class DisputePreview(GameView):
    @endpoint(
        "previewDispute",
        role=Role.VIEWER,
        problems=[409],
        example={"hand": 0, "correction": HAND_EXAMPLE},
        writes=False,
    )
    def post(self, body: DisputePreviewIn) -> Assessment:
        """See what a dispute would show, and what its correction would do to each seat. Nothing is stored."""
        return discussion.preview_dispute(self.game, **_about(body, self))


class DisputeView(GameView):
    """Under `disputes/{dispute_id}/`."""

    dispute: Dispute

    def find_club(self) -> Club:
        self.dispute = history.find_dispute(self.kwargs["dispute_id"])
        self.game = self.dispute.game
        return self.game.club


class DisputeDetail(DisputeView):
    @endpoint("getDispute", role=Role.VIEWER)
    def get(self) -> DisputeOut:
        """Read a dispute, with the verdict and explanation as they were at its revision."""
        return present_dispute(self.dispute)


class DisputeHistory(DisputeView):
    @endpoint("listDisputeEvents", role=Role.VIEWER)
    def get(self) -> Page[DisputeEventOut]:
        """List everything that has happened in a dispute, comments included, oldest first."""
        return self.paginate(history.history_of(self.dispute), DisputeEventOut.of, order=("pk",))


class Comments(DisputeView):
    @endpoint(
        "commentOnDispute",
        role=Role.VIEWER,
        status=201,
        returns=DisputeEventOut,
        example={"text": "I saw East draw it."},
        calls_once=True,
    )
    def post(self, body: CommentIn) -> HttpResponseBase:
        """Add a comment. It cannot be edited or removed."""
        photos = read_photos(list(map(BytesIO, body.photos)))
        content = body.text, photos, body.log and self.checked(body.log, "/log")
        return self.once(self.body, lambda: DisputeEventOut.of(discussion.comment(self.dispute, self.actor, *content)))


class PhotoFile(DisputeView):
    @endpoint("getDisputePhoto", role=Role.VIEWER, returns=Download("image/jpeg"))
    def get(self) -> HttpResponse:
        """Download a photo that came with the statement or a comment."""
        return photo_response(self.request._request, self.dispute, self.kwargs["photo_id"])

    @endpoint("removeDisputePhoto", role=Role.REFEREE)
    def delete(self) -> None:
        """Delete a photo for good. A comment in the dispute's history says who did."""
        discussion.remove_photo(self.dispute, self.actor, self.kwargs["photo_id"])


class Rule(DisputeView):
    @endpoint(
        "ruleOnDispute",
        role=Role.REFEREE,
        example={"outcome": "adjusted", "points": [-10, 0, 0, 0], "reason": "A false win."},
    )
    def post(self, body: RulingIn) -> DisputeOut:
        """Rule on an open dispute. The ruling and what it does are stored together or not at all.

        It is refused if another referee has ruled, or if the game has been corrected since the dispute's revision.
        """
        rule(
            self.dispute,
            self.actor,
            body.outcome,
            reason=body.reason,
            correction=_correction_in(body, self),
            record=body.record and read_correction(self._record_as_sent(), self.game),
            points=body.points,
            keep_deals=body.keep_deals,
            replaces_earlier=body.replaces_earlier,
            version=body.version,
        )
        return present_dispute(self.dispute)

    def _record_as_sent(self) -> bytes:
        """Only this tells a field that was left out from one that is null."""
        return bytes(msgspec.json.decode(self.body, type=dict[str, msgspec.Raw])["record"])


class Withdraw(DisputeView):
    @endpoint("withdrawDispute", role=Role.VIEWER, example={"reason": "The explanation settled it."})
    def post(self, body: WithdrawalIn) -> DisputeOut:
        """Withdraw an open dispute. For whoever opened it, and referees."""
        discussion.withdraw(self.dispute, self.actor, body.reason, version=body.version)
        return present_dispute(self.dispute)


class Reopen(DisputeView):
    @endpoint("reopenDispute", role=Role.VIEWER, example={"reason": "There is a photograph of the table."})
    def post(self, body: ReopeningIn) -> DisputeOut:
        """Reopen a ruled or withdrawn dispute at the game's current revision. For whoever opened it, and referees.

        What an earlier ruling did stays, until a new ruling replaces it.
        """
        correction = _correction_in(body, self)
        discussion.reopen(
            self.dispute, self.actor, body.reason, hand=body.hand, correction=correction, version=body.version
        )
        return present_dispute(self.dispute)


class Refresh(DisputeView):
    @endpoint("refreshDispute", role=Role.VIEWER, example={"version": 1})
    def post(self, body: RefreshIn) -> DisputeOut:
        """Move an outdated dispute to the game's current revision. For whoever opened it, and referees.

        Its proposal is kept only if the disputed hand has not changed.
        """
        correction = _correction_in(body, self)
        discussion.refresh(self.dispute, self.actor, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)


def _about(body: DisputePreviewIn, view: GameView) -> dict[str, Any]:
    if body.hand is None and view.game.evidence != "totals":
        raise BadRequest("required", _("Say which hand is disputed."), pointer="/hand")
    correction = _correction_in(body, view)
    return {"hand": body.hand or 0, "move": body.move, "correction": correction, "base_revision": body.base_revision}


def _correction_in(body: DisputePreviewIn | RefreshIn | RulingIn, view: GameView) -> engine.Hand | list[int] | None:
    if body.correction is None:
        return body.totals
    if body.totals is not None:
        raise BadRequest("two_corrections", _("Give a hand or totals, not both."), pointer="/totals")
    return view.checked(body.correction, "/correction")
