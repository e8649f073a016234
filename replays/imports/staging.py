"""What an import keeps in the database, where any worker can read it: the file in pieces, and then its items.

A job runs in short turns. The file is read only once, so that each turn can start at its cursor.
"""

import io
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import IO

import msgspec
from django.db import transaction
from django.utils import timezone

from games.archive.identity import ImportKey
from games.transfer.outcomes import Outcome
from replays.imports.sources import GameTotals, Trace
from replays.jobs.runner import Interrupted, unfinished, worker_is_stopping
from replays.models.imports import StagedItems, Upload, UploadPiece
from replays.models.jobs import Job

PIECE_BYTES = 1 << 20
STAGING_TIME = timedelta(hours=1)
PREVIEW_TIME = timedelta(days=1)
PAGE_ITEMS, PAGE_BYTES = 200, 2 << 20
_ROWS_A_RECORD = 8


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


class GameToChange(msgspec.Struct):
    """The game that a row corrects, or that is voided because its row has gone, as it was when they were compared."""

    game_id: str
    revision: int
    said: GameTotals


class StagedItem(msgspec.Struct, omit_defaults=True):
    """One entry. It has `data` to store or a `target` to change, unless reading it has already given its `outcome`."""

    file: str
    type: str
    line: int | None = None
    size: int = 0
    data: bytes = b""
    outcome: Outcome | None = None
    key: ImportKey | None = None
    # For a row of a spreadsheet: its sheet, what the report shows, and the codes and texts of its warnings.
    sheet: str = ""
    played_at: str = ""
    players: list[str] = []
    totals: list[int] = []
    notes: list[tuple[str, str]] = []
    target: GameToChange | None = None
    trace: Trace | None = None
    # In an envelope, the number of the entry that lists its players.
    players_entry: int | None = None

    @property
    def is_totals(self) -> bool:
        """Whether it is a spreadsheet's game that has no hands."""
        return self.trace is not None and not self.trace.hands

    @property
    def is_refused(self) -> bool:
        return self.outcome is not None and self.outcome.status == "refused"


def stage(job: Job, items: Iterable[StagedItem]) -> None:
    """An attempt that is repeated writes the same pages again, so it needs no cursor."""
    first = 0
    for page in in_batches(items, PAGE_ITEMS, PAGE_BYTES):
        # An envelope's games come back to the page that has its players.
        is_kept = any(item.type == "players" for item in page)
        data = zlib.compress(msgspec.msgpack.encode(page), 1)
        with transaction.atomic():
            if worker_is_stopping.is_set() or not unfinished(job.pk).update(touched_at=timezone.now()):
                raise Interrupted
            row = StagedItems(job=job, first=first, end=first + len(page), is_kept=is_kept, data=data)
            StagedItems.objects.bulk_create([row], ignore_conflicts=True)
        first += len(page)


def staged_items(job: Job, number: int) -> Iterator[StagedItem]:
    """From the item with this number onwards."""
    while page := job.staged_items.filter(end__gt=number).order_by("end").first():
        yield from msgspec.msgpack.decode(zlib.decompress(page.data), type=list[StagedItem])[number - page.first :]
        number = page.end


def drop_stored(job: Job, count: int) -> None:
    """The games that follow can then use the space."""
    job.staged_items.filter(end__lte=count, is_kept=False).delete()


def in_batches(items: Iterable[StagedItem], most_items: int, most_bytes: int) -> Iterator[list[StagedItem]]:
    """`most_items` counts whole records. A row of totals is far less work, and a correction more."""
    batch, size, count = [], 0, 0.0
    for item in items:
        batch.append(item)
        size += len(item.data)
        count += 2 if item.target else 1 / _ROWS_A_RECORD if item.is_totals else 1
        if count >= most_items or size >= most_bytes:
            yield batch
            batch, size, count = [], 0, 0
    if batch:
        yield batch
