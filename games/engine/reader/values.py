"""Checks on single values that their types cannot express."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from functools import reduce
from typing import Any

import msgspec

from games.engine.reader.faults import Faults, step
from games.engine.reader.structure import salvage
from games.engine.reader.syntax import nested_deeper
from games.engine.record import Limits, Record
from games.engine.rules import DEFAULT_VARIANT, ITEM_IDS, MOST_OWN_ITEMS, RULE_TYPES, VARIANTS, write_out
from games.engine.seating import Seating
from games.engine.texts import Message, excerpt

# Control characters, and the line separators and direction overrides that can also disguise text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_SAFE_INTEGER = 2**53 - 1  # RFC 8785 has no exact form for a larger one
_LONG_NUMBER = re.compile(rb"\d{16}|\de")


def _check_text(text: str | None, pointer: str, faults: Faults) -> None:
    if text and (found := _CONTROL.search(text)):
        faults.add(pointer, "control_character", text=excerpt(text[max(found.start() - 30, 0) :]))


def check_seat(seat: int | None, seating: Seating, pointer: str, faults: Faults) -> bool:
    if seat is None or seat < seating.size:
        return True
    faults.add(pointer, "invalid_value.seat", count=seating.size, most=seating.size - 1, number=seat)
    return False


def check_details(record: Record, limits: Limits, faults: Faults) -> None:
    """Its players, title and the like. The time is rewritten as ISO 8601."""
    for seat, name in enumerate(record.players):
        pointer = f"/players/{seat}"
        if not name.strip():
            faults.add(pointer, "blank_name")
        elif len(name) > limits.name_length:
            faults.add(pointer, "name_too_long", limit=limits.name_length)
        elif name in record.players[:seat]:
            faults.add(pointer, "duplicate_player", text=excerpt(name))
        else:
            _check_text(name, pointer, faults)
    _check_text(record.title, "/title", faults)
    _check_text(record.external_id, "/external_id", faults)
    if (typed := record.played_at) is not None:
        record.played_at = iso_time(typed)
        if record.played_at is None:
            faults.add("/played_at", "invalid_time", text=excerpt(typed))
    if record.metadata is not None:
        check_metadata(record.metadata, "/metadata", limits, faults)


def check_metadata(metadata: dict[str, Any], pointer: str, limits: Limits, faults: Faults) -> None:
    written = msgspec.json.encode(metadata)
    if len(written) > limits.metadata_bytes:
        faults.add(pointer, "metadata_too_large", limit=limits.metadata_bytes)
    elif written.count(b"{") + written.count(b"[") > 1 and nested_deeper(metadata, limits.depth - pointer.count("/")):
        faults.add(pointer, "too_deep", limit=limits.depth)
    elif _LONG_NUMBER.search(written):
        for path in _numbers_beyond(_SAFE_INTEGER, metadata):
            faults.add(reduce(step, path, pointer), "unsafe_number")


def check_rules(stated: dict[str, Any], pointer: str, limits: Limits, faults: Faults) -> dict[str, Any]:
    """Returns the house rules, or if they are faulty just their variant."""
    variant = stated.get("variant", DEFAULT_VARIANT)
    if variant not in VARIANTS:
        got = Message("got.value", text=excerpt(msgspec.json.encode(variant).decode()))
        faults.add(step(pointer, "variant"), "invalid_value", parts=[Message("expected.choice", choices=VARIANTS), got])
        faults.refuse()  # nothing about a hand can be checked without its variant
    if stated:
        rules = salvage(stated, RULE_TYPES[variant], pointer, faults)
        for path in _numbers_beyond(limits.rule_value, {key: getattr(rules, key, None) for key in stated}):
            faults.add(reduce(step, path, pointer), "value_too_large", limit=limits.rule_value)
        _check_own_items(getattr(rules, "own_items", {}), step(pointer, "own_items"), limits, faults)
        if faults.any_under(pointer):
            return {"variant": variant}
        # As read, so that 2.0 is kept as 2.
        stated.update({key: value for key, value in write_out(rules).items() if key in stated})
    return stated


def _check_own_items(items: dict[str, int], pointer: str, limits: Limits, faults: Faults) -> None:
    if len(items) > MOST_OWN_ITEMS:
        faults.add(pointer, "too_many_items", limit=MOST_OWN_ITEMS)
        return
    for name in items:
        if name in ITEM_IDS:
            faults.add(step(pointer, name), "reserved_name", text=name)
        elif not name.strip():
            faults.add(step(pointer, name), "blank_name.item")
        elif len(name) > limits.name_length:
            faults.add(step(pointer, name), "name_too_long", limit=limits.name_length)
        else:
            _check_text(name, step(pointer, name), faults)


def _numbers_beyond(limit: int, container: Any) -> Iterator[tuple[str | int, ...]]:
    """The path of each number beyond the limit. For speed, no pointer is built for the other values."""
    for key, inner in container.items() if isinstance(container, dict) else enumerate(container):
        if type(inner) in (int, float) and abs(inner) > limit:
            yield (key,)
        elif type(inner) in (dict, list, tuple):
            yield from ((key, *path) for path in _numbers_beyond(limit, inner))


_ZONE = r"Z|[+-]\d\d(?::?\d\d)?"
_ISO = re.compile(rf"(19|2\d)\d\d-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{{1,9}})?)?({_ZONE})?)?", re.ASCII)
_TYPED = re.compile(
    rf"""(?P<year>(?:19|2\d)\d\d) \s*[-/.年]\s* (?P<month>\d\d?) \s*[-/.月]\s* (?P<day>\d\d?)(?!\d) \s*[日号]?
    (?: [\sT,]* (?P<period>上午|早上|下午|晚上)? \s*
        (?P<hour>\d\d?) (?: [:时点](?P<minute>\d\d) (?: [:分](?P<second>\d\d)秒? | 分 )? | [时点] )
        \s* (?P<meridiem>AM|PM)? \s* (?P<zone>{_ZONE})?
    )?""",
    re.ASCII | re.VERBOSE,
)
_LONGEST = 64


def iso_time(text: str) -> str | None:
    """A year-first date, with or without a time, as ISO 8601. None if it is not one.

    Text that is ISO 8601 already is returned as it is, so that its record keeps its digest.
    """
    written = text if _ISO.fullmatch(text) else _rewritten(text) if len(text) <= _LONGEST else None
    try:
        return written if written and datetime.fromisoformat(written) else None
    except ValueError:
        return None


def _rewritten(text: str) -> str | None:
    plain = " ".join(unicodedata.normalize("NFKC", text).upper().split())
    if _ISO.fullmatch(plain):
        return plain
    if not (typed := _TYPED.fullmatch(plain)):
        return None
    date = f"{typed['year']}-{typed['month']:0>2}-{typed['day']:0>2}"
    if typed["hour"] is None:
        return date
    hour, period = int(typed["hour"]), typed["period"] or typed["meridiem"]
    if period == "晚上" and not (5 <= hour < 12 or hour >= 17):
        return None  # "晚上12点" or "晚上1点" may mean the next day
    if period in ("下午", "晚上", "PM") and hour < 12:
        hour += 12
    elif period in ("上午", "早上", "AM") and hour >= 12:
        if period != "AM" or hour > 12:
            return None
        hour = 0
    return f"{date}T{hour:02}:{typed['minute'] or '00'}:{typed['second'] or '00'}{typed['zone'] or ''}"
