"""Suggesting a mapping by evidence: of a table's few possible readings, the one under which its games balance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeVar

from django.utils.translation import gettext as _
from msgspec.structs import replace

from replays.imports.sheets.cells import figure_in, fold, is_error, outcome_in, quoted
from replays.imports.sheets.dates import date_in, date_in_title, month_in_title, years_in_title
from replays.imports.sheets.figures import SAMPLE_ROWS, are_winners_only, balances, figures_in, stack_of
from replays.imports.sheets.grid import Grid, cell_at, digest_of
from replays.imports.sheets.headings import Topic, is_numbered, may_date_the_play
from replays.imports.sheets.layouts import Layout, layouts_of, named
from replays.imports.sheets.mapping import (
    FIGURES,
    MAX_PLAYERS,
    MIN_PLAYERS,
    Answer,
    ColumnMapping,
    ColumnRole,
    LineMapping,
    Question,
    Settings,
    SheetMapping,
    SheetOptions,
    TableMapping,
    once_each,
)
from replays.imports.sheets.overlaps import leave_out_extras
from replays.imports.sheets.read import grid_named
from replays.imports.sheets.rows import RowReader
from replays.imports.sheets.tables import CellKind, Column, Table, table_at, tables_across, tables_down
from replays.imports.sheets.totals import find_other_lines

T = TypeVar("T")
_BY_TOPIC = {
    topic: ColumnRole[topic.name]
    for topic in Topic
    if topic.name in ("YEAR", "MONTH", "HAND", "TITLE", "REMARK", "WINNER", "DEALER", "STREAK", "FEE")
}


class Evidence(NamedTuple):
    """Counts of figures in games that balance, and else in games that share out a stack or have only a winner."""

    balanced: int = 0
    plausible: int = 0


@dataclass
class Candidate:
    """A reading of one table, and what it leaves open."""

    table: Table
    mapping: TableMapping
    evidence: Evidence = Evidence()  # noqa: RUF009 (it is immutable)
    layout: Layout | None = None
    is_red: bool = False
    games: int = 0
    questions: list[Question] = field(default_factory=list)


def suggest(
    grids: Sequence[Grid],
    options: SheetOptions,
    given: SheetMapping | None = None,
    remembered: SheetMapping | None = None,
) -> tuple[SheetMapping, list[Question]]:
    """A `given` mapping for this very file stands, and is only completed. One for another file goes by headings."""
    digest = digest_of([(grid.name, grid.lines) for grid in grids])
    earlier = given or SheetMapping()
    if not given and remembered and _has_same_headings(grids, remembered):
        earlier = replace(remembered, default_date=None, as_written=None)  # These were said of one month's rows.
    stated = {name: value for name in Settings.__struct_fields__ if (value := getattr(options, name)) is not None}
    mapping = replace(earlier, tables=[], digest=digest, **stated)
    options = replace(options, **{name: getattr(mapping, name) for name in Settings.__struct_fields__})
    is_exact = bool(given and given.tables and given.digest in ("", digest))
    if is_exact:
        found = [_completed(grids, table, options) for table in earlier.tables]
    else:
        by_hand = [table for table in earlier.tables if table.by_hand or given]
        found = [each for grid in grids for each in _candidates_in(grid, options, by_hand)]
    questions = list(_choose_sheets(grids, found, options.sheet))
    read = [each for each in found if not each.mapping.skipped]
    if mapping.losses is None and any(each.is_red for each in read):
        mapping.losses = "red"
    for each in read:
        _mark_lines(each, mapping, SheetMapping() if is_exact else earlier)
    mapping.tables = [each.mapping for each in found]
    if len(read) > 1:
        readers = [RowReader(each.table.grid, each.mapping, mapping) for each in read]
        questions += leave_out_extras(readers, are_chosen=bool(options.sheet), is_fixed=is_exact)
    for each in read:
        is_steered = is_exact or bool(options.points or options.name_column or options.date_column)
        each.mapping.by_hand = not each.mapping.skipped and (each.mapping.by_hand or is_steered)
    questions += [asked for each in read if not each.mapping.skipped for asked in each.questions]
    return mapping, once_each(questions)


def _has_same_headings(grids: Sequence[Grid], mapping: SheetMapping) -> bool:
    """Another file may come under the name of an earlier one."""
    cells = {fold(cell) for grid in grids for _number, row in grid.lines[:SAMPLE_ROWS] for cell in row}
    headings = [fold(each.heading) for table in mapping.tables for each in (table.columns or {}).values()]
    found = sum(not heading or heading.split()[-1] in cells or heading in cells for heading in headings)
    return 2 * found > len(headings)


def _completed(grids: Sequence[Grid], mapping: TableMapping, options: SheetOptions) -> Candidate:
    sheet = grid_named(grids, mapping.sheet)
    table = table_at(sheet.facing(mapping.direction), mapping.header, mapping.last)
    if mapping.columns is None and (mapping.header or not mapping.first):
        find = tables_across if mapping.direction == "across" else tables_down
        tables = (each for each in find(sheet, [mapping.header]) if mapping.header in (0, each.header) and each.lines)
        table = next(tables, table) if mapping.direction == "across" or not mapping.header else table
    if mapping.columns is None and table.lines:
        found = _best(table, options, None)
        found.mapping.first = max(mapping.first, found.mapping.first)
        found.mapping.skipped, found.mapping.lines, found.mapping.last = mapping.skipped, mapping.lines, mapping.last
        return found
    headings = {table.grid.label(column.index): column.heading for column in table.columns}
    columns = {
        at: replace(each, heading=each.heading or headings.get(at, "")) for at, each in (mapping.columns or {}).items()
    }
    return Candidate(table, replace(mapping, columns=columns, by_hand=True))


def _candidates_in(grid: Grid, options: SheetOptions, by_hand: Sequence[TableMapping]) -> list[Candidate]:
    """The sheet's tables, whichever way its games run."""
    own = [table for table in by_hand if table.sheet == grid.name]
    ways = []
    for direction, find in (("down", tables_down), ("across", tables_across)):
        headers = [each.header for each in own if each.direction == direction and _still_heads(grid, each)]
        tables = [table for table in find(grid, headers) if table.lines]
        ways.append([_best(table, options, _precedent(table, [*own, *by_hand])) for table in tables])
    down, across = ways
    labels = [cell for each in across for column in each.table.columns[:1] if column.topic for cell in column.values]
    are_games = 2 * sum(bool(date_in(cell) or is_numbered(cell)) for cell in labels) >= len(labels) > 0
    is_plausible = are_games or sum(each.games for each in across) > 2 or any(each.mapping.by_hand for each in across)
    has_dates = any(each.table.having(CellKind.DATE) for each in down)
    is_across = is_plausible and (*_weight(across), are_games and not has_dates) > (*_weight(down), False)
    nothing = TableMapping(sheet=grid.name, columns={})
    found = (across if is_across else down) or [Candidate(table_at(grid, 0, None), nothing)]
    for each in found:
        if own and all(table.skipped for table in own):
            each.mapping.skipped, each.mapping.by_hand = _("It was left out last time."), True
        elif grid.is_hidden and not own:
            each.mapping.skipped = _("The sheet is hidden. To import it, choose it.")
        elif not any(column.role in (*FIGURES, ColumnRole.RESULTS) for column in (each.mapping.columns or {}).values()):
            each.mapping.skipped = "" if each.questions else _("No players with figures were found.")
    found[-1].mapping.last = None
    return found


