"""The few ways in which a table's columns could hold players and figures. `suggest` lets the sums choose."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import combinations, groupby, pairwise

from django.conf import settings
from django.utils import translation

from games.transfer import sheets
from replays.imports.sheets.cells import figure_in, fold, name_in, outcome_in
from replays.imports.sheets.figures import SAMPLE_ROWS, balances, stack_of
from replays.imports.sheets.grid import cell_at
from replays.imports.sheets.headings import Topic, is_seat, seat_in, topic_of
from replays.imports.sheets.mapping import MAX_PLAYERS, MIN_PLAYERS, SEATS, ColumnMapping, ColumnRole, SheetOptions
from replays.imports.sheets.tables import CellKind, Column, Table

_MEASURES = (Topic.POINTS, Topic.PLACE, Topic.TOTAL, Topic.WON, Topic.LOST, Topic.OTHER)
_WINDS = re.compile(r"[eswn]|east|south|west|north|[东東南西北]家?")
_SEPARATORS = " -_.:：/·"
# Between words, around digits and Chinese characters, and inside CamelCase.
_BOUNDARY = re.compile(r"\b|(?=[_\d\u4e00-\u9fff])|(?<=[_\d\u4e00-\u9fff])|(?<=[a-z])(?=[A-Z])")
_LONGEST_HEADING, _MOST_STARS = 60, 3
_MOST_SUSPECTS, _MOST_CHANGES, _LINES_A_COLUMN = 10, 3, 5

# Columns that hold one measure for each player, each with the part of its heading that tells them apart.
Family = dict[Column, str]


@dataclass(frozen=True)
class Layout:
    """`doubt` is how far it goes against the headings, which breaks ties. `points` is the option that picks it."""

    roles: dict[Column, ColumnMapping]
    points: str = ""
    doubt: float = 0

    def having(self, role: ColumnRole) -> list[Column]:
        return [column for column, mapped in self.roles.items() if mapped.role is role]


def layouts_of(table: Table, options: SheetOptions) -> list[list[Layout]]:
    """By kind. Of two kinds that balance equally well, the earlier is the likelier."""
    if ours := _our_own(table):
        return [[ours]]
    wanted = (fold(options.date_column), fold(options.name_column))
    figures = [
        each
        for each in table.having(CellKind.FIGURE, CellKind.EMPTY)
        if not each.heading or fold(each.heading) not in wanted
    ]
    results = {column: ColumnMapping(ColumnRole.RESULTS) for column in table.having(CellKind.RESULTS)}
    kinds = [list(_wide(table, figures, options))]
    if not table.grid.is_turned:
        filled = [column for column in figures if column.values]
        kinds = [list(_seats(table, filled, options)), list(_long(table, filled, options)), *kinds]
    return [kind for kind in (*kinds, [Layout(results)] if results else []) if kind]


def _our_own(table: Table) -> Layout | None:
    """The `games` and `hands` spreadsheets that we write, in either language and from any release."""
    keys = {column: key for column in table.columns if (key := _our_headings().get(fold(column.heading)))}
    if not set(keys.values()) >= {"id", "played_at", "state", "ranked", "player_1", "points_1"}:
        return None
    roles = {role.value: role for role in ColumnRole if role is not ColumnRole.POINTS} | {"played_at": ColumnRole.DATE}
    roles |= {
        key: ColumnRole.NAME if key.startswith("player_") else ColumnRole.POINTS
        for key in keys.values()
        if key[-1].isdigit()
    }
    return Layout({each: ColumnMapping(roles.get(keys.get(each, ""), ColumnRole.UNUSED)) for each in table.columns})


@cache
def _our_headings() -> dict[str, str]:
    found: dict[str, str] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            headings = sheets.headings() | sheets.seat_headings(range(1, MAX_PLAYERS + 1))
            found |= {fold(heading): key for key, heading in headings.items()}
    return found


def _seats(table: Table, figures: list[Column], options: SheetOptions) -> Iterator[Layout]:
    """Several columns of names, each with a column of figures."""
    for doubt, names in enumerate(_name_columns(table, figures)):
        rest, count = [column for column in figures if column not in names], len(names)
        sets = {pattern: list(family) for pattern, family in reversed(_families(rest).items())}
        sets |= {
            each.heading: [other for other in rest if other.heading == each.heading] for each in rest if each.heading
        }
        plain = [column for column in rest if column.topic in (None, Topic.POINTS)]
        beside = [column for column in rest if any(column.index == name.index + 1 for name in names)]
        after = [column for column in plain if column.index > names[-1].index]
        loose = [beside, plain, *(after[at : at + count] for at in range(0, len(after), count))]
        sets = {",".join(column.heading for column in each): each for each in loose} | sets
        if options.points:
            chosen = list(matching(rest, options.points))
            sets = {options.points: chosen if len(chosen) == count else [each for each in chosen if each in plain]}
        for chosen_tuple, pattern in {
            tuple(each): pattern for pattern, each in sets.items() if len(each) == count
        }.items():
            # Columns that say their seat are paired by it, whatever their order.
            by_seat = {seat_in(name.heading): name for name in names}
            are_seated = len(by_seat) == count and by_seat.keys() == {seat_in(each.heading) for each in chosen_tuple}
            owners = [by_seat[seat_in(each.heading)] for each in chosen_tuple] if are_seated else names
            roles = dict.fromkeys(names, ColumnMapping(ColumnRole.NAME))
            for column, owner in zip(chosen_tuple, owners, strict=True):
                roles[column] = ColumnMapping(ColumnRole.POINTS, of=table.grid.label(owner.index))
            yield Layout(roles, pattern, doubt + _doubt(topic_of(_measure(pattern))))


def _name_columns(table: Table, figures: Sequence[Column]) -> Iterator[list[Column]]:
    texts = [
        each for each in table.having(CellKind.TEXT) if not all(_WINDS.fullmatch(fold(cell)) for cell in each.values)
    ]
    headed = [column for column in texts if is_seat(column.heading) or topic_of(column.label) is Topic.NAME]
    filled = [column for column in table.columns if column.values]
    unknown = [column for column in texts if column.topic is None]
    found = [
        headed,
        headed[:-1] if headed and headed[-1].topic is Topic.NAME else [],  # A table of standings may stand beside.
        [column for column in texts if column in headed or column.topic is Topic.WINNER],  # Winner, 2nd, 3rd, 4th
        [one for one, after in pairwise(filled) if one in unknown and after.kind is CellKind.FIGURE],
        *(list(run) for is_text, run in groupby(filled, unknown.__contains__) if is_text),
        # Players may go by numbers.
        *(list(each) for pattern, each in _families(figures).items() if topic_of(_measure(pattern)) is Topic.NAME),
    ]
    for names in dict.fromkeys(map(tuple, found)):
        people = {fold(name) for column in names for name in column.values}
        head_figures = sum(fold(column.heading) in people for column in figures) > 1
        are_shared = len(people) < sum(len(column.values) for column in names)
        is_likely = set(names) <= set(headed) or are_shared or (len(names) > 2 and not _has_players(figures, names))
        if (
            MIN_PLAYERS <= len(names) <= MAX_PLAYERS
            and is_likely
            and not head_figures
            and not any(each.has_losses for each in names)
        ):
            yield list(names)


def _has_players(figures: Sequence[Column], names: Sequence[Column]) -> bool:
    """Whether the figures stand together under what look like people's names."""
    measured = {
        each for pattern, family in _families(figures).items() if topic_of(_measure(pattern)) for each in family
    }
    people = [each for each in figures if each.heading and not each.topic and seat_in(each.heading) is None]
    return len(set(people) - measured) > 1 and not any(names[0].index < each.index < names[-1].index for each in people)


