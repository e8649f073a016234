"""Choosing the variant and the span of time that standings are for."""

from typing import Any, get_args

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from games import engine
from games.common.problems import BadRequest
from games.models import Club
from replays.standings.leaderboard import COLUMNS
from replays.standings.scope import BoardQuery, Order, Scope, scope_of
from replays.web.forms import ANY, VARIANTS, ChoosingForm, DayField, LongSelect, report, season_choices
from replays.web.meets.choices import meet_choices
from replays.web.ranking import usual_variant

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
        meets = meet_choices(club)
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
