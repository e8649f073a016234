"""Who sits where: starting a score sheet, and correcting the seating of an open game."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.contents import Content, content_of, seated_players
from games.archive.edit import edit_game
from games.archive.players import ids_of
from games.archive.storage import require_state
from games.common.limits import engine_language
from games.models import Game, Role
from replays.web.base import Visit, page
from replays.web.forms import ChoosingForm, PlayerInput, current_meet, meet_choices
from replays.web.namesakes import suggested_players
from replays.web.ranking import usual_variant

OPEN_GAMES_SHOWN = 20


@page(get=Role.RECORDER, section="sheet")
def new_sheet(visit: Visit) -> HttpResponse:
    club = visit.club
    games = list(Game.objects.filter(club=club, state=Game.State.OPEN).order_by("-pk")[:OPEN_GAMES_SHOWN])
    seated = seated_players(games)
    return visit.show(
        "sheet/new.html",
        open_games=[(game, seated[game.pk]) for game in games],
        players=suggested_players(club),
        variants=engine.VARIANTS,
        usual_variant=usual_variant(club),
        meets=meet_choices(club),
        chosen_meet=visit.GET.get("meet") or current_meet(club),
        seats=engine.Seating().seats,
        name_length=settings.MAX_NAME_LENGTH,
    )


class SeatingForm(ChoosingForm):
    first_dealer = forms.TypedChoiceField(label=_("First dealer"), coerce=int, empty_value=None, required=False)
    first_streak = forms.IntegerField(label=_("The dealer's streak at the first hand"), min_value=0, required=False)
    move_results = forms.BooleanField(
        label=_("Each player's results move with them"),
        required=False,
        help_text=_(
            "Tick this if the right players were entered in the wrong order. Otherwise results stay with the seats."
        ),
    )

    def __init__(self, *args: Any, content: Content) -> None:
        record = content.shown_record
        super().__init__(*args)
        self.dealer_name = record.players[record.first_dealer]
        self.club = content.game.club
        self.seated = {name: player.public_id for name, player in zip(record.players, content.players, strict=True)}
        self.recorded = dict(zip(record.players, content.record.players, strict=True))
        winds = record.seating.names(engine_language())
        self.offer("first_dealer", [("", _("No change")), *enumerate(winds)])
        self.initial["first_streak"] = record.first_streak
        if not engine.layout_of(record.variant).counts_streak:
            del self.fields["first_streak"]
        for seat, (label, name) in enumerate(zip(winds, record.players, strict=True)):
            self.fields[f"seat{seat}"] = forms.CharField(label=label, initial=name, widget=PlayerInput(self.club))

    @property
    def seat_fields(self) -> list[forms.BoundField]:
        return [self[f"seat{seat}"] for seat in range(len(self.seated))]

    def seating(self) -> tuple[engine.SetSeating, list[str | None]]:
        given = self.cleaned_data
        names = [given[field.name] for field in self.seat_fields]
        player_ids = list(map(self.seated.get, names, ids_of(self.club, names)))
        dealer = given["first_dealer"]
        if dealer is None and given["move_results"] and self.dealer_name in names:
            dealer = names.index(self.dealer_name)
        names = [self.recorded.get(name, name) for name in names]
        return engine.SetSeating(names, dealer, given.get("first_streak"), given["move_results"]), player_ids


@page(get=Role.RECORDER, post=Role.RECORDER, section="sheet")
def reseat(visit: Visit, game: Game) -> HttpResponse:
    """Once the game has hands, a seating is saved only after its effect has been shown."""
    require_state(game, Game.State.OPEN)
    if visit.accepts(form := visit.form(SeatingForm, content=content_of(game))):
        with visit.saving(form):
            seating, player_ids = form.seating()
            reviewed = f"{game.version} {seating} {player_ids}"
            if not game.hand_count or visit.POST.get("reviewed") == reviewed:
                edit_game(game, [seating], visit.actor, player_ids=player_ids, version=game.version)
                return visit.done(_("The seating is corrected."), "sheet", game.public_id)
            visit.context |= {"preview": edit_game(game, [seating], visit.actor, preview=True), "reviewed": reviewed}
    return visit.show("sheet/seats.html", form=form)
