"""Suggesting a mapping by evidence: of a table's few possible readings, the one under which its games balance."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

from django.utils.translation import gettext as _
from msgspec.structs import replace

from replays.imports.sheets.cells import figure_in, fold, is_error, outcome_in, quoted
from replays.imports.sheets.dates import date_in, title_in
from replays.imports.sheets.figures import SAMPLE_ROWS, balances, lone_winners, stack_of
from replays.imports.sheets.grid import MAX_COLUMNS, Grid, cell_at, digest_of
from replays.imports.sheets.headings import says
from replays.imports.sheets.layouts import Layout, layouts_of
from replays.imports.sheets.mapping import (
    FIGURES,
    PLAYERS,
    Answer,
    ColumnMapping,
    ColumnRole,
    LineMapping,
    Question,
    Settings,
    SheetMapping,
    SheetOptions,
    TableMapping,
)
from replays.imports.sheets.read import grid_named
from replays.imports.sheets.rows import RowReader
from replays.imports.sheets.tables import Column, SheetTable, table_at, tables_in
from replays.imports.sheets.totals import find_other_lines, leave_out_extras

Roles = dict[Column, ColumnMapping]
# The roles that a column gets by its heading alone.
_HEADED: tuple[ColumnRole, ...] = ("year", "month", "hand", "title", "remark", "winner", "dealer", "streak", "fee")


@dataclass
class Candidate:
    """A reading of one table, the evidence for it, and what it leaves open."""

    table: SheetTable
    mapping: TableMapping
    layout: Layout = field(default_factory=lambda: Layout({}))
    games: int = 0
    # Counts of figures in games that balance, and else in games that share out a stack or have only a winner.
    evidence: tuple[int, int] = (0, 0)
    is_red: bool = False
    questions: list[Question] = field(default_factory=list)


def suggest(
    grids: Sequence[Grid], options: SheetOptions, given: SheetMapping | None, remembered: SheetMapping | None
) -> tuple[SheetMapping, list[Question]]:
    """A `given` mapping for this very file stands, and is only completed. One for another file goes by headings."""
    digest, earlier = digest_of([(grid.name, grid.lines) for grid in grids]), given or SheetMapping()
    # Another file may come under the name of an earlier one.
    if not given and remembered and any(_header_like(grid, each) for each in remembered.tables for grid in grids):
        earlier = replace(remembered, default_date=None, as_written=None)  # These were said of one month's rows.
    stated = {name: value for name in Settings.__struct_fields__ if (value := getattr(options, name)) is not None}
    mapping = replace(earlier, tables=[], digest=digest, **stated)
    options = replace(options, **{name: getattr(mapping, name) for name in Settings.__struct_fields__})
    by_hand = [table for table in earlier.tables if table.by_hand or given]
    if is_exact := bool(given and given.tables and given.digest in ("", digest)):
        found = [_completed(grid_named(grids, table.sheet), table, options) for table in earlier.tables]
    else:
        found = [each for grid in grids for each in _candidates_in(grid, options, by_hand)]
    questions = list(_choose_sheets(grids, found, options.sheet))
    read, mapping.tables = [each for each in found if not each.mapping.skipped], [each.mapping for each in found]
    mapping.losses = mapping.losses or ("red" if any(each.is_red for each in read) else None)
    for reader in (readers := [RowReader(each.table.grid, each.mapping, mapping) for each in read]):
        _mark_lines(reader, [] if is_exact else by_hand)
    if len(read) > 1:
        questions += leave_out_extras(readers, are_chosen=bool(options.sheet), is_fixed=is_exact)
    for each in read:
        each.mapping.by_hand = not each.mapping.skipped and (each.mapping.by_hand or is_exact or options.names_columns)
        questions += [] if each.mapping.skipped else each.questions
    return mapping, questions


def _header_like(grid: Grid, earlier: TableMapping) -> int:
    """The line that has most of an earlier table's headings, or 0. A column may have had none, or one in two rows."""
    headings = [fold(each.heading) for each in (earlier.columns or {}).values()]
    for number, cells in grid.facing(earlier.direction).lines[:SAMPLE_ROWS]:
        found = {"", *map(fold, cells)}
        if 2 * sum(each in found or each.split()[-1] in found for each in headings) > len(headings):
            return number
    return 0


def _completed(sheet: Grid, mapping: TableMapping, options: SheetOptions) -> Candidate:
    grid = sheet.facing(mapping.direction)
    table = table_at(grid, mapping.header, mapping.last)
    if mapping.columns is None and (mapping.direction == "across" if mapping.header else not mapping.first):
        table = next((each for each in tables_in(grid, [mapping.header]) if mapping.header in (0, each.header)), table)
    if mapping.columns is None and table.lines:
        found = _best(table, options, {})
        found.mapping.first = max(mapping.first, found.mapping.first)
        found.mapping.last, found.mapping.lines, found.mapping.skipped = mapping.last, mapping.lines, mapping.skipped
        return found
    headings, columns = {column.key: column.heading for column in table.columns}, mapping.columns or {}
    columns = {key: replace(each, heading=each.heading or headings.get(key, "")) for key, each in columns.items()}
    return Candidate(table, replace(mapping, columns=columns))


