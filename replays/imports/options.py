"""What a person can say about an import, beyond how its cells are read."""

import json
from typing import Annotated, Literal

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta

from games.common.problems import BadRequest
from replays.imports.sheets.mapping import SheetMapping, SheetOptions
from replays.models.jobs import Job

MAX_FILE_NAME = 200


class ImportOptions(SheetOptions, kw_only=True):
    source: Annotated[
        str,
        Meta(
            max_length=MAX_FILE_NAME,
            pattern=r"^[^\x00]*$",
            description="Rows are compared with the last upload under this name. By default it is the file's.",
        ),
    ] = ""
    changed: (
        Annotated[Literal["keep", "replace"], Meta(description="For a changed row whose game someone has changed too.")]
        | None
    ) = None
    gone: Annotated[Literal["keep", "void"], Meta(description="For games whose rows have gone.")] | None = None
    alike: (
        Annotated[Literal["same", "add"], Meta(description="For a row that matches a game entered some other way.")]
        | None
    ) = None

    @property
    def needs_referee(self) -> bool:
        return self.changed == "replace" or self.gone == "void"


def options_of(job: Job) -> ImportOptions:
    return msgspec.convert(job.params.get("options", {}), ImportOptions)


def given_mapping(job: Job) -> SheetMapping | None:
    return msgspec.convert(job.params["mapping"], SheetMapping, str_keys=True) if job.params.get("mapping") else None


def read_mapping(text: str | bytes) -> SheetMapping:
    try:
        # The standard library also takes the encodings that Notepad saves in.
        return msgspec.json.decode(json.dumps(json.loads(text)), type=SheetMapping)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        detail = _("The mapping cannot be read: %(cause)s") % {"cause": ascii(str(error))[1:-1][:200]}
        raise BadRequest("invalid_mapping", detail, pointer="/mapping") from None
