"""Reading one dispute, and each step that it can take."""

from typing import TypeVar

from rest_framework.request import Request

from games.api.base import ClubView
from games.api.disputes import bodies
from games.api.disputes.shapes import DisputeEventOut, DisputeOut, present_dispute
from games.api.endpoints import endpoint
from games.api.pagination import Page
from games.models import Club, Dispute, Role
from games.services.disputes.discussion import comment, refresh, reopen, withdraw
from games.services.disputes.finding import find_dispute
from games.services.disputes.history import history_of
from games.services.disputes.rulings import rule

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
        body=bodies.CommentIn,
        returns={201: DisputeEventOut},
        example={"text": "I saw East draw it."},
    )
    def post(self, request: Request) -> DisputeEventOut:
        """Add a comment. It cannot be edited or removed."""
        return DisputeEventOut.of(comment(self.dispute, self.actor, self.read(bodies.CommentIn).text))


class Rule(DisputeView):
    @endpoint(
        "ruleOnDispute",
        role=Role.REFEREE,
        body=bodies.RulingIn,
        returns=DisputeOut,
        problems=(409,),
        example={"outcome": "adjusted", "points": [-10, 0, 0, 0], "reason": "A false win."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Rule on an open dispute. The ruling and what it does are stored together or not at all.

        It is refused if another referee has ruled, or if the game has been corrected since the dispute's revision.
        """
        body = self.read(bodies.RulingIn)
        rule(
            self.dispute,
            self.actor,
            body.outcome,
            reason=body.reason,
            correction=bodies.checked_hand(body.correction, self.dispute.game),
            record=bodies.checked_record(body.record, self.dispute.game),
            points=body.points,
            version=body.version,
        )
        return present_dispute(self.dispute)


class Withdraw(DisputeView):
    @endpoint(
        "withdrawDispute",
        role=Role.VIEWER,
        body=bodies.WithdrawalIn,
        returns=DisputeOut,
        problems=(409,),
        example={"reason": "The explanation settled it."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Withdraw an open dispute. For whoever opened it, and referees."""
        body = self.read_optional(bodies.WithdrawalIn)
        withdraw(self.dispute, self.actor, body.reason, version=body.version)
        return present_dispute(self.dispute)


class Reopen(DisputeView):
    @endpoint(
        "reopenDispute",
        role=Role.VIEWER,
        body=bodies.ReopeningIn,
        returns=DisputeOut,
        problems=(409,),
        example={"reason": "There is a photograph of the table."},
    )
    def post(self, request: Request) -> DisputeOut:
        """Reopen a ruled or withdrawn dispute at the game's current revision. For whoever opened it, and referees.

        What an earlier ruling did stays done.
        """
        body = self.read(bodies.ReopeningIn)
        correction = bodies.checked_hand(body.correction, self.dispute.game)
        reopen(self.dispute, self.actor, body.reason, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)


class Refresh(DisputeView):
    @endpoint(
        "refreshDispute",
        role=Role.VIEWER,
        body=bodies.RefreshIn,
        returns=DisputeOut,
        problems=(409,),
        example={"version": 1},
    )
    def post(self, request: Request) -> DisputeOut:
        """Move an outdated dispute to the game's current revision. For whoever opened it, and referees.

        Its proposal is kept only if the disputed hand has not changed.
        """
        body = self.read_optional(bodies.RefreshIn)
        correction = bodies.checked_hand(body.correction, self.dispute.game)
        refresh(self.dispute, self.actor, hand=body.hand, correction=correction, version=body.version)
        return present_dispute(self.dispute)
