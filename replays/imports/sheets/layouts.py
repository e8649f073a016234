"""The few ways in which a table's columns could hold players and figures. `suggest` lets the sums choose."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, groupby, islice, pairwise, permutations
from typing import NamedTuple, get_args

from django.conf import settings
from django.utils import translation

from games.transfer import sheets
from replays.imports.sheets.cells import figure_in, fold, name_in, outcome_in
from replays.imports.sheets.figures import SAMPLE_ROWS, balances, stack_of
from replays.imports.sheets.grid import cell_at
from replays.imports.sheets.headings import Topic, is_seat, says, seat_in, side_of, topic_of
from replays.imports.sheets.mapping import PLAYERS, SEATS, ColumnMapping, ColumnRole, SheetOptions
from replays.imports.sheets.tables import Column, SheetTable

_MEASURES = ("points", "place", "total", "won", "lost", "unused")
_SEPARATORS = " -_.:：/·"
# Between words, around digits and Chinese characters, and inside CamelCase.
_BOUNDARY = re.compile(r"\b|(?=[_\d\u4e00-\u9fff])|(?<=[_\d\u4e00-\u9fff])|(?<=[a-z])(?=[A-Z])")
_LONGEST_HEADING, _MOST_STARS = 60, 3
_MOST_SUSPECTS, _MOST_CHANGES, _LINES_A_COLUMN = 10, 3, 5
_NAME = ColumnMapping("name")

# Columns that hold one measure for each player, each with the part of its heading that tells them apart.
Family = dict[Column, str]


class Layout(NamedTuple):
    """`doubt` is how far it goes against the headings, which breaks ties. `points` is the option that picks it."""

    roles: dict[Column, ColumnMapping]
    points: str = ""
    doubt: float = 0

    def having(self, *roles: ColumnRole) -> list[Column]:
        return [column for column, mapped in self.roles.items() if mapped.role in roles]


def layouts_of(table: SheetTable, options: SheetOptions) -> list[list[Layout]]:
    """By kind. Of two kinds that balance equally well, the earlier is the likelier."""
    ours = {each: _our_headings().get(fold(each.heading), "unused") for each in table.columns}
    if set(ours.values()) >= {"id", "date", "state", "ranked", "name", "points"}:
        return [[Layout({column: ColumnMapping(role) for column, role in ours.items()})]]
    wanted = {fold(options.date_column), fold(options.name_column)} - {""}
    figures = [each for each in table.having("figure", "empty") if fold(each.heading) not in wanted]
    filled = [column for column in figures if column.values and table.grid.direction == "down"]
    chat = Layout(dict.fromkeys(table.having("results"), ColumnMapping("results")))
    kinds = _seats(table, filled, options.points), _long(table, filled, options), _wide(table, figures, options), [chat]
    return [found for kind in kinds if (found := [layout for layout in kind if layout.roles])]


@cache
def _our_headings() -> dict[str, ColumnRole]:
    """Of the `games` and `hands` spreadsheets that we write, in either language and from any release."""
    found: dict[str, ColumnRole] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            ours, seats = sheets.headings(), sheets.seat_headings(range(1, PLAYERS.stop))
            found |= {fold(ours[role]): role for role in get_args(ColumnRole) if role in ours and role != "points"}
            found |= {fold(each): "name" if key.startswith("player") else "points" for key, each in seats.items()}
            found[fold(ours["played_at"])] = "date"
    return found


def _seats(table: SheetTable, figures: list[Column], points: str) -> Iterator[Layout]:
    """Several columns of names, each with a column of figures. Or a winner, a loser and what was paid."""
    for doubt, names in enumerate(_name_columns(table, figures)):
        rest, count = [column for column in figures if column not in names], len(names)
        plain = [column for column in rest if column.topic in (None, "points")]
        beside = [column for column in rest if any(column.index == name.index + 1 for name in names)]
        after = [column for column in plain if column.index > names[-1].index]
        loose = [beside, plain, *(after[at : at + count] for at in range(0, len(after), count))]
        sets = {",".join(column.heading for column in each): each for each in loose}
        sets |= {pattern: list(family) for pattern, family in reversed(_families(rest).items())}
        sets |= {one.heading: [each for each in rest if each.heading == one.heading] for one in rest if one.heading}
        if points:
            matched = list(_matching(rest, points))
            sets = {points: matched if len(matched) == count else [each for each in matched if each in plain]}
        for chosen, pattern in {tuple(each): pattern for pattern, each in sets.items() if len(each) == count}.items():
            # Columns that say their seat are paired by it, whatever their order.
            by_seat = {seat_in(name.heading): name for name in names}
            are_seated = len(by_seat) == count and by_seat.keys() == {seat_in(each.heading) for each in chosen}
            owners = [by_seat[seat_in(each.heading)] for each in chosen] if are_seated else names
            roles = dict.fromkeys(names, _NAME)
            for each, owner in zip(chosen, owners, strict=True):
                is_lost = -1 in (side_of(each.heading), side_of(owner.heading))
                roles[each] = ColumnMapping("lost" if is_lost else "points", of=owner.key)
            yield Layout(roles, pattern, doubt + _doubt(_topic(pattern)))
        paid = [column for column in rest if column.topic in (None, "points", "won", "lost")]
        if sorted(side_of(name.heading) for name in names) == [-1, 1] and len(paid) == 1:
            payer = min(names, key=lambda name: side_of(name.heading))
            yield Layout(dict.fromkeys(names, _NAME) | {paid[0]: ColumnMapping("paid", of=payer.key)})


def _name_columns(table: SheetTable, figures: Sequence[Column]) -> Iterator[list[Column]]:
    texts = [each for each in table.having("text") if not all(says(cell, "wind") for cell in each.values)]
    headed = [column for column in texts if is_seat(column.heading) or topic_of(column.label) == "name"]
    filled, unknown = [each for each in table.columns if each.values], [each for each in texts if not each.topic]
    sides = [column for column in texts if side_of(column.heading)]
    found = [
        headed,
        headed[:-1] if headed and headed[-1].topic == "name" else [],  # A table of standings may stand beside.
        [column for column in texts if column in headed or column.topic == "winner"],  # Winner, 2nd, 3rd, 4th
        [one for one, after in pairwise(filled) if one in unknown and after.kind == "figure"],
        *(list(run) for is_text, run in groupby(filled, unknown.__contains__) if is_text),
        *(list(each) for pattern, each in _families(figures).items() if _topic(pattern) == "name"),  # as numbers
        sides,
    ]
    measured = {each for pattern, family in _families(figures).items() if _topic(pattern) for each in family}
    players = [each for each in figures if each.heading and not each.topic and seat_in(each.heading) is None]
    for names in (list(each) for each in dict.fromkeys(map(tuple, found)) if len(each) in PLAYERS and figures):
        people = {fold(name) for column in names for name in column.values}
        are_shared = len(people) < sum(len(column.values) for column in names)
        # The figures may instead stand together, under what look like people's names.
        are_together = not any(names[0].index < each.index < names[-1].index for each in players)
        is_wide = are_together and len(set(players) - measured) > 1
        is_likely = set(names) <= set(headed) or names == sides or are_shared or (len(names) > 2 and not is_wide)
        head_figures = sum(fold(column.heading) in people for column in figures) > 1
        if is_likely and not head_figures and not any(each.has_losses for each in names):
            yield names


def _long(table: SheetTable, figures: list[Column], options: SheetOptions) -> Iterator[Layout]:
    """One column of names, with a column of points, or one each for wins and losses."""
    headed = [column for column in table.columns if column.topic == "name" and column.values]
    # Of a name and an id, the name comes first.
    headed.sort(key=lambda each: (each.kind != "text", "id" in fold(each.heading)))
    texts = (each for each in table.having("text") if not all(says(v, "wind") or outcome_in(v) for v in each.values))
    names = headed[:1] or [column for column in texts if not column.topic]
    for name in table.named(options.name_column) if options.name_column else names[:_MOST_SUSPECTS]:
        rest, doubt = [column for column in figures if column is not name], not name.topic
        for each in list(_matching(rest, options.points) if options.points else rest)[: 2 * _MOST_SUSPECTS]:
            roles = {name: _NAME, each: ColumnMapping("points")}
            yield Layout(roles, each.heading or each.key, doubt + _doubt(each.topic))
        for won, lost in () if options.points else permutations(rest[:_MOST_SUSPECTS], 2):
            if (signs := side_of(won.heading) - side_of(lost.heading)) > 0:  # One heading can tell which is which.
                roles = {name: _NAME, won: ColumnMapping("won"), lost: ColumnMapping("lost")}
                yield Layout(roles, doubt=doubt + 1 / signs)


def _wide(table: SheetTable, figures: list[Column], options: SheetOptions) -> Iterator[Layout]:
    """A column for each player, or several."""
    columns = [each for each in table.columns if each in figures or _is_mistyped(each, figures)]
    headed = [column for column in columns if column.heading]
    if options.points.strip() not in ("", "*"):
        chosen = _matching(headed, options.points).items()
        players = {each: name for each, name in chosen if name == each.heading or not (each.topic or topic_of(name))}
        yield Layout(_roles(players) if len(players) >= PLAYERS.start else {}, options.points)
        return
    measures = _measures([column for column in headed if column.topic in (None, "total")])
    by_topic = {_topic(pattern): family for pattern, family in measures.items()}
    if "won" in by_topic and "lost" in by_topic:
        yield Layout(_roles(by_topic["won"], "won") | _roles(by_topic["lost"], "lost"))
    for pattern, family in measures.items():
        if pattern == "*" or not options.points:
            yield Layout(_roles(family), pattern, _doubt(_topic(pattern)))
    # Ann Lee and Ann Wu may be two people, and not two measures of Ann.
    yield from () if any(by_topic) else _subsets(table, columns, options.start or 0, doubt=bool(measures))


def _roles(family: Family, role: ColumnRole = "player") -> dict[Column, ColumnMapping]:
    return {each: ColumnMapping(role, player=name_in(name)) for each, name in family.items()}


def _is_mistyped(column: Column, figures: Sequence[Column]) -> bool:
    """A player's cells may be mistyped. That must refuse their rows, not leave the player out."""
    players = [each.index for each in figures if each.values and each.topic is None]
    is_among_them = bool(players) and players[0] < column.index < players[-1] and column.values.total() < 3
    count = sum(count for cell, count in column.values.items() if figure_in(cell) is not None)
    return column.kind == "text" and not column.topic and (is_among_them or 5 * count >= column.values.total())


