"""Checks on the JSON itself: size, syntax, nesting and duplicate keys."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, TypeVar

import msgspec

from games.engine.reader.faults import Faults, Unreadable, step
from games.engine.record import Limits
from games.engine.texts import excerpt

T = TypeVar("T")

_SMALL = 100_000  # bytes; input this short is cheap to parse whatever it holds


def json_bytes(data: bytes | Mapping[str, Any], limits: Limits) -> bytes:
    """The input as JSON that is within the size limits."""
    if not isinstance(data, bytes):
        try:
            data = msgspec.json.encode(data)
        except RecursionError:
            raise Unreadable.because("too_deep", limit=limits.depth) from None
        except (TypeError, ValueError) as error:
            raise Unreadable.because("invalid_json.value", detail=excerpt(str(error), 100)) from None
    if len(data) > limits.record_bytes:
        raise Unreadable.because("too_large", limit=limits.record_bytes)
    if len(data) > _SMALL:
        # A few megabytes of "{}," would take gigabytes once parsed, so count before parsing.
        room = limits.hands * (limits.moves + 100) + _SMALL
        if data.count(b"{") + data.count(b"[") > room or data.count(b",") > 4 * room:
            raise Unreadable.because("too_large.values", hands=limits.hands, moves=limits.moves)
    return data


def parse_json(data: bytes, limits: Limits, faults: Faults) -> Any:
    try:
        value = msgspec.json.decode(data)
    except RecursionError:
        raise Unreadable.because("too_deep", limit=limits.depth) from None
    except UnicodeDecodeError:
        raise Unreadable.because("invalid_encoding") from None
    except msgspec.ValidationError:
        raise Unreadable.because("invalid_json.number") from None
    except msgspec.DecodeError as error:
        raise _syntax_error(data, str(error)) from None
    if nested_deeper(value, limits.depth):
        raise Unreadable.because("too_deep", limit=limits.depth)
    if not kept_every_key(data, value):
        _find_duplicates(json.loads(data, object_pairs_hook=tuple, parse_int=str, parse_float=str), [], faults)
    return value


def with_whole_numbers(value: T) -> T:
    """Parsed JSON with 14.0 as 14. JSON does not tell them apart, and spreadsheets write the first."""
    whole: T = _decode_whole(msgspec.json.encode(value))
    return whole


def _whole(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_decode_whole = msgspec.json.Decoder(float_hook=_whole).decode


def kept_every_key(data: bytes, decoded: object) -> bool:
    """True if no key was given twice: dropping a duplicate would leave fewer colons in the re-encoded value."""
    return b"\\u003" not in data and data.count(b":") == msgspec.json.encode(decoded).count(b":")


def nested_deeper(value: object, depth: int) -> bool:
    level: list[Any] = [value] if isinstance(value, dict | list) else []
    for _ in range(depth):
        level = [inner for outer in level for inner in _members(outer) if type(inner) in (dict, list)]
        if not level:
            break
    return bool(level)


def _members(container: dict[str, Any] | list[Any]) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container


def _find_duplicates(value: tuple[tuple[str, Any], ...] | list[Any], path: list[str | int], faults: Faults) -> None:
    """Objects come as tuples of their pairs. For speed, a pointer is built only when there is a fault."""
    if isinstance(value, tuple) and len(value) > 1 and len(dict(value)) < len(value):
        for key, count in Counter(key for key, _ in value).items():
            if count > 1:
                faults.add(reduce(step, [*path, key], ""), "duplicate_key", key=excerpt(key))
    pairs: Iterable[tuple[str | int, Any]] = enumerate(value) if isinstance(value, list) else ()
    for place, inner in value if isinstance(value, tuple) else pairs:
        if inner and type(inner) in (tuple, list):
            path.append(place)
            _find_duplicates(inner, path, faults)
            path.pop()


def _syntax_error(data: bytes, detail: str) -> Unreadable:
    if not data.strip():
        return Unreadable.because("invalid_json.empty")
    try:
        data.decode()
    except UnicodeDecodeError:
        return Unreadable.because("invalid_encoding")
    found = re.search(r"\(byte (\d+)\)", detail)
    if not found:
        return Unreadable.because("invalid_json.truncated")
    offset = int(found[1])
    line_start = data.rfind(b"\n", 0, offset) + 1
    return Unreadable.because(
        "invalid_json",
        line=data.count(b"\n", 0, offset) + 1,
        column=len(data[line_start:offset].decode(errors="ignore")) + 1,
        text=excerpt(data[max(line_start, offset - 12) : offset + 24].decode(errors="ignore")),
    )
