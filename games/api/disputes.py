"""Listing, opening and reading disputes, and each step that one can take."""

from typing import TypeVar

from django.urls import reverse
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import dispute_shapes
from games.api.core.endpoints import Page, endpoint
from games.api.core.views import ClubView
from games.api.dispute_shapes import (
    DisputeEventOut,
    DisputeIn,
    DisputeOut,
    DisputePreviewIn,
    DisputeSummary,
    checked_hand,
    present_dispute,
)
from games.api.games import HAND_EXAMPLE, GameView
from games.disputes.assessments import Assessment
from games.disputes.discussion import comment, open_dispute, preview_dispute, refresh, reopen, withdraw
from games.disputes.history import ORDER, DisputeQuery, find_dispute, find_disputes, history_of
from games.disputes.rulings import rule
from games.models import Club, Dispute, Role

# Listing disputes, and opening one.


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
    )
    def post(self, request: Request) -> Response:
        """Dispute a hand or a move of a finished game.

        The engine's verdict and explanation are kept with the dispute as they are now.
        """
        body = self.read(DisputeIn)
        dispute = open_dispute(
            self.game,
            self.actor,
            hand=body.hand,
            move=body.move,
            statement=body.statement,
            correction=checked_hand(body.correction, self.game),
            base_revision=body.base_revision,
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
        correction = checked_hand(body.correction, self.game)
        return preview_dispute(
            self.game, hand=body.hand, move=body.move, correction=correction, base_revision=body.base_revision
        )


# Reading one dispute, and each step that it can take.


T = TypeVar("T")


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
        body=dispute_shapes.CommentIn,
        returns={201: DisputeEventOut},
        example={"text": "I saw East draw it."},
    )
    def post(self, request: Request) -> DisputeEventOut:
        """Add a comment. It cannot be edited or removed."""
        return DisputeEventOut.of(comment(self.dispute, self.actor, self.read(dispute_shapes.CommentIn).text))


class Rule(DisputeView):
    @endpoint(
        "ruleOnDispute",
        role=Role.REFEREE,
        body=dispute_shapes.RulingIn,
        returns=DisputeOut,
        problems=(409,),
        example={"outcome": "adjusted", "points": [-10, 0, 0, 0], "reason": "A false win."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Rule on an open dispute. The ruling and what it does are stored together or not at all.

        It is refused if another referee has ruled, or if the game has been corrected since the dispute's revision.
        """
        body = self.read(dispute_shapes.RulingIn)
        rule(
            self.dispute,
            self.actor,
            body.outcome,
            reason=body.reason,
            correction=dispute_shapes.checked_hand(body.correction, self.dispute.game),
            record=dispute_shapes.checked_record(body.record, self.dispute.game),
            points=body.points,
            version=body.version,
        )
        return present_dispute(self.dispute)


class Withdraw(DisputeView):
    @endpoint(
        "withdrawDispute",
        role=Role.VIEWER,
        body=dispute_shapes.WithdrawalIn,
        returns=DisputeOut,
        problems=(409,),
        example={"reason": "The explanation settled it."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Withdraw an open dispute. For whoever opened it, and referees."""
        body = self.read_optional(dispute_shapes.WithdrawalIn)
        withdraw(self.dispute, self.actor, body.reason, version=body.version)
        return present_dispute(self.dispute)


class Reopen(DisputeView):
    @endpoint(
        "reopenDispute",
        role=Role.VIEWER,
        body=dispute_shapes.ReopeningIn,
        returns=DisputeOut,
        problems=(409,),
        example={"reason": "There is a photograph of the table."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Reopen a ruled or withdrawn dispute at the game's current revision. For whoever opened it, and referees.

        What an earlier ruling did stays done.
        """
        body = self.read(dispute_shapes.ReopeningIn)
        correction = dispute_shapes.checked_hand(body.correction, self.dispute.game)
        reopen(self.dispute, self.actor, body.reason, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)


class Refresh(DisputeView):
    @endpoint(
        "refreshDispute",
        role=Role.VIEWER,
        body=dispute_shapes.RefreshIn,
        returns=DisputeOut,
        problems=(409,),
        example={"version": 1},
    )
    def post(self, request: Request) -> DisputeOut:
        """Move an outdated dispute to the game's current revision. For whoever opened it, and referees.

        Its proposal is kept only if the disputed hand has not changed.
        """
        body = self.read_optional(dispute_shapes.RefreshIn)
        correction = dispute_shapes.checked_hand(body.correction, self.dispute.game)
        refresh(self.dispute, self.actor, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)
