"""When each row of a table was played: finding the date column, settling its order, and filling its gaps."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from itertools import pairwise
from typing import NamedTuple

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from replays.imports.sheets.cells import count_in, fold, quoted
from replays.imports.sheets.dates import (
    ORDERS,
    Written,
    date_in,
    day_in_title,
    month_in_title,
    orders_that_fit,
    time_in,
    years_in_title,
)
from replays.imports.sheets.grids import column_letter
from replays.imports.sheets.headings import Topic, may_date_the_play
from replays.imports.sheets.layouts import Layout
from replays.imports.sheets.options import Answer, DateOrder, Question, SheetOptions, Undecided
from replays.imports.sheets.tables import Column, Kind, Table
from replays.imports.sheets.years import years_of

_LEAP_YEAR = 2000
_LONGEST_SUBHEADING = 20
_DITTO = frozenset(('"', "''", "〃", "同上", "ditto", "”", "↑"))


class When(NamedTuple):
    """`day` is None if the row has no usable date, and `note` then says why. Otherwise a note is a warning."""

    day: date | None
    clock: time | None = None
    is_default: bool = False
    note: str = ""

    @property
    def text(self) -> str:
        if self.day is None:
            return ""
        return (datetime.combine(self.day, self.clock) if self.clock else self.day).isoformat()


class Calendar:
    """Call `settle_orders` first, and then `when` for each row from the top down."""

    def __init__(self, layout: Layout, options: SheetOptions) -> None:
        self.table, self.options = layout.table, options
        self.column = layout.own.get("played_at") or _date_column(layout, options)
        self.parts = [] if self.column else _split_date(layout)
        self.clock = next((column for column in layout.others if column.kind is Kind.TIME and column.topic), None)
        self.this_year = timezone.now().year
        self.order: DateOrder | None = options.date_order
        titles = [
            fold(title) for title in (*self.table.title.split("\n"), self.table.grid.name) if may_date_the_play(title)
        ]
        self.title_years = next(filter(None, map(years_in_title, titles)), list[int]())
        years = self.title_years or ([options.default_date.year] if options.default_date else [])
        days = (day_in_title(title, year) for year in (None, *years[:1]) for title in titles)
        self.title_day = next(filter(None, days), None)
        # Under the title 3月, a column headed 日期 may give only the day.
        self.title_month = None if self.column or self.parts else _only_month(self.table, titles)
        if self.title_month:
            self.parts = [column for column in layout.about(Topic.DATE) if column.kind is not Kind.TIME][:1]
        self.years = next(iter(layout.about(Topic.YEAR)), None)
        texts = [self._text(cells) for _row, cells in self.table.lines]
        self.written = {text: found for text in dict.fromkeys(texts) if (found := date_in(text, expected=True))}
        # Someone who repeats the date on each row does not mean "as above" by a blank.
        self.repeats_dates = any(one and one == other for one, other in pairwise(texts))
        self.above = When(self.title_day) if self.title_day and not self.written else None

    def has_own_date(self, cells: Sequence[str]) -> bool:
        return self._text(cells) in self.written

    def when(self, row: int, cells: Sequence[str]) -> When:
        text = self._text(cells)
        if text and text not in _DITTO:
            self.above = when = self._read(row, text, cells)
        elif self.above is None or (self.repeats_dates and not text and self.options.default_date):
            when = self._unusable(row, "")
        elif self.repeats_dates and not text and self.above.day:
            when = self.above._replace(clock=None, note=_("It has no date, so it takes that of the row above."))
        else:
            when = self.above
        return when._replace(clock=time_in(self.clock.cell(cells))) if self.clock and not when.clock else when

    def note_heading(self, row: int, cells: Sequence[str]) -> None:
        """A row with no figures may still date the rows under it."""
        filled = [cell for cell in cells if cell]
        if self.has_own_date(cells):
            self.when(row, cells)
        elif len(filled) == 1 and may_date_the_play(filled[0]):
            if date_in(filled[0]):
                self.above = self._read(row, filled[0], cells)
            elif day := day_in_title(fold(filled[0])):
                self.above = When(day)

    def order_question(self) -> Question:
        text = next(text for text, found in self.written.items() if found.is_ambiguous and found.has_year)
        row = next(row for row, cells in self.table.lines if self._text(cells) == text)
        days = self.written[text].days
        choices = [Answer(order, date_format(days[order])) for order in ORDERS if order in days]
        message = _("Cell %(cell)s has “%(text)s”, which could be %(dates)s. Which is it?")
        dates = _(" or ").join(choice.label for choice in choices)
        return Question(
            "date_order", message % {"cell": self._cell(row), "text": quoted(text), "dates": dates}, choices
        )

    def _text(self, cells: Sequence[str]) -> str:
        if self.column:
            return self.column.cell(cells)
        numbers = [count_in(part.cell(cells).rstrip("年月日号")) for part in self.parts]
        units = "年月日"[-len(numbers) :]
        month = f"{self.title_month}月" if self.title_month else ""
        return (
            month + "".join(f"{number}{unit}" for number, unit in zip(numbers, units, strict=False))
            if any(numbers)
            else ""
        )

    def _read(self, row: int, text: str, cells: Sequence[str]) -> When:
        if found := date_in(text, expected=True):
            stated = self._year_cell(cells)
            is_implied = not (found.has_year or stated)
            if day := found.day(self.order, self._implied_years.get(row) if is_implied else stated):
                return When(day, found.clock, note=self._doubt(text, day, is_implied=is_implied))
        return self._unusable(row, text)

    def _doubt(self, text: str, day: date, *, is_implied: bool) -> str:
        """A warning for a date that may be mistyped, or may mean another than it is read as."""
        above = self.above.day if self.above and is_implied else None
        if day.year > self.this_year + 1:
            message = _("“%(text)s” is read as %(date)s, which is yet to come.")
        elif above and above.year != day.year:
            message = _("“%(text)s” has no year. It is read as %(date)s.")
        elif above and text == f"{above.month}.{day.day}" and day.day < above.day <= 10 * day.day <= 30:
            message = _("“%(text)s” is read as %(date)s, but Excel may have dropped a final 0.")
        else:
            return ""
        return message % {"text": quoted(text), "date": date_format(day)}

    @cached_property
    def _implied_years(self) -> dict[int, int]:
        """By row. The nearest year above gives it: in a column of years, a subheading, a full date or the title."""
        default = self.options.default_date
        fallback = [default.year] if default else []
        runs: list[tuple[list[int], bool, dict[int, date]]] = [(self.title_years or fallback, False, {})]
        for row, cells in self.table.lines:
            found = date_in(self._text(cells) or _subheading(cells), expected=True)
            if (stated := self._stated_years(cells)) and stated != runs[-1][0]:
                runs.append((stated, False, {}))
            if found and (day := found.day(self.order, _LEAP_YEAR)):
                if found.has_year:
                    runs.append(([day.year], True, {}))
                runs[-1][2][row] = day
        implied: dict[int, int] = {}
        for stated, is_of_first, days in (run for run in runs if run[2]):
            years = years_of(list(days.values()), stated, is_of_first=is_of_first) or fallback * len(days)
            implied.update(zip(days, years, strict=False))
        return implied

    def _year_cell(self, cells: Sequence[str]) -> int | None:
        year = count_in(self.years.cell(cells).rstrip("年")) if self.years else None
        return 2000 + year if year and year < 100 else year

    def _stated_years(self, cells: Sequence[str]) -> list[int]:
        if year := self._year_cell(cells):
            return [year]
        subheading = _subheading(cells)
        return years_in_title(subheading) if may_date_the_play(subheading) else []

    def _unusable(self, row: int, text: str) -> When:
        if not self.column and not self.parts:
            note = _("Row %(row)d has no date, and no column of dates was found.") % {"row": row}
        elif not text:
            note = _("Cell %(cell)s has no date.") % {"cell": self._cell(row)}
        elif (found := self.written.get(text)) and not found.has_year:
            note = _("Cell %(cell)s has “%(text)s”, with no year.") % {"cell": self._cell(row), "text": quoted(text)}
        else:
            note = _("Cell %(cell)s has “%(text)s”, which is not a date.") % {
                "cell": self._cell(row),
                "text": quoted(text),
            }
        if default := self.options.default_date:
            warning = note + " " + _("It is given the default date.")
            return When(default, is_default=True, note=warning if text or self.written else "")
        return When(None, note=note)

    def _cell(self, row: int) -> str:
        return self.table.grid.cell_name(row, (self.column or self.parts[-1]).index)


def settle_orders(calendars: Sequence[Calendar]) -> Question | None:
    """One unambiguous date settles the order for its column, and for the file's other columns that have none."""
    everywhere = orders_that_fit(found for calendar in calendars for found in calendar.written.values())
    for calendar in calendars:
        if calendar.order:
            continue
        cells = calendar.written.values()
        for fitting in (orders_that_fit(cells), everywhere):
            if _agree(cells, fitting):
                calendar.order = min(fitting)
                break
        else:
            if any(cell.is_ambiguous and cell.has_year for cell in cells):
                return calendar.order_question()
    return None


