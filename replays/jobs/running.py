"""Running chunks on a worker or in a command, and the sweep that finds lost work."""

import logging
import time
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from replays.jobs import leases
from replays.jobs.health import beat_is_due, worker_is_alive
from replays.jobs.lifecycle import WORK_TASK, Interrupted, JobFailed, Step, end_job, issue_ticket, kind_of
from replays.jobs.queue import send
from replays.models.jobs import Chunk, Job

logger = logging.getLogger(__name__)

GAVE_UP = gettext_noop("The job was given up after failing several times. The server's log has the cause.")
NO_WORKER = gettext_noop("No worker is running, so the command stopped waiting for this job.")
ABANDONED = gettext_noop("The command that was running this job stopped.")
POLL_SECONDS = 0.25


def work_on(job_id: int, ticket: str) -> None:
    """Handle a wake-up message by giving the job one turn. The club then queues behind whatever else is waiting."""
    club_id = Job.objects.filter(pk=job_id).values_list("club", flat=True).first()
    if club_id is None:
        return
    Job.objects.filter(pk=job_id, ticket=ticket).update(ticket=None)
    if chunk := leases.claim(job_id):
        wake(club_id)  # An idle worker can take the club's next chunk meanwhile.
        run_chunk(chunk)
    wake(club_id)


def wake(club_id: int) -> None:
    """Queue a turn for the club's job that has waited longest."""
    job = _with_free_work().filter(club=club_id, runs_in_command=False).order_by("touched_at", "pk").first()
    if job and (ticket := issue_ticket(job)):
        send(WORK_TASK, job.pk, ticket)


def run_here(job: Job) -> Job:
    """Run the job to its end in this process."""
    job.refresh_from_db()
    while not job.is_over:
        if chunk := leases.claim(job.pk):
            run_chunk(chunk)
        else:
            leases.correct_future_times()
            time.sleep(0.1)
        job.refresh_from_db()
    return job


def wait_for_workers(job: Job) -> Job:
    """Wait until the job is over. It fails if a whole lease goes by with no sign of a worker."""
    last_sign = time.monotonic()
    while not job.is_over:
        time.sleep(POLL_SECONDS)
        progress = job.progress
        job.refresh_from_db()
        # Without a scheduler, a worker on short chunks sends no heartbeat.
        if job.progress != progress or worker_is_alive():
            last_sign = time.monotonic()
        elif time.monotonic() - last_sign > settings.JOB_LEASE_SECONDS:
            end_job(job, Job.Status.FAILED, NO_WORKER)
    return job


def run_chunk(chunk: Chunk) -> None:
    step = Step(chunk)
    try:
        with leases.renewing(chunk):
            _attempt(step, chunk)
    except Interrupted:
        leases.release(chunk, failed=False)
    except JobFailed as failure:
        with suppress(Interrupted):
            step.fail(str(failure))
    except Exception:
        logger.exception("Attempt %d at %s failed", chunk.attempts, chunk)
        leases.release(chunk, failed=True)


def _attempt(step: Step, chunk: Chunk) -> None:
    # Checked here, not where an error is caught, so that attempts which killed their worker count too.
    if chunk.attempts > settings.JOB_MAX_ATTEMPTS:
        raise JobFailed(GAVE_UP)
    kind = kind_of(step.job)
    run = kind.finish if chunk.is_last and kind.finish else kind.run
    run(step)
    if not step.is_complete:
        with step.complete():
            pass


def sweep_is_due() -> bool:
    return beat_is_due() or _idle_jobs().exists() or any(rows.exists() for rows in leases.from_the_future())


def sweep() -> None:
    """Find jobs that have work free and nobody doing it: the wake-up was lost, or the worker died."""
    leases.correct_future_times()
    for club_id in set(_idle_jobs().filter(runs_in_command=False).values_list("club", flat=True)):
        Job.objects.filter(club=club_id, finished_at=None, touched_at__lte=_ago(settings.JOB_SWEEP_SECONDS)).update(
            ticket=None
        )
        wake(club_id)
    # A command may be reading a file that no worker can reach, so nobody takes its job over.
    for job in _idle_jobs().filter(runs_in_command=True, touched_at__lte=_ago(2 * settings.JOB_LEASE_SECONDS)):
        end_job(job, Job.Status.FAILED, ABANDONED)


def _with_free_work() -> QuerySet[Job]:
    return Job.objects.filter(Exists(leases.free_chunks().filter(job=OuterRef("pk"))), finished_at=None)


def _idle_jobs() -> QuerySet[Job]:
    return _with_free_work().filter(touched_at__lte=_ago(settings.JOB_SWEEP_SECONDS))


def _ago(seconds: float) -> datetime:
    return timezone.now() - timedelta(seconds=seconds)
