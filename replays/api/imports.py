"""Importing a file, and following the job that does it."""

from hashlib import sha256
from typing import IO

from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.base import ClubView
from games.api.bodies import CHUNK_BYTES
from games.api.endpoints import Download, endpoint
from games.api.pagination import Page
from games.api.queries import read_query, refuse_strays
from games.envelope.lines import MEDIA_TYPE
from games.models import Role
from replays.api.import_shapes import ImportOut, ImportQuery, ImportResultOut, ImportResultQuery
from replays.api.uploads import receive
from replays.models.jobs import Job
from replays.services.imports import cancel_import, imports_of, staged_import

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
        with receive(request._request) as (file, name, fields):
            asked = request.query_params.copy()
            for field, values in fields.lists():
                if field != "csrfmiddlewaretoken":
                    asked.appendlist(field, values[-1])
            refuse_strays(asked, [ImportQuery])
            query = read_query(asked, ImportQuery)
            sent = f"{query.dry_run}:{_sha256(file)}" if self.idempotency_key else ""
            with staged_import(self.club, self.actor, file, name=query.name or name, dry_run=query.dry_run) as start:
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
