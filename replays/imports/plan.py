"""What a person asked of an import, as its job keeps it."""

import json
from typing import Annotated, Literal

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Meta

from games.clubs.access import Actor
from games.common.problems import BadRequest
from games.models import Club, Role
from replays.imports.sheets.mapping import SheetMapping, SheetOptions
from replays.models.jobs import Job

KIND = "import"
MAX_FILE_NAME = 200

_SOURCE = "Rows are compared with the last upload under this name. By default it is the file's."
Changed = Annotated[Literal["keep", "replace"], Meta(description="For a changed row whose game was changed too.")]
Gone = Annotated[Literal["keep", "void"], Meta(description="For games whose rows have gone.")]
Alike = Annotated[Literal["same", "add"], Meta(description="For a row that matches a game entered some other way.")]


class ImportOptions(SheetOptions, kw_only=True):
    source: Annotated[str, Meta(max_length=MAX_FILE_NAME, pattern=r"^[^\x00]*$", description=_SOURCE)] = ""
    changed: Changed | None = None
    gone: Gone | None = None
    alike: Alike | None = None


class Plan(msgspec.Struct, frozen=True):
    """How to import a file. `matches` gives the player's id for some of its names."""

    name: str = ""
    dry_run: bool = False
    options: ImportOptions = msgspec.field(default_factory=ImportOptions)
    matches: dict[str, str] = {}
    mapping: SheetMapping | None = None
    # On the site, a dry run keeps its file so that it can be confirmed, and a spreadsheet always gets one.
    is_preview: bool = False
    # The role of whoever started the import.
    role: Role = Role.RECORDER

    def can(self, role: Role) -> bool:
        return Actor(self.role, "").can(role)


def imports_of(club: Club) -> QuerySet[Job]:
    return Job.objects.filter(club=club, kind=KIND)


def plan_of(job: Job) -> Plan:
    return msgspec.convert(job.params, Plan, str_keys=True)


def read_mapping(text: str | bytes) -> SheetMapping:
    try:
        # The standard library also takes the encodings that Notepad saves in.
        return msgspec.json.decode(json.dumps(json.loads(text)), type=SheetMapping)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        detail = _("The mapping cannot be read: %(cause)s") % {"cause": ascii(str(error))[1:-1][:200]}
        raise BadRequest("invalid_mapping", detail, pointer="/mapping") from None
