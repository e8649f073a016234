"""A club's players, and each one's statistics."""

from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from games.models import Player, PlayerName, Role
from games.services.players import create_player
from replays.pages.base import ClubPage
from replays.pages.club.charts import draw_chart
from replays.pages.club.scopes import ScopeForm
from replays.pages.paging import paged
from replays.pages.posting import FormPage
from replays.services.standings.leaderboard import COLUMNS
from replays.services.standings.statistics import read_statistics


class NewPlayerForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("A new name on a score sheet makes a player by itself."))


class Players(ClubPage, FormPage):
    template_name = "players/list.html"
    section = "players"
    write_role = Role.RECORDER
    form_class = NewPlayerForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        aliases = Prefetch("names", PlayerName.objects.filter(is_alias=True).order_by("pk"), to_attr="aliases")
        players = self.club.players.select_related("counts_as").prefetch_related(aliases)
        if sought := self.request.GET.get("name", "").strip():
            named = PlayerName.objects.filter(club=self.club, name__icontains=sought[:200])
            players = players.filter(pk__in=named.values("player"))
        else:
            players = players.filter(merged_into=None)
        return super().get_context_data(page=paged(self.request, players, ["name", "pk"]), sought=sought, **kwargs)

    def save(self, form: NewPlayerForm) -> HttpResponse:
        player = create_player(self.club, form.cleaned_data["name"], self.actor.name)
        return self.done(_("%(name)s is added.") % {"name": player.name})


class PlayerPage(ClubPage):
    section = "players"

    @cached_property
    def player(self) -> Player:
        return get_object_or_404(self.club.players.select_related("counts_as"), public_id=self.kwargs["player_id"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(player=self.player, **kwargs)


class PlayerDetail(PlayerPage):
    template_name = "players/player.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form = ScopeForm(self.request.GET, self.club)
        if scope := form.scope():
            statistics = read_statistics(scope, self.player)
            steps = statistics.points_over_time
            kwargs |= {
                "statistics": statistics,
                "freshness": statistics.freshness,
                "chart": draw_chart(
                    [at.day for at in steps], [(statistics.player.name, [at.net_points for at in steps])]
                ),
            }
        return super().get_context_data(form=form, scope_query=form.parameters(), columns=COLUMNS, **kwargs)
