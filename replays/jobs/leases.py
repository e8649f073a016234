"""A chunk belongs to one worker at a time, for as long as that worker keeps renewing its lease."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from replays.jobs import health
from replays.models.jobs import Chunk, Job

logger = logging.getLogger(__name__)


def free_chunks() -> QuerySet[Chunk]:
    return Chunk.objects.filter(free_at__lte=timezone.now())


def claim(job_id: int) -> Chunk | None:
    """Lease the job's first free chunk. The update is conditional because SQLite has no row locks."""
    while pk := free_chunks().filter(job_id=job_id).order_by("pk").values_list("pk", flat=True).first():
        lease = uuid.uuid4()
        if free_chunks().filter(pk=pk).update(lease=lease, free_at=_expiry(), attempts=F("attempts") + 1):
            unfinished(job_id).filter(started_at=None).update(status=Job.Status.RUNNING, started_at=timezone.now())
            return Chunk.objects.select_related("job__club").filter(pk=pk, lease=lease).first()
    return None


def held(chunk: Chunk) -> QuerySet[Chunk]:
    """The chunk's row, if nobody has taken it over."""
    return Chunk.objects.filter(pk=chunk.pk, lease=chunk.lease)


def release(chunk: Chunk, *, failed: bool) -> None:
    if failed:
        pause = timedelta(seconds=settings.JOB_RETRY_SECONDS * chunk.attempts)
        held(chunk).update(lease=None, free_at=timezone.now() + pause)
    else:
        held(chunk).update(lease=None, free_at=timezone.now(), attempts=0)


@contextmanager
def renewing(chunk: Chunk) -> Iterator[None]:
    finished = threading.Event()
    thread = threading.Thread(target=_renew_until, args=[finished, chunk], name="lease", daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _renew_until(finished: threading.Event, chunk: Chunk) -> None:
    while not finished.wait(settings.JOB_LEASE_SECONDS / 3):
        try:
            held(chunk).update(free_at=_expiry())
            unfinished(chunk.job_id).update(touched_at=timezone.now())
            if not chunk.job.runs_in_command:
                health.beat(between_tasks=False)
        except Error as error:
            logger.warning("Could not renew the lease on %s: %s", chunk, error)
        finally:
            connection.close()


def from_the_future() -> tuple[QuerySet[Chunk], QuerySet[Job]]:
    """What was stamped before the clock was set back, and would otherwise wait until it had caught up."""
    longest_pause = timedelta(seconds=settings.JOB_RETRY_SECONDS * settings.JOB_MAX_ATTEMPTS)
    # Twice the lease, so that a lease renewed during this query is not among them.
    chunks = Chunk.objects.filter(free_at__gt=_expiry(leases=2) + longest_pause)
    return chunks, Job.objects.filter(finished_at=None, touched_at__gt=_expiry())


def correct_future_times() -> None:
    chunks, jobs = from_the_future()
    if chunks.exists():
        chunks.update(free_at=_expiry())  # A holder that is alive renews it in time.
    if jobs.exists():
        jobs.update(touched_at=timezone.now())


def _expiry(leases: int = 1) -> datetime:
    return timezone.now() + timedelta(seconds=leases * settings.JOB_LEASE_SECONDS)


def unfinished(job_id: int) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, finished_at=None)
