"""Audits and what-ifs: starting and scheduling them, their findings, and applying those."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from games import engine
from games.models import Club, Role
from replays.api.audits import FitOut
from replays.audits import findings, fitting, schedule
from replays.audits.fairness import fairness_of
from replays.audits.job import audited_players
from replays.audits.scope import AuditScope, scope_of
from replays.models.audits import Finding
from replays.models.jobs import Job
from replays.web.base import Visit, find, page
from replays.web.forms import ANY, VARIANTS, ChoosingForm, DayField, PlayerField, season_choices
from replays.web.namesakes import labelled
from replays.web.ranking import usual_variant
from replays.web.settings.house_rules import RulesForm
from replays.web.words import rules_in_words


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
    left_out = engine.PLAY_RULES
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


class FindingFilter(Struct):
    kind: Finding.Kind | None = None


@page(get=Role.VIEWER, post=Role.REFEREE, section="audits")
def audits(visit: Visit) -> HttpResponse:
    club = visit.club
    if visit.accepts(form := visit.form(AuditForm, club=club)):
        with visit.saving(form):
            return redirect("audit", club.slug, schedule.start_audit(club, visit.actor, form.scope()).public_id)
    found = visit.paged(schedule.audits_of(club))
    return visit.show(
        "audits/list.html",
        form=form,
        page=found,
        audits=[(job, sum(job.summary.get("findings", {}).values())) for job in found.rows],
        schedule=schedule.schedule_of(club),
        variant_to_fit=fitting.variant_to_fit(club),
    )


@page(get=Role.REFEREE, post=Role.REFEREE, section="audits")
def what_if(visit: Visit, variant: str) -> HttpResponse:
    club = visit.club
    form = visit.form(WhatIfForm, club=club, variant=variant, inherited=club.house_rules.get(variant, {}), stated={})
    if visit.accepts(form):
        with visit.saving(form):
            return redirect("audit", club.slug, schedule.start_audit(club, visit.actor, form.scope()).public_id)
    return visit.show("audits/what_if.html", form=form, variants=engine.VARIANTS)


@page(get=Role.OWNER, post=Role.OWNER, section="audits")
def set_schedule(visit: Visit) -> HttpResponse:
    nightly = schedule.schedule_of(visit.club)
    if visit.accepts(form := visit.form(ScheduleForm, initial={"enabled": nightly.enabled, "hour": nightly.hour})):
        with visit.saving(form):
            schedule.set_schedule(visit.club, visit.actor, **form.cleaned_data)
            return visit.done(_("Saved."), "audits", visit.club.slug)
    return visit.show("audits/schedule.html", form=form)


@page(get=Role.VIEWER, section="audits")
def audit(visit: Visit, audit_id: str) -> HttpResponse:
    club, job = visit.club, _audit(visit, audit_id)
    scope, counts, kind = scope_of(job), job.summary.get("findings", {}), visit.query(FindingFilter).kind
    found = visit.paged(findings.findings_of(job, kind), findings.ORDER)
    totals = visit.numbered(audited_players(job))
    names = dict(labelled(club, [row.player for row in totals]))
    return visit.show(
        "audits/audit.html",
        job=job,
        scope=scope,
        season=club.seasons.filter(public_id=scope.season).first(),
        player=club.players.filter(public_id=scope.player).first(),
        rules=rules_in_words(scope.rules or {}, scope.variant or engine.DEFAULT_VARIANT, defaults_too=True),
        kinds=[(each, counts[each]) for each in Finding.Kind if counts.get(each)],
        found=sum(counts.values()),
        chosen_kind=kind,
        page=found,
        findings=findings.with_messages(found.rows, links_games=True),
        fairness=fairness_of(job),
        totals=totals,
        named_totals=[(row, names[row.player]) for row in totals],
        fit=FitOut.of(job),
        variant_to_fit=counts.get(Finding.Kind.WRONG_SCORE) and fitting.variant_to_fit(club),
        can_apply=visit.actor.can(Role.REFEREE) and findings.applicable(job).exists(),
    )


@page(post=Role.REFEREE)
def cancel(visit: Visit, audit_id: str) -> HttpResponse:
    with visit.acting():
        is_cancelled = schedule.cancel_audit(_audit(visit, audit_id), visit.actor).status == Job.Status.CANCELLED
        visit.tell(_("The audit is cancelled.") if is_cancelled else _("It had already ended."))
    return redirect("audit", visit.club.slug, audit_id)


@page(post=Role.OWNER)
def adopt_rules(visit: Visit, audit_id: str) -> HttpResponse:
    with visit.acting(_("Saved. Games that are already recorded keep their scores.")):
        fitting.adopt_rules(_audit(visit, audit_id), visit.actor)
    return redirect("audit", visit.club.slug, audit_id)


@page(post=Role.REFEREE)
def apply_finding(visit: Visit, audit_id: str, finding_id: str) -> HttpResponse:
    with visit.acting(_("The new verdict is accepted. The old one is kept.")):
        findings.apply_finding(find(findings.findings_of(_audit(visit, audit_id)), finding_id), visit.actor)
    return redirect("audit", visit.club.slug, audit_id)


@page(post=Role.REFEREE)
def apply_findings(visit: Visit, audit_id: str) -> HttpResponse:
    with visit.acting():
        done = findings.apply_findings(_audit(visit, audit_id), visit.actor)
        summary = _("Accepted: %(applied)d. Outdated: %(outdated)d. Still to do: %(left)d.")
        visit.tell(summary % {"applied": done.applied, "outdated": done.outdated, "left": done.remaining})
    return redirect("audit", visit.club.slug, audit_id)


def _audit(visit: Visit, audit_id: str) -> Job:
    return find(schedule.audits_of(visit.club), audit_id)
