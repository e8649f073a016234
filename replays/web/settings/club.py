"""The club's name, zone and visibility."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from games.archive.settings import update_club
from games.models import Role
from replays.demo.club import remove_demo
from replays.web.accounts.forms import ClubForm
from replays.web.base import Action, ClubPage, FormPage


class SettingsPage(ClubPage):
    section = "settings"
    write_role = Role.OWNER
    # The entry of the settings' own navigation.
    tab = ""


class ClubSettings(SettingsPage, FormPage):
    template_name = "settings/club.html"
    tab = "club"
    form_class = ClubForm

    def form_options(self) -> dict[str, Any]:
        return {"initial": {name: getattr(self.club, name) for name in ClubForm.base_fields}}

    def save(self, form: ClubForm) -> HttpResponse:
        update_club(self.club, self.actor, **form.cleaned_data)
        return self.done(_("Saved."))


class RemoveDemo(Action):
    role = Role.OWNER

    def act(self) -> str:
        remove_demo(self.club, self.actor)
        return _("The demo club is removed.")

    def back(self) -> HttpResponse:
        return redirect("home")
