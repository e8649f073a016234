"""What is sent about a dispute, and what is answered."""

from datetime import datetime
from typing import Annotated, Any, Self

from msgspec import Meta, Struct

from games import engine
from games.api.adjustments import AdjustmentOut
from games.archive.submission import read_correction
from games.common.limits import record_limits
from games.disputes.assessments import Assessment
from games.disputes.history import Ruling, assessment_in, current_assessment, current_ruling, ruling_in
from games.engine.record import Delta
from games.models import Dispute, DisputeEvent, Game

# What is sent about a dispute.


Index = Annotated[int, Meta(ge=0, le=1_000_000, description="Counts from 0.")]
Correction = Annotated[engine.Hand | None, Meta(description="The disputed hand, whole, as it should be.")]


class DisputePreviewIn(Struct, forbid_unknown_fields=True, kw_only=True):
    hand: Index
    move: Index | None = None
    correction: Correction = None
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


class ReopeningIn(RefreshIn, kw_only=True):
    reason: str


class RulingIn(_StepIn, kw_only=True):
    """`corrected` applies `correction` or `record`, or with neither, the proposal. `adjusted` needs `points`."""

    outcome: Dispute.Outcome
    reason: str
    correction: Correction = None
    record: Annotated[engine.Record | None, Meta(description="The whole game, when more than one hand changes.")] = None
    points: Annotated[list[Delta], Meta(min_length=4, max_length=4, description="For each seat.")] | None = None


def checked_hand(hand: engine.Hand | None, game: Game) -> engine.Hand | None:
    """Reading a body checks only its types. This checks the tiles too, and spells them canonically."""
    try:
        return hand and engine.read_hand(engine.dump(hand), game.variant, record_limits())
    except engine.Unreadable as error:
        raise error.under("/correction") from None


def checked_record(record: engine.Record | None, game: Game) -> engine.Record | None:
    return record and read_correction(engine.dump(record), game.variant)


# Disputes as the API gives them.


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


def present_dispute(dispute: Dispute) -> DisputeOut:
    ruled = current_ruling(dispute)
    decision = DisputeEventOut.of(ruled) if ruled else None
    return DisputeOut.of(dispute, assessment=current_assessment(dispute), decision=decision)
