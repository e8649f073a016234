"""A file that is sent as the whole body, or in a multipart form. Either way it ends up on disk, not in memory."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, NamedTuple

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from games.api.bodies import body_chunks
from games.problems import BadRequest

Form = tuple[QueryDict, "MultiValueDict[str, UploadedFile]"]


class Received(NamedTuple):
    file: IO[bytes]
    name: str
    fields: QueryDict


@contextmanager
def receive(request: HttpRequest) -> Iterator[Received]:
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
                yield Received(body, "", QueryDict())
                return
            fields, files = _parse_form(request, body)
        sent = [cleanup.enter_context(file) for name in files for file in files.getlist(name)]
        if len(sent) != 1:
            raise BadRequest("one_file", _("Send exactly one file. Several can go in a zip."), pointer="/file")
        yield Received(sent[0], sent[0].name or "", fields)


def _parse_form(request: HttpRequest, body: IO[bytes]) -> Form:
    headers = request.META | {"CONTENT_LENGTH": body.tell()}
    body.seek(0)
    try:
        return MultiPartParser(headers, body, [TemporaryFileUploadHandler()], "utf-8").parse()
    except (MultiPartParserError, SuspiciousOperation) as error:
        raise BadRequest("invalid_form", _("The multipart form cannot be read.")) from error
