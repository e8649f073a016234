from django.db.models import QuerySet

from replays.models.audits import Finding
from replays.models.jobs import Job

# One chunk finds all of a game's faults, so this order does not depend on which worker was quicker.
ORDER = ("game_id", "pk")


def findings_of(audit: Job, kind: str | None = None) -> QuerySet[Finding]:
    findings = audit.findings.select_related("game").order_by(*ORDER)
    return findings.filter(kind=kind) if kind else findings
