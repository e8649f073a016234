"""A job from start to end: the steps that save its work, running its chunks, and the sweep that finds lost work."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext_noop

from games.clubs.changes import log_change
from games.models import Change, Club
from replays.jobs import health, leases
from replays.jobs.broker import enqueue, send
from replays.models.jobs import Chunk, Job

logger = logging.getLogger(__name__)

GAVE_UP = gettext_noop("The job was given up after failing several times. The server's log has the cause.")
NO_WORKER = gettext_noop("No worker is running, so the command stopped waiting for this job.")
ABANDONED = gettext_noop("The command that was running this job stopped.")
POLL_SECONDS = 0.25
WORK_TASK = "replays.work_on_job"
# A resumed turn lasts at least this many times as long as it took to reach its first save, so resuming cannot dominate.
TURN_PER_RESUMPTION = 3
Cursor = dict[str, Any]

worker_is_stopping = threading.Event()
# Sent by a job that cannot stop yet. Receivers do the short work that would otherwise wait for a free worker.
giving_way = Signal()


class Interrupted(BaseException):
    """The job ended, the chunk was taken over, its turn is over, or the worker is stopping.

    Not an Exception, so that a job's own handling of bad entries cannot swallow it.
    """


class Step:
    """One attempt at one chunk. A job writes only inside `save` and `complete`, so each result is stored once."""

    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        self.job: Job = chunk.job
        self.cursor: Cursor = chunk.cursor
        self.is_complete = False
        self._started_at = self._gave_way_at = time.monotonic()
        self._turn_seconds: float | None = None if chunk.cursor else settings.JOB_TURN_SECONDS

    @contextmanager
    def save(self, progress: int = 0, cursor: Cursor | None = None) -> Iterator[None]:
        """Commit the block's writes with the cursor from which a later attempt would go on.

        If the job's turn is then over, this raises `Interrupted`, and some worker resumes from that cursor.
        """
        if self._turn_seconds is None:
            resumption = time.monotonic() - self._started_at
            self._turn_seconds = max(settings.JOB_TURN_SECONDS, TURN_PER_RESUMPTION * resumption)
        with self._fenced(progress):
            if cursor is not None:
                self.cursor = cursor
            yield
            # Only attempts that get nowhere count toward the cap.
            leases.held(self._chunk).update(cursor=self.cursor, attempts=1)
        self._chunk.attempts = 1
        turn_is_over = not self.job.runs_in_command and time.monotonic() - self._started_at > self._turn_seconds
        if turn_is_over or worker_is_stopping.is_set():
            raise Interrupted

    @contextmanager
    def complete(self, progress: int = 0) -> Iterator[None]:
        """Commit the block's writes as the chunk's last."""
        with transaction.atomic():
            with self._fenced(progress):
                yield
            leases.held(self._chunk).delete()
            if not self.job.chunks.exists():
                if _kind_of(self.job).finish and not self._chunk.is_last:
                    Chunk.objects.create(job=self.job, is_last=True)
                else:
                    end_job(self.job, Job.Status.DONE)
        self.is_complete = True

    def give_way(self) -> None:
        """Call often, and outside a transaction, during long work that has no cursor from which to resume."""
        if not self.job.runs_in_command and time.monotonic() - self._gave_way_at > settings.JOB_TURN_SECONDS:
            giving_way.send_robust(Step)
            self._gave_way_at = time.monotonic()

    def report(self, progress: int, total: int | None = None) -> None:
        """As `give_way`, for a job of one chunk that also shows how far it is, and stops if it is cancelled."""
        self.give_way()
        if worker_is_stopping.is_set():
            raise Interrupted
        if progress != self.job.progress or total is not None:
            with self._fenced(progress - self.job.progress):
                self.job.total = total or self.job.total

    def add_chunks(self, cursors: Iterable[Cursor]) -> None:
        """Add work that any worker may take. Call it inside `save` or `complete`."""
        Chunk.objects.bulk_create((Chunk(job=self.job, cursor=cursor) for cursor in cursors), batch_size=500)

    def fail(self, error: str) -> None:
        with self._fenced(0):
            end_job(self.job, Job.Status.FAILED, error)

    @contextmanager
    def _fenced(self, progress: int) -> Iterator[None]:
        with transaction.atomic():
            # Both updates lock their rows until the commit: the job's against a cancel, the chunk's against a claim.
            if not unfinished(self.job.pk).update(progress=F("progress") + progress, touched_at=timezone.now()):
                raise Interrupted
            if not leases.lock(self._chunk):
                raise Interrupted
            self.job.refresh_from_db(fields=["status", "summary", "progress", "total"])
            yield
            self.job.save(update_fields=["summary", "total"])


class JobFailed(Exception):
    """Trying again cannot help. The message is shown to users."""


@dataclass(frozen=True)
class JobKind:
    run: Callable[[Step], None]
    """Does one chunk, from its cursor. A job starts with one chunk, whose cursor is empty."""
    finish: Callable[[Step], None] | None = None
    """Runs as a last chunk, when all the others are complete."""
    clean_up: Callable[[Job], None] | None = None
    """Runs in the transaction that ends the job, however it ends."""


def _kind_of(job: Job) -> JobKind:
    kind: JobKind = import_string(settings.JOB_KINDS[job.kind])
    return kind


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
    if ticket := _issue_ticket(job):
        enqueue(WORK_TASK, job.pk, ticket)
    return job


def cancel_job(job: Job) -> Job:
    end_job(job, Job.Status.CANCELLED)
    return job


@transaction.atomic
def end_job(job: Job, status: Job.Status, error: str = "") -> None:
    """Does nothing to a job that has already ended. The end of an audit or an import goes in the club's feed."""
    ended = unfinished(job.pk).update(status=status, error=error, finished_at=timezone.now())
    job.refresh_from_db()
    if ended:
        job.chunks.all().delete()
        if clean_up := _kind_of(job).clean_up:
            clean_up(job)
        if job.kind in (Change.Kind.AUDIT, Change.Kind.IMPORT):
            log_change(job.club, job.kind, status, job.public_id, author=job.requested_by)


