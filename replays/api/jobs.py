from datetime import datetime
from typing import Any, Literal

import msgspec
from django.utils.translation import gettext

from replays.models.jobs import Job


class JobOut(msgspec.Struct, kw_only=True):
    id: str
    status: Literal["queued", "running", "done", "failed", "cancelled"]
    progress: int
    total: int | None
    error: str | None
    requested_by: str
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


def job_fields(job: Job) -> dict[str, Any]:
    fields = {name: getattr(job, name) for name in JobOut.__struct_fields__}
    return fields | {"id": job.public_id, "error": gettext(job.error) if job.error else None}
