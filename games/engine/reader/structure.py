"""Finds every place where JSON does not fit a type. msgspec itself stops at the first."""

from difflib import get_close_matches
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
from msgspec import inspect

from games.engine.reader.faults import Faults, step
from games.engine.texts import Message, excerpt

_fields = cache(msgspec.structs.fields)


def salvage(value: Any, kind: Any, pointer: str, faults: Faults) -> Any:
    """`value` as `kind`, with a placeholder for each faulty part so that later checks can go on."""
    if kind is msgspec.Raw:
        return msgspec.Raw(msgspec.json.encode(value))
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        pass
    if type(value) is float and value.is_integer():
        return salvage(int(value), kind, pointer, faults)
    for option, constrained in _options(kind):
        origin = get_origin(option)
        if option is msgspec.Raw:
            return salvage(value, option, pointer, faults)
        if isinstance(value, dict) and _is_struct(option):
            return _salvage_struct(value, option, pointer, faults)
        if isinstance(value, dict) and origin is dict:
            return _salvage_dict(value, option, pointer, faults)
        if isinstance(value, list) and origin in (list, tuple) and _length_fits(value, constrained):
            member = get_args(option)[0]
            return [
                inner if type(inner) is member else salvage(inner, member, step(pointer, index), faults)
                for index, inner in enumerate(value)
            ]
    got = Message("got.list", count=len(value)) if isinstance(value, list) else _shown(value)
    faults.add(pointer, "invalid_value", parts=[_expected(inspect.type_info(kind)), got])
    return _placeholder(kind)


def refuse_key(key: str, known: list[str], pointer: str, faults: Faults) -> None:
    nearest = get_close_matches(key[:60].lower(), known, n=1, cutoff=0.65)
    if nearest:
        faults.add(step(pointer, key), "unknown_key", key=excerpt(key), nearest=nearest[0])
    else:
        faults.add(step(pointer, key), "unknown_key.none_near", key=excerpt(key))


def _salvage_struct(value: dict[str, Any], kind: Any, pointer: str, faults: Faults) -> Any:
    fields = {field.encode_name: field for field in _fields(kind)}
    config = kind.__struct_config__
    known = [*fields, config.tag_field] if config.tag_field else list(fields)
    for key in value if config.forbid_unknown_fields else ():
        if key not in known:
            refuse_key(key, known, pointer, faults)
    members = {}
    for key, field in fields.items():
        if key in value:
            members[field.name] = salvage(value[key], field.type, step(pointer, key), faults)
        elif field.required:
            faults.add(step(pointer, key), "required", key=key)
            members[field.name] = _placeholder(field.type)
    return kind(**members)


def _salvage_dict(value: dict[str, Any], kind: Any, pointer: str, faults: Faults) -> dict[str, Any]:
    keys, member = get_args(kind)
    known = [key for key in get_args(keys) if isinstance(key, str)]
    kept = {}
    for key, inner in value.items():
        if known and key not in known:
            refuse_key(key, known, pointer, faults)
        else:
            kept[key] = salvage(inner, member, step(pointer, key), faults)
    return kept


def _options(kind: Any) -> list[tuple[Any, Any]]:
    """Each alternative of a union, both bare and with its constraints."""
    bare = get_args(kind)[0] if get_origin(kind) is Annotated else kind
    if get_origin(bare) in (Union, UnionType):
        return [option for member in get_args(bare) for option in _options(member)]
    return [(bare, kind)]


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, msgspec.Struct)


def _length_fits(value: list[Any], kind: Any) -> bool:
    metas = get_args(kind)[1:] if get_origin(kind) is Annotated else ()
    return all((meta.min_length or 0) <= len(value) <= (meta.max_length or len(value)) for meta in metas)


def _placeholder(kind: Any) -> Any:
    options = [option for option, _ in _options(kind)]
    if NoneType in options:
        return None
    if _is_struct(options[0]):
        return _salvage_struct({}, options[0], "", Faults())
    empty = get_origin(options[0]) or options[0]
    return empty() if empty in (int, bool, str, list, tuple, dict) else ""


def _shown(value: object) -> Message:
    if isinstance(value, dict):
        return Message("got.object")
    return Message("got.value", text=excerpt(msgspec.json.encode(value).decode()))


def _expected(info: inspect.Type) -> Message:
    match info:
        case inspect.Metadata():
            return _expected(info.type)
        case inspect.UnionType():
            return _expected(next(option for option in info.types if not isinstance(option, inspect.NoneType)))
        case inspect.LiteralType(values=(int(only),)):
            return Message("expected.integer.only", number=only)
        case inspect.LiteralType():
            return Message("expected.choice", choices=[str(choice) for choice in info.values])
        case inspect.EnumType():
            return Message("expected.choice", choices=[str(choice.value) for choice in info.cls])
        case inspect.IntType(ge=int(least), le=int(most)):
            return Message("expected.integer.between", least=least, most=most)
        case inspect.IntType(ge=int(least)):
            return Message("expected.integer.from", least=least)
        case inspect.StrType(pattern=str(pattern)):
            return Message("expected.text.pattern", pattern=pattern)
        case inspect.StrType(max_length=int(most)):
            return Message("expected.text.between", least=info.min_length or 0, most=most)
        case inspect.CollectionType(max_length=int(most)) if info.min_length == most:
            return Message("expected.list.of", count=most)
        case inspect.CollectionType(max_length=int(most)):
            return Message("expected.list.between", least=info.min_length or 0, most=most)
    return Message(next((code for kinds, code in _PLAIN.items() if isinstance(info, kinds)), "expected.object"))


_PLAIN: dict[type | tuple[type, ...], str] = {
    inspect.IntType: "expected.integer",
    inspect.FloatType: "expected.number",
    inspect.BoolType: "expected.boolean",
    inspect.StrType: "expected.text",
    inspect.DateType: "expected.date",
    inspect.DateTimeType: "expected.time",
    inspect.UUIDType: "expected.id",
    (inspect.CollectionType, inspect.TupleType): "expected.list",
}
