"""Query strings as Structs. Unknown parameters are ignored, and an empty one counts as left out."""

from typing import Any, TypeVar

import msgspec
from django.http import QueryDict
from django.utils.translation import gettext as _
from msgspec import inspect

from games.problems import BadRequest, FieldFault

T = TypeVar("T")


def refuse_nul(query: QueryDict) -> None:
    """PostgreSQL cannot compare text with a NUL in it, so none gets as far as a filter."""
    for name, values in query.lists():
        if any("\0" in value for value in values):
            raise BadRequest("invalid_query", _("This cannot hold a control character."), pointer=_pointer(name))


def read_query(query: QueryDict, shape: type[T]) -> T:
    values: dict[str, Any] = {}
    faults = []
    for field in msgspec.structs.fields(shape):  # type: ignore[arg-type]
        name = field.encode_name
        given = [value for value in query.getlist(name) if value]
        if not given:
            if field.required:
                faults.append(FieldFault(_pointer(name), "required", _("“%(name)s” is required.") % {"name": name}))
            continue
        kind = _kind(field.type)
        try:
            text = given if isinstance(kind, inspect.CollectionType) else given[-1]
            values[field.name] = msgspec.convert(text, field.type, strict=False)
        except msgspec.ValidationError:
            message = _("“%(name)s” must be %(expected)s.") % {"name": name, "expected": _expected(kind)}
            faults.append(FieldFault(_pointer(name), "invalid_value", message))
    if faults:
        raise BadRequest("invalid_query", " ".join(fault.message for fault in faults), errors=faults)
    return shape(**values)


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