def _weight(found: Sequence[Candidate]) -> tuple[bool, int, int]:
    balanced, plausible = (sum(each.evidence[part] for each in found) for part in (0, 1))
    return any(each.mapping.by_hand for each in found), balanced, plausible


def _still_heads(grid: Grid, earlier: TableMapping) -> bool:
    line = grid.facing(earlier.direction).between(earlier.header, earlier.header)
    headings = {each.heading for each in (earlier.columns or {}).values()} - {""}
    return bool(line) and 2 * len(headings.intersection(line[0][1])) > len(headings)


def _precedent(table: Table, by_hand: Sequence[TableMapping]) -> dict[Column, ColumnMapping] | None:
    """What a person said of these columns in an earlier file."""
    labelled = [(table.grid.label(column.index), column.heading) for column in table.columns]
    now = dict(_by_heading(labelled, table.columns))
    for earlier in by_hand:
        columns = earlier.columns or {}
        before = dict(_by_heading([(label, each.heading) for label, each in columns.items()], list(columns)))
        moved = {before[key]: table.grid.label(now[key].index) for key in before.keys() & now.keys()}
        is_same_way = (earlier.direction == "across") == table.grid.is_turned
        if not earlier.skipped and is_same_way and 2 * len(moved) > len(columns):
            kept = {now[key]: columns[label] for key, label in before.items() if key in now}
            return {column: replace(each, of=moved.get(each.of or "")) for column, each in kept.items()}
    return None


