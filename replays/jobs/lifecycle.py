"""A job from start to end: its kind, the steps through which it saves its work, and waking a worker for it."""

import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import import_string

from games.clubs.changes import log_change
from games.models import Change, Club
from replays.jobs.leases import held, unfinished
from replays.jobs.queue import enqueue
from replays.models.jobs import Chunk, Job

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
            held(self._chunk).update(cursor=self.cursor, attempts=1)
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
            held(self._chunk).delete()
            if not self.job.chunks.exists():
                if kind_of(self.job).finish and not self._chunk.is_last:
                    Chunk.objects.create(job=self.job, is_last=True)
                else:
                    end_job(self.job, Job.Status.DONE)
        self.is_complete = True

    def give_way(self) -> None:
        """Call often, and outside a transaction, during long work that has no cursor from which to resume."""
        if not self.job.runs_in_command and time.monotonic() - self._gave_way_at > settings.JOB_TURN_SECONDS:
            giving_way.send_robust(Step)
            self._gave_way_at = time.monotonic()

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
            if not held(self._chunk).update(lease=self._chunk.lease):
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


def kind_of(job: Job) -> JobKind:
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
    if ticket := issue_ticket(job):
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
        if clean_up := kind_of(job).clean_up:
            clean_up(job)
        if job.kind in (Change.Kind.AUDIT, Change.Kind.IMPORT):
            log_change(job.club, job.kind, status, job.public_id, author=job.requested_by)


def issue_ticket(job: Job) -> str | None:
    """The ticket for a new wake-up message, or None if one is already queued for any job of the same club."""
    ticket = uuid.uuid4()
    queued = Job.objects.filter(club=job.club_id, finished_at=None).exclude(ticket=None)
    asleep = unfinished(job.pk).filter(~Exists(queued), runs_in_command=False)
    return str(ticket) if asleep.update(ticket=ticket, touched_at=timezone.now()) else None