def _subsets(table: SheetTable, columns: Sequence[Column], start: int, doubt: float) -> list[Layout]:
    """The sets of columns that balance best. Each departure from the headings must pay for itself in games."""
    # 周 and 庄 also head weeks and dealers, but those are never negative.
    surnames = [each for each in columns if len(each.heading) == 1 and each.topic in ("unused", "dealer")]
    players = {each for each in columns if (each.heading and not each.topic) or (each in surnames and each.has_losses)}
    last, costs = max((column.index for column in players), default=0), dict[Column, float]()
    for column in (each for each in columns if each.values and each.topic != "fee"):
        if column in players:
            costs[column] = 0.9 if column.has_losses else 0.6
        elif column.topic != "total" or column.index < last:  # A sum could balance any row.
            costs[column] = 0.4 if column.heading else 0.5
    suspects = sorted(costs, key=lambda column: (costs[column], -column.index))[:_MOST_SUSPECTS]
    lines = table.lines[:SAMPLE_ROWS]
    for column in suspects:
        lines += islice((line for line in table.lines[SAMPLE_ROWS:] if cell_at(line[1], column.index)), _LINES_A_COLUMN)
    rows = [{each: n for each in columns if (n := figure_in(cell_at(cells, each.index)))} for _at, cells in lines]
    for (at, _cells), row in zip(lines, rows, strict=True) if "red" in table.grid.marks else ():
        signed = {each: -abs(n) if table.grid.is_marked("red", at, each.index) else n for each, n in row.items()}
        row |= signed if min(row.values(), default=0) > 0 and not start else {}
    scored: defaultdict[tuple[float, ...], list[Layout]] = defaultdict(list)
    for changes in (each for size in range(_MOST_CHANGES + 1) for each in combinations(suspects, size)):
        chosen = {each: each.heading for each in columns if (each in players) != (each in changes)}
        size = sum(bool(column.values) for column in chosen)
        if not size or (size if changes else len(chosen)) < PLAYERS.start:
            continue
        cost = sum(map(costs.__getitem__, changes)) + (size < SEATS and not players <= {*chosen}) * (SEATS - size)
        games = [[figure for each, figure in row.items() if each in chosen] for row in rows]
        count, (stack, near) = sum(map(bool, games)), stack_of(games)
        # Among so many sets of columns, some come near a stack by chance.
        balanced, stacked = (sum(balances(game, each) for game in games) for each in (start, stack))
        evidence = [each - cost if 2 * each >= count and each > cost else 0 for each in (balanced, min(near, stacked))]
        scored[(*evidence, -cost)].append(Layout(_roles(chosen), ",".join(chosen.values()), cost + doubt))
        if not changes and balanced == count:
            break
    return scored[max(scored, default=())]


