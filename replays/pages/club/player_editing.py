"""Renaming and merging players. Neither rewrites a record."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games.models import Role
from games.problems import BadRequest
from games.services.merging import merge_players, undo_merge
from games.services.players import update_player
from replays.pages.club.fields import player_choices
from replays.pages.club.players import PlayerPage
from replays.pages.posting import Action, FormPage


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
        others = [choice for choice in player_choices(self.club) if choice[0] != self.player.public_id]
        return super().get_context_data(others=others, merged=self.player.merged_players.order_by("pk"), **kwargs)

    def save(self, form: PlayerForm) -> HttpResponse:
        name = form.cleaned_data["name"]
        aliases = [line for line in form.cleaned_data["aliases"].splitlines() if line.strip()]
        if name != self.player.name:
            aliases.append(self.player.name)
        update_player(self.player, self.actor.name, name=name, aliases=aliases)
        return self.done(_("Saved."))


class PlayerAction(PlayerPage, Action):
    role = Role.REFEREE

    def back(self) -> HttpResponse:
        return redirect("edit-player", self.club.slug, self.player.main.public_id)


class MergePlayer(PlayerAction):
    def act(self) -> str:
        player, chosen = self.player, self.request.POST.get("into", "")
        into = self.club.players.filter(public_id=chosen).first() if chosen.isalnum() else None
        if into is None:
            raise BadRequest("unknown_player", _("Choose the player who remains."))
        merge_players(player, into, self.actor.name)
        return _("The games of %(name)s now count for %(other)s.") % {"name": player.name, "other": into.name}


class UndoMerge(PlayerAction):
    def act(self) -> str:
        undo_merge(self.player, self.actor.name)
        return _("%(name)s is a separate player again.") % {"name": self.player.name}
