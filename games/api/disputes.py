"""Listing, opening and reading disputes, and each step that one can take."""

from datetime import datetime
from typing import Annotated, Any, Self, TypeVar

from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from games import engine
from games.api.adjustments import AdjustmentOut
from games.api.core.endpoints import Page, endpoint
from games.api.core.views import ClubView
from games.api.games import HAND_EXAMPLE, GameView
from games.archive.submission import read_correction
from games.common.limits import record_limits
from games.common.problems import BadRequest
from games.disputes.assessments import Assessment
from games.disputes.discussion import comment, open_dispute, preview_dispute, refresh, reopen, withdraw
from games.disputes.history import (
    ORDER,
    DisputeQuery,
    Ruling,
    assessment_in,
    current_assessment,
    current_ruling,
    find_dispute,
    find_disputes,
    history_of,
    ruling_in,
)
from games.disputes.rulings import rule
from games.models import Club, Dispute, DisputeEvent, Game, Role

T = TypeVar("T")

Index = Annotated[int, Meta(ge=0, le=1_000_000, description="Counts from 0.")]
Correction = Annotated[engine.Hand | None, Meta(description="The disputed hand, whole, as it should be.")]
Figures = Annotated[list[engine.Delta], Meta(min_length=2, max_length=8)]
Totals = Annotated[Figures | None, Meta(description="In place of `correction`, for a game that has only totals.")]


class DisputePreviewIn(Struct, forbid_unknown_fields=True, kw_only=True):
    hand: Annotated[Index | None, Meta(description="Required, except for a game that has only totals.")] = None
    move: Index | None = None
    correction: Correction = None
    totals: Totals = None
    base_revision: Annotated[int, Meta(ge=1, description="If this is no longer the current one: 409.")] | None = None


class DisputeIn(DisputePreviewIn, kw_only=True):
    statement: str


class CommentIn(Struct, forbid_unknown_fields=True):
    text: str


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
        return cls(
            id=dispute.public_id,
            game=dispute.game.public_id,
            state=Dispute.State(dispute.state),
            outcome=Dispute.Outcome(dispute.outcome) if dispute.outcome else None,
            version=dispute.version,
            revision=dispute.revision_number,
            outdated=dispute.is_outdated,
            hand=dispute.hand,
            move=dispute.move,
            statement=dispute.statement,
            author=dispute.author,
            created_at=dispute.created_at,
            **more,
        )


class DisputeEventOut(Struct, kw_only=True):
    kind: DisputeEvent.Kind
    text: Annotated[str, Meta(description="The statement, comment or reason.")]
    author: str
    created_at: datetime
    assessment: Annotated[Assessment | None, Meta(description="With `opened`, `refreshed` and `reopened`.")]
    ruling: Annotated[Ruling | None, Meta(description="With `ruled`.")]
    adjustments: Annotated[list[AdjustmentOut], Meta(description="Those that a ruling made, as they are now.")]

    @classmethod
    def of(cls, event: DisputeEvent) -> Self:
        return cls(
            kind=DisputeEvent.Kind(event.kind),
            text=event.text,
            author=event.author,
            created_at=event.created_at,
            assessment=assessment_in(event),
            ruling=ruling_in(event),
            adjustments=[AdjustmentOut.of(adjustment) for adjustment in event.adjustments.all()],
        )


class DisputeOut(DisputeSummary, kw_only=True):
    """A dispute with what the engine said of its hand."""

    assessment: Assessment
    decision: Annotated[DisputeEventOut | None, Meta(description="The event of the ruling in force.")]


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
            hand=_hand_in(body, self.game),
            move=body.move,
            statement=body.statement,
            correction=_correction_in(body, self.game),
            base_revision=body.base_revision,
        )
        return Response(
            _present_dispute(dispute), 201, headers={"Location": reverse("api:dispute", args=[dispute.public_id])}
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
        return _present_dispute(self.dispute)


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
    )
    def post(self, request: Request) -> DisputeEventOut:
        """Add a comment. It cannot be edited or removed."""
        return DisputeEventOut.of(comment(self.dispute, self.actor, self.read(CommentIn).text))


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
            version=body.version,
        )
        return _present_dispute(self.dispute)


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
        return _present_dispute(self.dispute)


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

        What an earlier ruling did stays done.
        """
        body = self.read(ReopeningIn)
        correction = _correction_in(body, self.dispute.game)
        reopen(self.dispute, self.actor, body.reason, hand=body.hand, correction=correction, version=body.version)
        return _present_dispute(self.dispute)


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
        return _present_dispute(self.dispute)


def _hand_in(body: DisputePreviewIn, game: Game) -> int:
    if body.hand is None and game.evidence != "totals":
        raise BadRequest("required", _("Say which hand is disputed."), pointer="/hand")
    return body.hand or 0


def _correction_in(body: DisputePreviewIn | RefreshIn | RulingIn, game: Game) -> engine.Hand | list[int] | None:
    """Reading a body checks only its types. This checks the tiles too, and spells them canonically."""
    if body.correction is None:
        return body.totals
    if body.totals is not None:
        raise BadRequest("two_corrections", _("Give a hand or totals, not both."), pointer="/totals")
    try:
        return engine.read_hand(engine.dump(body.correction), game.variant, record_limits())
    except engine.Unreadable as error:
        raise error.under("/correction") from None


def _checked_record(record: engine.Record | None, game: Game) -> engine.Record | None:
    return record and read_correction(engine.dump(record), game.variant)


def _present_dispute(dispute: Dispute) -> DisputeOut:
    ruled = current_ruling(dispute)
    decision = DisputeEventOut.of(ruled) if ruled else None
    return DisputeOut.of(dispute, assessment=current_assessment(dispute), decision=decision)
