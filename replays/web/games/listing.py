"""A club's games, which is also its front page."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.contents import seated_players
from games.archive.search import GameQuery, page_of_games
from games.common.paging import Slice
from games.models import Club, Game, Role
from replays.web import words
from replays.web.base import PUBLIC, Visit, page
from replays.web.forms import (
    ANY,
    VARIANTS,
    ChoosingForm,
    DayField,
    LongSelect,
    PlayerField,
    meet_choices,
    season_choices,
)
from replays.web.words import STATE_NAMES, item_name

GAMES_A_PAGE = 20
OPEN_GAMES_SHOWN = 6


class GameFilter(ChoosingForm):
    date_from = DayField(label=_("First day"), required=False)
    date_to = DayField(label=_("Last day"), required=False)
    season = forms.ChoiceField(label=_("Season"), required=False)
    meet = forms.ChoiceField(label=_("Meet"), required=False, widget=LongSelect)
    variant = forms.ChoiceField(label=_("Variant"), choices=ANY + VARIANTS, required=False)
    status = forms.ChoiceField(label=_("Verdict"), choices=[*ANY, *words.STATUS_NAMES.items()], required=False)
    state = forms.ChoiceField(label=_("State"), choices=[*ANY, *STATE_NAMES.items()], required=False)
    item = forms.ChoiceField(label=_("Scoring item"), required=False, widget=LongSelect)
    min_points = forms.IntegerField(label=_("A hand worth at least"), min_value=0, max_value=10**9, required=False)
    evidence = forms.ChoiceField(label=_("Evidence"), choices=[*ANY, *words.EVIDENCE_NAMES.items()], required=False)
    ranked = forms.NullBooleanField(
        label=_("Ranking"),
        required=False,
        widget=forms.Select(choices=[*ANY, ("true", _("Ranked")), ("false", _("Not ranked"))]),
    )
    external_id = forms.CharField(label=_("External id"), required=False)

    def __init__(self, data: Any, club: Club) -> None:
        super().__init__(data)
        self.fields["player"] = PlayerField(club, required=False)
        self.fields["partner"] = PlayerField(club, _("At a table with"), required=False)
        self.order_fields(["player", "partner"])
        self.offer("season", ANY + season_choices(club))
        self.offer("meet", ANY + meet_choices(club, self.data.get("meet")))
        self.offer("item", ANY + [(item, item_name(item)) for item in engine.ITEM_IDS])

    def query(self) -> GameQuery:
        given = self.given
        players = [given.pop(name) for name in ("player", "partner") if name in given]
        if "ranked" in given:
            # An open or void game keeps its flag, but is on no leaderboard.
            given.setdefault("state", Game.State.FINISHED.value)
        return GameQuery(player=players, **given)


@page(get=PUBLIC)
def club_games(visit: Visit) -> HttpResponse:
    club, asked, cursor = visit.club, visit.GET, visit.GET.get("cursor")
    size = min(GAMES_A_PAGE, settings.PAGE_SIZE)
    # Most visits do not search, and the form would be a third of their cost.
    form = GameFilter(asked, club) if asked.keys() - {"cursor"} else None
    found: Slice[Game] = Slice([], None, None)
    if form is None:
        found = page_of_games(club, GameQuery(), cursor, size, abandoned=False)
    elif form.is_valid():
        found = page_of_games(club, form.query(), cursor, size, abandoned="state" in form.given)
    is_filtered = bool(form and (form.errors or form.given))
    resumable = []
    if visit.actor.can(Role.RECORDER) and not is_filtered and not cursor:
        resumable = page_of_games(club, GameQuery(state="open"), None, OPEN_GAMES_SHOWN).rows
    seated = seated_players([*found.rows, *resumable])
    return visit.show(
        "games/list.html",
        form=form,
        is_filtered=is_filtered,
        page=found,
        games=[(game, seated[game.pk]) for game in found.rows if game not in resumable],
        resumable=[(game, seated[game.pk]) for game in resumable],
    )