def _long(table: Table, figures: list[Column], options: SheetOptions) -> Iterator[Layout]:
    """One column of names, with a column of points, or one each for wins and losses."""
    names = [column for column in table.columns if column.topic is Topic.NAME and column.values]
    # Of a name and an id, the name comes first.
    names = sorted(names, key=lambda each: (each.kind is not CellKind.TEXT, "id" in fold(each.heading)))[:1] or [
        column
        for column in table.having(CellKind.TEXT)
        if column.topic is None and not all(_WINDS.fullmatch(fold(cell)) or outcome_in(cell) for cell in column.values)
    ]
    if options.name_column:
        names = named(table, options.name_column)
    won, lost = ([each for each in table.columns if each.topic is topic][:1] for topic in (Topic.WON, Topic.LOST))
    for name in names[:_MOST_SUSPECTS]:
        rest = [column for column in figures if column is not name]
        for column in list(matching(rest, options.points) if options.points else rest)[: 2 * _MOST_SUSPECTS]:
            roles = {name: ColumnMapping(ColumnRole.NAME), column: ColumnMapping(ColumnRole.POINTS)}
            yield Layout(
                roles, column.heading or table.grid.label(column.index), _doubt(column.topic) + (not name.topic)
            )
        if won and lost and not options.points:
            roles = {
                name: ColumnMapping(ColumnRole.NAME),
                won[0]: ColumnMapping(ColumnRole.WON),
                lost[0]: ColumnMapping(ColumnRole.LOST),
            }
            yield Layout(roles, doubt=0.5 + (not name.topic))


