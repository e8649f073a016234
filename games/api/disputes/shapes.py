"""Disputes as the API gives them."""

from datetime import datetime
from typing import Annotated, Any, Self

from msgspec import Meta, Struct

from games.api.adjustments import AdjustmentOut
from games.models import Dispute, DisputeEvent
from games.services.disputes.assessments import Assessment
from games.services.disputes.history import Ruling, assessment_in, current_assessment, current_ruling, ruling_in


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