def _measures(columns: Sequence[Column]) -> dict[str, Family]:
    """The families of a table that has several columns for each player, or none if its headings are plain names."""
    families, headings = _families(columns), {fold(column.heading) for column in columns}
    names = {pattern: frozenset(map(fold, family.values())) for pattern, family in families.items()}
    found, taken = dict[str, Family](), set[Column]()
    for pattern, family in families.items():
        # Names may well begin alike, so an unknown measure counts only if the same names come with another.
        has_sibling = any(names[each] == names[pattern] and family.keys().isdisjoint(families[each]) for each in names)
        if taken.isdisjoint(family) and (_topic(pattern) in _MEASURES or has_sibling or names[pattern] <= headings):
            found[pattern] = family
            taken.update(family)
    bare = {column: column.heading for column in columns if column not in taken and not column.topic}
    people = {name for pattern in found for name in names[pattern]}
    if found and (len(bare) > len(taken) or len(people & set(map(fold, bare.values()))) > 1):
        return found | {"*": bare}
    set_off = {_measure(each) for each in found if _topic(each) or each.strip("*") != _measure(each)}
    return found if len(people) > 2 or set_off - people else {}


def _families(columns: Sequence[Column]) -> dict[str, Family]:
    """Columns whose headings begin or end alike, by their pattern. Known measures come first, and then the largest."""
    found: defaultdict[str, Family] = defaultdict(dict)
    for column in (each for each in columns if len(each.heading) <= _LONGEST_HEADING):
        for cut in sorted({each.start() for each in _BOUNDARY.finditer(column.heading)}):
            before, after = column.heading[:cut], column.heading[cut:]
            if _trimmed(before) not in ("", "小", "老", "大", "阿") and _trimmed(after):  # 小王 is not 老王.
                found[f"*{after}"][column], found[f"{before}*"][column] = _trimmed(before), _trimmed(after)
    patterns = [pattern for pattern in found if len(found[pattern]) > 1 and not is_seat(_measure(pattern))]
    patterns.sort(key=lambda each: (_topic(each) not in _MEASURES, -len(found[each]), -len(each)))
    return {pattern: found[pattern] for pattern in patterns}


