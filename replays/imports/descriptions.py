"""A mapping for people to see: its roles in words, and the part of each table that a preview shows."""

from collections.abc import Sequence

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from replays.imports.sheets.cells import quoted
from replays.imports.sheets.grid import Grid
from replays.imports.sheets.mapping import FIGURES, ColumnMapping, ColumnRole, LineRole, SheetMapping, TableMapping
from replays.imports.sheets.read import Entry, grid_named

_FIRST_LINES, _LAST_LINES, _ODD_LINES, _LINES_ABOVE = 8, 3, 10, 4
_MOST_COLUMNS, _MOST_TABLES, _LINES_IN_ALL = 50, 40, 300

ROLE_NAMES = {
    ColumnRole.UNUSED: pgettext_lazy("column", "Not used"),
    ColumnRole.PLAYER: pgettext_lazy("column", "A player"),
    ColumnRole.DATE: pgettext_lazy("column", "Date"),
    ColumnRole.NAME: pgettext_lazy("column", "Names"),
    ColumnRole.POINTS: pgettext_lazy("column", "Points"),
    ColumnRole.WON: pgettext_lazy("column", "Won"),
    ColumnRole.LOST: pgettext_lazy("column", "Lost"),
    ColumnRole.OUTCOME: pgettext_lazy("column", "Won or lost"),
    ColumnRole.RESULTS: pgettext_lazy("column", "Names with points"),
    ColumnRole.REMARK: pgettext_lazy("column", "Remark"),
    ColumnRole.TITLE: pgettext_lazy("column", "Title"),
    ColumnRole.FEE: pgettext_lazy("column", "Fee"),
    ColumnRole.GAME: pgettext_lazy("column", "Game no."),
    ColumnRole.HAND: pgettext_lazy("column", "Hand no."),
    ColumnRole.NUMBER: pgettext_lazy("column", "Numbering"),
    ColumnRole.YEAR: pgettext_lazy("column", "Year"),
    ColumnRole.MONTH: pgettext_lazy("column", "Month"),
    ColumnRole.TIME: pgettext_lazy("column", "Time"),
    ColumnRole.WINNER: pgettext_lazy("column", "Winner"),
    ColumnRole.DEALER: pgettext_lazy("column", "Dealer"),
    ColumnRole.STREAK: pgettext_lazy("column", "Streak"),
    ColumnRole.ID: pgettext_lazy("column", "Game id"),
    ColumnRole.STATE: pgettext_lazy("column", "State"),
    ColumnRole.RANKED: pgettext_lazy("column", "Ranked"),
    ColumnRole.VARIANT: pgettext_lazy("column", "Variant"),
}
LINE_NAMES = {
    LineRole.GAME: pgettext_lazy("line", "Result"),
    LineRole.TOTALS: pgettext_lazy("line", "Totals"),
    LineRole.START: pgettext_lazy("line", "Start"),
    LineRole.UNUSED: pgettext_lazy("line", "Not used"),
}
_BROAD_ROLES = (
    dict.fromkeys((*FIGURES, ColumnRole.OUTCOME, ColumnRole.RESULTS), "points")
    | dict.fromkeys((ColumnRole.DATE, ColumnRole.YEAR, ColumnRole.MONTH, ColumnRole.TIME), "date")
    | dict.fromkeys((ColumnRole.GAME, ColumnRole.HAND, ColumnRole.NUMBER), "number")
    | {
        role: role.value
        for role in (ColumnRole.NAME, ColumnRole.TITLE, ColumnRole.REMARK, ColumnRole.WINNER, ColumnRole.DEALER)
    }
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
    names = sum(column.role in (ColumnRole.NAME, ColumnRole.RESULTS) for column in columns.values())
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
    if column.role is ColumnRole.PLAYER:
        return _("Points of %(name)s") % {"name": column.player or column.heading}
    if column.role is ColumnRole.POINTS and column.of:
        return _("Points of the player in column %(column)s") % {"column": column.of}
    return str(ROLE_NAMES[column.role])


def excerpts_of(grids: Sequence[Grid], mapping: SheetMapping, entries: Sequence[Entry]) -> list[Excerpt]:
    """For each of the first tables: its start, its end, and the lines that are no games or have a fault."""
    excerpts, tables = [], mapping.tables[:_MOST_TABLES]
    odd = [(entry.sheet, entry.line) for entry in entries if entry.notes]
    for table in tables:
        grid = grid_named(grids, table.sheet).facing(table.direction)
        top = table.header or table.first
        above, lines = grid.between(1, top - 1)[-_LINES_ABOVE:], grid.between(top, table.last)
        marked = {*(table.lines or ()), *(line for sheet, line in odd if sheet == table.sheet)}
        chosen = [*lines[: _FIRST_LINES + 1], *lines[-_LAST_LINES:]]
        chosen += [line for line in lines if line[0] in marked][:_ODD_LINES]
        shown = sorted(dict([*above, *chosen]).items())[: _LINES_IN_ALL // len(tables)]
        width = min(max((len(cells) for _number, cells in shown), default=0), _MOST_COLUMNS)
        rows = [(number, [*map(quoted, cells[:width]), *[""] * (width - len(cells))]) for number, cells in shown]
        excerpts.append(Excerpt([grid.label(index) for index in range(width)], rows, len(above) + len(lines)))
    return excerpts
