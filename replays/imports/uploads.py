"""Uploaded files, kept in the database in pieces, and starting the import of one."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.common.files import to_utf8
from games.common.problems import BadRequest, Forbidden
from games.common.unpacking import Surveyor, parts_of
from games.models import Club, Role
from games.transfer.envelope import is_envelope
from replays.jobs.lifecycle import Interrupted, cancel_job, start_job
from replays.models.imports import Upload, UploadPiece
from replays.models.jobs import Job

# Uploads, kept in the database in pieces.


PIECE_BYTES = 1 << 20
STAGING_TIME = timedelta(hours=1)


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
    """Those whose web server was killed while it staged them."""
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


# Starting and cancelling imports. A file that cannot be imported at all is refused here, before there is a job.


KIND = "import"
MAX_FILE_NAME = 200


def imports_of(club: Club) -> QuerySet[Job]:
    return Job.objects.filter(club=club, kind=KIND)


def start_import(club: Club, actor: Actor, file: IO[bytes], *, name: str = "", dry_run: bool = False) -> Job:
    with staged_import(club, actor, file, name=name, dry_run=dry_run) as start:
        return start()


@contextmanager
def staged_import(
    club: Club, actor: Actor, file: IO[bytes], *, name: str = "", dry_run: bool = False
) -> Iterator[Callable[[], Job]]:
    """Does the slow part, and gives the quick one to a caller who needs it inside a transaction of their own."""
    total = _inspect(file, actor)
    with staged(file) as upload:

        @transaction.atomic
        def start() -> Job:
            upload.job = start_job(club, KIND, _params(actor, name, dry_run), requested_by=actor.name, total=total)
            upload.save(update_fields=["job"])
            return upload.job

        yield start


def import_here(club: Club, actor: Actor, path: Path, *, name: str, dry_run: bool = False) -> Job:
    """A job for this process to run, straight from a file on its own disk."""
    with path.open("rb") as file:
        total = _inspect(file, actor)
    params = _params(actor, name, dry_run) | {"path": path.resolve().as_uri()}
    return start_job(club, KIND, params, requested_by=actor.name, total=total, here=True)


def cancel_import(job: Job, actor: Actor) -> Job:
    """What has been stored by then stays."""
    actor.require(Role.RECORDER if job.params["actor"] == actor.key else Role.REFEREE)
    return cancel_job(job)


def _params(actor: Actor, name: str, dry_run: bool) -> dict[str, Any]:
    name = "".join(sign for sign in name[:MAX_FILE_NAME] if sign.isprintable())
    return {"name": name, "dry_run": dry_run, "actor": actor.key, "role": actor.role, "language": get_language()}


def _inspect(file: IO[bytes], actor: Actor) -> int:
    """The unpacked size."""
    actor.require(Role.RECORDER)
    surveyor, is_empty = Surveyor(), True
    for part in parts_of(file):
        try:
            survey = surveyor.survey(part)
        except BadRequest:
            if not part.name:
                raise
            is_empty = False  # One bad file in a zip gets a result of its own.
            continue
        is_empty = is_empty and survey.size == len(survey.head) and not to_utf8(survey.head).strip()
        if is_envelope(survey.head) and not actor.can(Role.OWNER):
            detail = _("Only an owner can restore an export, since it carries authors, seasons and rulings.")
            raise Forbidden("role_required", detail, required_role=Role.OWNER.value)
    if is_empty:
        raise BadRequest("empty_file", _("The file holds no records."))
    return surveyor.total
