"""Starting and cancelling audits, on request and every night."""

from datetime import date, datetime, timedelta

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.common.problems import BadRequest
from games.models import Club, Role
from replays.audits.scope import AuditScope, checked
from replays.jobs.runner import cancel_job, start_job
from replays.models.audits import AuditSchedule
from replays.models.jobs import Job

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


def schedule_of(club: Club) -> AuditSchedule:
    return AuditSchedule.objects.filter(club=club).first() or AuditSchedule(club=club)


def set_schedule(club: Club, actor: Actor, *, enabled: bool, hour: int) -> AuditSchedule:
    """The next audit is when the hour next comes round."""
    actor.require(Role.OWNER)
    if not 0 <= hour <= 23:
        raise BadRequest("invalid_hour", _("The hour must be from 0 to 23."), pointer="/hour")
    values = {"enabled": enabled, "hour": hour, "last_day": _latest_day_due(club, hour, timezone.now())}
    return AuditSchedule.objects.update_or_create(club=club, defaults=values)[0]


def start_due_audits(now: datetime) -> None:
    """An audit whose hour passed while the service was stopped starts late, and once."""
    for schedule in AuditSchedule.objects.filter(enabled=True).select_related("club"):
        day = _latest_day_due(schedule.club, schedule.hour, now)
        if schedule.last_day is None or schedule.last_day < day:
            _start(schedule, day)


def _latest_day_due(club: Club, hour: int, now: datetime) -> date:
    local = now.astimezone(club.zone)
    return local.date() if local.hour >= hour else local.date() - timedelta(days=1)


@transaction.atomic
def _start(schedule: AuditSchedule, day: date) -> None:
    # Of two workers that see the same audit due, only one makes this update.
    if not AuditSchedule.objects.filter(pk=schedule.pk, last_day=schedule.last_day).update(last_day=day):
        return
    nightly = audits_of(schedule.club).filter(params__nightly=True)
    if not nightly.filter(finished_at=None).exists():
        start_audit(schedule.club, Actor.operator("scheduler"), AuditScope(), nightly=True)
    old = nightly.order_by("-pk").values_list("pk", flat=True)[max(settings.NIGHTLY_AUDITS_KEPT, 1) :]
    Job.objects.filter(pk__in=list(old)).delete()
