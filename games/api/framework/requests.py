"""Reading a request: its body as bytes, whatever the Content-Type, and its query string as a Struct."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar

import msgspec
from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _
from msgspec import inspect

from games.common.encodings import stated_encoding, to_utf8
from games.common.problems import BadRequest, FieldFault, TooLarge

T = TypeVar("T")

CHUNK_BYTES = 256 * 1024
# The parameter that jQuery and others add to bypass a cache.
CACHE_BUSTER = "_"
MAX_FAULTS = 20
_fields: Any = cache(msgspec.structs.fields)


def read_body(request: HttpRequest) -> bytes:
    """The whole body as UTF-8. The media type is ignored, since curl labels every body as a form."""
    body = b"".join(body_chunks(request, settings.MAX_RECORD_BYTES, "MAX_RECORD_BYTES"))
    return to_utf8(body, stated_encoding((request.content_params or {}).get("charset")))


def overriding_method(request: HttpRequest) -> str:
    """WeChat's `wx.request` cannot send a PATCH, so a POST may stand for one."""
    if request.headers["X-HTTP-Method-Override"].strip().upper() != "PATCH":
        raise BadRequest("invalid_method_override", _("X-HTTP-Method-Override can only be PATCH."))
    return "PATCH"


def refuse_content(body: bytes) -> None:
    """For a POST that takes no body. Hands sent to `finish/`, say, would otherwise be dropped without a word."""
    if b"".join(body.split()) not in (b"", b"{}", b"null"):
        raise BadRequest("unexpected_body", _("This request takes no body, so nothing was done."), pointer="")


def stated(body: msgspec.Struct) -> dict[str, Any]:
    """The fields of a body as a service's keyword arguments, without those that a PATCH left out."""
    return {name: value for name, value in msgspec.structs.asdict(body).items() if value is not msgspec.UNSET}


def body_chunks(request: HttpRequest, limit: int, limit_name: str) -> Iterator[bytes]:
    """The body piece by piece. It is refused as soon as it is known to pass `limit`, or to have been cut short."""
    length = str(request.META.get("CONTENT_LENGTH", ""))
    declared, received = int(length) if length.isdecimal() else None, 0
    if declared is not None and declared > limit:
        raise too_large(limit, limit_name)
    # Django takes a body of undeclared length for an empty one, though the server knows where it ends.
    unframed = "HTTP_TRANSFER_ENCODING" in request.META or request.META.get("SERVER_PROTOCOL", "").startswith("HTTP/2")
    stream = request.META["wsgi.input"] if declared is None and unframed else request
    try:
        while chunk := stream.read(CHUNK_BYTES):
            received += len(chunk)
            if received > limit:
                raise too_large(limit, limit_name)
            yield chunk
    except OSError as error:
        raise _cut_short() from error
    if declared is not None and received < declared:
        raise _cut_short()


def _cut_short() -> BadRequest:
    return BadRequest("incomplete_body", _("The connection ended before the whole body arrived. Send it again."))


def too_large(limit: int, limit_name: str) -> TooLarge:
    detail = _("The body is over the limit of %(limit)s bytes (%(name)s).") % {
        "limit": f"{limit:,}",
        "name": f"ZONGYANG_{limit_name}",
    }
    return TooLarge("too_large", detail, limit=limit)


def refuse_nul(query: QueryDict) -> None:
    """PostgreSQL cannot compare text with a NUL in it, so none gets as far as a filter."""
    for name, values in query.lists():
        if any("\0" in value for value in values):
            raise BadRequest("invalid_query", _("This cannot hold a control character."), pointer=_pointer(name))


def refuse_strays(query: QueryDict, shapes: Iterable[type]) -> None:
    """Refuse unknown and repeated parameters. If ignored, a misspelt `dry_run` would store a file."""
    if not query:
        return
    fields = {field.encode_name: field for shape in shapes for field in _fields(shape)}
    faults = []
    for name, values in query.lists():
        if name not in fields and name != CACHE_BUSTER:
            faults.append(FieldFault(_pointer(name), "unknown_parameter", _unknown(name[:60], list(fields))))
        elif name in fields and len(set(values)) > 1 and not _is_list(fields[name].type):
            message = _("“%(name)s” takes only one value.") % {"name": name}
            faults.append(FieldFault(_pointer(name), "repeated_parameter", message))
    _refuse_any(faults[:MAX_FAULTS])


def read_query(query: QueryDict, shape: type[T]) -> T:
    """An empty parameter counts as left out, since that is how a form sends a blank field."""
    values: dict[str, Any] = {}
    faults = []
    for field in _fields(shape):
        name = field.encode_name
        given = [value for value in query.getlist(name) if value]
        if field.default is False:
            given = query.getlist(name)  # A bare `?dry_run` is refused, so that it never means false.
        if not given:
            if field.required:
                faults.append(FieldFault(_pointer(name), "required", _("“%(name)s” is required.") % {"name": name}))
            continue
        try:
            text = given if _is_list(field.type) else given[-1]
            values[field.name] = msgspec.convert(text, field.type, strict=False)
        except msgspec.ValidationError:
            message = _("“%(name)s” must be %(expected)s.") % {"name": name, "expected": _expected(_kind(field.type))}
            faults.append(FieldFault(_pointer(name), "invalid_value", message))
    _refuse_any(faults)
    return shape(**values)


def _refuse_any(faults: list[FieldFault]) -> None:
    if faults:
        raise BadRequest("invalid_query", " ".join(fault.message for fault in faults), errors=faults)


def _unknown(name: str, known: list[str]) -> str:
    if not known:
        return _("“%(name)s” is not a parameter here. This request takes none.") % {"name": name}
    nearest_first = get_close_matches(name.lower(), known, n=len(known), cutoff=0)
    message = _("“%(name)s” is not a parameter here. These are: %(known)s.")
    return message % {"name": name, "known": ", ".join(nearest_first)}


def _is_list(annotation: Any) -> bool:
    return isinstance(_kind(annotation), inspect.CollectionType)


def _pointer(name: str) -> str:
    return "/" + name.replace("~", "~0").replace("/", "~1")


def _kind(annotation: Any) -> inspect.Type:
    kind = inspect.type_info(annotation)
    while isinstance(kind, inspect.Metadata | inspect.UnionType):
        kind = kind.type if isinstance(kind, inspect.Metadata) else kind.types[0]
    return kind


def _expected(kind: inspect.Type) -> str:
    match kind:
        case inspect.CollectionType():
            return _expected(kind.item_type)
        case inspect.LiteralType():
            return _("one of %(choices)s") % {"choices": ", ".join(map(str, kind.values))}
        case inspect.EnumType():
            return _("one of %(choices)s") % {"choices": ", ".join(str(member.value) for member in kind.cls)}
        case inspect.BoolType():
            return _("one of %(choices)s") % {"choices": "true, false"}
        case inspect.DateType():
            return _("a date such as 2026-03-14")
        case inspect.IntType(ge=int(low), le=int(high)):
            return _("a whole number from %(low)d to %(high)d") % {"low": low, "high": high}
        case inspect.IntType(ge=int(low)):
            return _("a whole number of at least %(low)d") % {"low": low}
        case inspect.IntType():
            return _("a whole number")
    return _("in the form that the API's schema gives")
