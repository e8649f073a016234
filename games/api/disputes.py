"""Listing, opening and reading disputes, and each step that one can take."""

from io import BytesIO
from typing import TypeVar

from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from games import engine
from games.api.core.endpoints import Download, Page, endpoint
from games.api.core.views import ClubView
from games.api.dispute_shapes import (
    CommentIn,
    DisputeEventOut,
    DisputeIn,
    DisputeOut,
    DisputePreviewIn,
    DisputeSummary,
    RefreshIn,
    ReopeningIn,
    RulingIn,
    WithdrawalIn,
    checked_hand,
    present_dispute,
)
from games.api.games import HAND_EXAMPLE, GameView
from games.archive.submit import read_correction
from games.common.images import Photo
from games.common.problems import BadRequest
from games.disputes.assessments import Assessment
from games.disputes.discussion import comment, open_dispute, preview_dispute, refresh, reopen, withdraw
from games.disputes.history import (
    ORDER,
    DisputeQuery,
    find_dispute,
    find_disputes,
    history_of,
)
from games.disputes.photos import photo_response, read_photos
from games.disputes.rulings import rule
from games.models import Club, Dispute, Game, Role

T = TypeVar("T")


class GameDisputeQuery(Struct):
    state: Dispute.State | None = None


class ClubDisputes(ClubView):
    @endpoint("listDisputes", role=Role.VIEWER, query=DisputeQuery, returns=Page[DisputeSummary])
    def get(self, request: Request) -> Page[DisputeSummary]:
        """List a club's disputes, newest first."""
        return self.paginate(find_disputes(self.club, self.read_query(DisputeQuery)), DisputeSummary.of, ORDER)


class GameDisputes(GameView):
    @endpoint("listGameDisputes", role=Role.VIEWER, query=GameDisputeQuery, returns=Page[DisputeSummary])
    def get(self, request: Request) -> Page[DisputeSummary]:
        """List a game's disputes, newest first."""
        query = DisputeQuery(self.read_query(GameDisputeQuery).state, self.game.public_id)
        return self.paginate(find_disputes(self.club, query), DisputeSummary.of, ORDER)

    @endpoint(
        "openDispute",
        role=Role.VIEWER,
        body=DisputeIn,
        returns={201: DisputeOut},
        problems=(409,),
        example={"hand": 0, "statement": "It was East who won.", "correction": HAND_EXAMPLE},
        calls_once=True,
    )
    def post(self, request: Request) -> HttpResponseBase:
        """Dispute a hand or a move of a finished game.

        The engine's verdict and explanation are kept with the dispute as they are now.
        """
        body = self.read(DisputeIn)
        photos = read_photos(list(map(BytesIO, body.photos)))
        return self.once(self.body, lambda: self._open(body, photos))

    def _open(self, body: DisputeIn, photos: list[Photo]) -> Response:
        dispute = open_dispute(
            self.game,
            self.actor,
            hand=_hand_in(body, self.game),
            move=body.move,
            statement=body.statement,
            correction=_correction_in(body, self.game),
            base_revision=body.base_revision,
            photos=photos,
        )
        return Response(
            present_dispute(dispute), 201, headers={"Location": reverse("api:dispute", args=[dispute.public_id])}
        )


class DisputePreview(GameView):
    @endpoint(
        "previewDispute",
        role=Role.VIEWER,
        body=DisputePreviewIn,
        returns=Assessment,
        problems=(409,),
        example={"hand": 0, "correction": HAND_EXAMPLE},
        writes=False,
    )
    def post(self, request: Request) -> Assessment:
        """See what a dispute would show, and what its correction would do to each seat. Nothing is stored."""
        body = self.read(DisputePreviewIn)
        correction = _correction_in(body, self.game)
        return preview_dispute(
            self.game,
            hand=_hand_in(body, self.game),
            move=body.move,
            correction=correction,
            base_revision=body.base_revision,
        )


class DisputeView(ClubView):
    """Under `disputes/{dispute_id}/`."""

    dispute: Dispute

    def find_club(self) -> Club:
        self.dispute = find_dispute(self.kwargs["dispute_id"])
        return self.dispute.club

    def read_optional(self, shape: type[T]) -> T:
        return self.read(shape) if self.body.strip() else shape()


class DisputeDetail(DisputeView):
    @endpoint("getDispute", role=Role.VIEWER, returns=DisputeOut)
    def get(self, request: Request) -> DisputeOut:
        """Read a dispute, with the verdict and explanation as they were at its revision."""
        return present_dispute(self.dispute)


