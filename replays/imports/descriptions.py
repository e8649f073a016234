"""A mapping for people to see: its roles in words, and the part of each table that a preview shows."""

from collections.abc import Sequence
from typing import get_args

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from replays.imports.sheets.cells import quoted
from replays.imports.sheets.grid import Grid, grid_named
from replays.imports.sheets.mapping import (
    ColumnMapping,
    DateRole,
    DetailRole,
    NumberRole,
    ResultRole,
    SheetMapping,
    TableMapping,
)
from replays.imports.sheets.read import SheetEntry

_FIRST_LINES, _LAST_LINES, _ODD_LINES, _LINES_ABOVE = 8, 3, 10, 4
_MOST_COLUMNS, _MOST_TABLES, _LINES_IN_ALL = 50, 40, 300

ROLE_NAMES = {
    "unused": pgettext_lazy("column", "Not used"),
    "player": pgettext_lazy("column", "A player"),
    "date": pgettext_lazy("column", "Date"),
    "name": pgettext_lazy("column", "Names"),
    "points": pgettext_lazy("column", "Points"),
    "won": pgettext_lazy("column", "Won"),
    "lost": pgettext_lazy("column", "Lost"),
    "paid": pgettext_lazy("column", "Paid to the winner"),
    "outcome": pgettext_lazy("column", "Won or lost"),
    "results": pgettext_lazy("column", "Names with points"),
    "remark": pgettext_lazy("column", "Remark"),
    "title": pgettext_lazy("column", "Title"),
    "fee": pgettext_lazy("column", "Fee"),
    "game": pgettext_lazy("column", "Game no."),
    "hand": pgettext_lazy("column", "Hand no."),
    "number": pgettext_lazy("column", "Numbering"),
    "year": pgettext_lazy("column", "Year"),
    "month": pgettext_lazy("column", "Month"),
    "time": pgettext_lazy("column", "Time"),
    "winner": pgettext_lazy("column", "Winner"),
    "dealer": pgettext_lazy("column", "Dealer"),
    "streak": pgettext_lazy("column", "Streak"),
    "id": pgettext_lazy("column", "Game id"),
    "state": pgettext_lazy("column", "State"),
    "ranked": pgettext_lazy("column", "Ranked"),
    "variant": pgettext_lazy("column", "Variant"),
}
LINE_NAMES = {
    "game": pgettext_lazy("line", "Result"),
    "totals": pgettext_lazy("line", "Totals"),
    "start": pgettext_lazy("line", "Start"),
    "unused": pgettext_lazy("line", "Not used"),
}
_BROAD_ROLES = (
    {role: role for role in get_args(DetailRole)}
    | dict.fromkeys(get_args(ResultRole), "points")
    | dict.fromkeys(get_args(DateRole), "date")
    | dict.fromkeys(get_args(NumberRole), "number")
)


class ColumnReading(msgspec.Struct):
    """`role` is `points`, `name`, `date`, `number`, `title`, `remark`, `winner`, `dealer` or `ignored`."""

    column: str
    heading: str
    role: str
    meaning: str


class SheetReading(msgspec.Struct, kw_only=True):
    """One table of a sheet. If it was not read, `skipped` says why."""

    file: str = ""
    sheet: str
    header_row: int | None = None
    layout: str | None = None
    summary: str = ""
    columns: list[ColumnReading] = []
    skipped: str | None = None


class Excerpt(msgspec.Struct):
    """Some lines of a table, each with its number and a cell for each of the `labels`."""

    labels: list[str]
    lines: list[tuple[int, list[str]]]
    count: int


def describe(file: str, table: TableMapping, mapping: SheetMapping) -> SheetReading:
    if table.skipped:
        return SheetReading(file=file, sheet=table.sheet, skipped=table.skipped)
    columns = table.columns or {}
    names = sum(column.role in ("name", "results") for column in columns.values())
    sentences = [
        _("The games run across.") if table.direction == "across" else _("The games run down."),
        _("The figures are for single hands.") if mapping.rows == "hands" else _("The figures are for whole games."),
    ]
    if table.date:
        sentences.append(_("The date, %(date)s, is taken from the title.") % {"date": table.date})
    return SheetReading(
        file=file,
        sheet=table.sheet,
        header_row=table.header or None,
        layout=("wide", "long", "seats")[min(names, 2)],
        summary=" ".join(sentences),
        columns=[
            ColumnReading(label, column.heading, _BROAD_ROLES.get(column.role, "ignored"), _meaning(column))
            for label, column in columns.items()
        ],
    )


def _meaning(column: ColumnMapping) -> str:
    if column.role == "player":
        return _("Points of %(name)s") % {"name": column.player or column.heading}
    if column.role == "points" and column.of:
        return _("Points of the player in column %(column)s") % {"column": column.of}
    return str(ROLE_NAMES[column.role])


def excerpts_of(grids: Sequence[Grid], mapping: SheetMapping, entries: Sequence[SheetEntry]) -> list[Excerpt]:
    """For each of the first tables: its start, its end, and the lines that are no games or have a fault."""
    excerpts, tables = [], mapping.tables[:_MOST_TABLES]
    for table in tables:
        grid = grid_named(grids, table.sheet).facing(table.direction)
        top = table.header or table.first
        above, lines = grid.between(1, top - 1)[-_LINES_ABOVE:], grid.between(top, table.last)
        marked = {*(table.lines or ()), *(entry.line for entry in entries if entry.notes and entry.table is table)}
        chosen = [*lines[: _FIRST_LINES + 1], *lines[-_LAST_LINES:]]
        chosen += [line for line in lines if line[0] in marked][:_ODD_LINES]
        shown = sorted(dict([*above, *chosen]).items())[: _LINES_IN_ALL // len(tables)]
        width = min(max((len(cells) for _number, cells in shown), default=0), _MOST_COLUMNS)
        rows = [(number, [*map(quoted, cells[:width]), *[""] * (width - len(cells))]) for number, cells in shown]
        excerpts.append(Excerpt([grid.label(index) for index in range(width)], rows, len(above) + len(lines)))
    return excerpts
