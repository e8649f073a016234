"""What release 1.0 gave, and the comparison with what today's code gives."""

import gzip
import json
from functools import cache
from pathlib import Path

from tests.release_1_0.surface import ANY_TEXT

ROOT = Path(__file__).parents[2]
FIXTURE = ROOT / "tests/fixtures/release-1.0"
CLUB = "/api/v1/clubs/riverside/"


def unpacked(name):
    return gzip.decompress((FIXTURE / f"{name}.gz").read_bytes())


@cache
def pinned(name):
    return json.loads(unpacked(f"{name}.json"))


def answer_to(path):
    return next(each["content"] for each in pinned("answers")["stored"] if each["path"] == path)


def losses(old, new, where="", *, lists_grow=False):
    """Where `new` fails to hold all of `old`. Objects may gain keys, and the engine's version may rise."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from losses(value, new[key], f"{where}/{key}", lists_grow=lists_grow)
            else:
                yield f"{where}/{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if lists_grow:
            for value in old:
                if all(any(losses(value, other, lists_grow=True)) for other in new):
                    yield f"{where} has lost {value!r:.200}"
        elif len(old) != len(new):
            yield f"{where} had {len(old)} entries, and has {len(new)}"
        else:
            for index, (before, after) in enumerate(zip(old, new, strict=True)):
                yield from losses(before, after, f"{where}/{index}")
    elif not _same(old, new, where):
        yield f"{where} was {old!r:.200}, and is {new!r:.200}"


def _same(old, new, where):
    if isinstance(old, str) and isinstance(new, str):
        if old == ANY_TEXT:
            return bool(new)
        if where.endswith("/engine"):
            return [*map(int, new.split("."))] >= [*map(int, old.split("."))]
    return old == new and isinstance(old, bool) == isinstance(new, bool)


def assert_none(faults):
    faults = list(faults)
    assert not faults, f"{len(faults)} differences from release 1.0:\n" + "\n".join(faults[:40])
