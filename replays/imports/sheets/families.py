"""Families of columns that hold one measure for each player, such as `Net-E` … `Net-N` or `甲 得分` … `丁 得分`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import fold, quoted
from replays.imports.sheets.headings import Topic, is_seat, topic_of
from replays.imports.sheets.options import Answer, Question, Undecided
from replays.imports.sheets.tables import Column, Table

MAX_STARS = 3
_SEPARATORS = " -_.:：/·"
_MAX_HEADING = 60
_MEASURES = (Topic.POINTS, Topic.PLACE, Topic.TOTAL, Topic.OTHER)
# Between words, around digits and Chinese characters, and inside CamelCase.
_BOUNDARY = re.compile(r"\b|(?=[_\d\u4e00-\u9fff])|(?<=[_\d\u4e00-\u9fff])|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class Family:
    """`members` gives each column with the part of its heading that the pattern's `*` stands for."""

    pattern: str
    members: dict[Column, str]

    @property
    def measure(self) -> str:
        return self.pattern.replace("*", " ").strip(_SEPARATORS)

    @property
    def topic(self) -> Topic | None:
        topic = topic_of(self.measure)
        return topic if topic in _MEASURES else None

    @property
    def names(self) -> frozenset[str]:
        return frozenset(map(fold, self.members.values()))

    @property
    def holds_places(self) -> bool:
        places = {str(place) for place in range(1, len(self.members) + 1)}
        if self.topic is None:
            return all(column.values.keys() <= places for column in self.members)
        return self.topic is Topic.PLACE


def families_of(columns: Sequence[Column]) -> list[Family]:
    """Columns whose headings begin or end alike. The largest come first, and those with a known measure before all."""
    found: defaultdict[str, dict[Column, str]] = defaultdict(dict)
    for column in columns:
        for pattern, name in _splits(column.heading):
            found[pattern][column] = name
    families = [Family(pattern, members) for pattern, members in found.items() if len(members) > 1]
    families = [family for family in families if family.measure and not is_seat(family.measure)]
    families.sort(key=lambda family: (family.topic is None, -len(family.members), -len(family.measure)))
    return families


def disjoint(families: Sequence[Family]) -> list[Family]:
    taken: set[Column] = set()
    kept = []
    for family in families:
        if taken.isdisjoint(family.members):
            kept.append(family)
            taken.update(family.members)
    return kept


def matching(columns: Sequence[Column], pattern: str) -> Family:
    """The columns that a user's pattern names. Several patterns may be separated by commas."""
    for parts in ([pattern], re.split("[,，、]", pattern)):
        members = {column: name for part in parts for column in columns if (name := _match(part, column))}
        if members:
            return Family(pattern, dict(sorted(members.items(), key=lambda member: member[0].index)))
    return Family(pattern, {})


def only_one(table: Table, families: Sequence[Family]) -> Family:
    """The family that holds the points. Places and cumulative totals are no rivals; any other measure is."""
    rivals = [family for family in families if not family.holds_places and family.topic is not Topic.OTHER]
    rivals = [family for family in rivals if family.topic is not Topic.TOTAL] or rivals
    if len(rivals) == 1:
        return rivals[0]
    rivals = sorted(rivals or families, key=lambda family: next(iter(family.members)).index)
    firsts = [next(iter(family.members)) for family in rivals]
    cells = _(", ").join(f"{table.heading_cell(column)} “{quoted(column.heading)}”" for column in firsts)
    choices = [Answer(each.pattern, _(", ").join(column.heading for column in each.members)) for each in rivals]
    raise Undecided(
        Question("points", _("Which columns hold the points? It could be %(cells)s.") % {"cells": cells}, choices)
    )


def _splits(heading: str) -> Iterator[tuple[str, str]]:
    if len(heading) > _MAX_HEADING:
        return
    for cut in sorted({found.start() for found in _BOUNDARY.finditer(heading)}):
        before, after = heading[:cut], heading[cut:]
        if _trimmed(before) and _trimmed(after):
            yield f"*{after}", _trimmed(before)
            yield f"{before}*", _trimmed(after)


def _match(pattern: str, column: Column) -> str:
    """The part of the heading that the stars match, or all of it if there are none. Empty if it does not match."""
    pieces = pattern.strip().split("*")
    if len(pieces) > MAX_STARS + 1 or len(column.heading) > 2 * _MAX_HEADING:
        return ""
    for heading in (column.heading, column.label):
        for text, words in ((heading, pieces), (fold(heading), map(fold, pieces))):
            if found := re.fullmatch("(.*)".join(map(_loosely, words)), text, re.IGNORECASE):
                return next(filter(None, map(_trimmed, found.groups())), "" if found.groups() else column.heading)
    return ""


def _loosely(piece: str) -> str:
    """`Net-*` also finds `Net E` and `net_e`."""
    return "[-_ ]".join(map(re.escape, re.split("[-_ ]", piece)))


def _trimmed(name: str) -> str:
    name = re.sub(r"(?:['’]s|的)$", "", name.strip(_SEPARATORS))
    if name.startswith(("(", "（")) or name.count("(") + name.count("（") != name.count(")") + name.count("）"):
        name = name.strip(_SEPARATORS + "()（）")
    return name
