"""What changed between two records, as a JSON Patch (RFC 6902) that also says what each value was."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import msgspec

from games import engine

Operation = dict[str, Any]


def diff(before: engine.Record, after: engine.Record) -> list[Operation]:
    """`add`, `remove` and `replace` operations, of which the last two carry the `old` value."""
    old, new = (msgspec.json.decode(engine.canonical_json(record)) for record in (before, after))
    return diff_values(old, new)


def diff_values(old: Any, new: Any) -> list[Operation]:
    return list(_changes("", old, new))


def _changes(path: str, old: Any, new: Any) -> Iterator[Operation]:
    if _text(old) == _text(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _object_changes(path, old, new)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_changes(path, old, new)
    else:
        yield {"op": "replace", "path": path, "value": new, "old": old}


def _object_changes(path: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Operation]:
    for key in sorted(old.keys() | new.keys()):
        here = f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
        if key not in new:
            yield {"op": "remove", "path": here, "old": old[key]}
        elif key not in old:
            yield {"op": "add", "path": here, "value": new[key]}
        else:
            yield from _changes(here, old[key], new[key])


def _list_changes(path: str, old: list[Any], new: list[Any]) -> Iterator[Operation]:
    """Lines the lists up first, so that a forgotten move is one `add`, not a change to every move after it."""
    if len(old) == len(new) and not all(isinstance(each, dict) for each in old):
        spans = [(0, len(old), 0, len(new))]  # Seats, deltas and walls are compared place by place.
    else:
        matcher = SequenceMatcher(None, [_text(each) for each in old], [_text(each) for each in new])
        spans = [(a, b, c, d) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]
    for old_start, old_end, new_start, new_end in spans:
        paired = min(old_end - old_start, new_end - new_start)
        for step in range(paired):
            yield from _changes(f"{path}/{new_start + step}", old[old_start + step], new[new_start + step])
        for value in old[old_start + paired : old_end]:
            yield {"op": "remove", "path": f"{path}/{new_start + paired}", "old": value}
        for place in range(new_start + paired, new_end):
            yield {"op": "add", "path": f"{path}/{place}", "value": new[place]}


def _text(value: Any) -> bytes:
    """Python holds `1 == True`; JSON does not."""
    return msgspec.json.encode(value)
