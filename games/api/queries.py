"""Query strings as Structs. An empty parameter counts as left out, as a form sends it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from django.http import QueryDict
from django.utils.translation import gettext as _
from msgspec import inspect

from games.problems import BadRequest, FieldFault

T = TypeVar("T")

# What jQuery and others add to get past a cache.
CACHE_BUSTER = "_"
MOST_FAULTS = 20


def refuse_nul(query: QueryDict) -> None:
    """PostgreSQL cannot compare text with a NUL in it, so none gets as far as a filter."""
    for name, values in query.lists():
        if any("\0" in value for value in values):
            raise BadRequest("invalid_query", _("This cannot hold a control character."), pointer=_pointer(name))


def refuse_strays(query: QueryDict, shapes: Iterable[type]) -> None:
    """A misspelt filter that was ignored would give everything, and a misspelt `dry_run` would store a file."""
    if not query:
        return
    fields = {field.encode_name: field for shape in shapes for field in msgspec.structs.fields(shape)}
    faults = []
    for name, values in query.lists():
        if name not in fields and name != CACHE_BUSTER:
            faults.append(FieldFault(_pointer(name), "unknown_parameter", _unknown(name[:60], list(fields))))
        elif name in fields and len(set(values)) > 1 and not _is_list(fields[name].type):
            message = _("“%(name)s” takes only one value.") % {"name": name}
            faults.append(FieldFault(_pointer(name), "repeated_parameter", message))
    _refuse_any(faults[:MOST_FAULTS])


def read_query(query: QueryDict, shape: type[T]) -> T:
    values: dict[str, Any] = {}
    faults = []
    for field in msgspec.structs.fields(shape):  # type: ignore[arg-type]
        name = field.encode_name
        given = [value for value in query.getlist(name) if value]
        if field.default is False:
            given = query.getlist(name)  # A bare `?dry_run` is not a way to say no.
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