def _candidates_in(sheet: Grid, options: SheetOptions, by_hand: Sequence[TableMapping]) -> list[Candidate]:
    """The sheet's tables, whichever way its games run."""

    def candidates(grid: Grid) -> list[Candidate]:
        headers = [_header_like(sheet, each) for each in own if each.direction == grid.direction and each.header]
        return [_best(table, options, _precedent(table, [*own, *by_hand])) for table in tables_in(grid, headers)]

    def weight(way: Sequence[Candidate]) -> tuple[int, ...]:
        return any(each.mapping.by_hand for each in way), *(sum(each.evidence[at] for each in way) for at in (0, 1))

    own, is_short = [each for each in by_hand if each.sheet == sheet.name], not sheet.between(MAX_COLUMNS + 1, None)
    down, across = candidates(sheet), candidates(sheet.facing("across")) if is_short else []
    labels = [cell for each in across for column in each.table.columns[:1] if column.topic for cell in column.values]
    are_games = 2 * sum(bool(date_in(cell) or says(cell, "numbered")) for cell in labels) >= len(labels) > 0
    is_plausible = are_games or sum(each.games for each in across) > 2 or weight(across)[0]
    has_dates = any(each.table.having("date") for each in down)
    found = across if is_plausible and (*weight(across), are_games and not has_dates) > (*weight(down), False) else down
    found = found or [Candidate(table_at(sheet, 0, None), TableMapping(sheet=sheet.name, columns={}))]
    for each in found:
        if own and all(table.skipped for table in own):
            each.mapping.skipped, each.mapping.by_hand = _("It was left out last time."), True
        elif sheet.is_hidden and not own:
            each.mapping.skipped = _("The sheet is hidden. To import it, choose it.")
        elif not any(column.role in (*FIGURES, "results") for column in (each.mapping.columns or {}).values()):
            each.mapping.skipped = "" if each.questions else _("No players with figures were found.")
    found[-1].mapping.last = None
    return found


def _precedent(table: SheetTable, by_hand: Sequence[TableMapping]) -> Roles:
    """What a person said of these columns in an earlier file. One with no heading is known by its letter."""
    now = dict(zip(_told_apart(fold(each.heading) or each.key for each in table.columns), table.columns, strict=True))
    for earlier in (each for each in by_hand if not each.skipped and each.direction == table.grid.direction):
        columns = earlier.columns or {}
        names = _told_apart(fold(each.heading) or key for key, each in columns.items())
        moved = {key: now[name] for key, name in zip(columns, names, strict=True) if name in now}
        if 2 * len(moved) > len(columns):
            keys = {key: column.key for key, column in moved.items()}
            return {each: replace(columns[key], of=keys.get(columns[key].of or "")) for key, each in moved.items()}
    return {}


def _told_apart(values: Iterable[str]) -> Iterator[str]:
    """Each with how often it came before."""
    seen: defaultdict[str, Iterator[int]] = defaultdict(count)
    return (f"{value}-{next(seen[value])}" for value in values)


def _best(table: SheetTable, options: SheetOptions, precedent: Roles) -> Candidate:
    def agreed(each: Candidate) -> int:
        return sum((at in each.layout.roles) == (said.role in (*FIGURES, "name")) for at, said in precedent.items())

    def rank(each: Candidate) -> tuple[float, ...]:
        """Within a kind, a layout is no better for having more figures in the same games."""
        return agreed(each), each.games, bool(each.evidence[1]), each.mapping.start is None, -each.layout.doubt

    def has_names(each: Candidate) -> bool:
        """Names beside figures settle the kind of layout, where the figures alone would balance as well."""
        names, is_narrow = each.layout.having("name"), sum(not each.topic for each in table.having("figure")) <= 2
        # One column does if most of its lines balance, or if nothing does and it looks like a list of people.
        is_plain = bool(names) and 4 * each.evidence[0] > 3 * len(table.lines[:SAMPLE_ROWS])
        is_long = any(name.topic == "name" or is_narrow for name in names) and not any(kind[0].games for kind in kinds)
        return any(each.evidence) and (len(names) > 1 or is_plain or is_long)

    precedent, kinds = {} if options.names_columns else precedent, list[list[Candidate]]()
    for layouts in layouts_of(table, options) or [[Layout({})]]:
        best = max(map(rank, tried := [_tried(table, layout, options) for layout in layouts]))
        kinds.append([each for each in tried if rank(each) == best])
    likely = [kind for kind in kinds if has_names(kind[0])] or kinds
    rivals = max(likely, key=lambda kind: (agreed(kind[0]), kind[0].evidence, -kind[0].layout.doubt))
    found = rivals[0]
    if precedent:
        found.mapping = replace(_mapping(table, found.layout.roles | precedent, options), by_hand=True)
    else:
        found.questions = [*_questions(table, [each.layout for each in rivals], options), *_about_red(found)]
    return found


