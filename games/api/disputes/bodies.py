"""What is sent about a dispute."""

from typing import Annotated

from msgspec import Meta, Struct

from games import engine
from games.engine.record import Delta
from games.limits import record_limits
from games.models import Dispute, Game
from games.services.reading import read_correction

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
