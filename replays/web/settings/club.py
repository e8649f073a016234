"""The club's name, zone and visibility."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games import engine
from games.archive.settings import update_club
from games.models import Role
from replays.demo.club import remove_demo
from replays.web.accounts.forms import ClubForm
from replays.web.base import Action, ClubPage, FormPage
from replays.web.settings.leaving_out import AsksBeforeLeavingOut
from replays.web.time_zones import zone_choices, zone_name
from replays.web.words import EVIDENCE_NAMES


class LeastEvidenceField(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", gettext_lazy("“Totals only” counts every game."))
        super().__init__(label=gettext_lazy("Least evidence that counts"), choices=EVIDENCE_NAMES, **options)


class SettingsForm(ClubForm):
    min_evidence = LeastEvidenceField(
        required=False,
        help_text=gettext_lazy("For games outside a season, and for new seasons. “Totals only” counts every game."),
    )
    max_side_stake = forms.IntegerField(
        label=gettext_lazy("Highest side stake"),
        min_value=0,
        max_value=engine.MOST_SIDE_STAKE,
        required=False,
        help_text=gettext_lazy(
            "Above 0, the score sheet asks for side stakes. A game with a higher one is not ranked."
        ),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["time_zone"].choices = zone_choices(self.initial["time_zone"])  # type: ignore[attr-defined]

    def clean_min_evidence(self) -> str | None:
        return self.cleaned_data["min_evidence"] or None


class SettingsPage(ClubPage):
    section = "settings"
    write_role = Role.OWNER
    # The entry of the settings' own navigation.
    tab = ""


class ClubSettingsPage(SettingsPage, AsksBeforeLeavingOut, FormPage):
    template_name = "settings/club.html"
    tab = "club"
    form_class = SettingsForm

    def form_options(self) -> dict[str, Any]:
        return {"initial": {name: getattr(self.club, name) for name in SettingsForm.base_fields}}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(zone_name=zone_name(self.club.time_zone), **kwargs)

    def save(self, form: SettingsForm) -> HttpResponse:
        with self.asking_first():
            update_club(self.club, self.actor, **form.cleaned_data)
        return self.done(_("Saved."))


class RemoveDemo(Action):
    role = Role.OWNER

    def act(self) -> str:
        remove_demo(self.club, self.actor)
        return _("The demo club is removed.")

    def back(self) -> HttpResponse:
        return redirect("home")
