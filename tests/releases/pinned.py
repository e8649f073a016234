"""What the releases gave, and the comparison with what today's code gives."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

from django.utils.functional import cached_property

from tests.releases.contents import ANY_TEXT

FIXTURES = Path(__file__).parents[1] / "fixtures/releases"
CLUB = "/api/v1/clubs/riverside/"


@dataclass
class Release:
    name: str
    migrations: dict

    def unpacked(self, name):
        return gzip.decompress((FIXTURES / self.name / f"{name}.gz").read_bytes())

    @cached_property
    def known(self):
        return json.loads(self.unpacked("known.json"))

    @cached_property
    def answers(self):
        return json.loads(self.unpacked("answers.json"))

    def answer_to(self, path):
        return next(each["content"] for each in self.answers["stored"] if each["path"] == path)


RELEASES = {
    "1.0": Release("1.0", {"games": "0001_initial", "replays": "0001_initial"}),
    "1.1": Release("1.1", {"games": "0008_meets_and_share_links", "replays": "0004_ratings"}),
}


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
    assert not faults, f"{len(faults)} differences from the release:\n" + "\n".join(faults[:40])
