"""Headings that go together, such as 甲得分 and 乙得分, and the pattern that names them: `*得分`."""

import re
from collections import defaultdict
from collections.abc import Sequence

from replays.imports.sheets.cells import fold
from replays.imports.sheets.headings import Topic, is_seat, topic_of
from replays.imports.sheets.tables import Column

_MEASURES = ("points", "place", "total", "won", "lost", "unused")
_SEPARATORS = " -_.:：/·"
# Between words, around digits and Chinese characters, and inside CamelCase.
_BOUNDARY = re.compile(r"\b|(?=[_\d\u4e00-\u9fff])|(?<=[_\d\u4e00-\u9fff])|(?<=[a-z])(?=[A-Z])")
_LONGEST_HEADING, _MOST_STARS = 60, 3

# Columns that hold one measure for each player, each with the part of its heading that tells them apart.
Family = dict[Column, str]


def families_of(columns: Sequence[Column]) -> dict[str, Family]:
    """Columns whose headings begin or end alike, by their pattern. Known measures come first, and then the largest."""
    found: defaultdict[str, Family] = defaultdict(dict)
    for column in columns:
        if len(column.heading) > _LONGEST_HEADING:
            continue
        for cut in _BOUNDARY.finditer(column.heading):
            before, after = column.heading[: cut.start()], column.heading[cut.start() :]
            if _trimmed(before) not in ("", "小", "老", "大", "阿") and _trimmed(after):  # 小王 is not 老王.
                found[f"*{after}"][column] = _trimmed(before)
                found[f"{before}*"][column] = _trimmed(after)
    patterns = [each for each in found if len(found[each]) > 1 and not is_seat(_measure(each))]
    patterns.sort(key=lambda each: (topic_in(each) not in _MEASURES, -len(found[each]), -len(each)))
    return {pattern: found[pattern] for pattern in patterns}


def measures_of(columns: Sequence[Column]) -> dict[str, Family]:
    """The families of a table that has several columns for each player, or none if its headings are plain names."""
    families = families_of(columns)
    headings = {fold(column.heading) for column in columns}
    names = {pattern: set(map(fold, family.values())) for pattern, family in families.items()}
    found: dict[str, Family] = {}
    taken: set[Column] = set()
    for pattern, family in families.items():
        # Names may well begin alike, so an unknown measure counts only if the same names come again.
        has_sibling = any(names[each] == names[pattern] and family.keys().isdisjoint(families[each]) for each in names)
        if taken.isdisjoint(family) and (topic_in(pattern) in _MEASURES or has_sibling or names[pattern] <= headings):
            found[pattern] = family
            taken.update(family)

    # The points may stand under the bare names, beside other measures.
    bare = {column: column.heading for column in columns if column not in taken and not column.topic}
    people = {name for pattern in found for name in names[pattern]}
    if found and (len(bare) > len(taken) or len(people & set(map(fold, bare.values()))) > 1):
        return found | {"*": bare}
    # Two people need a measure that is known, or is set off from their names.
    set_off = {_measure(each) for each in found if topic_in(each) or each.strip("*") != _measure(each)}
    return found if len(people) > 2 or set_off - people else {}


def topic_in(pattern: str) -> Topic | None:
    return topic_of(_measure(pattern))


def _measure(pattern: str) -> str:
    return pattern.replace("*", " ").strip(_SEPARATORS)


def matching(columns: Sequence[Column], pattern: str) -> Family:
    """The columns that a user's pattern names. Several patterns may be separated by commas."""
    for parts in ([pattern], re.split("[,，、]", pattern)):
        family = {column: name for column in columns for part in parts if (name := _match(part, column))}
        if family:
            return family
    return {}


def _match(pattern: str, column: Column) -> str:
    """The part of the heading that the stars match, or all of it if there are none. Empty if it does not match."""
    if pattern.count("*") > _MOST_STARS or len(column.heading) > 2 * _LONGEST_HEADING:
        return ""
    for heading in (column.heading, column.label):
        for text, wanted in ((heading, pattern.strip()), (fold(heading), fold(pattern))):
            # `Net-*` also finds `Net E` and `net_e`.
            loose = "[-_ ]".join(map(re.escape, re.split("[-_ ]", wanted)))
            if found := re.fullmatch(loose.replace(r"\*", "(.*)"), text, re.IGNORECASE):
                return next(filter(None, map(_trimmed, found.groups())), "") if "*" in wanted else column.heading
    return ""


def _trimmed(name: str) -> str:
    name = re.sub(r"(?:['’]s|的)$", "", name.strip(_SEPARATORS))
    is_cut = name.startswith(("(", "（")) or name.count("(") + name.count("（") != name.count(")") + name.count("）")
    return name.strip(_SEPARATORS + "()（）") if is_cut else name
