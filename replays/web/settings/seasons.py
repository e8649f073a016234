"""Listing, creating, editing and deleting seasons."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from games.archive.seasons import create_season, delete_season, update_season
from games.models import Role, Season
from replays.web.base import Action, FormPage, paged
from replays.web.forms import DayField
from replays.web.settings.club import LeastEvidenceField, SettingsPage
from replays.web.settings.leaving_out import AsksBeforeLeavingOut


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


class Seasons(SettingsPage):
    template_name = "settings/seasons.html"
    tab = "seasons"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(page=paged(self.request, self.club.seasons.all(), ["-starts_on"]), **kwargs)


class NewSeason(SettingsPage, AsksBeforeLeavingOut, FormPage):
    template_name = "settings/season.html"
    role = Role.OWNER
    tab = "seasons"
    form_class = SeasonForm

    def form_options(self) -> dict[str, Any]:
        return {"initial": {"min_evidence": self.club.min_evidence}}

    def save(self, form: SeasonForm) -> HttpResponse:
        with self.asking_first():
            create_season(self.club, self.actor, **form.cleaned_data)
        return self.done(_("Saved."), "seasons", self.club.slug)


class SeasonPage(SettingsPage):
    tab = "seasons"

    @cached_property
    def season(self) -> Season:
        return get_object_or_404(self.club.seasons, public_id=self.kwargs["season_id"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(season=self.season, **kwargs)


class EditSeason(SeasonPage, NewSeason):
    def form_options(self) -> dict[str, Any]:
        return {"initial": {name: getattr(self.season, name) for name in SeasonForm.base_fields}}

    def save(self, form: SeasonForm) -> HttpResponse:
        with self.asking_first():
            update_season(self.season, self.actor, **form.cleaned_data)
        return self.done(_("Saved."), "seasons", self.club.slug)


class DeleteSeason(SeasonPage, AsksBeforeLeavingOut, Action):
    back_to = "seasons"

    def act(self) -> str:
        with self.asking_first():
            delete_season(self.season, self.actor)
        return str(_("The season is deleted. Its games are kept."))
