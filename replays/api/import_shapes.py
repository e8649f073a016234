from typing import Annotated, Self

import msgspec

from games.problems import FieldFault
from replays.api.jobs import JobOut, job_fields
from replays.models.imports import ImportResult
from replays.models.jobs import Job
from replays.services.imports import ImportCounts, counts_of


class ImportQuery(msgspec.Struct):
    dry_run: Annotated[bool, msgspec.Meta(description="Give every result, and store nothing.")] = False
    name: Annotated[str, msgspec.Meta(description="The file's name, to tell imports apart.")] = ""


class ImportOut(JobOut, kw_only=True):
    """`progress` and `total` are bytes of the unpacked file."""

    file_name: str
    dry_run: bool
    counts: ImportCounts

    @classmethod
    def of(cls, job: Job) -> Self:
        name, dry_run = job.params["name"], job.params["dry_run"]
        return cls(**job_fields(job), file_name=name, dry_run=dry_run, counts=counts_of(job))


class ImportResultQuery(msgspec.Struct):
    status: ImportResult.Status | None = None


class ImportResultOut(msgspec.Struct):
    """`file` is a path inside a zip. `code` and `detail` say why an entry was refused, or are a note on it."""

    number: int
    file: str | None
    line: int | None
    type: str
    status: ImportResult.Status
    game_id: str | None
    verdict: str | None
    new_players: list[str]
    code: str | None
    detail: str | None
    errors: list[FieldFault]

    @classmethod
    def of(cls, result: ImportResult) -> Self:
        values = {name: getattr(result, name) for name in cls.__struct_fields__}
        values.update({name: None for name, value in values.items() if value == ""})
        return cls(**values)
