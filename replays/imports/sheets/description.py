"""How a table was understood, in words for the preview."""

from collections.abc import Iterator

import msgspec
from django.utils.translation import gettext as _

from replays.imports.sheets.chronology import Calendar
from replays.imports.sheets.grids import column_letter
from replays.imports.sheets.headings import Topic
from replays.imports.sheets.layouts import Layout
from replays.imports.sheets.tables import Column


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


def describe(layout: Layout, calendar: Calendar, *, hands: bool) -> SheetReading:
    kinds = {
        "wide": _("A column for each player."),
        "seats": _("Names and figures for each seat."),
        "long": _("A row for each player."),
    }
    sentences = [
        kinds[layout.kind],
        _("The figures are for single hands.") if hands else _("The figures are for whole games."),
    ]
    if layout.table.grid.is_turned:
        sentences[0] = _("A row for each player and a column for each game. Below, “row 2” means column B, and so on.")
    if calendar.title_day and not calendar.written:
        sentences.append(_("The date, %(date)s, is taken from the title.") % {"date": calendar.title_day})
    table = layout.table
    return SheetReading(
        sheet=table.grid.name,
        header_row=table.header_row,
        layout=layout.kind,
        summary=" ".join(sentences),
        columns=list(_columns(layout, calendar, hands)),
    )


def _columns(layout: Layout, calendar: Calendar, hands: bool) -> Iterator[ColumnReading]:
    roles: dict[Column | None, tuple[str, str]] = {}
    topics = dict.fromkeys((Topic.INDEX, Topic.GAME, Topic.HAND), ("number", _("Numbering")))
    topics |= {Topic.TITLE: ("title", _("Title")), Topic.REMARK: ("remark", _("Remarks"))}
    if hands:
        topics |= {Topic.WINNER: ("winner", _("Winner")), Topic.DEALER: ("dealer", _("Dealer"))}
    roles |= {column: role for topic, role in topics.items() for column in layout.about(topic)}
    roles |= dict.fromkeys((calendar.column, calendar.clock, *calendar.parts), ("date", _("Played at")))
    for figure, name in layout.seats:
        if isinstance(name, str):
            roles[figure] = ("points", _("Points of %(name)s") % {"name": name})
        else:
            roles[name] = ("name", _("Players' names"))
            roles[figure] = (
                "points",
                _("Points of the player in column %(column)s") % {"column": column_letter(name.index)},
            )
    for column in layout.table.columns:
        if column.heading or column.values:
            yield ColumnReading(
                str(column.index + 1) if layout.table.grid.is_turned else column_letter(column.index),
                column.heading,
                *roles.get(column, ("ignored", _("Not used"))),
            )