def _tried(table: SheetTable, layout: Layout, options: SheetOptions) -> Candidate:
    found, stack = Candidate(table, _mapping(table, layout.roles, options), layout), options.start or 0
    sample = replace(found.mapping, last=table.lines[:SAMPLE_ROWS][-1][0])
    red = options.losses or ("red" if "red" in table.grid.marks else None)
    # The last try is for a club that has given up its stacks, whose later sheets balance as they are written.
    for losses, start in dict.fromkeys([(options.losses, stack), (red, stack), (options.losses, 0)]):
        reader = RowReader(table.grid, sample, replace(options, losses=losses, start=start))
        games = [row for row in reader.games(reader.rows()) if row.is_played]
        valid = [row for row in games if len(row.figures) == len(row.scores) < PLAYERS.stop]
        balanced = [row for row in valid if balances(row.values, start, row.fee)]
        is_stacked = 2 * stack_of([row.values for row in valid])[1] > len(games)
        if 2 * len(balanced) >= len(games) and len(balanced) > found.games:
            found.evidence, found.games = (sum(len(row.scores) for row in balanced), 0), len(balanced)
            found.is_red, found.mapping.start = losses != options.losses, None if start == stack else 0
        elif not any(found.evidence) and (is_stacked or (lone_winners(games) and not reader.is_long)):
            found.evidence = 0, sum(len(row.scores) for row in valid)
    return found


def _mapping(table: SheetTable, roles: Roles, options: SheetOptions) -> TableMapping:
    """Gives the other columns their roles, and takes what the titles say of the date."""
    dates, titles, columns = _date_columns(table, roles, options), list(map(title_in, table.titles)), {}
    for each in table.columns:
        mapped = roles.get(each) or ColumnMapping("date" if each in dates[:1] else _other_role(table, each, roles))
        if each.values or each in roles or mapped.role != "unused":
            columns[each.key] = replace(mapped, heading=each.heading)
    is_dated = any(each.kind == "date" for each in dates)
    return TableMapping(
        sheet=table.grid.name,
        direction=table.grid.direction,
        header=table.header,
        first=table.lines[0][0],
        last=table.lines[-1][0],
        columns=columns,
        date=next((title.date for title in titles if title.date and not is_dated), ""),
        month=next((title.month for title in titles if title.month), None),
        years=next((title.years for title in titles if title.years), []),
    )


def _other_role(table: SheetTable, column: Column, roles: Roles) -> ColumnRole:
    if column.kind == "time" and column.topic:
        return "time"
    beside = [each for each, mapped in roles.items() if abs(each.index - column.index) == 1 and mapped.role in FIGURES]
    if any(not each.has_losses for each in beside) and set(map(outcome_in, column.values)) in ({-1}, {1, -1}):
        return "outcome"
    if column.topic in ("number", "game") or (column.topic == "date" and column.kind != "date"):
        cells = [cell_at(cells, column.index) for _number, cells in table.lines[:SAMPLE_ROWS]]
        is_shared = 3 * sum(not cell or cell == above for above, cell in pairwise(cells)) >= len(cells)
        is_long = sum(each.role == "name" for each in roles.values()) == 1 and column.topic == "game"
        return "game" if is_shared or is_long else "number"
    return next((role for role in _HEADED if role == column.topic), "unused")


def _date_columns(table: SheetTable, roles: Roles, options: SheetOptions) -> list[Column]:
    if options.date_column:
        return table.named(options.date_column)
    others = [column for column in table.columns if column not in roles and column.values]
    dates = [column for column in others if column.kind == "date"]
    found = [column for column in dates if column.topic in ("date", None)]
    found = found or [column for column in dates if column.topic in ("game", "number")]
    # Such as 3.10, which is a date only where it leads the row and no game needs it.
    leading = [each for each in others[:1] if not each.topic and all(each.index < other.index for other in roles)]
    found = found or [each for each in leading if all("." in v and date_in(v, expected=True) for v in each.values)]
    # Under the title 3月, or beside a column of months, the day alone is enough.
    has_month = any(each.topic == "month" for each in others) or any(title_in(each).month for each in table.titles)
    headed = [each for each in others if each.topic == "date" and each.kind != "time"]
    return found or [each for each in headed if has_month or any(map(is_error, each.values))][:1]