def _agree(cells: Iterable[Written], orders: set[DateOrder]) -> bool:
    return bool(orders) and all(len({cell.day(order, _LEAP_YEAR) for order in orders}) == 1 for cell in cells)


def _date_column(layout: Layout, options: SheetOptions) -> Column | None:
    table = layout.table
    found = [column for column in layout.others if column.kind is Kind.DATE]
    if wanted := fold(options.date_column):
        named = [column for column in table.columns if wanted in (fold(column.heading), fold(column.label))]
        if named := named or [column for column in layout.others if wanted == fold(column_letter(column.index))]:
            return named[0]
        message = _("Row %(row)d has no heading “%(name)s”. Which column holds the date of play?")
        message %= {"row": table.header_row, "name": quoted(options.date_column)}
    else:
        found = [column for column in found if column.topic in (Topic.DATE, None)]
        if all(len({_days(column.cell(cells)) for column in found}) <= 1 for _row, cells in table.lines):
            return found[0] if found else None
        cells = _(", ").join(f"{table.heading_cell(column)} “{quoted(column.heading)}”" for column in found)
        message = _("Which column holds the date of play? It could be %(cells)s.") % {"cells": cells}
    names = [column.heading or column_letter(column.index) for column in found]
    raise Undecided(Question("date_column", message, [Answer(name, name) for name in names]))


def _split_date(layout: Layout) -> list[Column]:
    """Columns for the year (if there is one), the month and the day."""
    years, months, days = (layout.about(topic)[:1] for topic in (Topic.YEAR, Topic.MONTH, Topic.DATE))
    return [*years, *months, *days] if months and days else []


def _subheading(cells: Sequence[str]) -> str:
    filled = [cell for cell in cells if cell]
    return fold(filled[0]) if len(filled) == 1 and len(filled[0]) <= _LONGEST_SUBHEADING else ""


def _only_month(table: Table, titles: Sequence[str]) -> int | None:
    month = next(filter(None, map(month_in_title, titles)), None)
    others = (month_in_title(_subheading(cells)) for _row, cells in table.lines)
    return month if month and all(other in (None, month) for other in others) else None


def _days(cell: str) -> frozenset[date]:
    found = date_in(cell, expected=True)
    return frozenset(found.days.values() if found else ())
