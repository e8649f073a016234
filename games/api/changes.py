"""The feed that clients poll to keep a copy of a club up to date."""

from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games.api.framework import ClubView, Page, endpoint
from games.clubs.feed import ChangeOut, FeedPosition, check_position, latest_position, visible_changes
from games.common.problems import BadRequest

ChangeNumber = Annotated[int, Meta(ge=0, le=2**53, description="The `number` of the last change that you have.")]


class ChangeQuery(Struct):
    after: ChangeNumber = 0
    after_id: Annotated[str, Meta(description="The `id` of that change. Required unless `after` is 0.")] = ""


class ChangeList(ClubView):
    @endpoint("listChanges", public=True, problems=[410])
    def get(self, query: ChangeQuery) -> Page[ChangeOut]:
        """List what has changed in a club, oldest first.

        Numbers are in commit order, so a client that always asks for those after its last misses none. If that change
        was lost when a backup was restored, the answer is 410 `position_lost`, and the client must start again.
        """
        if query.after and not query.after_id:
            detail = _(
                "Send that change's id as after_id too. Its number alone cannot show that a backup was restored."
            )
            raise BadRequest("after_id_required", detail, pointer="/after_id")
        check_position(self.club, query.after, query.after_id)
        changes = visible_changes(self.club, self.actor).filter(number__gt=query.after)
        return self.paginate(changes, ChangeOut.of, ("number",))


class LatestPosition(ClubView):
    @endpoint("getFeedPosition", public=True)
    def get(self) -> FeedPosition:
        """Read where the feed ends now.

        Ask for this before copying a club, and follow the feed from it afterwards.
        """
        return latest_position(self.club, self.actor)
