"""Starting, waking and ending jobs."""

import uuid
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Club
from replays.models.jobs import Chunk, Job
from replays.services.jobs.kinds import kind_of
from replays.services.queue import enqueue

WORK_TASK = "replays.work_on_job"


@transaction.atomic
def start_job(
    club: Club,
    kind: str,
    params: Mapping[str, Any] | None = None,
    *,
    requested_by: str = "",
    total: int | None = None,
    here: bool = False,
) -> Job:
    """With `here`, workers leave the job alone and the caller must pass it to `run_here`."""
    job = Job.objects.create(
        club=club, kind=kind, params=dict(params or {}), requested_by=requested_by, total=total, runs_in_command=here
    )
    Chunk.objects.create(job=job)
    if ticket := issue_ticket(job.pk):
        enqueue(WORK_TASK, job.pk, ticket)
    return job


def cancel_job(job: Job) -> Job:
    end_job(job, Job.Status.CANCELLED)
    return job


@transaction.atomic
def end_job(job: Job, status: Job.Status, error: str = "") -> None:
    """The first ending stands."""
    ended = unfinished(job.pk).update(status=status, error=error, finished_at=timezone.now())
    job.refresh_from_db()
    if ended:
        job.chunks.all().delete()
        if clean_up := kind_of(job).clean_up:
            clean_up(job)


def issue_ticket(job_id: int) -> str | None:
    """The ticket for a new wake-up, unless one is on its way already."""
    ticket = uuid.uuid4()
    asleep = unfinished(job_id).filter(ticket=None, runs_in_command=False)
    return str(ticket) if asleep.update(ticket=ticket, touched_at=timezone.now()) else None


def unfinished(job_id: int) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, finished_at=None)
