"""A club's disputes."""

from typing import Any

from games.api.framework.requests import read_query
from games.archive.contents import seated_players
from games.disputes.history import ORDER, DisputeQuery, find_disputes
from games.disputes.notices import unread_disputes
from games.models import Dispute, Role
from replays.web.base import ClubPage, paged


class DisputeList(ClubPage):
    template_name = "disputes/list.html"
    role = Role.VIEWER
    section = "disputes"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        query = read_query(self.request.GET, DisputeQuery)
        found = paged(self.request, find_disputes(self.club, query), order=ORDER)
        players = seated_players(dispute.game for dispute in found.rows)
        rows = [(dispute, players[dispute.game_id]) for dispute in found.rows]
        unread = unread_disputes(self.actor.user).filter(club=self.club).select_related("game").order_by("pk")
        return super().get_context_data(
            unread=unread, query=query, page=found, rows=rows, states=Dispute.State.choices, **kwargs
        )
