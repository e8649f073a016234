from celery import shared_task
from django.conf import settings

from replays.services import heartbeat
from replays.services.jobs.lifecycle import WORK_TASK
from replays.services.jobs.running import work_on
from replays.services.jobs.sweep import sweep
from replays.tasks.periodic import periodic


@shared_task(name=WORK_TASK)
def work_on_job(job_id: int, ticket: str) -> None:
    work_on(job_id, ticket)


@periodic("replays.sweep_jobs", seconds=settings.JOB_SWEEP_SECONDS)
def sweep_jobs() -> None:
    heartbeat.beat()
    sweep()
