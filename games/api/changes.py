"""The feed that clients poll to keep a copy of a club up to date."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct
from rest_framework.request import Request

from games.api.core.endpoints import Page, endpoint
from games.api.core.views import ClubView
from games.api.revisions import MembersOnly
from games.models import Change, Role


class ChangeQuery(Struct):
    after: Annotated[int, Meta(ge=0, le=2**53, description="The `number` of the last change that you have.")] = 0


class ChangeOut(Struct):
    number: int
    kind: Change.Kind
    action: Annotated[str, Meta(description="Such as `created`, `corrected` or `merged`. More may be added.")]
    subject: Annotated[str | None, Meta(description="The id of the game, player, season, adjustment or dispute.")]
    author: MembersOnly
    created_at: datetime


class ChangeList(ClubView):
    @endpoint("listChanges", role=Role.VIEWER, public=True, query=ChangeQuery, returns=Page[ChangeOut])
    def get(self, request: Request) -> Page[ChangeOut]:
        """List what has changed in a club, oldest first.

        Numbers are in commit order, so a client that always asks for those after its last misses none.
        """
        changes = self.club.changes.filter(number__gt=self.read_query(ChangeQuery).after)
        if not self.actor.is_member:
            changes = changes.exclude(kind=Change.Kind.DISPUTE)
        return self.paginate(changes, self._present, order=("number",))

    def _present(self, change: Change) -> ChangeOut:
        author = change.author if self.actor.is_member else None
        kind = Change.Kind(change.kind)
        return ChangeOut(change.number, kind, change.action, change.subject or None, author, change.created_at)
