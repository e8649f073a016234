"""The club's own settings and its seasons. A change that takes games off the leaderboard is asked about first."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive import seasons
from games.archive.settings import update_club
from games.clubs.changes import lock_club
from games.models import Club, Game, Role
from replays.demo.club import remove_demo
from replays.standings.counting import is_enough
from replays.web.accounts import ClubForm
from replays.web.base import PUBLIC, Visit, find, page
from replays.web.forms import DayField
from replays.web.words import EVIDENCE_NAMES, zone_choices, zone_name

ACCEPTED = "accepted_loss"


class LeastEvidenceField(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", _("“Totals only” counts every game."))
        super().__init__(label=_("Least evidence that counts"), choices=EVIDENCE_NAMES, **options)


class SettingsForm(ClubForm):
    min_evidence = LeastEvidenceField(
        required=False,
        help_text=_("For games outside a season, and for new seasons. “Totals only” counts every game."),
    )
    max_side_stake = forms.IntegerField(
        label=_("Highest side stake"),
        min_value=0,
        max_value=engine.MOST_SIDE_STAKE,
        required=False,
        help_text=_("Above 0, the score sheet asks for side stakes. A game with a higher one is not ranked."),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["time_zone"].choices = zone_choices(self.initial["time_zone"])  # type: ignore[attr-defined]

    def clean_min_evidence(self) -> str | None:
        return self.cleaned_data["min_evidence"] or None


class SeasonForm(forms.Form):
    name = forms.CharField(label=_("Season name"))
    starts_on = DayField(label=_("First day"))
    ends_on = DayField(label=_("Last day"))
    min_games = forms.IntegerField(
        label=_("Games needed for a rank"),
        initial=0,
        min_value=0,
        help_text=_("Players with fewer are listed below the others, with no rank."),
    )
    min_evidence = LeastEvidenceField()


@page(get=PUBLIC, post=Role.OWNER, section="settings")
def club_settings(visit: Visit) -> HttpResponse:
    club, visit.context["tab"] = visit.club, "club"
    form = visit.form(SettingsForm, initial={name: getattr(club, name) for name in SettingsForm.base_fields})
    if visit.accepts(form):
        with visit.saving(form):
            change = partial(update_club, club, visit.actor, **form.cleaned_data)
            return _ask_or_make(visit, change) or visit.done(_("Saved."))
    return visit.show("settings/club.html", form=form, zone_name=zone_name(club.time_zone))


@page(post=Role.OWNER)
def remove_demo_club(visit: Visit) -> HttpResponse:
    with visit.acting(_("The demo club is removed.")):
        remove_demo(visit.club, visit.actor)
    return redirect("home")


@page(get=PUBLIC, section="settings")
def club_seasons(visit: Visit) -> HttpResponse:
    return visit.show(
        "settings/seasons.html", tab="seasons", page=visit.paged(visit.club.seasons.all(), ["-starts_on"])
    )


@page(get=Role.OWNER, post=Role.OWNER, section="settings")
def edit_season(visit: Visit, season_id: str = "") -> HttpResponse:
    """With no id, a new season."""
    club, visit.context["tab"] = visit.club, "seasons"
    if season := find(club.seasons.all(), season_id) if season_id else None:
        initial = {name: getattr(season, name) for name in SeasonForm.base_fields}
    else:
        initial = {"min_evidence": club.min_evidence}
    if visit.accepts(form := visit.form(SeasonForm, initial=initial)):
        with visit.saving(form):
            save = partial(seasons.update_season, season) if season else partial(seasons.create_season, club)
            change = partial(save, visit.actor, **form.cleaned_data)
            return _ask_or_make(visit, change) or visit.done(_("Saved."), "seasons", club.slug)
    return visit.show("settings/season.html", form=form, season=season)


@page(post=Role.OWNER, section="settings")
def delete_season(visit: Visit, season_id: str) -> HttpResponse:
    visit.context["tab"] = "seasons"
    change = partial(seasons.delete_season, find(visit.club.seasons.all(), season_id), visit.actor)
    with visit.acting():
        if question := _ask_or_make(visit, change):
            return question
        visit.tell(_("The season is deleted. Its games are kept."))
    return visit.back_to("seasons")


def _ask_or_make(visit: Visit, change: Callable[[], object]) -> HttpResponse | None:
    """If the change costs games, undo it and return the question, unless the owner has accepted exactly that number."""
    with transaction.atomic():
        lock_club(visit.club)
        before = _games_counted_whole(visit.club)
        change()
        loss = len(before - _games_counted_whole(visit.club))
        if not loss or visit.POST.get(ACCEPTED) == str(loss):
            return None
        transaction.set_rollback(True)
    visit.club.refresh_from_db()
    sent = [(name, value) for name, values in visit.POST.lists() for value in values if name != ACCEPTED]
    return visit.show("settings/leaving_out.html", sent=sent, loss=loss)


def _games_counted_whole(club: Club) -> set[int]:
    games = Game.objects.filter(club=club, state=Game.State.FINISHED, ranked=True)
    games = games.exclude(hand_count__gt=0, hand_count=F("abandoned_hands"))  # These count for nobody anyway (D7).
    rows = games.values_list("pk", "evidence", Coalesce("season__min_evidence", "club__min_evidence"))
    return {pk for pk, evidence, least in rows if is_enough(evidence, least)}