def _by_heading(headings: Sequence[tuple[str, str]], values: Sequence[T]) -> Iterator[tuple[tuple[str, int], T]]:
    """A column is known by its heading and how often that came before, or without one by its letter."""
    seen: Counter[str] = Counter()
    for (label, heading), value in zip(headings, values, strict=True):
        seen[key := fold(heading) or label] += 1
        yield (key, seen[key]), value


def _best(table: Table, options: SheetOptions, precedent: dict[Column, ColumnMapping] | None) -> Candidate:
    def rank(each: Candidate) -> tuple[float, ...]:
        roles = each.layout.roles if each.layout else {}
        said = (precedent or {}).items()
        agreed = sum((column in roles) == (mapped.role in (*FIGURES, ColumnRole.NAME)) for column, mapped in said)
        # Within a kind, a layout is no better for having more figures in the same games.
        doubt = each.layout.doubt if each.layout else 0
        return agreed, each.games * bool(each.evidence.balanced), bool(each.evidence.plausible), -doubt

    precedent = None if options.points or options.name_column or options.date_column else precedent
    kinds = []
    for layouts in layouts_of(table, options):
        tried = sorted((_tried(table, layout, options) for layout in layouts), key=rank, reverse=True)
        kinds.append([each for each in tried if rank(each) == rank(tried[0])])
    # Names beside figures settle that it is a layout of seats, where the figures alone would balance as well.
    # Where nothing balances, so does a column that is headed as names, or has only two columns of figures beside it.
    is_narrow = sum(not column.topic for column in table.having(CellKind.FIGURE)) <= MIN_PLAYERS
    is_balanced = any(kind[0].evidence.balanced for kind in kinds)
    seats = [
        kind
        for kind in kinds
        if any(kind[0].evidence) and kind[0].layout and (names := kind[0].layout.having(ColumnRole.NAME))
        if len(names) > 1 or ((names[0].topic is Topic.NAME or is_narrow) and not is_balanced)
    ]
    rivals = max(seats or kinds, key=lambda kind: (rank(kind[0])[0], kind[0].evidence, rank(kind[0])[-1]), default=[])
    best = rivals[0] if rivals else Candidate(table, _mapping(table, {}, options))
    if precedent:
        best.mapping = _mapping(table, (best.layout.roles if best.layout else {}) | precedent, options)
        best.mapping.by_hand = True
    else:
        best.questions = list(_questions(table, rivals, options))
    return best


def _tried(table: Table, layout: Layout, options: SheetOptions) -> Candidate:
    mapping = _mapping(table, layout.roles, options)
    found = Candidate(table, mapping, layout=layout)
    sample = replace(mapping, last=table.lines[:SAMPLE_ROWS][-1][0])
    # The last try is for a club that has given up its stacks, whose later sheets balance as they are written.
    tries = [(options.losses, options.start or 0), (options.losses, 0)]
    if table.grid.colours and not options.losses:
        tries.insert(1, ("red", options.start or 0))
    for losses, start in dict.fromkeys(tries):
        reader = RowReader(table.grid, sample, replace(options, losses=losses, start=start))
        games = [row for row in reader.games(reader.rows()) if row.is_played]
        valid = [row for row in games if len(row.figures) == len(row.scores) <= MAX_PLAYERS]
        balanced = [row for row in valid if balances(figures_in(row), start, row.fee)]
        if balanced and 2 * len(balanced) >= len(games) and len(balanced) > found.games:
            found.evidence, found.games = Evidence(sum(len(row.scores) for row in balanced)), len(balanced)
            found.is_red, mapping.start = losses != options.losses, 0 if start != (options.start or 0) else None
        elif not any(found.evidence) and (
            2 * stack_of(list(map(figures_in, valid)))[1] > len(games) or are_winners_only(games) > reader.is_long
        ):
            found.evidence = Evidence(plausible=sum(len(row.scores) for row in valid))
    return found


