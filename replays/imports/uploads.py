"""Uploaded files, kept in the database in pieces so that a worker on any machine can read them."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import IO

from django.utils import timezone

from replays.jobs.runner import Interrupted
from replays.models.imports import Upload, UploadPiece
from replays.models.jobs import Job

PIECE_BYTES = 1 << 20
STAGING_TIME = timedelta(hours=1)
PREVIEW_TIME = timedelta(days=1)


@contextmanager
def staged(file: IO[bytes]) -> Iterator[Upload]:
    """The upload is dropped again unless the block gives it a job.

    Each piece commits by itself, so that on SQLite a large file does not keep other writers waiting.
    """
    upload = Upload.objects.create(size=file.seek(0, io.SEEK_END))
    try:
        file.seek(0)
        for number, data in enumerate(iter(lambda: file.read(PIECE_BYTES), b"")):
            UploadPiece.objects.create(upload=upload, number=number, data=data)
        yield upload
    finally:
        Upload.objects.filter(pk=upload.pk, job=None).delete()


def drop_abandoned_uploads() -> None:
    """Those whose web server was killed while it staged them, and previews that nobody confirmed."""
    Upload.objects.filter(job__finished_at__lt=timezone.now() - PREVIEW_TIME).delete()
    Upload.objects.filter(job=None, created_at__lt=timezone.now() - STAGING_TIME).delete()


@contextmanager
def open_upload(job: Job) -> Iterator[IO[bytes]]:
    """A copy on this machine's disk."""
    with tempfile.TemporaryFile() as copy:
        for piece in list(UploadPiece.objects.filter(upload__job=job).order_by("number").values_list("pk", flat=True)):
            copy.writelines(UploadPiece.objects.filter(pk=piece).values_list("data", flat=True))
        if not Upload.objects.filter(job=job, size=copy.tell()).exists():
            raise Interrupted  # The job was cancelled.
        yield copy
