from functools import cached_property

from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from games.api.base import ClubView
from games.api.endpoints import endpoint
from games.api.pagination import Page
from games.models import Role
from replays.api.audits.shapes import AuditOut, AuditSummary, NightlyAudit
from replays.models.jobs import Job
from replays.services.audits.nightly import schedule_of, set_schedule
from replays.services.audits.scope import AuditScope
from replays.services.audits.starting import audits_of, cancel_audit, start_audit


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
