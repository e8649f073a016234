"""Starting and reading audits, and applying their findings."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property
from rest_framework.request import Request

from games.api.core.endpoints import Download, Page, endpoint
from games.api.core.views import ClubView
from games.common.spreadsheets import MEDIA_TYPES, spreadsheet_response
from games.models import Role
from replays.api.audit_shapes import AppliedVerdicts, AuditOut, AuditSummary, FindingOut, FindingQuery, NightlyAudit
from replays.audits.applying import applicable, apply_finding, apply_findings
from replays.audits.findings import ORDER, findings_of, findings_sheet
from replays.audits.schedule import audits_of, cancel_audit, schedule_of, set_schedule, start_audit
from replays.audits.scope import AuditScope
from replays.models.jobs import Job


class AuditList(ClubView):
    @endpoint("listAudits", role=Role.VIEWER, returns=Page[AuditSummary])
    def get(self, request: Request) -> Page[AuditSummary]:
        """List audits, newest first."""
        return self.paginate(audits_of(self.club), AuditSummary.of)

    @endpoint(
        "startAudit",
        role=Role.REFEREE,
        body=AuditScope,
        returns={202: AuditOut},
        example={"date_from": "2026-01-01", "rules": {"minimum_points": 5}},
    )
    def post(self, request: Request) -> AuditOut:
        """Start an audit.

        An empty body audits the whole club. Poll the audit until its `status` is `done`.
        """
        scope = self.read(AuditScope) if self.body.strip() else AuditScope()
        return AuditOut.in_full(start_audit(self.club, self.actor, scope))


class AuditView(ClubView):
    @cached_property
    def audit(self) -> Job:
        return get_object_or_404(audits_of(self.club), public_id=self.kwargs["audit_id"])


class AuditDetail(AuditView):
    @endpoint("getAudit", role=Role.VIEWER, returns=AuditOut)
    def get(self, request: Request) -> AuditOut:
        """Read an audit's progress and totals."""
        return AuditOut.in_full(self.audit)


class AuditCancel(AuditView):
    @endpoint("cancelAudit", role=Role.REFEREE, returns=AuditOut)
    def post(self, request: Request) -> AuditOut:
        """Cancel an audit.

        The findings so far are kept. An audit that is already over stays as it is.
        """
        return AuditOut.in_full(cancel_audit(self.audit, self.actor))


class AuditScheduleView(ClubView):
    @endpoint("getAuditSchedule", role=Role.VIEWER, returns=NightlyAudit)
    def get(self, request: Request) -> NightlyAudit:
        """Read when the club is audited each night."""
        schedule = schedule_of(self.club)
        return NightlyAudit(schedule.enabled, schedule.hour)

    @endpoint(
        "setAuditSchedule",
        role=Role.OWNER,
        body=NightlyAudit,
        returns=NightlyAudit,
        example={"enabled": True, "hour": 3},
    )
    def put(self, request: Request) -> NightlyAudit:
        """Turn the nightly audit on or off."""
        wanted = self.read(NightlyAudit)
        set_schedule(self.club, self.actor, enabled=wanted.enabled, hour=wanted.hour)
        return wanted


class FindingList(AuditView):
    @endpoint(
        "listFindings",
        role=Role.VIEWER,
        query=FindingQuery,
        returns={200: (Page[FindingOut], Download(*MEDIA_TYPES.values()))},
    )
    def get(self, request: Request) -> Page[FindingOut] | HttpResponseBase:
        """List or export an audit's findings.

        They come game by game, in the order that the games were stored. The list is complete once the audit is `done`.
        """
        query = self.read_query(FindingQuery)
        findings = findings_of(self.audit, query.kind)
        if query.format == "json":
            return self.paginate(findings, FindingOut.of, ORDER)
        name = f"{self.club.slug}-audit-{self.audit.public_id}"
        return spreadsheet_response(findings_sheet(findings), query.format, name)


class ApplyOne(AuditView):
    @endpoint("applyFinding", role=Role.REFEREE, returns=FindingOut, problems=(409,))
    def post(self, request: Request) -> FindingOut:
        """Accept the verdict that a finding offers.

        The old verdict is kept. A finding is refused if the game, its verdict or the engine has changed since.
        """
        finding = get_object_or_404(findings_of(self.audit), public_id=self.kwargs["finding_id"])
        return FindingOut.of(apply_finding(finding, self.actor))


class ApplyAll(AuditView):
    @endpoint("applyFindings", role=Role.REFEREE, returns=AppliedVerdicts)
    def post(self, request: Request) -> AppliedVerdicts:
        """Accept the verdicts that an audit offers, up to 100 at a time."""
        resolutions = [finding.resolution for finding in apply_findings(self.audit, self.actor)]
        remaining = applicable(self.audit).count()
        return AppliedVerdicts(resolutions.count("applied"), resolutions.count("outdated"), remaining)
