import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from replays.models.jobs import Chunk, Job
from replays.services.jobs.kinds import kind_of
from replays.services.jobs.leases import held
from replays.services.jobs.lifecycle import end_job, unfinished

Cursor = dict[str, Any]

worker_is_stopping = threading.Event()


class Interrupted(BaseException):
    """The job ended, the chunk was taken over, or the worker is stopping.

    Not an Exception, so that a job's own handling of bad entries cannot swallow it.
    """


class Step:
    """One attempt at one chunk. A job writes only inside `save` and `complete`, so each result is stored once."""

    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        self.job: Job = chunk.job
        self.cursor: Cursor = chunk.cursor
        self.is_complete = False

    @contextmanager
    def save(self, progress: int = 0, cursor: Cursor | None = None) -> Iterator[None]:
        """Commit the block's writes with the cursor from which a later attempt would go on."""
        with self._fenced(progress):
            if cursor is not None:
                self.cursor = cursor
            yield
            # Only attempts that get nowhere count toward the cap.
            held(self._chunk).update(cursor=self.cursor, attempts=1)
        self._chunk.attempts = 1
        if worker_is_stopping.is_set():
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
