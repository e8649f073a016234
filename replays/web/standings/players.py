"""A club's players: the list, each one's statistics, renaming, merging and removing."""

from contextlib import suppress
from typing import Any, NamedTuple

from django import forms
from django.db.models import Prefetch
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.contents import Content, contents_of, seated_players
from games.archive.players import (
    create_player,
    delete_player,
    games_naming,
    merge_players,
    undo_merge,
    update_player,
)
from games.clubs.access import Actor
from games.clubs.members import members_playing_as
from games.common.transactions import snapshot_transaction
from games.erasure import erase
from games.models import Game, Player, PlayerName, Role
from replays.standings.boards import ask_for_board
from replays.standings.leaderboard import columns_of
from replays.standings.scope import COSTLY
from replays.standings.statistics import read_statistics
from replays.web.base import PUBLIC, Visit, find, page
from replays.web.forms import PlayerInput, chosen_player
from replays.web.namesakes import label_of, labelled, number_namesakes, resembling, suggested_players
from replays.web.standings.leaderboard import ScopeForm
from replays.web.templatetags.charts import draw_chart

RECENT_GAMES = 4
HANDS_TO_REVIEW = 5


class NewPlayerForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("A new name on a score sheet makes a player by itself."))


class PlayerForm(forms.Form):
    name = forms.CharField(label=_("Name"))
    aliases = forms.CharField(
        label=_("Aliases, one a line"),
        required=False,
        widget=forms.Textarea,
        help_text=_("A record that uses one of these finds this player. After a rename, the old name is added here."),
    )


class ErasureForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), help_text=_("Members see it in the history of each game."))
    understood = forms.BooleanField(label=_("I understand that this cannot be undone."))


class LostHand(NamedTuple):
    points: int
    game: Game
    number: int
    seat: int


@page(get=PUBLIC, post=Role.RECORDER, section="players")
def club_players(visit: Visit) -> HttpResponse:
    club = visit.club
    if visit.accepts(form := visit.form(NewPlayerForm)):
        with visit.saving(form):
            name = form.cleaned_data["name"]
            visit.context["namesakes"] = namesakes = resembling(club, [name])
            if not namesakes or visit.POST.get("namesake") == name:
                return visit.done(_("%(name)s is added.") % {"name": create_player(club, name, visit.actor.name).name})
    aliases = Prefetch("names", PlayerName.objects.filter(is_alias=True).order_by("pk"), to_attr="aliases")
    players = club.players.select_related("counts_as").prefetch_related(aliases)
    if sought := visit.GET.get("name", "").strip():
        named = PlayerName.objects.filter(club=club, name__icontains=sought[:200])
        players = players.filter(pk__in=named.values("player"))
    else:
        players = players.filter(merged_into=None, is_hidden="hidden" in visit.GET)
    found = visit.paged(players, ["name", "pk"])
    listed = labelled(club, found.rows)
    has_hidden = club.players.filter(merged_into=None, is_hidden=True).exists()
    return visit.show("players/list.html", form=form, page=found, listed=listed, sought=sought, has_hidden=has_hidden)


@page(get=PUBLIC)
def suggest(visit: Visit) -> HttpResponse:
    """For `PlayerInput`."""
    return JsonResponse({"players": suggested_players(visit.club, visit.GET.get("name", "").strip()[:200])})


@page(get=PUBLIC, section="players", costly=COSTLY)
def one_player(visit: Visit, player_id: str) -> HttpResponse:
    player, form = _player(visit, player_id), ScopeForm(visit.GET, visit.club)
    if scope := form.scope():
        ask_for_board(scope)
        statistics = read_statistics(scope, player)
        number_namesakes(visit.club, [rivalry.opponent for rivalry in statistics.head_to_head])
        steps, luck = statistics.points_over_time, statistics.luck
        visit.context |= {
            "statistics": statistics,
            "freshness": statistics.freshness,
            "lucks": [("", [share.message for share in (luck.wilds, luck.bonus_tiles) if share])],
            "chart": draw_chart([at.day for at in steps], [(statistics.player.name, [at.net_points for at in steps])]),
        }
    members = list(members_playing_as(player).select_related("user")) if visit.actor.is_member else []
    if any(member.user == visit.actor.user for member in members):
        visit.context |= own_results(player.main, visit.actor) | {"is_me": True}
    visit.context |= {"members": members, "scope_query": form.parameters(), "columns": columns_of(scope)}
    return visit.show("players/player.html", form=form, player=player, label=label_of(player.main))


