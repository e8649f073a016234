"""The leaderboard, the choice of its variant and span of time, and penalties and bonuses."""

from datetime import date
from typing import Any, get_args

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Max, Min
from django.http import HttpResponse, QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from games import engine
from games.archive.adjustments import MAX_POINTS, ORDER, cancel_adjustment, find_adjustments, make_adjustment
from games.archive.meets import find_meet
from games.archive.seasons import count_everything
from games.common.problems import BadRequest
from games.models import Club, Role
from replays.standings.boards import ask_for_board
from replays.standings.chart import read_chart
from replays.standings.leaderboard import COLUMNS, LEFT_OUT, best_first, columns_of, read_leaderboard
from replays.standings.scope import COSTLY, BoardQuery, Order, Scope, scope_of
from replays.web.base import PUBLIC, Visit, find, page
from replays.web.forms import (
    ANY,
    VARIANTS,
    ChoosingForm,
    DayField,
    LongSelect,
    MeetField,
    PlayerField,
    ReasonField,
    meet_choices,
    report,
    season_choices,
)
from replays.web.namesakes import labelled, number_namesakes
from replays.web.ranking import season_today, usual_variant
from replays.web.templatetags.charts import STYLES, draw_chart

# A phone has room for three. Any other sorted column takes the place of the last.
NARROW_COLUMNS = ("net_points", "games", "rating")
_AUTO_SUBMIT = {"data-submit": True}


class ScopeForm(ChoosingForm):
    variant = forms.ChoiceField(label=_("Variant"), choices=VARIANTS, required=False, widget=forms.Select(_AUTO_SUBMIT))
    season = forms.ChoiceField(label=_("Season"), required=False, widget=forms.Select(_AUTO_SUBMIT))
    meet = forms.ChoiceField(label=_("Meet"), required=False, widget=LongSelect(_AUTO_SUBMIT))
    date_from = DayField(label=_("First day"), required=False)
    date_to = DayField(label=_("Last day"), required=False)
    seats = forms.TypedChoiceField(
        label=_("Players at the table"),
        choices=[*ANY, *((size, size) for size in engine.TABLE_SIZES)],
        coerce=int,
        required=False,
    )
    min_games = forms.IntegerField(label=_("Games needed for a rank"), min_value=0, max_value=10**6, required=False)
    sort = forms.ChoiceField(label=_("Rank by"), choices=COLUMNS, required=False, widget=forms.Select(_AUTO_SUBMIT))
    order = forms.ChoiceField(choices=[(order, order) for order in get_args(Order)], required=False)

    def __init__(self, data: QueryDict, club: Club) -> None:
        data = data.copy()
        data["variant"] = data.get("variant") or usual_variant(club)
        # Days that were typed and sent with their own button replace the season.
        if data.get("show") and (data.get("date_from") or data.get("date_to")):
            data["season"] = ""
        # A chosen meet overrides the season, and either overrides any dates left in the form.
        if data.get("meet"):
            data["season"] = ""
            data["sort"] = data.get("sort", "").replace("rating", "")
        if data.get("season") or data.get("meet"):
            data["date_from"] = data["date_to"] = ""
        super().__init__(data)
        self.club = club
        unseasoned = _("Chosen days") if self.has_dates else _("All time")
        self.offer("season", [("", unseasoned), *season_choices(club)])
        meets = meet_choices(club, data.get("meet"))
        self.has_meets = bool(meets)
        if data.get("meet"):
            self.offer("sort", [column for column in COLUMNS.items() if column[0] != "rating"])
        self.offer("meet", [*ANY, *meets])

    @property
    def has_dates(self) -> bool:
        return bool(self.data.get("date_from") or self.data.get("date_to"))

    def scope(self) -> Scope | None:
        """None if the form is invalid, with the errors added to it."""
        try:
            return scope_of(self.club, self.query()) if self.is_valid() else None
        except BadRequest as problem:
            report(self, problem)
            return None

    def query(self) -> BoardQuery:
        return BoardQuery(**self.given)

    def parameters(self, *names: str) -> QueryDict:
        """For a link to the same scope, with any further fields named."""
        kept: dict[str, Any] = {"season": "", **self.given}
        parameters = QueryDict(mutable=True)
        parameters.update({name: str(kept[name]) for name in kept if name not in ("sort", "order") or name in names})
        return parameters


class Heading(Struct):
    key: str
    label: object
    is_minor: bool
    # "asc" or "desc" on the sorted column.
    order: str | None

    @property
    def reversed_order(self) -> str:
        return "desc" if self.order == "asc" else "asc"


@page(get=PUBLIC, section="leaderboard", costly=COSTLY)
def leaderboard(visit: Visit) -> HttpResponse:
    season = None if visit.GET else season_today(visit.club)
    form = ScopeForm(QueryDict(f"season={season.public_id}") if season else visit.GET, visit.club)
    board = _board(visit, scope, form.query()) if (scope := form.scope()) else {}
    links = {"scope_query": form.parameters(), "board_query": form.parameters("sort", "order")}
    return visit.show("standings/leaderboard.html", form=form, scope=scope, **links, **board)


