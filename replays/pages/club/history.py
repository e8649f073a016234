"""A game's revisions, and the referees' decisions about it."""

from typing import Any, NamedTuple

from games import engine
from games.models import Revision
from replays.pages.base import GamePage
from replays.pages.club.diff_words import Difference, differences
from replays.pages.club.game import damage_reported
from replays.pages.club.words import EVENT_NAMES
from replays.pages.paging import paged

REVISIONS_A_PAGE = 10


class Step(NamedTuple):
    revision: Revision
    differences: list[Difference]
    is_reseated: bool


class History(GamePage):
    template_name = "games/history.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = paged(self.request, self.game.revisions.all(), ["-number"], REVISIONS_A_PAGE)
        earlier = self.game.revisions.filter(number__in=[revision.number - 1 for revision in page.rows])
        by_number = {revision.number: revision for revision in earlier}
        with damage_reported():
            steps = [self.step(by_number.get(revision.number - 1), revision) for revision in page.rows]
        events = [(event, EVENT_NAMES[event.kind]) for event in self.game.events.order_by("-pk")]
        return super().get_context_data(page=page, steps=steps, events=events, **kwargs)

    def step(self, before: Revision | None, after: Revision) -> Step:
        if before is None:
            return Step(after, [], is_reseated=False)
        records = [before.record, after.record]
        if not self.actor.is_member:
            records = [engine.without_metadata(record) for record in records]
        return Step(after, differences(*records), is_reseated=before.player_ids != after.player_ids)
