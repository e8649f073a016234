"""The list of audits, and the forms that start an audit, a what-if or a nightly schedule."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games import engine
from games.models import Club, Role
from replays.audits.fitting import variant_to_fit
from replays.audits.schedule import audits_of, schedule_of, set_schedule, start_audit
from replays.audits.scope import PLAY_RULES, AuditScope
from replays.web.base import ClubPage, FormPage, paged
from replays.web.forms import ANY, VARIANTS, ChoosingForm, DayField, PlayerField, season_choices
from replays.web.ranking import usual_variant
from replays.web.settings.house_rules import RulesForm


class PeriodForm(ChoosingForm):
    season = forms.ChoiceField(label=_("Season"), required=False)
    date_from = DayField(label=_("First day"), required=False)
    date_to = DayField(label=_("Last day"), required=False)

    def __init__(self, *args: Any, club: Club, **options: Any) -> None:
        super().__init__(*args, **options)
        self.offer("season", ANY + season_choices(club))


class AuditForm(PeriodForm):
    field_order = ["season", "variant"]
    variant = forms.ChoiceField(label=_("Variant"), choices=ANY + VARIANTS, required=False)

    def __init__(self, *args: Any, club: Club) -> None:
        super().__init__(*args, club=club)
        self.fields["player"] = PlayerField(club, required=False)
        self.club = club

    def scope(self) -> AuditScope:
        scope = AuditScope(**self.given, fit="fit" in self.data)
        if scope.fit and not scope.variant:
            scope.variant = usual_variant(self.club)
        return scope


class WhatIfForm(PeriodForm, RulesForm):
    left_out = PLAY_RULES
    every_rule = forms.BooleanField(
        label=_("Use all the rules below, not only those I change"),
        required=False,
        help_text=_("This shows what older games would come to under today's rules."),
    )

    def scope(self) -> AuditScope:
        period = {name: value for name, value in self.given.items() if name in PeriodForm.base_fields}
        rules, shown = self._in_full(self.all_rules()), self._in_full(self.shown)
        if not self.cleaned_data["every_rule"]:
            rules = _changed(rules, shown)
        return AuditScope(variant=self.variant.id, rules=rules, **period)

    def _in_full(self, rules: dict[str, Any]) -> dict[str, Any]:
        """With an entry for every item, because a what-if changes only the entries that it names."""
        full = dict(rules)
        for option in self.options:
            if option.type in ("item_points", "item_lists"):
                is_points = option.type == "item_points"
                full[option.id] = {
                    item: rules[option.id].get(item, self.item_values[item] if is_points else [])
                    for item in option.items
                }
        return full


def _changed(new: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _changed(value, old[key]) if isinstance(value, dict) else value
        for key, value in new.items()
        if value != old.get(key)
    }


class ScheduleForm(forms.Form):
    enabled = forms.BooleanField(label=_("Audit every game each night"), required=False)
    hour = forms.TypedChoiceField(
        label=_("At what time, by the club's clock"),
        choices=[(hour, f"{hour:02}:00") for hour in range(24)],
        coerce=int,
    )


class StartsAudit(ClubPage, FormPage):
    section = "audits"
    write_role = Role.REFEREE

    def save(self, form: AuditForm | WhatIfForm) -> HttpResponse:
        return redirect("audit", self.club.slug, start_audit(self.club, self.actor, form.scope()).public_id)


class Audits(StartsAudit):
    template_name = "audits/list.html"
    role = Role.VIEWER
    form_class = AuditForm

    def form_options(self) -> dict[str, Any]:
        return {"club": self.club}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = paged(self.request, audits_of(self.club))
        audits = [(audit, sum(audit.summary.get("findings", {}).values())) for audit in page.rows]
        return super().get_context_data(
            page=page,
            audits=audits,
            schedule=schedule_of(self.club),
            variant_to_fit=variant_to_fit(self.club),
            **kwargs,
        )


class WhatIfPage(StartsAudit):
    template_name = "audits/what_if.html"
    extra_context = {"variants": engine.VARIANTS}
    role = Role.REFEREE
    form_class = WhatIfForm

    def form_options(self) -> dict[str, Any]:
        variant = self.kwargs["variant"]
        return {
            "club": self.club,
            "variant": variant,
            "inherited": self.club.house_rules.get(variant, {}),
            "stated": {},
        }


class Schedule(ClubPage, FormPage):
    template_name = "audits/schedule.html"
    section = "audits"
    role = Role.OWNER
    form_class = ScheduleForm

    def form_options(self) -> dict[str, Any]:
        schedule = schedule_of(self.club)
        return {"initial": {"enabled": schedule.enabled, "hour": schedule.hour}}

    def save(self, form: ScheduleForm) -> HttpResponse:
        set_schedule(self.club, self.actor, **form.cleaned_data)
        return self.done(_("Saved."), "audits", self.club.slug)
