"""A club's players: the list, each one's statistics, renaming, merging and removing."""

from typing import Any

from django import forms
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from games.archive.players import create_player, delete_player, games_naming, merge_players, undo_merge, update_player
from games.clubs.members import members_playing_as
from games.erasure import erase
from games.models import Player, PlayerName, Role
from replays.standings.boards import ask_for_board
from replays.standings.leaderboard import columns_of
from replays.standings.statistics import read_statistics
from replays.web.base import Action, ClubPage, FormPage, paged
from replays.web.forms import PlayerInput, chosen_player
from replays.web.namesakes import label_of, player_labels, resembling, suggested_players
from replays.web.standings.charts import draw_chart
from replays.web.standings.own import own_results
from replays.web.standings.scopes import ScopeForm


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
            players = players.filter(merged_into=None, is_hidden="hidden" in self.request.GET)
        page = paged(self.request, players, ["name", "pk"])
        labels = player_labels(self.club, [player.name for player in page.rows])
        listed = [(player, labels.get(player.public_id, player.name)) for player in page.rows]
        has_hidden = self.club.players.filter(merged_into=None, is_hidden=True).exists()
        return super().get_context_data(page=page, listed=listed, sought=sought, has_hidden=has_hidden, **kwargs)

    def save(self, form: NewPlayerForm) -> HttpResponse:
        name = form.cleaned_data["name"]
        if (namesakes := resembling(self.club, [name])) and self.request.POST.get("namesake") != name:
            return self.show(form, namesakes=namesakes)
        player = create_player(self.club, name, self.actor.name)
        return self.done(_("%(name)s is added.") % {"name": player.name})


class SuggestPlayersPage(ClubPage):
    """For `PlayerInput`."""

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return JsonResponse({"players": suggested_players(self.club, request.GET.get("name", "").strip()[:200])})


class PlayerPage(ClubPage):
    section = "players"

    @cached_property
    def player(self) -> Player:
        return get_object_or_404(self.club.players.select_related("counts_as"), public_id=self.kwargs["player_id"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(player=self.player, label=label_of(self.player.main), **kwargs)


class PlayerDetailPage(PlayerPage):
    template_name = "players/player.html"
    costly = ("date_from", "date_to", "seats")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form = ScopeForm(self.request.GET, self.club)
        if scope := form.scope():
            ask_for_board(scope)
            statistics = read_statistics(scope, self.player)
            steps, luck = statistics.points_over_time, statistics.luck
            kwargs |= {
                "statistics": statistics,
                "freshness": statistics.freshness,
                "lucks": [("", [share.message for share in (luck.wilds, luck.bonus_tiles) if share])],
                "chart": draw_chart(
                    [at.day for at in steps], [(statistics.player.name, [at.net_points for at in steps])]
                ),
            }
        members = list(members_playing_as(self.player).select_related("user")) if self.actor.is_member else []
        if any(member.user == self.actor.user for member in members):
            kwargs |= own_results(self.player.main, self.actor) | {"is_me": True}
        kwargs |= {"members": members, "scope_query": form.parameters(), "columns": columns_of(scope)}
        return super().get_context_data(form=form, **kwargs)


class PlayerForm(forms.Form):
    name = forms.CharField(label=_("Name"))
    aliases = forms.CharField(
        label=_("Aliases, one a line"),
        required=False,
        widget=forms.Textarea,
        help_text=_("A record that uses one of these finds this player. After a rename, the old name is added here."),
    )


class EditPlayer(PlayerPage, FormPage):
    template_name = "players/edit.html"
    role = Role.REFEREE
    form_class = PlayerForm

    def form_options(self) -> dict[str, Any]:
        aliases = self.player.names.filter(is_alias=True).order_by("pk").values_list("name", flat=True)
        return {"initial": {"name": self.player.name, "aliases": "\n".join(aliases)}}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        into = PlayerInput(self.club).render("into", "", {"id": "into", "required": True})
        merged = self.player.merged_players.order_by("pk")
        is_named = merged or self.player.adjustments.exists() or games_naming(self.club, {self.player.pk})
        return super().get_context_data(into=into, merged=merged, can_delete=not is_named, **kwargs)

    def save(self, form: PlayerForm) -> HttpResponse:
        name = form.cleaned_data["name"]
        aliases = [line for line in form.cleaned_data["aliases"].splitlines() if line.strip()]
        if name != self.player.name:
            aliases.append(self.player.name)
        # Only new spellings are checked, so a clash that was accepted before is not asked about again.
        had = set(self.player.names.values_list("name", flat=True))
        namesakes = resembling(self.club, [each for each in (name, *aliases) if each not in had])
        namesakes = [other for other in namesakes if other != self.player.main]
        if namesakes and self.request.POST.get("namesake") != name:
            return self.show(form, namesakes=namesakes)
        update_player(self.player, self.actor.name, name=name, aliases=aliases)
        return self.done(_("Saved."))


class PlayerAction(PlayerPage, Action):
    role = Role.REFEREE

    def back(self) -> HttpResponse:
        return redirect("edit-player", self.club.slug, self.player.main.public_id)


class MergePlayer(PlayerAction):
    def act(self) -> str:
        player, into = self.player, chosen_player(self.club, self.request.POST.get("into", ""))
        merge_players(player, into, self.actor.name)
        return _("The games of %(name)s now count for %(other)s.") % {"name": player.name, "other": into.name}


class UndoMerge(PlayerAction):
    def act(self) -> str:
        undo_merge(self.player, self.actor.name)
        return _("%(name)s is a separate player again.") % {"name": self.player.name}


class HidePlayer(PlayerAction):
    def act(self) -> str:
        player = update_player(self.player, self.actor.name, is_hidden="show" not in self.request.POST)
        message = _("%(name)s is hidden from lists.") if player.is_hidden else _("%(name)s is listed again.")
        return message % {"name": player.name}


class DeletePlayer(PlayerAction):
    def act(self) -> str:
        delete_player(self.player, self.actor.name)
        return _("%(name)s is deleted.") % {"name": self.player.name}

    def back(self) -> HttpResponse:
        return redirect("players", self.club.slug)


class ErasureForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), help_text=_("Members see it in the history of each game."))
    understood = forms.BooleanField(label=_("I understand that this cannot be undone."))


class ErasePlayer(PlayerPage, FormPage):
    template_name = "players/erase.html"
    role = Role.OWNER
    form_class = ErasureForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        players = erase.same_person(self.player)
        names = PlayerName.objects.filter(player__in=players).order_by("pk").values_list("name", flat=True)
        games = erase.games_of(players).count()
        return super().get_context_data(names=names, games=games, new_name=erase.label_of(players[0]), **kwargs)

    def save(self, form: ErasureForm) -> HttpResponse:
        erase.erase_player(self.player, self.actor, reason=form.cleaned_data["reason"])
        return self.done(_("The player has been erased."), "player", self.club.slug, self.player.main.public_id)
