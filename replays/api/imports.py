"""Importing a file, and following the job that does it."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from hashlib import file_digest
from typing import IO, Annotated, Any, Self

import msgspec
from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.encoding import force_str
from django.utils.translation import gettext as _
from rest_framework.response import Response

from games.api.framework import ClubView, Download, Page, endpoint
from games.api.framework.requests import body_chunks, read_query, refuse_strays
from games.api.game_states import ReasonIn
from games.common.encodings import stated_encoding
from games.common.problems import BadRequest, FieldFault
from games.common.spreadsheets import MEDIA_TYPES
from games.models import Role
from games.transfer.envelope import MEDIA_TYPE
from replays.api.jobs import JobOut, job_fields
from replays.imports import results
from replays.imports.descriptions import SheetReading
from replays.imports.job import cancel_import, staged_import
from replays.imports.matches import lookalikes, read_matches
from replays.imports.plan import ImportOptions, Plan, imports_of, read_mapping
from replays.imports.results import ImportCounts, PlayerTotal, ResultQuery
from replays.imports.sheets.mapping import Question, SheetMapping
from replays.imports.sources import SheetFile, files_of
from replays.imports.undo import added_by, left_behind, void_import, void_left_behind
from replays.models.imports import ImportResult
from replays.models.jobs import Job


@contextmanager
def _received(request: HttpRequest) -> Iterator[tuple[Any, str, object, QueryDict]]:
    """The file, on disk, with its name and charset and the form's other fields. It may also be the whole body."""
    is_form = request.content_type == "multipart/form-data"
    with ExitStack() as cleanup:
        if is_form and hasattr(request, "_files"):
            # The CSRF check of a signed-in browser has read the form already.
            fields, files = request.POST, request.FILES
        else:
            body = cleanup.enter_context(tempfile.TemporaryFile())
            body.writelines(body_chunks(request, settings.MAX_IMPORT_BYTES, "MAX_IMPORT_BYTES"))
            if not is_form:
                yield body, "", (request.content_params or {}).get("charset"), QueryDict()
                return
            fields, files = _parse_form(request, body)
        sent = [cleanup.enter_context(file) for name in files for file in files.getlist(name)]
        if len(sent) != 1:
            raise BadRequest("one_file", _("Send exactly one file. Several can go in a zip."), pointer="/file")
        yield sent[0], sent[0].name or "", sent[0].charset, fields


def _parse_form(request: HttpRequest, body: IO[bytes]) -> tuple[Any, Any]:
    headers = request.META | {"CONTENT_LENGTH": body.tell()}
    body.seek(0)
    try:
        return MultiPartParser(headers, body, [TemporaryFileUploadHandler()], "utf-8").parse()
    except (MultiPartParserError, SuspiciousOperation) as error:
        raise BadRequest("invalid_form", _("The multipart form cannot be read.")) from error


class ImportQuery(ImportOptions, kw_only=True):
    dry_run: Annotated[bool, msgspec.Meta(description="Give every result, and store nothing.")] = False
    name: Annotated[str, msgspec.Meta(description="The file's name, to tell imports apart.")] = ""
    match: Annotated[list[str], msgspec.Meta(description="`NAME=PLAYER`: a name in the file means this player.")] = []
    mapping: Annotated[str, msgspec.Meta(description="A spreadsheet's mapping, as JSON. A summary has one.")] = ""


class ImportOut(JobOut, kw_only=True):
    """`progress` and `total` are bytes of the unpacked file. Each question is answered by the parameter `option`."""

    file_name: str
    dry_run: bool
    counts: ImportCounts
    questions: list[Question]
    voided: bool

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(
            **job_fields(job),
            file_name=job.params["name"],
            dry_run=job.params["dry_run"],
            counts=results.counts_of(job),
            questions=results.questions_of(job),
            voided=job.summary.get("is_voided", False),
        )


class Lookalike(msgspec.Struct):
    name: str
    player_id: str
    player_name: str


class ImportSummaryOut(msgspec.Struct):
    """`mapping` is that of the first spreadsheet, and `files` has each one's.

    `left_behind` has games from earlier imports of the same file that this one no longer holds, and that still count.
    """

    mapping: SheetMapping | None
    files: list[SheetFile]
    sheets: list[SheetReading]
    players: list[PlayerTotal]
    lookalikes: list[Lookalike]
    left_behind: list[str]


class VoidIn(ReasonIn):
    left_behind: Annotated[bool, msgspec.Meta(description="Void the summary's `left_behind` games instead.")] = False
    keep_changed: Annotated[bool, msgspec.Meta(description="Undo all but the games that were changed since.")] = False


class VoidedOut(msgspec.Struct):
    voided: int


class ImportFault(FieldFault, frozen=True):
    """`place` is the pointer in words, and `line` is a line of the file."""

    place: str = ""


class ImportResultOut(msgspec.Struct):
    """`file` is a path inside a zip. `code` and `detail` say why an entry was refused, or are a note on it."""

    number: int
    file: str | None
    sheet: str | None
    line: int | None
    type: str
    played_at: str | None
    players: list[str]
    totals: list[int]
    status: ImportResult.Status
    game_id: str | None
    verdict: str | None
    new_players: list[str]
    code: str | None
    detail: str | None
    errors: list[ImportFault]

    @classmethod
    def of(cls, result: ImportResult) -> Self:
        values = {name: getattr(result, name) for name in cls.__struct_fields__}
        values.update({name: None for name, value in values.items() if value == ""})
        values["errors"] = msgspec.convert(result.errors, list[ImportFault])
        return cls(**values)


