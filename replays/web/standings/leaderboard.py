"""The leaderboard page."""

from typing import Any, NamedTuple

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Max, Min
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from games.archive.seasons import count_everything
from games.common.problems import BadRequest
from games.models import Role
from replays.standings.boards import ask_for_board
from replays.standings.chart import read_chart
from replays.standings.leaderboard import LEFT_OUT, best_first, columns_of, read_leaderboard
from replays.standings.scope import BoardQuery, Scope
from replays.web.base import Action, ClubPage
from replays.web.namesakes import player_labels
from replays.web.standings.charts import STYLES, draw_chart
from replays.web.standings.scopes import ScopeForm

# A phone has room for three. Any other sorted column takes the place of the last.
NARROW_COLUMNS = ("net_points", "games", "rating")


class Heading(NamedTuple):
    key: str
    label: object
    is_minor: bool
    # "asc" or "desc" on the sorted column.
    order: str | None

    @property
    def reversed_order(self) -> str:
        return "desc" if self.order == "asc" else "asc"


class LeaderboardPage(ClubPage):
    costly = ("date_from", "date_to", "seats")

    template_name = "standings/leaderboard.html"
    section = "leaderboard"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form = ScopeForm(self.request.GET or self.this_season(), self.club)
        scope = form.scope()
        board = self.board(scope, form.query()) if scope else {}
        links = {"scope_query": form.parameters(), "board_query": form.parameters("sort", "order")}
        return super().get_context_data(form=form, scope=scope, **links, **board, **kwargs)

    def this_season(self) -> QueryDict:
        today = timezone.localdate()
        season = self.club.seasons.filter(starts_on__lte=today, ends_on__gte=today).first()
        return QueryDict(f"season={season.public_id}" if season else "")

    def board(self, scope: Scope, query: BoardQuery) -> dict[str, Any]:
        ask_for_board(scope)
        asked, size = self.request.GET.get("page", ""), settings.PAGE_SIZE
        start = (max(int(asked), 1) - 1) * size if asked.isdecimal() and len(asked) < 10 else 0
        board = read_leaderboard(scope, query.sort, query.order, slice(start, start + size))
        page = Paginator(range(board.count), size).get_page(start // size + 1)
        if board.count and not board.rows:  # Past the end, which gives the last page.
            board = read_leaderboard(scope, query.sort, query.order, slice(page[0], page[0] + size))
        page.object_list = board.rows  # type: ignore[assignment]
        labels = player_labels(self.club, [row.player.name for row in board.rows])
        for row in board.rows:
            row.player.name = labels.get(row.player.id, row.player.name)
        chart = read_chart(scope, [row.player.id for row in board.rows[: len(STYLES)]])
        order = query.order or best_first(query.sort)
        narrow = NARROW_COLUMNS if query.sort in NARROW_COLUMNS else (*NARROW_COLUMNS[:-1], query.sort)
        return {
            "page": page,
            "headings": [
                Heading(key, label, key not in narrow, order if key == query.sort else None)
                for key, label in columns_of(scope).items()
            ],
            "left_out": [(label, count) for key, label in LEFT_OUT.items() if (count := getattr(board.left_out, key))],
            "lacks_evidence": board.left_out.low_evidence_games or board.left_out.low_evidence_hands,
            "freshness": board.freshness,
            "chart": draw_chart(
                chart.days, [(labels.get(each.player.id, each.player.name), each.points) for each in chart.series]
            ),
        }


class CountEverything(Action):
    """The board's button for an owner. The query is the board's, and says which days are meant."""

    role = Role.OWNER
    back_to = "leaderboard"

    def act(self) -> str:
        scope = ScopeForm(self.request.GET, self.club).scope()
        if scope is None:
            raise BadRequest("invalid_scope", _("This leaderboard no longer exists. Reload the page."))
        first, last = scope.first, scope.last
        if scope.meet:
            first, last = scope.meet.games.aggregate(Min("day"), Max("day")).values()
        count_everything(self.club, self.actor, first, last)
        return _("Every hand and game now counts here. You can change that in the settings.")