class History(DisputeView):
    @endpoint("listDisputeEvents", role=Role.VIEWER, returns=Page[DisputeEventOut])
    def get(self, request: Request) -> Page[DisputeEventOut]:
        """List everything that has happened in a dispute, comments included, oldest first."""
        return self.paginate(history_of(self.dispute), DisputeEventOut.of, order=("pk",))


class Comments(DisputeView):
    @endpoint(
        "commentOnDispute",
        role=Role.VIEWER,
        body=CommentIn,
        returns={201: DisputeEventOut},
        example={"text": "I saw East draw it."},
        calls_once=True,
    )
    def post(self, request: Request) -> HttpResponseBase:
        """Add a comment. It cannot be edited or removed."""
        body = self.read(CommentIn)
        photos = read_photos(list(map(BytesIO, body.photos)))
        return self.once(self.body, lambda: DisputeEventOut.of(comment(self.dispute, self.actor, body.text, photos)))


class PhotoFile(DisputeView):
    @endpoint("getDisputePhoto", role=Role.VIEWER, returns=Download("image/jpeg"))
    def get(self, request: Request) -> HttpResponse:
        """Download a photo that came with the statement or a comment."""
        return photo_response(request._request, self.dispute, self.kwargs["photo_id"])


class Rule(DisputeView):
    @endpoint(
        "ruleOnDispute",
        role=Role.REFEREE,
        body=RulingIn,
        returns=DisputeOut,
        problems=(409,),
        example={"outcome": "adjusted", "points": [-10, 0, 0, 0], "reason": "A false win."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Rule on an open dispute. The ruling and what it does are stored together or not at all.

        It is refused if another referee has ruled, or if the game has been corrected since the dispute's revision.
        """
        body = self.read(RulingIn)
        rule(
            self.dispute,
            self.actor,
            body.outcome,
            reason=body.reason,
            correction=_correction_in(body, self.dispute.game),
            record=_checked_record(body.record, self.dispute.game),
            points=body.points,
            keep_deals=body.keep_deals,
            replaces_earlier=body.replaces_earlier,
            version=body.version,
        )
        return present_dispute(self.dispute)


class Withdraw(DisputeView):
    @endpoint(
        "withdrawDispute",
        role=Role.VIEWER,
        body=WithdrawalIn,
        returns=DisputeOut,
        problems=(409,),
        example={"reason": "The explanation settled it."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Withdraw an open dispute. For whoever opened it, and referees."""
        body = self.read_optional(WithdrawalIn)
        withdraw(self.dispute, self.actor, body.reason, version=body.version)
        return present_dispute(self.dispute)


class Reopen(DisputeView):
    @endpoint(
        "reopenDispute",
        role=Role.VIEWER,
        body=ReopeningIn,
        returns=DisputeOut,
        problems=(409,),
        example={"reason": "There is a photograph of the table."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Reopen a ruled or withdrawn dispute at the game's current revision. For whoever opened it, and referees.

        What an earlier ruling did stays, until a ruling with `replaces_earlier` undoes it.
        """
        body = self.read(ReopeningIn)
        correction = _correction_in(body, self.dispute.game)
        reopen(self.dispute, self.actor, body.reason, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)


class Refresh(DisputeView):
    @endpoint(
        "refreshDispute",
        role=Role.VIEWER,
        body=RefreshIn,
        returns=DisputeOut,
        problems=(409,),
        example={"version": 1},
    )
    def post(self, request: Request) -> DisputeOut:
        """Move an outdated dispute to the game's current revision. For whoever opened it, and referees.

        Its proposal is kept only if the disputed hand has not changed.
        """
        body = self.read_optional(RefreshIn)
        correction = _correction_in(body, self.dispute.game)
        refresh(self.dispute, self.actor, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)


def _hand_in(body: DisputePreviewIn, game: Game) -> int:
    if body.hand is None and game.evidence != "totals":
        raise BadRequest("required", _("Say which hand is disputed."), pointer="/hand")
    return body.hand or 0


def _correction_in(body: DisputePreviewIn | RefreshIn | RulingIn, game: Game) -> engine.Hand | list[int] | None:
    if body.correction is None:
        return body.totals
    if body.totals is not None:
        raise BadRequest("two_corrections", _("Give a hand or totals, not both."), pointer="/totals")
    return checked_hand(body.correction, game)


def _checked_record(record: engine.Record | None, game: Game) -> engine.Record | None:
    return record and read_correction(engine.dump(record), game.variant)
