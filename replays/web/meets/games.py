"""Moving a game into a meet, and swapping a player at the table."""

from typing import Any

from django import forms
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.contents import Content, content_of
from games.archive.meet_games import move_game, swap_players
from games.archive.meets import create_meet
from games.archive.results import result_of
from games.archive.storage import require_state
from games.common.problems import PreconditionFailed
from games.models import Game, Role
from replays.web.base import FormPage, GamePage
from replays.web.forms import ChoosingForm, PlayerInput
from replays.web.meets.choices import MeetField, current_meet
from replays.web.namesakes import ids_by_label


class MoveForm(forms.Form):
    name = forms.CharField(label=_("Or a new meet"), required=False, max_length=settings.MAX_NAME_LENGTH)

    def __init__(self, *args: Any, game: Game) -> None:
        super().__init__(*args)
        self.fields = {"meet": MeetField(game.club, initial=game.meet.public_id if game.meet else ""), **self.fields}


class MoveGame(GamePage, FormPage):
    template_name = "meets/move.html"
    role = Role.RECORDER
    form_class = MoveForm

    def form_options(self) -> dict[str, Any]:
        return {"game": self.game}

    @transaction.atomic
    def save(self, form: MoveForm) -> HttpResponse:
        name = form.cleaned_data["name"]
        meet = create_meet(self.club, self.actor, name).public_id if name else form.cleaned_data["meet"]
        move_game(self.game, meet, self.actor)
        if meet:
            return self.done(gettext("The game is now in this meet."), "meet", self.club.slug, meet)
        return self.done(gettext("The game is now in no meet."), "game", self.game.public_id)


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
        self.fields["players"] = forms.CharField(
            label=_("Who joins"), required=False, max_length=settings.MAX_NAME_LENGTH, widget=PlayerInput(game.club)
        )
        self.content, names = content, content.names
        self.has_room = len(names) + 1 in engine.TABLE_SIZES
        self.initial = {"version": game.version, "seat": "" if self.has_room else None, "after": len(names) - 1}
        self.offer("seat", [*([("", _("Nobody"))] if self.has_room else []), *enumerate(names)])
        self.offer("after", enumerate(names))
        if len(names) - 1 in engine.TABLE_SIZES:
            self.fields["players"].help_text = _("Leave it empty to play on with one fewer.")
        if game.meet_id is None and (meet := MeetField(game.club, _("A new meet"), current_meet(game.club))).has_meets:
            self.fields["meet"] = meet

    def clean(self) -> None:
        """Sets `table`: each name of the next game, with its player's id."""
        seat, name, after = (self.cleaned_data.get(field) for field in ("seat", "players", "after"))
        ids: list[str | None] = [player.public_id for player in self.content.players]
        self.table = list(zip(self.content.names, ids, strict=True))
        joining = [(name, ids_by_label(self.content.game.club, [name]).get(name))] if name else []
        if seat is None:
            place = len(ids) if after is None else after + 1
            self.table[place:place] = joining
        else:
            self.table[seat : seat + 1] = joining
        if (seat is None and not name) or len(self.table) not in engine.TABLE_SIZES:
            self.add_error(None, _("Say who leaves or joins. A table has two to four players."))


class SwapPage(GamePage, FormPage):
    template_name = "meets/swap.html"
    section = "sheet"
    role = Role.RECORDER
    form_class = SwapForm

    @cached_property
    def content(self) -> Content:
        return content_of(self.game)

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if following := self.game.next_games.first():
            return redirect("sheet", following.public_id)
        require_state(self.game, Game.State.OPEN)
        return super().get(request, *args, **kwargs)

    def form_options(self) -> dict[str, Any]:
        return {"content": self.content}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        result = result_of(self.game.meet or self.game)
        return super().get_context_data(result=result, **kwargs)

    def save(self, form: SwapForm) -> HttpResponse:
        seat, name = form.cleaned_data["seat"], form.cleaned_data["players"]
        leaver = "" if seat is None else self.content.names[seat]
        names, ids = zip(*form.table, strict=True)
        meet, version = form.cleaned_data.get("meet"), form.cleaned_data["version"]
        try:
            stored = swap_players(self.game, names, self.actor, player_ids=ids, meet=meet, version=version)
        except PreconditionFailed as problem:
            # The form comes back with the totals as they are now, and may then be sent again.
            form.data = {**self.request.POST.dict(), "version": self.game.version}
            form.add_error(None, gettext("Another device has changed this game. Check the totals and swap again."))
            return self.show(form, status=problem.status)
        if name and leaver:
            message = gettext("%(name)s takes over from %(leaver)s.")
        else:
            message = gettext("%(name)s has joined.") if name else gettext("%(leaver)s has left.")
        return self.done(message % {"name": name, "leaver": leaver}, "sheet", stored.game.public_id)
