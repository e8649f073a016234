"""One audit: its progress, its findings, and applying them."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from msgspec import Struct

from games import engine
from games.api.framework.requests import read_query
from games.models import Role
from replays.api.audits import FitOut
from replays.audits.fairness import fairness_of
from replays.audits.findings import ORDER, applicable, apply_finding, apply_findings, findings_of, with_messages
from replays.audits.fitting import adopt_rules, variant_to_fit
from replays.audits.job import audited_players
from replays.audits.schedule import audits_of, cancel_audit
from replays.audits.scope import scope_of
from replays.models.audits import Finding
from replays.models.jobs import Job
from replays.web.base import Action, ClubPage, paged
from replays.web.words import rules_in_words


class FindingFilter(Struct):
    kind: Finding.Kind | None = None


class AuditPage(ClubPage):
    section = "audits"

    @cached_property
    def audit(self) -> Job:
        return get_object_or_404(audits_of(self.club), public_id=self.kwargs["audit_id"])


class AuditDetailPage(AuditPage):
    template_name = "audits/audit.html"
    role = Role.VIEWER

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        scope, counts = scope_of(self.audit), self.audit.summary.get("findings", {})
        kind = read_query(self.request.GET, FindingFilter).kind
        page = paged(self.request, findings_of(self.audit, kind), ORDER)
        return super().get_context_data(
            job=self.audit,
            scope=scope,
            season=self.club.seasons.filter(public_id=scope.season).first(),
            player=self.club.players.filter(public_id=scope.player).first(),
            rules=rules_in_words(scope.rules or {}, scope.variant or engine.DEFAULT_VARIANT, defaults_too=True),
            kinds=[(each, counts[each]) for each in Finding.Kind if counts.get(each)],
            found=sum(counts.values()),
            chosen_kind=kind,
            page=page,
            findings=with_messages(page.rows, links_games=True),
            fairness=fairness_of(self.audit),
            totals=audited_players(self.audit),
            fit=FitOut.of(self.audit),
            variant_to_fit=counts.get(Finding.Kind.WRONG_SCORE) and variant_to_fit(self.club),
            can_apply=self.actor.can(Role.REFEREE) and applicable(self.audit).exists(),
            **kwargs,
        )


class AuditAction(AuditPage, Action):
    role = Role.REFEREE

    def back(self) -> HttpResponse:
        return redirect("audit", self.club.slug, self.audit.public_id)


class CancelAudit(AuditAction):
    def act(self) -> str:
        is_cancelled = cancel_audit(self.audit, self.actor).status == Job.Status.CANCELLED
        return _("The audit is cancelled.") if is_cancelled else _("It had already ended.")


class AdoptRulesAction(AuditAction):
    role = Role.OWNER

    def act(self) -> str:
        adopt_rules(self.audit, self.actor)
        return _("Saved. Games that are already recorded keep their scores.")


class ApplyFinding(AuditAction):
    def act(self) -> str:
        apply_finding(get_object_or_404(findings_of(self.audit), public_id=self.kwargs["finding_id"]), self.actor)
        return _("The new verdict is accepted. The old one is kept.")


class ApplyFindings(AuditAction):
    def act(self) -> str:
        done = apply_findings(self.audit, self.actor)
        summary = _("Accepted: %(applied)d. Outdated: %(outdated)d. Still to do: %(left)d.")
        return summary % {"applied": done.applied, "outdated": done.outdated, "left": done.remaining}