def _questions(table: SheetTable, rivals: Sequence[Layout], options: SheetOptions) -> Iterator[Question]:
    def which(option: str, message: str, columns: Sequence[Column], values: Sequence[str] = ()) -> Question:
        cells = (f"{table.cell_name(each)} “{quoted(each.heading)}”" for each in dict.fromkeys(columns[:40]))
        message += " " + _("It could be %(cells)s.") % {"cells": _(", ").join(cells)}
        values = values or [column.heading or column.key for column in columns[:40]]
        return Question(option, message, [Answer(each, each) for each in values])

    layouts = sorted(rivals, key=lambda each: sum(column.index for column in each.roles))
    if not layouts[0].roles:
        option = "name_column" if options.name_column else options.points and "points"
        if option and table.having("figure"):
            message = _("“%(answer)s” does not pick one column for each player.")
            columns = table.having("figure" if option == "points" else "text")
            yield which(option, message % {"answer": quoted(getattr(options, option))}, columns)
        return
    names = list(dict.fromkeys(column for each in layouts for column in each.having("name")[:1]))
    if len(names) > 1 and len(layouts[0].having("name")) == 1:
        yield which("name_column", _("Which column holds the players' names?"), names)
    if len(points := {each.points: each for each in layouts}) > 1:
        shared = set.intersection(*(set(each.roles) for each in points.values())).union(names)
        own = ([column for column in each.roles if column not in shared] for each in points.values())
        firsts = [(columns or names or table.columns)[0] for columns in own]
        yield which("points", _("Which columns hold the points?"), firsts, list(points))
    for column in layouts[0].having("player"):
        if column.values and (not column.heading or is_error(column.heading)):
            message = _("Cell %(cell)s needs the name of the player whose figures are under it.")
            yield Question("mapping", message % {"cell": table.cell_name(column)})
    dates = _date_columns(table, layouts[0].roles, options)
    rows = ([date_in(cell_at(cells, each.index), expected=True) for each in dates] for _at, cells in table.lines)
    days = ({frozenset(found.days.values()) for found in row if found} for row in rows)
    if (options.date_column and not dates) or (len(dates) > 1 and any(len(each) > 1 for each in days)):
        yield which("date_column", _("Which column holds the date of play?"), dates or table.having("date"))


def _about_red(found: Candidate) -> Iterator[Question]:
    """In China red is also the colour of a gain, and a game more often has one winner than one loser."""
    grid, lines = found.table.grid, found.table.lines[:SAMPLE_ROWS] if found.is_red else []
    columns = [column.index for column in found.layout.having(*FIGURES)]
    places = [(at, index) for at, cells in lines for index in columns if figure_in(cell_at(cells, index))]
    red = [place for place in places if grid.is_marked("red", *place)]
    if red and (2 * len(red) <= len(places) or any(grid.is_marked("green", *place) for place in places)):
        message = _("Cell %(cell)s is red, and no figure has a sign. Are the red figures losses or wins?")
        choices = [Answer("red", _("Losses")), Answer("not_red", _("Wins"))]
        yield Question("losses", message % {"cell": grid.cell_name(*red[0])}, choices)


def _choose_sheets(grids: Sequence[Grid], found: Sequence[Candidate], wanted: str) -> Iterator[Question]:
    if not wanted or not any(grid.name for grid in grids):
        return
    names = {fold(grid.name): grid.name for grid in grids} | {grid.name: grid.name for grid in grids}
    chosen = {names.get(part) or names.get(fold(part)) for part in ([wanted] if wanted in names else wanted.split("/"))}
    if None in chosen:
        message = _("The workbook has no sheet named “%(name)s”. Which sheet should be read?")
        yield Question("sheet", message % {"name": quoted(wanted)}, [Answer(grid.name, grid.name) for grid in grids])
    for each in found if None not in chosen else ():
        if each.mapping.sheet not in chosen or each.layout.roles:
            each.mapping.skipped = "" if each.mapping.sheet in chosen else _("Another sheet was chosen.")
            each.mapping.by_hand = True


def _mark_lines(reader: RowReader, by_hand: Sequence[TableMapping]) -> None:
    """A line that a person marked in an earlier file is known by its cells."""
    roles = {number: each.role for number, each in (reader.table.lines or {}).items()}
    if reader.table.lines is None and reader.figure_columns and not reader.is_ours:
        roles = find_other_lines(reader)
    marked = {each.digest: each.role for table in by_hand for each in (table.lines or {}).values()}
    lines = dict(reader.grid.between(reader.table.first, reader.table.last) if roles or marked else ())
    digests = dict(zip(lines, _told_apart(map(digest_of, lines.values())), strict=True))
    roles |= {number: marked[digest] for number, digest in digests.items() if digest in marked}
    reader.table.lines = {number: LineMapping(role, digests.get(number, "")) for number, role in sorted(roles.items())}
