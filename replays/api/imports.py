"""Importing a file, and following the job that does it."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from typing import IO, Annotated, NamedTuple, Self

import msgspec
from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.datastructures import MultiValueDict
from django.utils.encoding import force_str
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.core.endpoints import Download, Page, endpoint
from games.api.core.requests import CHUNK_BYTES, body_chunks, read_query, refuse_strays
from games.api.core.views import ClubView
from games.common.encodings import stated_encoding
from games.common.problems import BadRequest, FieldFault
from games.models import Role
from games.transfer.envelope import MEDIA_TYPE
from replays.api.jobs import JobOut, job_fields
from replays.imports.lifecycle import cancel_import, imports_of, staged_import
from replays.imports.results import ImportCounts, counts_of
from replays.models.imports import ImportResult
from replays.models.jobs import Job

Form = tuple[QueryDict, "MultiValueDict[str, UploadedFile]"]


class Received(NamedTuple):
    file: IO[bytes]
    name: str
    fields: QueryDict
    encoding: str


@contextmanager
def receive(request: HttpRequest) -> Iterator[Received]:
    """A file that is sent as the whole body or in a multipart form. Either way it is kept on disk, not in memory."""
    is_form = request.content_type == "multipart/form-data"
    fields: QueryDict
    with ExitStack() as cleanup:
        if is_form and hasattr(request, "_files"):
            # The CSRF check of a signed-in browser has read the form already.
            fields, files = request.POST, request.FILES
        else:
            body = cleanup.enter_context(tempfile.TemporaryFile())
            body.writelines(body_chunks(request, settings.MAX_IMPORT_BYTES, "MAX_IMPORT_BYTES"))
            if not is_form:
                yield Received(body, "", QueryDict(), stated_encoding((request.content_params or {}).get("charset")))
                return
            fields, files = _parse_form(request, body)
        sent = [cleanup.enter_context(file) for name in files for file in files.getlist(name)]
        if len(sent) != 1:
            raise BadRequest("one_file", _("Send exactly one file. Several can go in a zip."), pointer="/file")
        yield Received(
            sent[0], sent[0].name or "", fields, stated_encoding(sent[0].charset and force_str(sent[0].charset))
        )


def _parse_form(request: HttpRequest, body: IO[bytes]) -> Form:
    headers = request.META | {"CONTENT_LENGTH": body.tell()}
    body.seek(0)
    try:
        return MultiPartParser(headers, body, [TemporaryFileUploadHandler()], "utf-8").parse()
    except (MultiPartParserError, SuspiciousOperation) as error:
        raise BadRequest("invalid_form", _("The multipart form cannot be read.")) from error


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


FILE = Download(MEDIA_TYPE, "application/octet-stream", "application/gzip", "application/zip")


class ImportList(ClubView):
    @endpoint("listImports", role=Role.RECORDER, returns=Page[ImportOut])
    def get(self, request: Request) -> Page[ImportOut]:
        """List the club's imports, newest first."""
        return self.paginate(imports_of(self.club), ImportOut.of)

    @endpoint(
        "startImport", role=Role.RECORDER, body=FILE, query=ImportQuery, returns={202: ImportOut}, calls_once=True
    )
    def post(self, request: Request) -> object:
        """Import JSON Lines, a JSON array, a gzip of either, or a zip of such files.

        The file is the whole body, or the one file of a `multipart/form-data` form. One bad entry does not stop the
        rest, and importing again adds nothing. Only an owner can import an export or a case file.
        """
        with receive(request._request) as (file, name, fields, encoding):
            asked = request.query_params.copy()
            for field, values in fields.lists():
                if field != "csrfmiddlewaretoken":
                    asked.appendlist(field, values[-1])
            refuse_strays(asked, [ImportQuery])
            query = read_query(asked, ImportQuery)
            sent = f"{query.dry_run}:{_sha256(file)}" if self.idempotency_key else ""
            with staged_import(
                self.club, self.actor, file, name=query.name or name, dry_run=query.dry_run, encoding=encoding
            ) as start:
                return self.once(sent, lambda: self._accepted(start()))

    def _accepted(self, job: Job) -> Response:
        location = reverse("api:import", args=[self.club.slug, job.public_id])
        return Response(ImportOut.of(job), 202, headers={"Location": location})


class ImportView(ClubView):
    @property
    def job(self) -> Job:
        return get_object_or_404(imports_of(self.club), public_id=self.kwargs["import_id"])


class ImportDetail(ImportView):
    @endpoint("getImport", role=Role.RECORDER, returns=ImportOut)
    def get(self, request: Request) -> ImportOut:
        """Read an import's progress and counts."""
        return ImportOut.of(self.job)


class ImportResults(ImportView):
    @endpoint("listImportResults", role=Role.RECORDER, query=ImportResultQuery, returns=Page[ImportResultOut])
    def get(self, request: Request) -> Page[ImportResultOut]:
        """List what became of each entry so far, in the file's order."""
        results = self.job.import_results.all()
        if status := self.read_query(ImportResultQuery).status:
            results = results.filter(status=status)
        return self.paginate(results, ImportResultOut.of, order=("number",))


class ImportCancel(ImportView):
    @endpoint("cancelImport", role=Role.RECORDER, returns=ImportOut)
    def post(self, request: Request) -> ImportOut:
        """Stop an import. What it has stored stays.

        A recorder can stop their own, and a referee anyone's.
        """
        return ImportOut.of(cancel_import(self.job, self.actor))


def _sha256(file: IO[bytes]) -> str:
    digest = sha256()
    file.seek(0)
    while chunk := file.read(CHUNK_BYTES):
        digest.update(chunk)
    return digest.hexdigest()
