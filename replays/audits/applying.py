"""A referee replaces a stored verdict with the one that an audit reported."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games import engine
from games.archive.decisions import accept_verdict
from games.clubs.access import Actor
from games.clubs.changes import lock_club
from games.common.problems import Conflict
from games.models import Revision, Role
from replays.audits.checks import Report, check_integrity, proposal_of
from replays.audits.stored import stored_games
from replays.models.audits import Finding
from replays.models.jobs import Job

MOST_AT_ONCE = 100


def applicable(audit: Job) -> QuerySet[Finding]:
    return audit.findings.filter(resolution="").exclude(proposal="")


def apply_finding(finding: Finding, actor: Actor) -> Finding:
    """Applying a finding again changes nothing."""
    actor.require(Role.REFEREE)
    if not finding.proposal:
        raise Conflict("nothing_to_apply", _("This finding offers no new verdict."))
    _resolve(finding, actor)
    if finding.resolution != "applied":
        detail = _("The game, its verdict or the engine has changed since this audit. Run a new one.")
        raise Conflict("outdated_finding", detail)
    return finding


def apply_findings(audit: Job, actor: Actor) -> list[Finding]:
    """Resolve the next findings that offer a verdict: as many as fit in one request."""
    actor.require(Role.REFEREE)
    findings = list(applicable(audit).order_by("game_id")[:MOST_AT_ONCE])
    for finding in findings:
        _resolve(finding, actor)
    return findings


@transaction.atomic
def _resolve(finding: Finding, actor: Actor) -> None:
    lock_club(finding.job.club)
    finding.refresh_from_db(fields=["resolution", "resolved_by"])
    if finding.resolution:
        return
    if verdict := _verdict_as_reported(finding):
        accept_verdict(Revision.objects.get(game_id=finding.game_id, number=finding.revision), verdict, actor.name)
    finding.resolution = "applied" if verdict else "outdated"
    finding.resolved_by = actor.name
    finding.save(update_fields=["resolution", "resolved_by"])


def _verdict_as_reported(finding: Finding) -> engine.Verdict | None:
    [game] = stored_games([finding.game_id])
    record, revision = check_integrity(game, Report()), game.current
    if record is None or revision is None or revision.number != finding.revision:
        return None
    verdict = engine.verify(record)
    return verdict if proposal_of(revision, verdict) == finding.proposal else None
