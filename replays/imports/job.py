"""The import job. It stages the file's items, and then stores them in batches.

Its cursor is the number of entries that have a result. Progress is in unpacked bytes.
"""

from collections.abc import Iterator
from urllib.parse import unquote_to_bytes, urlsplit

from django.utils import translation
from django.utils.translation import gettext_noop

from replays.imports.erasure import erase_old_names
from replays.imports.items import ItemReader
from replays.imports.matches import keep_matches
from replays.imports.results import counts_of, save_results, settle_totals
from replays.imports.staging import StagedItem, drop_stored, in_batches, stage, staged_items
from replays.imports.storage import Storer
from replays.imports.uploads import open_upload
from replays.jobs.runner import JobFailed, JobKind, Step
from replays.models.imports import Upload, UploadPiece
from replays.models.jobs import Job

# On SQLite a batch holds the only write lock, so it is small. The bytes are those of some 7 games with move logs.
BATCH_ENTRIES = 25
BATCH_BYTES = 256 << 10
# Without a bound, a small gzip of nonsense would become hundreds of millions of results.
MOST_REFUSALS_AHEAD = 10_000

NOT_WHOLE = gettext_noop(
    "The export is not whole. The lines that are intact were read; import a whole copy for the rest."
)
NONSENSE = gettext_noop("The import was stopped, because over ten thousand more entries were refused than taken.")
NEEDS_ANSWERS = gettext_noop("This spreadsheet can be read in more than one way, so nothing was stored.")


def run(step: Step) -> None:
    job = step.job
    with translation.override(job.params["language"]):
        if not step.cursor.get("is_staged"):
            _stage(step)
        _store(step)
    if job.import_results.filter(code__in=["cut_short", "wrong_file_digest"]).exists():
        raise JobFailed(NOT_WHOLE)
    if job.import_results.filter(number=0, code="needs_answers", file="").exists():
        raise JobFailed(NEEDS_ANSWERS)
    with step.complete((job.total or 0) - job.progress):
        keep_matches(job)
        settle_totals(job)


def clean_up(job: Job) -> None:
    if not job.params.get("is_preview"):
        Upload.objects.filter(job=job).delete()
    job.staged_items.all().delete()
    job.rehearsed_keys.all().delete()
    erase_old_names(job)


def _stage(step: Step) -> None:
    job, reader = step.job, ItemReader(step.job)
    path = unquote_to_bytes(urlsplit(job.params.get("path", "")).path)
    with open(path, "rb") if path else open_upload(job) as file:
        stage(job, _until_too_many_refused(step, reader.items(file)))
    with step.save(cursor=step.cursor | {"is_staged": True}):
        reader.sheets.save()


def _store(step: Step) -> None:
    job, done = step.job, step.cursor.get("entries", 0)
    storer = Storer(job)
    _stop_if_nonsense(job, done)
    # Deleting a large upload at once would hold the write lock for seconds, so a piece goes with each batch.
    # Only a preview's file is read again.
    pieces = UploadPiece.objects.filter(upload__job=job).values_list("pk", flat=True)
    spent_pieces = [] if job.params.get("is_preview") else list(pieces)
    for items in in_batches(staged_items(job, done), BATCH_ENTRIES, BATCH_BYTES):
        batch = [(item, storer.prepare(item)) for item in items]
        progress = min(sum(item.size for item in items), (job.total or 0) - job.progress)
        with step.save(progress, cursor={"is_staged": True, "entries": done + len(batch)}):
            save_results(job, done, batch, storer.store(batch))
            drop_stored(job, done + len(batch))
            if spent_pieces:
                UploadPiece.objects.filter(pk=spent_pieces.pop()).delete()
        done += len(batch)
        _stop_if_nonsense(job, done)


def _until_too_many_refused(step: Step, items: Iterator[StagedItem]) -> Iterator[StagedItem]:
    """Ends only after the point at which `_stop_if_nonsense` fails the job."""
    refusals_ahead = 0
    for item in items:
        step.give_way()
        yield item
        refusals_ahead += 1 if item.is_refused else -1
        if refusals_ahead > MOST_REFUSALS_AHEAD + 2 * BATCH_ENTRIES:
            return


def _stop_if_nonsense(job: Job, done: int) -> None:
    if 2 * counts_of(job).refused - done > MOST_REFUSALS_AHEAD:
        raise JobFailed(NONSENSE)


IMPORT = JobKind(run=run, clean_up=clean_up)