def _wide(table: Table, figures: list[Column], options: SheetOptions) -> Iterator[Layout]:
    """A column for each player, or several."""
    # A player's cells may be mistyped. That must refuse their rows, not leave the player out.
    mistyped = [column for column in table.having(CellKind.TEXT, CellKind.DATE) if _is_mistyped(column, figures)]
    columns = sorted([*figures, *mistyped], key=lambda column: column.index)
    headed = [column for column in columns if column.heading]
    if options.points.strip() not in ("", "*"):
        chosen = matching(headed, options.points)
        players = {each: name for each, name in chosen.items() if name == each.heading or not _is_sum(each, name)}
        yield from [_players(players, options.points)] if len(players) >= MIN_PLAYERS else []
        return
    measures = _measures([column for column in headed if column.topic in (None, Topic.TOTAL)])
    by_topic = {topic_of(_measure(pattern)): family for pattern, family in measures.items()}
    if (won := by_topic.get(Topic.WON)) and (lost := by_topic.get(Topic.LOST)):
        roles = {
            each: ColumnMapping(role, player=name)
            for role, family in ((ColumnRole.WON, won), (ColumnRole.LOST, lost))
            for each, name in family.items()
        }
        yield Layout(roles)
    for pattern, family in measures.items():
        if pattern == "*" or not options.points:
            yield _players(family, pattern, _doubt(topic_of(_measure(pattern))))
    for chosen_players, doubt in () if measures else _subsets(table, columns, options.start or 0):
        yield _players(
            {each: each.heading for each in chosen_players}, ",".join(each.heading for each in chosen_players), doubt
        )


def _is_sum(column: Column, name: str) -> bool:
    return column.topic is not None or topic_of(name) is not None


def _players(family: Family, points: str, doubt: float = 0) -> Layout:
    return Layout(
        {each: ColumnMapping(ColumnRole.PLAYER, player=name_in(name)) for each, name in family.items()}, points, doubt
    )


def _is_mistyped(column: Column, figures: Sequence[Column]) -> bool:
    players = [each.index for each in figures if each.values and each.topic is None]
    is_among_them = bool(players) and players[0] < column.index < players[-1] and column.values.total() < 3
    count = sum(count for cell, count in column.values.items() if figure_in(cell) is not None)
    return column.kind is CellKind.TEXT and not column.topic and (is_among_them or 5 * count >= column.values.total())


def _is_surname(column: Column) -> bool:
    """周 and 庄 also head weeks and dealers, but those are never negative."""
    return len(column.heading) == 1 and column.topic in (Topic.OTHER, Topic.DEALER) and column.has_losses


def _subsets(table: Table, columns: Sequence[Column], start: int) -> Iterator[tuple[list[Column], float]]:
    """The sets of columns that balance best. Each departure from the headings must pay for itself in games."""
    players = [column for column in columns if column.heading and (column.topic is None or _is_surname(column))]
    last = max((column.index for column in players), default=0)
    costs: dict[Column, float] = {}
    for column in (each for each in columns if each.values and each.topic is not Topic.FEE):
        if column in players:
            costs[column] = 0.6 + column.has_losses
        elif column.topic is not Topic.TOTAL or column.index < last:  # A sum could balance any row.
            costs[column] = 0.4 if column.heading else 0.5
    suspects = sorted(costs, key=lambda column: (costs[column], -column.index))[:_MOST_SUSPECTS]
    lines = table.lines[:SAMPLE_ROWS]
    for column in suspects:
        lines += [line for line in table.lines[SAMPLE_ROWS:] if cell_at(line[1], column.index)][:_LINES_A_COLUMN]
    rows = [
        {each: figure for each in columns if (figure := figure_in(cell_at(cells, each.index)))} for _at, cells in lines
    ]
    scored: defaultdict[tuple[float, ...], list[tuple[list[Column], float]]] = defaultdict(list)
    for changes in (each for size in range(_MOST_CHANGES + 1) for each in combinations(suspects, size)):
        chosen = set(players).symmetric_difference(changes)
        if (size := sum(bool(column.values) for column in chosen)) < MIN_PLAYERS and (
            changes or len(chosen) < MIN_PLAYERS or not size
        ):
            continue
        cost = sum(map(costs.__getitem__, changes)) + (size < SEATS and not chosen >= set(players)) * (SEATS - size)
        games: list[list[Decimal]] = [[row[each] for each in row if each in chosen] for row in rows]
        count, balanced = sum(map(bool, games)), sum(balances(game, start) for game in games)
        evidence = [each - cost if 2 * each >= count and each > cost else 0 for each in (balanced, stack_of(games)[1])]
        scored[(*evidence, -cost)].append((sorted(chosen, key=lambda column: column.index), cost))
        if not changes and balanced == count:
            break
    yield from scored[max(scored)] if scored else ()


