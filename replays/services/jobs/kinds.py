from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.module_loading import import_string

from replays.models.jobs import Job

if TYPE_CHECKING:
    from replays.services.jobs.step import Step


class JobFailed(Exception):
    """Trying again cannot help. The message is shown to users."""


@dataclass(frozen=True)
class JobKind:
    run: Callable[["Step"], None]
    """Does one chunk, from its cursor. A job starts with one chunk, whose cursor is empty."""
    finish: Callable[["Step"], None] | None = None
    """Runs as a last chunk, when all the others are complete."""
    clean_up: Callable[[Job], None] | None = None
    """Runs in the transaction that ends the job, however it ends."""


def kind_of(job: Job) -> JobKind:
    kind: JobKind = import_string(settings.JOB_KINDS[job.kind])
    return kind
