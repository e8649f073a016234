"""Listing, opening and reading disputes, and each step that one can take."""

from io import BytesIO
from typing import Any

import msgspec
from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Struct
from rest_framework.response import Response

from games import engine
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
from games.api.framework import ClubView, Download, Page, endpoint
from games.api.games import HAND_EXAMPLE, GameView
from games.archive.edit import read_correction
from games.common.problems import BadRequest
from games.disputes.assessments import Assessment
from games.disputes.discussion import comment, open_dispute, preview_dispute, refresh, remove_photo, reopen, withdraw
from games.disputes.history import ORDER, DisputeQuery, find_dispute, find_disputes, history_of
from games.disputes.photos import photo_response, read_photos
from games.disputes.rulings import rule
from games.models import Club, Dispute, Game, Role


class GameDisputeQuery(Struct):
    state: Dispute.State | None = None


class ClubDisputes(ClubView):
    @endpoint("listDisputes", role=Role.VIEWER)
    def get(self, query: DisputeQuery) -> Page[DisputeSummary]:
        """List a club's disputes, newest first."""
        return self.paginate(find_disputes(self.club, query), DisputeSummary.of, ORDER)


class GameDisputes(GameView):
    @endpoint("listGameDisputes", role=Role.VIEWER)
    def get(self, query: GameDisputeQuery) -> Page[DisputeSummary]:
        """List a game's disputes, newest first."""
        asked = DisputeQuery(query.state, self.game.public_id)
        return self.paginate(find_disputes(self.club, asked), DisputeSummary.of, ORDER)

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
            dispute = open_dispute(self.game, self.actor, body.statement, photos, **_about(body, self.game))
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
        return preview_dispute(self.game, **_about(body, self.game))


class DisputeView(ClubView):
    """Under `disputes/{dispute_id}/`."""

    dispute: Dispute

    def find_club(self) -> Club:
        self.dispute = find_dispute(self.kwargs["dispute_id"])
        return self.dispute.club


class DisputeDetail(DisputeView):
    @endpoint("getDispute", role=Role.VIEWER)
    def get(self) -> DisputeOut:
        """Read a dispute, with the verdict and explanation as they were at its revision."""
        return present_dispute(self.dispute)


class DisputeHistory(DisputeView):
    @endpoint("listDisputeEvents", role=Role.VIEWER)
    def get(self) -> Page[DisputeEventOut]:
        """List everything that has happened in a dispute, comments included, oldest first."""
        return self.paginate(history_of(self.dispute), DisputeEventOut.of, order=("pk",))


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
        content = body.text, photos, body.log and checked_hand(body.log, self.dispute.game, "/log")
        return self.once(self.body, lambda: DisputeEventOut.of(comment(self.dispute, self.actor, *content)))


class PhotoFile(DisputeView):
    @endpoint("getDisputePhoto", role=Role.VIEWER, returns=Download("image/jpeg"))
    def get(self) -> HttpResponse:
        """Download a photo that came with the statement or a comment."""
        return photo_response(self.request._request, self.dispute, self.kwargs["photo_id"])

    @endpoint("removeDisputePhoto", role=Role.REFEREE)
    def delete(self) -> None:
        """Delete a photo for good. A comment in the dispute's history says who did."""
        remove_photo(self.dispute, self.actor, self.kwargs["photo_id"])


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
            correction=_correction_in(body, self.dispute.game),
            record=body.record and read_correction(self._record_as_sent(), self.dispute.game),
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
        withdraw(self.dispute, self.actor, body.reason, version=body.version)
        return present_dispute(self.dispute)


class Reopen(DisputeView):
    @endpoint("reopenDispute", role=Role.VIEWER, example={"reason": "There is a photograph of the table."})
    def post(self, body: ReopeningIn) -> DisputeOut:
        """Reopen a ruled or withdrawn dispute at the game's current revision. For whoever opened it, and referees.

        What an earlier ruling did stays, until a new ruling replaces it.
        """
        correction = _correction_in(body, self.dispute.game)
        reopen(self.dispute, self.actor, body.reason, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)


class Refresh(DisputeView):
    @endpoint("refreshDispute", role=Role.VIEWER, example={"version": 1})
    def post(self, body: RefreshIn) -> DisputeOut:
        """Move an outdated dispute to the game's current revision. For whoever opened it, and referees.

        Its proposal is kept only if the disputed hand has not changed.
        """
        correction = _correction_in(body, self.dispute.game)
        refresh(self.dispute, self.actor, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)


def _about(body: DisputePreviewIn, game: Game) -> dict[str, Any]:
    if body.hand is None and game.evidence != "totals":
        raise BadRequest("required", _("Say which hand is disputed."), pointer="/hand")
    correction = _correction_in(body, game)
    return {"hand": body.hand or 0, "move": body.move, "correction": correction, "base_revision": body.base_revision}


def _correction_in(body: DisputePreviewIn | RefreshIn | RulingIn, game: Game) -> engine.Hand | list[int] | None:
    if body.correction is None:
        return body.totals
    if body.totals is not None:
        raise BadRequest("two_corrections", _("Give a hand or totals, not both."), pointer="/totals")
    return checked_hand(body.correction, game)