def _mapping(table: Table, roles: dict[Column, ColumnMapping], options: SheetOptions) -> TableMapping:
    """Gives the other columns their roles, and takes what the titles say of the date."""
    roles, dates = dict(roles), _date_columns(table, roles, options)
    titles = [fold(title) for title in table.titles if may_date_the_play(title)]
    unsigned = {each.index for each, mapped in roles.items() if mapped.role in FIGURES and not each.has_losses}
    for column in (each for each in table.columns if each not in roles):
        role = _BY_TOPIC.get(column.topic, ColumnRole.UNUSED) if column.topic else ColumnRole.UNUSED
        if column in dates[:1]:
            role = ColumnRole.DATE
        elif column.kind is CellKind.TIME and column.topic:
            role = ColumnRole.TIME
        elif unsigned & {column.index - 1, column.index + 1} and set(map(outcome_in, column.values)) in ({-1}, {1, -1}):
            role = ColumnRole.OUTCOME
        elif column.topic in (Topic.INDEX, Topic.GAME) or (
            column.topic is Topic.DATE and column.kind is not CellKind.DATE
        ):
            cells = [cell_at(cells, column.index) for _number, cells in table.lines[:SAMPLE_ROWS]]
            is_shared = 3 * sum(not cell or cell == above for above, cell in pairwise(cells)) >= len(cells)
            is_long = sum(each.role is ColumnRole.NAME for each in roles.values()) == 1 and column.topic is Topic.GAME
            role = ColumnRole.GAME if is_shared or is_long else ColumnRole.NUMBER
        if column.values or role is not ColumnRole.UNUSED:
            roles[column] = ColumnMapping(role)
    columns = sorted(roles, key=lambda column: column.index)
    is_dated = any(each.kind is CellKind.DATE for each in dates)
    return TableMapping(
        sheet=table.grid.name,
        direction="across" if table.grid.is_turned else "down",
        header=table.header,
        first=table.lines[0][0],
        last=table.lines[-1][0],
        columns={table.grid.label(each.index): replace(roles[each], heading=each.heading) for each in columns},
        date="" if is_dated else next(filter(None, map(date_in_title, titles)), ""),
        month=next(filter(None, map(month_in_title, titles)), None),
        years=next(filter(None, map(years_in_title, titles)), []),
    )


def _date_columns(table: Table, roles: dict[Column, ColumnMapping], options: SheetOptions) -> list[Column]:
    if options.date_column:
        return named(table, options.date_column)
    others = [column for column in table.columns if column not in roles and column.values]
    dates = [column for column in others if column.kind is CellKind.DATE]
    found = [column for column in dates if column.topic in (Topic.DATE, None)]
    found = found or [column for column in dates if column.topic in (Topic.GAME, Topic.INDEX)]
    # Under the title 3月, or beside a column of months, the day alone is enough.
    has_month = any(each.topic is Topic.MONTH for each in others) or any(map(month_in_title, table.titles))
    headed = [each for each in others if each.topic is Topic.DATE and each.kind is not CellKind.TIME]
    return found or [each for each in headed if has_month or any(map(is_error, each.values))][:1]