def _measures(columns: Sequence[Column]) -> dict[str, Family]:
    """The families of a table that has several columns for each player, or none if its headings are plain names."""
    families = _families(columns)
    headings = {fold(column.heading) for column in columns}
    names = {pattern: frozenset(map(fold, family.values())) for pattern, family in families.items()}
    found: dict[str, Family] = {}
    taken: set[Column] = set()
    for pattern, family in families.items():
        # Names may well begin alike, so an unknown measure counts only if the same names come with another.
        has_sibling = any(
            names[other] == names[pattern] and family.keys().isdisjoint(families[other]) for other in names
        )
        if taken.isdisjoint(family) and (
            topic_of(_measure(pattern)) in _MEASURES or has_sibling or names[pattern] <= headings
        ):
            found[pattern] = family
            taken.update(family)
    bare = {column: column.heading for column in columns if column not in taken and not column.topic}
    people = {name for pattern in found for name in names[pattern]}
    if found and (len(bare) > len(taken) or len(people & set(map(fold, bare.values()))) > 1):
        return found | {"*": bare}
    # 小王, 小李, 老王 and 老李 are four people.
    is_doubtful = len(people) < 3 and all(
        _measure(pattern) in ("小", "老", "大", "阿", *people) or not _is_set_off(pattern) for pattern in found
    )
    return {} if is_doubtful else found


def _is_set_off(pattern: str) -> bool:
    return topic_of(_measure(pattern)) is not None or pattern.strip("*") != _measure(pattern)


def _families(columns: Sequence[Column]) -> dict[str, Family]:
    """Columns whose headings begin or end alike, by their pattern. Known measures come first, and then the largest."""
    found: defaultdict[str, Family] = defaultdict(dict)
    for column in (each for each in columns if len(each.heading) <= _LONGEST_HEADING):
        for cut in sorted({each.start() for each in _BOUNDARY.finditer(column.heading)}):
            before, after = column.heading[:cut], column.heading[cut:]
            if _trimmed(before) and _trimmed(after):
                found[f"*{after}"][column], found[f"{before}*"][column] = _trimmed(before), _trimmed(after)
    patterns = [pattern for pattern in found if len(found[pattern]) > 1 and not is_seat(_measure(pattern))]
    patterns.sort(key=lambda each: (topic_of(_measure(each)) not in _MEASURES, -len(found[each]), -len(each)))
    return {pattern: found[pattern] for pattern in patterns}


def _measure(pattern: str) -> str:
    return pattern.replace("*", " ").strip(_SEPARATORS)


def _doubt(topic: Topic | None) -> float:
    """Any unknown measure may be the points. Places and cumulative totals seldom are."""
    return 0 if topic in (Topic.POINTS, None) else 2 if topic is Topic.TOTAL else 3


def named(table: Table, name: str) -> list[Column]:
    """The column that a user means, by its heading or its letter."""
    headed = [column for column in table.columns if fold(name) in (fold(column.heading), fold(column.label))]
    return (headed or [each for each in table.columns if fold(name) == fold(table.grid.label(each.index))])[:1]


def matching(columns: Sequence[Column], pattern: str) -> Family:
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
    if name.startswith(("(", "（")) or name.count("(") + name.count("（") != name.count(")") + name.count("）"):
        name = name.strip(_SEPARATORS + "()（）")
    return name
