"""Choosing among a table's layouts: each is read, and the one with the most games that balance is taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from django.utils.translation import gettext as _
from msgspec.structs import replace

from replays.imports.sheets.cells import figure_in, is_error, outcome_in, quoted
from replays.imports.sheets.dates import date_in, title_in
from replays.imports.sheets.figures import balances, lone_winners, stack_of
from replays.imports.sheets.grid import cell_at
from replays.imports.sheets.joining import played_games
from replays.imports.sheets.layouts import Layout, layouts_of
from replays.imports.sheets.mapping import (
    FIGURES,
    PLAYERS,
    Answer,
    ColumnMapping,
    ColumnRole,
    Question,
    SheetOptions,
    TableMapping,
)
from replays.imports.sheets.rows import RowReader
from replays.imports.sheets.tables import Column, ColumnRoles, SheetTable

# The roles that a column gets by its heading alone.
_HEADED: tuple[ColumnRole, ...] = ("year", "month", "hand", "title", "remark", "winner", "dealer", "streak", "fee")
_MOST_CHOICES = 40


@dataclass
class Candidate:
    """A reading of one table, the evidence for it, and what it leaves open."""

    table: SheetTable
    mapping: TableMapping
    layout: Layout = field(default_factory=lambda: Layout({}))
    # The columns that it uses or leaves out as a person did before.
    agreed: int = 0
    # The games that balance, if at least half do, and the figures in them.
    games: int = 0
    balanced: int = 0
    # Failing that, the figures in games that share out a stack or have only a winner.
    plausible: int = 0
    is_red: bool = False
    questions: list[Question] = field(default_factory=list)


def best_candidate(table: SheetTable, options: SheetOptions, precedent: ColumnRoles) -> Candidate:
    if options.names_columns:
        precedent = {}
    kinds = []
    for layouts in layouts_of(table, options) or [[Layout({})]]:
        tried = [_tried(table, layout, options, precedent) for layout in layouts]
        best = max(map(_rank_in_its_kind, tried))
        kinds.append([each for each in tried if _rank_in_its_kind(each) == best])
    any_balance = any(kind[0].games for kind in kinds)
    kinds = [kind for kind in kinds if _has_names(kind[0], any_balance)] or kinds
    rivals = max(kinds, key=lambda kind: _rank_among_kinds(kind[0]))

    found = rivals[0]
    if precedent:
        found.mapping = _mapping(table, found.layout.roles | precedent, options)
        found.mapping.by_hand = True
    elif found.layout.roles:
        layouts = sorted((each.layout for each in rivals), key=lambda each: sum(column.index for column in each.roles))
        found.questions += _about_rivals(table, layouts)
        found.questions += _about_columns(table, layouts[0], options)
        if found.is_red:
            found.questions += _about_red(found)
    else:
        found.questions += _about_options(table, options)
    return found


def _rank_in_its_kind(each: Candidate) -> tuple[float, ...]:
    """Here a layout is no better for having more figures in the same games."""
    return each.agreed, each.games, bool(each.plausible), each.mapping.start is None, -each.layout.doubt


def _rank_among_kinds(each: Candidate) -> tuple[float, ...]:
    return each.agreed, each.balanced, each.plausible, -each.layout.doubt


def _has_names(each: Candidate, any_balance: bool) -> bool:
    """Names beside figures settle the kind of layout, where the figures alone would balance as well."""
    names = each.layout.having("name")
    if not names or not (each.balanced or each.plausible):
        return False
    if len(names) > 1 or each.balanced > 0.75 * len(each.table.sample):
        return True
    # Where nothing balances, it is enough that the table looks like a list of people.
    is_narrow = sum(not column.topic for column in each.table.having("figure")) <= 2
    return not any_balance and (names[0].topic == "name" or is_narrow)


def _tried(table: SheetTable, layout: Layout, options: SheetOptions, precedent: ColumnRoles) -> Candidate:
    found = Candidate(table, _mapping(table, layout.roles, options), layout)
    for column, said in precedent.items():
        found.agreed += (column in layout.roles) == (said.role in (*FIGURES, "name"))
    sample = replace(found.mapping, last=table.sample[-1][0])
    stack = options.start or 0
    tries = [(options.losses, stack)]
    if not options.losses and "red" in table.grid.marks:
        tries.append(("red", stack))
    if stack:  # A club may have given up its stacks, so that its later sheets balance as they are written.
        tries.append((options.losses, 0))

    for losses, start in tries:
        reader = RowReader(table.grid, sample, replace(options, losses=losses, start=start))
        games = played_games(reader)
        valid = [row for row in games if len(row.figures) == len(row.scores) <= PLAYERS[-1]]
        balanced = [row for row in valid if balances(row.values, start, row.fee)]
        if len(balanced) >= len(games) / 2 and len(balanced) > found.games:
            found.games = len(balanced)
            found.balanced, found.plausible = sum(len(row.scores) for row in balanced), 0
            found.is_red = losses != options.losses
            found.mapping.start = None if start == stack else 0
        elif not (found.balanced or found.plausible):
            _stack, stacked = stack_of([row.values for row in valid])
            if stacked > len(games) / 2 or (lone_winners(games) and not reader.is_long):
                found.plausible = sum(len(row.scores) for row in valid)
    return found


def _mapping(table: SheetTable, roles: ColumnRoles, options: SheetOptions) -> TableMapping:
    """Gives the other columns their roles, and takes what the titles say of the date."""
    dates = _date_columns(table, roles, options)
    columns = {}
    for each in table.columns:
        mapped = roles.get(each) or ColumnMapping("date" if each in dates[:1] else _other_role(table, each, roles))
        if each.values or each in roles or mapped.role != "unused":
            columns[each.key] = replace(mapped, heading=each.heading)
    titles = [title_in(title) for title in table.titles]
    is_dated = any(each.kind == "date" for each in dates)
    return TableMapping(
        sheet=table.grid.name,
        direction=table.grid.direction,
        header=table.header,
        first=table.lines[0][0],
        last=table.lines[-1][0],
        columns=columns,
        date="" if is_dated else next((title.date for title in titles if title.date), ""),
        month=next((title.month for title in titles if title.month), None),
        years=next((title.years for title in titles if title.years), []),
    )


def _other_role(table: SheetTable, column: Column, roles: ColumnRoles) -> ColumnRole:
    if column.kind == "time" and column.topic:
        return "time"
    beside = [each for each in roles if abs(each.index - column.index) == 1 and roles[each].role in FIGURES]
    if any(not each.has_losses for each in beside) and set(map(outcome_in, column.values)) in ({-1}, {1, -1}):
        return "outcome"
    if column.topic == "game" and sum(each.role == "name" for each in roles.values()) == 1:
        return "game"
    if column.topic in ("number", "game") or (column.topic == "date" and column.kind != "date"):
        # A game's number is repeated or left blank in its other lines.
        cells = [cell_at(cells, column.index) for _number, cells in table.sample]
        repeats = sum(cell in ("", above) for above, cell in pairwise(cells))
        return "game" if repeats >= len(cells) / 3 else "number"
    return next((role for role in _HEADED if role == column.topic), "unused")


def _date_columns(table: SheetTable, roles: ColumnRoles, options: SheetOptions) -> list[Column]:
    if options.date_column:
        return table.named(options.date_column)
    others = [each for each in table.columns if each not in roles and each.values]
    for topics in (("date", None), ("game", "number")):
        if found := [each for each in others if each.kind == "date" and each.topic in topics]:
            return found
    # Such as 3.10, which is a date only where it leads the row and no game needs it.
    leads = others and not others[0].topic and all(others[0].index < each.index for each in roles)
    if leads and all("." in cell and date_in(cell, expected=True) for cell in others[0].values):
        return others[:1]
    # Under the title 3月, or beside a column of months, the day alone is enough.
    has_month = any(each.topic == "month" for each in others) or any(title_in(each).month for each in table.titles)
    for each in others:
        if each.topic == "date" and each.kind != "time" and (has_month or any(map(is_error, each.values))):
            return [each]
    return []


def _about_options(table: SheetTable, options: SheetOptions) -> Iterator[Question]:
    """No layout was found, perhaps because an answer fits no column."""
    message = _("“%(answer)s” does not pick one column for each player.")
    figures = table.having("figure")
    if figures and options.name_column:
        yield _which(table, "name_column", message % {"answer": quoted(options.name_column)}, table.having("text"))
    elif figures and options.points:
        yield _which(table, "points", message % {"answer": quoted(options.points)}, figures)


def _about_rivals(table: SheetTable, layouts: Sequence[Layout]) -> Iterator[Question]:
    """Layouts that balance equally well."""
    names = list(dict.fromkeys(column for each in layouts for column in each.having("name")[:1]))
    if len(names) > 1 and len(layouts[0].having("name")) == 1:
        yield _which(table, "name_column", _("Which column holds the players' names?"), names)
    by_points = {each.points: each for each in layouts}
    if len(by_points) > 1:
        # Each is shown by its first column that tells it from the others.
        shared = set.intersection(*(set(each.roles) for each in by_points.values())).union(names)
        firsts = []
        for layout in by_points.values():
            own = [column for column in layout.roles if column not in shared]
            firsts.append((own or names or table.columns)[0])
        yield _which(table, "points", _("Which columns hold the points?"), firsts, list(by_points))


def _about_columns(table: SheetTable, layout: Layout, options: SheetOptions) -> Iterator[Question]:
    for column in layout.having("player"):
        if column.values and (not column.heading or is_error(column.heading)):
            message = _("Cell %(cell)s needs the name of the player whose figures are under it.")
            yield Question("mapping", message % {"cell": table.cell_name(column)})
    dates = _date_columns(table, layout.roles, options)
    if (options.date_column and not dates) or (len(dates) > 1 and _days_differ(table, dates)):
        yield _which(table, "date_column", _("Which column holds the date of play?"), dates or table.having("date"))


def _days_differ(table: SheetTable, columns: Sequence[Column]) -> bool:
    for _number, cells in table.lines:
        dates = [date_in(cell_at(cells, column.index), expected=True) for column in columns]
        if len({frozenset(each.days.values()) for each in dates if each}) > 1:
            return True
    return False


def _about_red(found: Candidate) -> Iterator[Question]:
    """In China red is also the colour of a gain, and a game more often has one winner than one loser."""
    grid = found.table.grid
    columns = [column.index for column in found.layout.having(*FIGURES)]
    places = [(line, at) for line, cells in found.table.sample for at in columns if figure_in(cell_at(cells, at))]
    red = [place for place in places if grid.is_marked("red", *place)]
    if red and (len(red) <= len(places) / 2 or any(grid.is_marked("green", *place) for place in places)):
        message = _("Cell %(cell)s is red, and no figure has a sign. Are the red figures losses or wins?")
        choices = [Answer("red", _("Losses")), Answer("not_red", _("Wins"))]
        yield Question("losses", message % {"cell": grid.cell_name(*red[0])}, choices)


def _which(table: SheetTable, option: str, message: str, columns: list[Column], values: Sequence[str] = ()) -> Question:
    columns = columns[:_MOST_CHOICES]
    cells = [f"{table.cell_name(each)} “{quoted(each.heading)}”" for each in dict.fromkeys(columns)]
    message += " " + _("It could be %(cells)s.") % {"cells": _(", ").join(cells)}
    values = values or [column.heading or column.key for column in columns]
    return Question(option, message, [Answer(each, each) for each in values])