def _questions(table: Table, rivals: Sequence[Candidate], options: SheetOptions) -> Iterator[Question]:
    def which(option: str, message: str, columns: Sequence[Column], values: Sequence[str] = ()) -> Question:
        cells = _(", ").join(
            f"{table.cell_name(each)} “{quoted(each.heading)}”" for each in dict.fromkeys(columns[:40])
        )
        values = values or [column.heading or table.grid.label(column.index) for column in columns[:40]]
        message += " " + _("It could be %(cells)s.") % {"cells": cells}
        return Question(option, message, [Answer(each, each) for each in values])

    layouts = sorted(
        (each.layout for each in rivals if each.layout), key=lambda each: sum(at.index for at in each.roles)
    )
    if not layouts:
        option = "name_column" if options.name_column else options.points and "points"
        if option and table.having(CellKind.FIGURE):
            message = _("“%(answer)s” does not pick one column for each player.")
            columns = table.having(CellKind.FIGURE if option == "points" else CellKind.TEXT)
            yield which(option, message % {"answer": quoted(getattr(options, option))}, columns)
        return
    names = list(dict.fromkeys(column for each in layouts for column in each.having(ColumnRole.NAME)[:1]))
    if len(names) > 1 and len(layouts[0].having(ColumnRole.NAME)) == 1:
        yield which("name_column", _("Which column holds the players' names?"), names)
    if len(points := {each.points: each for each in layouts}) > 1:
        shared = set.intersection(*(set(each.roles) for each in points.values())).union(names)
        own = ([column for column in each.roles if column not in shared] for each in points.values())
        firsts = [(columns or names or table.columns)[0] for columns in own]
        yield which("points", _("Which columns hold the points?"), firsts, list(points))
    for column in layouts[0].having(ColumnRole.PLAYER):
        if column.values and (not column.heading or is_error(column.heading)):
            message = _("Cell %(cell)s needs the name of the player whose figures are under it.")
            yield Question("mapping", message % {"cell": table.cell_name(column)})
    dates = _date_columns(table, layouts[0].roles, options)
    rows = ([date_in(cell_at(cells, each.index), expected=True) for each in dates] for _at, cells in table.lines)
    days = ({frozenset(found.days.values()) for found in row if found} for row in rows)
    if (options.date_column and not dates) or (len(dates) > 1 and any(len(each) > 1 for each in days)):
        yield which("date_column", _("Which column holds the date of play?"), dates or table.having(CellKind.DATE))
    if rivals[0].is_red:
        yield from _about_red(
            table, [each.index for each, mapped in layouts[0].roles.items() if mapped.role in FIGURES]
        )


def _about_red(table: Table, figures: Sequence[int]) -> Iterator[Question]:
    """In China red is also the colour of a gain, and a game more often has one winner than one loser."""
    lines = table.lines[:SAMPLE_ROWS]
    places = [(at, index) for at, cells in lines for index in figures if figure_in(cell_at(cells, index))]
    colours = [table.grid.colours.get(table.grid.place(*place)) for place in places]
    if "green" in colours or 2 * colours.count("red") < len(colours):
        message = _("Cell %(cell)s is red, and no figure has a sign. Are the red figures losses or wins?")
        cell = table.grid.cell_name(*places[colours.index("red") if "red" in colours else 0])
        yield Question("losses", message % {"cell": cell}, [Answer("red", _("Losses")), Answer("not_red", _("Wins"))])


def _choose_sheets(grids: Sequence[Grid], found: Sequence[Candidate], wanted: str) -> Iterator[Question]:
    if not wanted or not any(grid.name for grid in grids):
        return
    names = {fold(grid.name): grid.name for grid in grids} | {grid.name: grid.name for grid in grids}
    chosen = {names.get(part) or names.get(fold(part)) for part in ([wanted] if wanted in names else wanted.split("/"))}
    if None in chosen:
        message = _("The workbook has no sheet named “%(name)s”. Which sheet should be read?")
        yield Question("sheet", message % {"name": quoted(wanted)}, [Answer(grid.name, grid.name) for grid in grids])
        return
    for each in found:
        if each.mapping.sheet not in chosen:
            each.mapping.skipped, each.mapping.by_hand = _("Another sheet was chosen."), True
        elif each.layout:
            each.mapping.skipped, each.mapping.by_hand = "", True


def _mark_lines(found: Candidate, mapping: SheetMapping, earlier: SheetMapping) -> None:
    """A line that a person marked in an earlier file is known by its cells."""
    reader = RowReader(found.table.grid, found.mapping, mapping)
    roles = {number: each.role for number, each in (found.mapping.lines or {}).items()}
    if found.mapping.lines is None and reader.figure_columns:
        roles = find_other_lines(reader)
    marked = {
        each.digest: each.role for table in earlier.tables if table.by_hand for each in (table.lines or {}).values()
    }
    for number, cells in found.table.lines if marked else ():
        if role := marked.get(digest_of(cells)):
            roles[number] = role
    cells_of = dict(found.table.lines) if roles else {}
    found.mapping.lines = {
        number: LineMapping(role, digest_of(cells_of.get(number))) for number, role in sorted(roles.items())
    }