FILE = Download(MEDIA_TYPE, "application/octet-stream", "application/gzip", "application/zip", *MEDIA_TYPES.values())


class ImportList(ClubView):
    @endpoint("listImports", role=Role.RECORDER)
    def get(self) -> Page[ImportOut]:
        """List the club's imports, newest first."""
        return self.paginate(imports_of(self.club), ImportOut.of)

    @endpoint("startImport", role=Role.RECORDER, accepts=FILE, status=202, returns=ImportOut, calls_once=True)
    def post(self, query: ImportQuery) -> object:
        """Import a spreadsheet, JSON Lines, a JSON array, text logs, or a gzip or zip of such files.

        The file is the whole body, or the one file of a `multipart/form-data` form. One bad entry does not stop the
        rest, and importing again adds nothing. Only an owner can import an export or a case file.
        """
        with _received(self.request._request) as (file, name, charset, fields):
            asked = self.request.query_params.copy()
            for field, values in fields.lists():
                if field != "csrfmiddlewaretoken":
                    asked.setlist(field, [*asked.getlist(field), *(values if field == "match" else values[-1:])])
            refuse_strays(asked, [ImportQuery])
            query = read_query(asked, ImportQuery)
            stated = {option: getattr(query, option) for option in ImportOptions.__struct_fields__}
            stated["encoding"] = query.encoding or stated_encoding(force_str(charset))
            options = ImportOptions(**stated)
            matches = read_matches(self.club, query.match)
            mapping = read_mapping(query.mapping) if query.mapping else None
            plan = Plan(query.name or name, query.dry_run, options, matches, mapping)
            # What a retry must repeat.
            file.seek(0)
            digest = file_digest(file, "sha256").hexdigest() if self.idempotency_key else ""
            sent = f"{query.mapping}{query.dry_run}:{digest}"
            if query.match or options != ImportOptions():
                sent += msgspec.json.encode([options, query.match]).decode()
            with staged_import(self.club, self.actor, file, plan) as start:
                return self.once(sent, lambda: self._accepted(start()))

    def _accepted(self, job: Job) -> Response:
        location = reverse("api:import", args=[self.club.slug, job.public_id])
        return Response(ImportOut.of(job), 202, headers={"Location": location})


class ImportView(ClubView):
    @property
    def job(self) -> Job:
        return get_object_or_404(imports_of(self.club), public_id=self.kwargs["import_id"])

    def listed(self, rows: QuerySet[ImportResult]) -> Page[ImportResultOut]:
        page = self.paginate(rows, lambda result: result, order=("number",))
        results.show_as_held(page.results)
        return Page(page.next, page.previous, page.next_cursor, list(map(ImportResultOut.of, page.results)))


class ImportDetail(ImportView):
    @endpoint("getImport", role=Role.RECORDER)
    def get(self) -> ImportOut:
        """Read an import's progress and counts."""
        return ImportOut.of(self.job)


class ImportResults(ImportView):
    @endpoint("listImportResults", role=Role.RECORDER)
    def get(self, query: ResultQuery) -> Page[ImportResultOut]:
        """List what became of each entry so far, in the file's order."""
        return self.listed(results.results_of(self.job, query))


class ImportSummary(ImportView):
    @endpoint("getImportSummary", role=Role.RECORDER)
    def get(self) -> ImportSummaryOut:
        """Read how each sheet and column was understood, each player's total, and which new names look familiar."""
        job = self.job
        totals = results.totals_of(job)
        alike = lookalikes(self.club, [total.name for total in totals if total.is_new and job.params["dry_run"]])
        pairs = [Lookalike(name, player.public_id, player.name) for name in alike for player in alike[name]]
        missing = left_behind(job).values_list("game_id", flat=True)[: settings.MAX_PAGE_SIZE] if job.is_over else []
        files, sheets = files_of(job), results.readings_of(job)
        return ImportSummaryOut(files[0].mapping if files else None, files, sheets, totals, pairs, list(missing))


class ImportGames(ImportView):
    @endpoint("listImportGames", role=Role.RECORDER)
    def get(self) -> Page[ImportResultOut]:
        """List the games that an import added."""
        return self.listed(added_by(self.job))


class ImportVoid(ImportView):
    @endpoint("voidImport", role=Role.REFEREE, example={"reason": "The wrong columns were chosen."})
    def post(self, body: VoidIn) -> VoidedOut:
        """Undo an import: void the games that it added, take back its corrections, and restore what it voided.

        If some of those games have been changed since, the answer is 409 `changed_since`, and nothing is undone.
        """
        if body.left_behind:
            return VoidedOut(void_left_behind(self.job, self.actor, reason=body.reason))
        return VoidedOut(void_import(self.job, self.actor, reason=body.reason, keep_changed=body.keep_changed))


class ImportCancel(ImportView):
    @endpoint("cancelImport", role=Role.RECORDER)
    def post(self) -> ImportOut:
        """Stop an import. What it has stored stays.

        A recorder can stop their own, and a referee anyone's.
        """
        return ImportOut.of(cancel_import(self.job, self.actor))
