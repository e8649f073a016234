"""Starting and cancelling imports. A file that cannot be imported at all is refused here, before there is a job."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.common.encodings import text_encoding
from games.common.files import is_envelope
from games.common.problems import BadRequest, Conflict, Forbidden
from games.common.unpacking import PADDING, Surveyor, parts_of
from games.models import Club, Role
from replays.imports.items import is_spreadsheet
from replays.imports.options import MAX_FILE_NAME, ImportOptions
from replays.imports.sheets.mapping import SheetMapping
from replays.imports.sources import source_name, uploads_of
from replays.imports.uploads import staged
from replays.jobs.runner import cancel_job, start_job
from replays.models.imports import Upload
from replays.models.jobs import Job

KIND = "import"


@dataclass(frozen=True)
class Plan:
    """How to import a file. `matches` gives the player's id for some of its names."""

    name: str = ""
    dry_run: bool = False
    options: ImportOptions = field(default_factory=ImportOptions)
    matches: Mapping[str, str] = field(default_factory=dict)
    # On the site, a dry run keeps its file so that it can be confirmed, and a spreadsheet always gets one.
    preview: bool = False
    mapping: SheetMapping | None = None


class _Contents(NamedTuple):
    size: int
    has_spreadsheet: bool


def imports_of(club: Club) -> QuerySet[Job]:
    return Job.objects.filter(club=club, kind=KIND)


def start_import(club: Club, actor: Actor, file: IO[bytes], plan: Plan | None = None) -> Job:
    with staged_import(club, actor, file, plan or Plan()) as start:
        return start()


@contextmanager
def staged_import(club: Club, actor: Actor, file: IO[bytes], plan: Plan) -> Iterator[Callable[[], Job]]:
    """Does the slow part, and gives the quick one to a caller who needs it inside a transaction of their own."""
    contents = _inspect(file, actor)
    params = _params(
        actor, _with_past_matches(club, plan), dry_run=plan.dry_run or (plan.preview and contents.has_spreadsheet)
    )
    with staged(file) as upload:

        @transaction.atomic
        def start() -> Job:
            upload.job = start_job(club, KIND, params, requested_by=actor.name, total=contents.size)
            upload.save(update_fields=["job"])
            return upload.job

        yield start


def import_here(club: Club, actor: Actor, path: Path, plan: Plan) -> Job:
    """A job for this process to run, straight from a file on its own disk."""
    with path.open("rb") as file:
        total = _inspect(file, actor).size
    params = _params(actor, _with_past_matches(club, plan), dry_run=plan.dry_run) | {"path": path.resolve().as_uri()}
    return start_job(club, KIND, params, requested_by=actor.name, total=total, here=True)


@transaction.atomic
def follow_preview(job: Job, actor: Actor, plan: Plan, *, here: bool = False) -> Job:
    """Import a preview's file, or preview it again with other answers. With `here`, the caller runs the job."""
    # The file may be an export, which was checked against the role that its uploader had then.
    actor.require(Role(job.params["role"]) if job.params["actor"] == actor.key else Role.OWNER)
    params = _params(actor, plan, dry_run=plan.dry_run)
    following = start_job(job.club, KIND, params, requested_by=actor.name, total=job.total, here=here)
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
    return replace(
        plan, matches={name: player for name, player in past.items() if player in players} | {**plan.matches}
    )


def _params(actor: Actor, plan: Plan, *, dry_run: bool) -> dict[str, Any]:
    options = plan.options
    actor.require(Role.REFEREE if options.needs_referee else Role.RECORDER)
    try:
        options = msgspec.structs.replace(options, encoding=options.encoding and text_encoding(options.encoding))
    except ValueError:
        detail = _("“%(name)s” is not an encoding. Try utf-8, gbk or big5.") % {"name": options.encoding}
        raise BadRequest("unknown_encoding", detail, pointer="/encoding") from None
    return {
        "name": "".join(sign for sign in plan.name[:MAX_FILE_NAME] if sign.isprintable()),
        "dry_run": dry_run,
        "is_preview": dry_run and plan.preview,
        "options": msgspec.to_builtins(options),
        "mapping": msgspec.to_builtins(plan.mapping, str_keys=True),
        "matches": dict(plan.matches),
        "actor": actor.key,
        "role": actor.role,
        "language": get_language(),
    }


def _inspect(file: IO[bytes], actor: Actor) -> _Contents:
    actor.require(Role.RECORDER)
    surveyor, is_empty, has_spreadsheet = Surveyor(), True, False
    for part in parts_of(file):
        try:
            survey = surveyor.survey(part)
        except BadRequest:
            if not part.name:
                raise
            is_empty = False  # One bad file in a zip gets a result of its own.
            continue
        is_empty = is_empty and survey.size == len(survey.head) and not survey.head.translate(None, PADDING).strip()
        if is_spreadsheet(part, survey):
            has_spreadsheet = True
        elif is_envelope(survey.head) and not actor.can(Role.OWNER):
            detail = _("Only an owner can restore an export, since it carries authors, seasons and rulings.")
            raise Forbidden("role_required", detail, required_role=Role.OWNER.value)
    if is_empty:
        raise BadRequest("empty_file", _("The file holds no records."))
    return _Contents(surveyor.total, has_spreadsheet)
