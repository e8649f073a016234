"""The import job. Its cursor is the number of entries that have a result; progress is in unpacked bytes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import IO
from urllib.parse import unquote_to_bytes, urlsplit

from django.utils import translation
from django.utils.translation import gettext_noop

from games.archive.policy import Policy
from replays.imports.items import Item, read_items
from replays.imports.results import counts_of, save_results
from replays.imports.storage import Batch, Storer
from replays.imports.uploads import open_upload
from replays.jobs.lifecycle import Interrupted, JobFailed, JobKind, Step
from replays.models.imports import Upload
from replays.models.jobs import Job

BATCH_ENTRIES = 200
BATCH_BYTES = 2 << 20
# Without a bound, a small gzip of nonsense would become hundreds of millions of results.
MOST_REFUSALS_AHEAD = 10_000

NOT_WHOLE = gettext_noop(
    "The export is not whole. The lines that are intact were read; import a whole copy for the rest."
)
NONSENSE = gettext_noop("The import was stopped, because over ten thousand more entries were refused than taken.")


def run(step: Step) -> None:
    job = step.job
    done = step.cursor.get("entries", 0)
    storer = Storer(job)
    policy_at = lru_cache(maxsize=1)(lambda version: Policy.current(job.club))
    with translation.override(job.params["language"]), _open(job) as file:
        items = read_items(file, lambda: policy_at(job.club.settings_version), job.params.get("encoding", ""))
        for batch in _batches(islice(items, done, None)):
            taken = [item for item, _work in batch]
            progress = min(sum(item.size for item in taken), (job.total or 0) - job.progress)
            with step.save(progress, cursor={"entries": done + len(batch)}):
                save_results(job, done, taken, storer.store(batch))
            done += len(batch)
            if 2 * counts_of(job).refused - done > MOST_REFUSALS_AHEAD:
                raise JobFailed(NONSENSE)
    if job.import_results.filter(code__in=["cut_short", "wrong_file_digest"]).exists():
        raise JobFailed(NOT_WHOLE)
    with step.complete((job.total or 0) - job.progress):
        pass


def clean_up(job: Job) -> None:
    Upload.objects.filter(job=job).delete()
    job.rehearsed_keys.all().delete()


def _open(job: Job) -> IO[bytes]:
    if job.runs_in_command:
        return open(unquote_to_bytes(urlsplit(job.params["path"]).path), "rb")
    if upload := Upload.objects.filter(job=job).first():
        return open_upload(upload)
    raise Interrupted  # The job was cancelled.


def _batches(items: Iterator[Item]) -> Iterator[Batch]:
    batch, size = [], 0
    for item in items:
        batch.append((item, item.work()))
        size += item.size
        if len(batch) == BATCH_ENTRIES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


IMPORT = JobKind(run=run, clean_up=clean_up)
