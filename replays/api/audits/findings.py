from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from games.api.endpoints import Download, endpoint
from games.api.pagination import Page
from games.models import Role
from games.spreadsheets import MEDIA_TYPES, spreadsheet_response
from replays.api.audits.shapes import AppliedVerdicts, FindingOut, FindingQuery
from replays.api.audits.views import AuditView
from replays.services.audits.applying import applicable, apply_finding, apply_findings
from replays.services.audits.export import findings_sheet
from replays.services.audits.findings import ORDER, findings_of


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
