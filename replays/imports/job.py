"""An import from start to end. A file that cannot be imported at all is refused before there is a job.

The job stages the file's items, and then stores them in batches. Its cursor is the number of entries that have a
result, and its progress is in unpacked bytes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote_to_bytes, urlsplit

import msgspec
from django.db import transaction
from django.utils import translation
from django.utils.translation import get_language, gettext_noop
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.clubs.access import Actor
from games.common.encodings import text_encoding
from games.common.files import is_envelope
from games.common.problems import BadRequest, Conflict, Forbidden
from games.common.unpacking import PADDING, parts_of
from games.models import Club, Role
from replays.imports.erasure import erase_old_names
from replays.imports.items import ItemReader, is_spreadsheet
from replays.imports.matches import keep_matches
from replays.imports.plan import KIND, MAX_FILE_NAME, Plan
from replays.imports.results import counts_of, save_results, settle_totals
from replays.imports.sources import source_name, uploads_of
from replays.imports.staging import StagedItem, drop_stored, in_batches, open_upload, stage, staged, staged_items
from replays.imports.storage import ImportWriter
from replays.jobs.runner import JobFailed, JobKind, Step, cancel_job, start_job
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


def start_import(club: Club, actor: Actor, file: IO[bytes], plan: Plan | None = None) -> Job:
    with staged_import(club, actor, file, plan or Plan()) as start:
        return start()


@contextmanager
def staged_import(club: Club, actor: Actor, file: IO[bytes], plan: Plan) -> Iterator[Callable[[], Job]]:
    """Does the slow part, and gives the quick one to a caller who needs it inside a transaction of their own."""
    size, has_spreadsheet = _inspect(file, actor)
    plan = replace(plan, dry_run=plan.dry_run or (plan.is_preview and has_spreadsheet))
    params = _params(actor, _with_past_matches(club, plan))
    with staged(file) as upload:

        @transaction.atomic
        def start() -> Job:
            upload.job = start_job(club, KIND, params, requested_by=actor.name, total=size)
            upload.save(update_fields=["job"])
            return upload.job

        yield start


def import_here(club: Club, actor: Actor, path: Path, plan: Plan) -> Job:
    """A job for this process to run, straight from a file on its own disk."""
    with path.open("rb") as file:
        total, _has_spreadsheet = _inspect(file, actor)
    params = _params(actor, _with_past_matches(club, plan)) | {"path": path.resolve().as_uri()}
    return start_job(club, KIND, params, requested_by=actor.name, total=total, here=True)


@transaction.atomic
def follow_preview(job: Job, actor: Actor, plan: Plan, *, here: bool = False) -> Job:
    """Import a preview's file, or preview it again with other answers. With `here`, the caller runs the job."""
    # The file may be an export, which was checked against the role that its uploader had then.
    actor.require(Role(job.params["role"]) if job.params["actor"] == actor.key else Role.OWNER)
    following = start_job(job.club, KIND, _params(actor, plan), requested_by=actor.name, total=job.total, here=here)
    if not job.is_over or not Upload.objects.filter(job=job).update(job=following, excerpts=[]):
        raise Conflict("preview_gone", _("This preview has expired or has been used. Upload the file again."))
    job.summary["followed_by"] = following.public_id
    job.save(update_fields=["summary"])
    return following


def cancel_import(job: Job, actor: Actor) -> Job:
    """What has been stored by then stays."""
    actor.require(Role.RECORDER if job.params["actor"] == actor.key else Role.REFEREE)
    return cancel_job(job)


def _with_past_matches(club: Club, plan: Plan) -> Plan:
    """A name means whom it meant in the source's last upload."""
    uploads = uploads_of(club, plan.options.source or source_name(plan.name))
    past = uploads[-1].matches if uploads else {}
    players = set(club.players.filter(public_id__in=past.values()).values_list("public_id", flat=True))
    return replace(plan, matches={name: player for name, player in past.items() if player in players} | plan.matches)


def _params(actor: Actor, plan: Plan) -> dict[str, Any]:
    options = plan.options
    actor.require(Role.REFEREE if options.changed == "replace" or options.gone == "void" else Role.RECORDER)
    try:
        options = replace(options, encoding=options.encoding and text_encoding(options.encoding))
    except ValueError:
        detail = _("“%(name)s” is not an encoding. Try utf-8, gbk or big5.") % {"name": options.encoding}
        raise BadRequest("unknown_encoding", detail, pointer="/encoding") from None
    name = "".join(sign for sign in plan.name[:MAX_FILE_NAME] if sign.isprintable())
    plan = replace(plan, name=name, options=options, is_preview=plan.dry_run and plan.is_preview, role=actor.role)
    return {**msgspec.to_builtins(plan, str_keys=True), "actor": actor.key, "language": get_language()}


def _inspect(file: IO[bytes], actor: Actor) -> tuple[int, bool]:
    """Its size when unpacked, and whether it has a spreadsheet."""
    actor.require(Role.RECORDER)
    size, is_empty, has_spreadsheet = 0, True, False
    for part in parts_of(file):
        if part.fault and not part.name:  # One bad file in a zip gets a result of its own.
            raise part.fault
        size += part.size
        is_empty &= not part.fault and part.size == len(part.head) and not part.head.translate(None, PADDING).strip()
        has_spreadsheet |= (is_sheet := not part.fault and is_spreadsheet(part))
        if not (part.fault or is_sheet) and is_envelope(part.head) and not actor.can(Role.OWNER):
            detail = _("Only an owner can restore an export, since it carries authors, seasons and rulings.")
            raise Forbidden("role_required", detail, required_role=Role.OWNER.value)
    if is_empty:
        raise BadRequest("empty_file", _("The file holds no records."))
    return size, has_spreadsheet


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
    job.dry_run_keys.all().delete()
    erase_old_names(job)


def _stage(step: Step) -> None:
    job, reader = step.job, ItemReader(step.job)
    path = unquote_to_bytes(urlsplit(job.params.get("path", "")).path)
    with open(path, "rb") if path else open_upload(job) as file:
        stage(job, _until_too_many_refused(step, reader.items(file)))
    with step.save(cursor=step.cursor | {"is_staged": True}):
        reader.save()


def _store(step: Step) -> None:
    job, done = step.job, step.cursor.get("entries", 0)
    storer = ImportWriter(job)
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
