"""Request bodies as bytes. The Content-Type is ignored, since curl calls everything a form."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.encodings import to_utf8
from games.problems import BadRequest, TooLarge

CHUNK_BYTES = 256 * 1024


def read_body(request: HttpRequest) -> bytes:
    """The whole body as UTF-8, whichever encoding it came in."""
    return to_utf8(b"".join(body_chunks(request, settings.MAX_RECORD_BYTES, "MAX_RECORD_BYTES")))


def refuse_content(body: bytes) -> None:
    """For a POST that takes no body. Hands sent to `finish/`, say, would otherwise be dropped without a word."""
    if b"".join(body.split()) not in (b"", b"{}", b"null"):
        raise BadRequest("unexpected_body", _("This request takes no body, so nothing was done."), pointer="")


def stated(body: msgspec.Struct) -> dict[str, Any]:
    """The fields of a body as a service's keyword arguments, without those that a PATCH left out."""
    return {name: value for name, value in msgspec.structs.asdict(body).items() if value is not msgspec.UNSET}


def body_chunks(request: HttpRequest, limit: int, limit_name: str) -> Iterator[bytes]:
    """The body piece by piece. It is refused as soon as it is known to pass `limit`, or to have been cut short."""
    declared = _declared_length(request)
    if declared is not None and declared > limit:
        raise too_large(limit, limit_name)
    stream = _stream(request, declared)
    received = 0
    while chunk := _read(stream):
        received += len(chunk)
        if received > limit:
            raise too_large(limit, limit_name)
        yield chunk
    if declared is not None and received < declared:
        raise _cut_short()


def _declared_length(request: HttpRequest) -> int | None:
    try:
        return int(request.META["CONTENT_LENGTH"])
    except (KeyError, ValueError):
        return None


def _stream(request: HttpRequest, declared: int | None) -> Any:
    # Django takes a body of undeclared length for an empty one, though the server knows where it ends.
    unframed = "HTTP_TRANSFER_ENCODING" in request.META or request.META.get("SERVER_PROTOCOL", "").startswith("HTTP/2")
    return request.META["wsgi.input"] if declared is None and unframed else request


def _read(stream: Any) -> bytes:
    try:
        return bytes(stream.read(CHUNK_BYTES))
    except OSError as error:
        raise _cut_short() from error


def _cut_short() -> BadRequest:
    return BadRequest("incomplete_body", _("The connection ended before the whole body arrived. Send it again."))


def too_large(limit: int, limit_name: str) -> TooLarge:
    detail = _("The body is over the limit of %(limit)s bytes (%(name)s).") % {
        "limit": f"{limit:,}",
        "name": f"ZONGYANG_{limit_name}",
    }
    return TooLarge("too_large", detail, limit=limit)