def _board(visit: Visit, scope: Scope, query: BoardQuery) -> dict[str, Any]:
    ask_for_board(scope)
    asked, size = visit.GET.get("page", ""), settings.PAGE_SIZE
    start = (max(int(asked), 1) - 1) * size if asked.isdecimal() and len(asked) < 10 else 0
    board = read_leaderboard(scope, query.sort, query.order, slice(start, start + size))
    shown = Paginator(range(board.count), size).get_page(start // size + 1)
    if board.count and not board.rows:  # Past the end, which gives the last page.
        board = read_leaderboard(scope, query.sort, query.order, slice(shown[0], shown[0] + size))
    shown.object_list = board.rows  # type: ignore[assignment]
    chart = read_chart(scope, [row.player.id for row in board.rows[: len(STYLES)]])
    number_namesakes(visit.club, [row.player for row in board.rows] + [each.player for each in chart.series])
    order = query.order or best_first(query.sort)
    narrow = NARROW_COLUMNS if query.sort in NARROW_COLUMNS else (*NARROW_COLUMNS[:-1], query.sort)
    return {
        "page": shown,
        "headings": [
            Heading(key, label, key not in narrow, order if key == query.sort else None)
            for key, label in columns_of(scope).items()
        ],
        "left_out": [(label, count) for key, label in LEFT_OUT.items() if (count := getattr(board.left_out, key))],
        "lacks_evidence": board.left_out.low_evidence_games or board.left_out.low_evidence_hands,
        "freshness": board.freshness,
        "chart": draw_chart(chart.days, [(each.player.name, each.points) for each in chart.series]),
    }


@page(post=Role.OWNER)
def count_all(visit: Visit) -> HttpResponse:
    """The board's button for an owner. The query is the board's, and says which days are meant."""
    with visit.acting(_("Every hand and game now counts here. You can change that in the settings.")):
        if (scope := ScopeForm(visit.GET, visit.club).scope()) is None:
            raise BadRequest("invalid_scope", _("This leaderboard no longer exists. Reload the page."))
        first, last = scope.first, scope.last
        if scope.meet:
            first, last = scope.meet.games.aggregate(Min("day"), Max("day")).values()
        count_everything(visit.club, visit.actor, first, last)
    return visit.back_to("leaderboard")


class AdjustmentForm(ChoosingForm):
    # Separate from the points, because a phone's number pad may have no minus sign.
    sign = forms.TypedChoiceField(label=_("Kind"), choices=[(-1, _("Penalty")), (1, _("Bonus"))], coerce=int)
    points = forms.IntegerField(label=_("Points"), min_value=1, max_value=MAX_POINTS)
    variant = forms.ChoiceField(label=_("Variant"), choices=VARIANTS)
    day = DayField(label=_("Day"), required=False, help_text=_("If left empty: the meet's day, or today."))
    reason = ReasonField()

    def __init__(self, *args: Any, club: Club, board: Scope | None) -> None:
        """It starts with a variant and a day that count on `board`, the leaderboard that it was opened from."""
        super().__init__(*args)
        meet = board.meet.public_id if board and board.meet else ""
        self.fields["meet"] = MeetField(club, self.data.get("meet", meet))
        if board:
            today = timezone.localdate()
            nearest = min(max(today, board.first or today), board.last or date.max)
            self.initial = {"variant": board.variant, "day": None if nearest == today else nearest}
        self.fields["player"] = PlayerField(club)
        self.order_fields(["player"])


@page(get=PUBLIC, post=Role.REFEREE, section="leaderboard")
def adjustments(visit: Visit) -> HttpResponse:
    club = visit.club
    if visit.accepts(form := visit.form(AdjustmentForm, club=club, board=ScopeForm(visit.GET, club).scope())):
        with visit.saving(form):
            given = form.given
            player, points = club.players.get(public_id=given.pop("player")), given.pop("sign") * given.pop("points")
            meet = find_meet(club, given.pop("meet")) if "meet" in given else None
            make_adjustment(club, visit.actor, player=player, points=points, meet=meet, **given)
            return visit.done(_("The adjustment is made, and counts at once."), visit.request.get_full_path())
    found = visit.paged(find_adjustments(club), ORDER)
    labels = dict(labelled(club, [each.player.main for each in found.rows]))
    rows = [(each, labels[each.player.main]) for each in found.rows]
    return visit.show("standings/adjustments.html", form=form, page=found, rows=rows)


@page(post=Role.REFEREE)
def cancel(visit: Visit, adjustment_id: str) -> HttpResponse:
    adjustment = find(visit.club.adjustments.all(), adjustment_id)
    with visit.acting(_("The adjustment is cancelled.")):
        cancel_adjustment(adjustment, visit.actor, reason=visit.POST.get("reason", ""))
    return visit.back_to("adjustments")
