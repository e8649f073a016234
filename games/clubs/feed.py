"""Reading a club's change log: who sees which changes, and whether a reader's position is still in it."""

from datetime import datetime
from typing import Annotated, Self

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games.clubs.access import Actor
from games.common.problems import Gone
from games.common.structs import from_row
from games.models import Change, Club, Role

# A change is shown only to those who may read its subject.
LEAST_ROLES = {Change.Kind.DISPUTE: Role.VIEWER, Change.Kind.AUDIT: Role.VIEWER, Change.Kind.IMPORT: Role.RECORDER}


class ChangeOut(Struct):
    number: int
    id: Annotated[str, Meta(description="Send it as `after_id`, with `number` as `after`.")]
    kind: Change.Kind
    action: Annotated[str, Meta(description="Such as `created`, `corrected` or `merged`. More may be added.")]
    subject: Annotated[str | None, Meta(description="The id of the game, player or other thing that changed.")]
    author: Annotated[str | None, Meta(description="Null for anyone outside the club.")]
    created_at: datetime

    @classmethod
    def of(cls, change: Change) -> Self:
        return from_row(cls, change, id=change.fingerprint, subject=change.subject or None)


class FeedPosition(Struct):
    """A place in a club's feed. Before the first change, the number is 0 and the id is empty."""

    after: int
    after_id: str

    @classmethod
    def of(cls, change: Change | None) -> Self:
        return cls(change.number, change.fingerprint) if change else cls(0, "")


def visible_changes(club: Club, actor: Actor) -> QuerySet[Change]:
    return club.changes.exclude(kind__in=[kind for kind, least in LEAST_ROLES.items() if not actor.can(least)])


def latest_position(club: Club, actor: Actor) -> FeedPosition:
    return FeedPosition.of(visible_changes(club, actor).order_by("number").last())


def check_position(club: Club, after: int, after_id: str | None = None) -> None:
    """Refuse a position that is not in the log. Its holder has seen changes that a restored backup lacks."""
    if after == 0:
        return
    change = club.changes.filter(number=after).first()
    if change is None or after_id not in (None, change.fingerprint):
        detail = _(
            "The club has no such change, probably because the server was restored from a backup. "
            "Discard your copy of the club and start again."
        )
        raise Gone("position_lost", detail, pointer="/after")