def _measure(pattern: str) -> str:
    return pattern.replace("*", " ").strip(_SEPARATORS)


def _topic(pattern: str) -> Topic | None:
    return topic_of(_measure(pattern))


def _doubt(topic: Topic | None) -> float:
    """Any unknown measure may be the points. Places and cumulative totals seldom are."""
    return 0 if topic in ("points", None) else 2 if topic == "total" else 3


def _matching(columns: Sequence[Column], pattern: str) -> Family:
    """The columns that a user's pattern names. Several patterns may be separated by commas."""
    for parts in ([pattern], re.split("[,，、]", pattern)):
        if members := {column: name for column in columns for part in parts if (name := _match(part, column))}:
            return members
    return {}


def _match(pattern: str, column: Column) -> str:
    """The part of the heading that the stars match, or all of it if there are none. Empty if it does not match."""
    pieces = pattern.strip().split("*")
    if len(pieces) > _MOST_STARS + 1 or len(column.heading) > 2 * _LONGEST_HEADING:
        return ""
    for heading in (column.heading, column.label):
        for text, words in ((heading, pieces), (fold(heading), map(fold, pieces))):
            # `Net-*` also finds `Net E` and `net_e`.
            loose = ("[-_ ]".join(map(re.escape, re.split("[-_ ]", word))) for word in words)
            if found := re.fullmatch("(.*)".join(loose), text, re.IGNORECASE):
                return next(filter(None, map(_trimmed, found.groups())), "" if found.groups() else column.heading)
    return ""


def _trimmed(name: str) -> str:
    name = re.sub(r"(?:['’]s|的)$", "", name.strip(_SEPARATORS))
    is_cut = name.startswith(("(", "（")) or name.count("(") + name.count("（") != name.count(")") + name.count("）")
    return name.strip(_SEPARATORS + "()（）") if is_cut else name
