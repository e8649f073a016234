"""Starting and cancelling audits."""

import msgspec
from django.db.models import QuerySet

from games.actors import Actor
from games.models import Club, Role
from replays.models.jobs import Job
from replays.services.audits.scope import AuditScope, checked
from replays.services.jobs import cancel_job, start_job

KIND = "audit"


def audits_of(club: Club) -> QuerySet[Job]:
    return Job.objects.filter(club=club, kind=KIND)


def start_audit(club: Club, actor: Actor, scope: AuditScope, *, nightly: bool = False, here: bool = False) -> Job:
    actor.require(Role.REFEREE)
    params = {"scope": msgspec.to_builtins(checked(club, scope)), "nightly": nightly}
    return start_job(club, KIND, params, requested_by=actor.name, here=here)


def cancel_audit(audit: Job, actor: Actor) -> Job:
    actor.require(Role.REFEREE)
    return cancel_job(audit)
