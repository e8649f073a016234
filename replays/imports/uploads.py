"""Uploaded files, kept in the database in pieces so that a worker on any machine can read them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import IO, Any

from django.utils import timezone

from replays.jobs.runner import Interrupted
from replays.models.imports import Upload, UploadPiece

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


def open_upload(upload: Upload) -> IO[bytes]:
    return io.BufferedReader(_Pieces(upload))


class _Pieces(io.RawIOBase):
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._position = 0
        self._number, self._piece = -1, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._upload.size)[whence]
        if position < 0:
            raise OSError("seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._upload.size:
            return 0
        number, start = divmod(self._position, PIECE_BYTES)
        if number != self._number:
            piece = self._upload.pieces.filter(number=number).values_list("data", flat=True).first()
            if piece is None:
                raise Interrupted  # The job was cancelled.
            self._number, self._piece = number, bytes(piece)
        data = self._piece[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