def _issue_ticket(job: Job) -> str | None:
    """The ticket for a new wake-up message, or None if one is already queued for any job of the same club."""
    ticket = uuid.uuid4()
    queued = Job.objects.filter(club=job.club_id, finished_at=None).exclude(ticket=None)
    asleep = unfinished(job.pk).filter(~Exists(queued), runs_in_command=False)
    return str(ticket) if asleep.update(ticket=ticket, touched_at=timezone.now()) else None


def work_on(job_id: int, ticket: str) -> None:
    """Handle a wake-up message by giving the job one turn. The club then queues behind whatever else is waiting."""
    club_id = Job.objects.filter(pk=job_id).values_list("club", flat=True).first()
    if club_id is None:
        return
    Job.objects.filter(pk=job_id, ticket=ticket).update(ticket=None)
    if chunk := claim_chunk(job_id):
        _wake(club_id)  # An idle worker can take the club's next chunk meanwhile.
        run_chunk(chunk)
    _wake(club_id)


def _wake(club_id: int) -> None:
    """Queue a turn for the club's job that has waited longest."""
    job = _with_free_work().filter(club=club_id, runs_in_command=False).order_by("touched_at", "pk").first()
    if job and (ticket := _issue_ticket(job)):
        send(WORK_TASK, job.pk, ticket)


def run_here(job: Job) -> Job:
    """Run the job to its end in this process."""
    job.refresh_from_db()
    while not job.is_over:
        if chunk := claim_chunk(job.pk):
            run_chunk(chunk)
        else:
            _correct_future_times()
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
        if job.progress != progress or health.worker_is_alive():
            last_sign = time.monotonic()
        elif time.monotonic() - last_sign > settings.JOB_LEASE_SECONDS:
            end_job(job, Job.Status.FAILED, NO_WORKER)
    return job


def claim_chunk(job_id: int) -> Chunk | None:
    chunk = leases.claim(Chunk.objects.filter(job=job_id).select_related("job__club"), attempts=F("attempts") + 1)
    if chunk:
        unfinished(job_id).filter(started_at=None).update(status=Job.Status.RUNNING, started_at=timezone.now())
    return chunk


def run_chunk(chunk: Chunk) -> None:
    def show_life() -> None:
        unfinished(chunk.job_id).update(touched_at=timezone.now())
        if not chunk.job.runs_in_command:
            health.beat(between_tasks=False)

    step = Step(chunk)
    try:
        with leases.renewing(chunk, also=show_life):
            _attempt(step, chunk)
    except Interrupted:
        leases.release(chunk, attempts=0)
    except JobFailed as failure:
        with suppress(Interrupted):
            step.fail(str(failure))
    except Exception:
        logger.exception("Attempt %d at %s failed", chunk.attempts, chunk)
        leases.release(chunk, settings.JOB_RETRY_SECONDS * chunk.attempts)


def _attempt(step: Step, chunk: Chunk) -> None:
    # Checked here, not where an error is caught, so that attempts which killed their worker count too.
    if chunk.attempts > settings.JOB_MAX_ATTEMPTS:
        raise JobFailed(GAVE_UP)
    kind = _kind_of(step.job)
    run = kind.finish if chunk.is_last and kind.finish else kind.run
    run(step)
    if not step.is_complete:
        with step.complete():
            pass


def sweep_is_due() -> bool:
    return health.beat_is_due() or _idle_jobs().exists() or any(rows.exists() for rows in _from_the_future())


def sweep() -> None:
    """Find jobs that have work free and nobody doing it: the wake-up was lost, or the worker died."""
    _correct_future_times()
    for club_id in set(_idle_jobs().filter(runs_in_command=False).values_list("club", flat=True)):
        Job.objects.filter(club=club_id, finished_at=None, touched_at__lte=_ago(settings.JOB_SWEEP_SECONDS)).update(
            ticket=None
        )
        _wake(club_id)
    # A command may be reading a file that no worker can reach, so nobody takes its job over.
    for job in _idle_jobs().filter(runs_in_command=True, touched_at__lte=_ago(2 * settings.JOB_LEASE_SECONDS)):
        end_job(job, Job.Status.FAILED, ABANDONED)


def _from_the_future() -> tuple[QuerySet[Chunk], QuerySet[Job]]:
    """What was stamped before the clock was set back, and would otherwise wait until it had caught up."""
    jobs = Job.objects.filter(finished_at=None, touched_at__gt=leases.expiry())
    return leases.from_the_future(Chunk.objects.all()), jobs


def _correct_future_times() -> None:
    chunks, jobs = _from_the_future()
    if chunks.exists():
        chunks.update(free_at=leases.expiry())
    if jobs.exists():
        jobs.update(touched_at=timezone.now())


def unfinished(job_id: int) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, finished_at=None)


def _with_free_work() -> QuerySet[Job]:
    return Job.objects.filter(Exists(leases.free(Chunk.objects.filter(job=OuterRef("pk")))), finished_at=None)


def _idle_jobs() -> QuerySet[Job]:
    return _with_free_work().filter(touched_at__lte=_ago(settings.JOB_SWEEP_SECONDS))


def _ago(seconds: float) -> datetime:
    return timezone.now() - timedelta(seconds=seconds)
