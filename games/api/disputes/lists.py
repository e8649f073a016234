"""Listing disputes, and opening one."""

from django.urls import reverse
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.base import ClubView
from games.api.disputes.bodies import DisputeIn, DisputePreviewIn, checked_hand
from games.api.disputes.shapes import DisputeOut, DisputeSummary, present_dispute
from games.api.endpoints import endpoint
from games.api.game_views import HAND_EXAMPLE, GameView
from games.api.pagination import Page
from games.models import Dispute, Role
from games.services.disputes.assessments import Assessment
from games.services.disputes.finding import ORDER, DisputeQuery, find_disputes
from games.services.disputes.opening import open_dispute, preview_dispute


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
