"""A club's meets, moving a game into one, and swapping a player at the table."""

from typing import Any

from django import forms
from django.conf import settings
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive import meets
from games.archive.contents import Content, content_of, seated_players
from games.archive.meet_games import move_game, swap_players
from games.archive.players import ids_of
from games.archive.results import result_of
from games.archive.search import GameQuery, page_of_games
from games.archive.storage import require_state
from games.common.problems import PreconditionFailed
from games.models import Game, Role
from replays.web.base import PUBLIC, Visit, find, page
from replays.web.forms import ChoosingForm, MeetField, NameField, current_meet


class MeetNameForm(forms.Form):
    name = forms.CharField(label=_("Name of the meet"), max_length=settings.MAX_NAME_LENGTH)


class MoveForm(forms.Form):
    name = forms.CharField(label=_("Or a new meet"), required=False, max_length=settings.MAX_NAME_LENGTH)

    def __init__(self, *args: Any, game: Game) -> None:
        super().__init__(*args)
        meet = MeetField(game.club, game.meet.public_id if game.meet else "", most=None)
        self.fields = {"meet": meet, **self.fields}


class SwapForm(ChoosingForm):
    seat = forms.TypedChoiceField(
        label=_("Who leaves"), coerce=int, empty_value=None, required=False, widget=forms.RadioSelect
    )
    after = forms.TypedChoiceField(
        label=_("If nobody leaves, they play after"), coerce=int, empty_value=None, required=False
    )
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, content: Content) -> None:
        game = content.game
        super().__init__(*args)
        self.fields["players"] = NameField(game.club, _("Who joins"), required=False)
        self.content, names = content, content.names
        self.has_room = len(names) + 1 in engine.TABLE_SIZES
        self.initial = {"version": game.version, "seat": "" if self.has_room else None, "after": len(names) - 1}
        self.offer("seat", [*([("", _("Nobody"))] if self.has_room else []), *enumerate(names)])
        self.offer("after", enumerate(names))
        if len(names) - 1 in engine.TABLE_SIZES:
            self.fields["players"].help_text = _("Leave it empty to play on with one fewer.")
        if game.meet_id is None and game.club.meets.exists():
            self.fields["meet"] = MeetField(game.club, self.data.get("meet", current_meet(game.club)), _("A new meet"))

    def clean(self) -> None:
        """Sets `table`: each name of the next game, with its player's id."""
        seat, name, after = (self.cleaned_data.get(field) for field in ("seat", "players", "after"))
        ids: list[str | None] = [player.public_id for player in self.content.players]
        self.table = list(zip(self.content.names, ids, strict=True))
        joining = [(name, ids_of(self.content.game.club, [name])[0])] if name else []
        if seat is None:
            place = len(ids) if after is None else after + 1
            self.table[place:place] = joining
        else:
            self.table[seat : seat + 1] = joining
        if (seat is None and not name) or len(self.table) not in engine.TABLE_SIZES:
            self.add_error(None, _("Say who leaves or joins. A table has two to four players."))


@page(get=PUBLIC, post=Role.RECORDER)
def club_meets(visit: Visit) -> HttpResponse:
    club = visit.club
    if visit.accepts(form := visit.form(MeetNameForm, initial={"name": meets.unused_name(club, timezone.now())})):
        with visit.saving(form):
            return redirect("meet", club.slug, meets.create_meet(club, visit.actor, **form.cleaned_data).public_id)
    return visit.show("meets/list.html", form=form, page=visit.paged(meets.summarised_meets(club), meets.ORDER))


@page(get=PUBLIC)
def one_meet(visit: Visit, meet_id: str) -> HttpResponse:
    meet, cursor = find(visit.club.meets.all(), meet_id), visit.GET.get("cursor")
    found = page_of_games(visit.club, GameQuery(meet=meet_id), cursor, settings.PAGE_SIZE, abandoned=False)
    seated = seated_players(found.rows)
    games = [(game, seated[game.pk]) for game in found.rows]
    result = result_of(meet)
    totals = visit.numbered(result.totals)
    return visit.show("meets/meet.html", meet=meet, result=result, totals=totals, page=found, games=games)


@page(get=Role.RECORDER, post=Role.RECORDER)
def rename(visit: Visit, meet_id: str) -> HttpResponse:
    meet = find(visit.club.meets.all(), meet_id)
    if visit.accepts(form := visit.form(MeetNameForm, initial={"name": meet.name})):
        with visit.saving(form):
            meets.rename_meet(meet, visit.actor, form.cleaned_data["name"])
            return redirect("meet", visit.club.slug, meet_id)
    return visit.show("meets/edit.html", form=form, meet=meet)


@page(post=Role.REFEREE)
def delete(visit: Visit, meet_id: str) -> HttpResponse:
    with visit.acting(_("The meet is deleted. Its games are kept.")):
        meets.delete_meet(find(visit.club.meets.all(), meet_id), visit.actor)
    return visit.back_to("meets")


@page(get=Role.RECORDER, post=Role.RECORDER)
def move(visit: Visit, game: Game) -> HttpResponse:
    if visit.accepts(form := visit.form(MoveForm, game=game)):
        with visit.saving(form), transaction.atomic():
            name = form.cleaned_data["name"]
            meet = meets.create_meet(visit.club, visit.actor, name).public_id if name else form.cleaned_data["meet"]
            move_game(game, meet, visit.actor)
            if meet:
                return visit.done(_("The game is now in this meet."), "meet", visit.club.slug, meet)
            return visit.done(_("The game is now in no meet."), "game", game.public_id)
    return visit.show("meets/move.html", form=form)


@page(get=Role.RECORDER, post=Role.RECORDER, section="sheet")
def swap(visit: Visit, game: Game) -> HttpResponse:
    if not visit.is_post:
        if following := game.next_games.first():
            return redirect("sheet", following.public_id)
        require_state(game, Game.State.OPEN)
    if visit.accepts(form := visit.form(SwapForm, content=content_of(game))):
        with visit.saving(form):
            names, ids = zip(*form.table, strict=True)
            meet, version = form.cleaned_data.get("meet"), form.cleaned_data["version"]
            try:
                stored = swap_players(game, names, visit.actor, player_ids=ids, meet=meet, version=version)
            except PreconditionFailed as stale:
                # The form comes back with the totals as they are now, and may then be sent again.
                form.data = {**visit.POST.dict(), "version": game.version}
                detail = _("Another device has changed this game. Check the totals and swap again.")
                raise PreconditionFailed(stale.code, detail) from None
            return visit.done(_swapped(form), "sheet", stored.game.public_id)
    return visit.show("meets/swap.html", form=form, evening=result_of(game.meet or game).around(form.content.players))


def _swapped(form: SwapForm) -> str:
    seat, name = form.cleaned_data["seat"], form.cleaned_data["players"]
    if seat is None:
        return _("%(name)s has joined.") % {"name": name}
    message = _("%(name)s takes over from %(leaver)s.") if name else _("%(leaver)s has left.")
    return message % {"name": name, "leaver": form.content.names[seat]}
