"""The house rules of the club, and those of a season."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from games import engine
from games.models import Role
from games.services.clubs import update_club
from games.services.seasons import update_season
from replays.pages.club.rules_form import RulesForm
from replays.pages.club.seasons import SeasonPage
from replays.pages.club.settings import SettingsPage
from replays.pages.posting import FormPage


class HouseRules(SettingsPage, FormPage):
    template_name = "settings/house_rules.html"
    extra_context = {"variants": engine.VARIANTS}
    tab = "rules"
    form_class = RulesForm

    def form_options(self) -> dict[str, Any]:
        variant = self.kwargs["variant"]
        stated = self.club.house_rules.get(variant, {})
        return {"variant": variant, "inherited": {}, "stated": stated, "locked": not self.actor.can(Role.OWNER)}

    def save(self, form: RulesForm) -> HttpResponse:
        self.store({form.variant.id: {} if "reset" in self.request.POST else form.own_rules()})
        return self.done(_("Saved. Games that are already recorded keep their scores."))

    def store(self, house_rules: dict[str, dict[str, Any]]) -> None:
        update_club(self.club, self.actor, house_rules=house_rules)


class SeasonRules(SeasonPage, HouseRules):
    def form_options(self) -> dict[str, Any]:
        clubs = super().form_options()
        return clubs | {"inherited": clubs["stated"], "stated": self.season.house_rules.get(clubs["variant"], {})}

    def store(self, house_rules: dict[str, dict[str, Any]]) -> None:
        update_season(self.season, self.actor, house_rules=house_rules)