def own_results(player: Player, actor: Actor) -> dict[str, Any]:
    """The latest games, and the hands in them that cost most and in which the player's tiles were seen."""
    seats = player.seats.filter(game__state=Game.State.FINISHED).select_related("game__meet")
    with snapshot_transaction():
        recent = list(seats.order_by("-played_at", "-game")[:RECENT_GAMES])
        games = [seat.game for seat in recent]
        players, lost = seated_players(games), list[LostHand]()
        with suppress(ValueError, KeyError):  # A damaged game says so on its own page.
            for seat, content in zip(recent, contents_of(games, actor), strict=True):
                lost += _lost_hands(content, seat.seat)
    return {
        "recent": [(game, players[game.pk]) for game in games],
        "lost_hands": sorted(lost, key=lambda hand: hand.points)[:HANDS_TO_REVIEW],
    }


def _lost_hands(content: Content, seat: int) -> list[LostHand]:
    return [
        LostHand(judged.deltas[seat], content.game, number, seat)
        for number, (hand, judged) in enumerate(zip(content.record.hands, content.verdict.hands, strict=True), 1)
        if judged.deltas[seat] < 0 and hand.moves and not (hand.deal and engine.UNSEEN in hand.deal[seat])
    ]


@page(get=Role.REFEREE, post=Role.REFEREE, section="players")
def edit(visit: Visit, player_id: str) -> HttpResponse:
    club, player = visit.club, _player(visit, player_id)
    known = player.names.filter(is_alias=True).order_by("pk").values_list("name", flat=True)
    if visit.accepts(form := visit.form(PlayerForm, initial={"name": player.name, "aliases": "\n".join(known)})):
        with visit.saving(form):
            name = form.cleaned_data["name"]
            aliases = [line for line in form.cleaned_data["aliases"].splitlines() if line.strip()]
            if name != player.name:
                aliases.append(player.name)
            # Only new spellings are checked, so a clash that was accepted before is not asked about again.
            alike = resembling(club, {name, *aliases} - {player.name, *known})
            visit.context["namesakes"] = namesakes = [other for other in alike if other != player.main]
            if not namesakes or visit.POST.get("namesake") == name:
                update_player(player, visit.actor.name, name=name, aliases=aliases)
                return visit.done(_("Saved."))
    merged = player.merged_players.order_by("pk")
    return visit.show(
        "players/edit.html",
        form=form,
        player=player,
        label=label_of(player.main),
        into=PlayerInput(club).render("into", "", {"id": "into", "required": True}),
        merged=merged,
        can_delete=not (merged or player.adjustments.exists() or games_naming(club, {player.pk})),
    )


@page(post=Role.REFEREE)
def merge(visit: Visit, player_id: str) -> HttpResponse:
    player = _player(visit, player_id)
    with visit.acting():
        merge_players(player, into := chosen_player(visit.club, visit.POST.get("into", "")), visit.actor.name)
        visit.tell(_("The games of %(name)s now count for %(other)s.") % {"name": player.name, "other": into.name})
    return redirect("edit-player", visit.club.slug, player.main.public_id)


@page(post=Role.REFEREE)
def unmerge(visit: Visit, player_id: str) -> HttpResponse:
    player = _player(visit, player_id)
    with visit.acting(_("%(name)s is a separate player again.") % {"name": player.name}):
        undo_merge(player, visit.actor.name)
    return redirect("edit-player", visit.club.slug, player.main.public_id)


@page(post=Role.REFEREE)
def hide(visit: Visit, player_id: str) -> HttpResponse:
    player, is_hidden = _player(visit, player_id), "show" not in visit.POST
    message = _("%(name)s is hidden from lists.") if is_hidden else _("%(name)s is listed again.")
    with visit.acting(message % {"name": player.name}):
        update_player(player, visit.actor.name, is_hidden=is_hidden)
    return redirect("edit-player", visit.club.slug, player.main.public_id)


@page(post=Role.REFEREE)
def delete(visit: Visit, player_id: str) -> HttpResponse:
    player = _player(visit, player_id)
    with visit.acting(_("%(name)s is deleted.") % {"name": player.name}):
        delete_player(player, visit.actor.name)
    return redirect("players", visit.club.slug)


@page(get=Role.OWNER, post=Role.OWNER, section="players")
def erasure(visit: Visit, player_id: str) -> HttpResponse:
    player = _player(visit, player_id)
    if visit.accepts(form := visit.form(ErasureForm)):
        with visit.saving(form):
            erase.erase_player(player, visit.actor, reason=form.cleaned_data["reason"])
            return visit.done(_("The player has been erased."), "player", visit.club.slug, player.main.public_id)
    players = erase.same_person(player)
    return visit.show(
        "players/erase.html",
        form=form,
        player=player,
        label=label_of(player.main),
        names=PlayerName.objects.filter(player__in=players).order_by("pk").values_list("name", flat=True),
        games=erase.games_of(players).count(),
        new_name=erase.label_of(players[0]),
    )


def _player(visit: Visit, player_id: str) -> Player:
    return find(visit.club.players.select_related("counts_as"), player_id)
