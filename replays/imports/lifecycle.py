"""Starting and cancelling imports. A file that cannot be imported at all is refused here, before there is a job."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.common.problems import BadRequest, Forbidden
from games.common.unpacking import PADDING, Surveyor, parts_of
from games.models import Club, Role
from games.transfer.envelope import is_envelope
from replays.imports.uploads import staged
from replays.jobs.lifecycle import cancel_job, start_job
from replays.models.jobs import Job

KIND = "import"
MAX_FILE_NAME = 200


def imports_of(club: Club) -> QuerySet[Job]:
    return Job.objects.filter(club=club, kind=KIND)


def start_import(
    club: Club, actor: Actor, file: IO[bytes], *, name: str = "", dry_run: bool = False, encoding: str = ""
) -> Job:
    with staged_import(club, actor, file, name=name, dry_run=dry_run, encoding=encoding) as start:
        return start()


@contextmanager
def staged_import(
    club: Club, actor: Actor, file: IO[bytes], *, name: str = "", dry_run: bool = False, encoding: str = ""
) -> Iterator[Callable[[], Job]]:
    """Does the slow part, and gives the quick one to a caller who needs it inside a transaction of their own."""
    total = _inspect(file, actor)
    with staged(file) as upload:

        @transaction.atomic
        def start() -> Job:
            upload.job = start_job(
                club, KIND, _params(actor, name, dry_run, encoding), requested_by=actor.name, total=total
            )
            upload.save(update_fields=["job"])
            return upload.job

        yield start


def import_here(club: Club, actor: Actor, path: Path, *, name: str, dry_run: bool = False, encoding: str = "") -> Job:
    """A job for this process to run, straight from a file on its own disk."""
    with path.open("rb") as file:
        total = _inspect(file, actor)
    params = _params(actor, name, dry_run, encoding) | {"path": path.resolve().as_uri()}
    return start_job(club, KIND, params, requested_by=actor.name, total=total, here=True)


def cancel_import(job: Job, actor: Actor) -> Job:
    """What has been stored by then stays."""
    actor.require(Role.RECORDER if job.params["actor"] == actor.key else Role.REFEREE)
    return cancel_job(job)


def _params(actor: Actor, name: str, dry_run: bool, encoding: str) -> dict[str, Any]:
    name = "".join(sign for sign in name[:MAX_FILE_NAME] if sign.isprintable())
    return {
        "name": name,
        "dry_run": dry_run,
        "encoding": encoding,
        "actor": actor.key,
        "role": actor.role,
        "language": get_language(),
    }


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
        is_empty = is_empty and survey.size == len(survey.head) and not survey.head.translate(None, PADDING).strip()
        if is_envelope(survey.head) and not actor.can(Role.OWNER):
            detail = _("Only an owner can restore an export, since it carries authors, seasons and rulings.")
            raise Forbidden("role_required", detail, required_role=Role.OWNER.value)
    if is_empty:
        raise BadRequest("empty_file", _("The file holds no records."))
    return surveyor.total
