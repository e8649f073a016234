"""When each line of a table was played: settling the order of its dates, and filling their gaps."""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import date, time, timedelta
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from replays.imports.sheets.cells import count_in, figure_in, is_error, quoted
from replays.imports.sheets.chats import message_in
from replays.imports.sheets.dates import ORDERS, WrittenDate, date_in, time_in, title_in
from replays.imports.sheets.grid import Grid, Line, cell_at, line_name
from replays.imports.sheets.mapping import Answer, ColumnRole, DateOrder, Question, Settings, TableMapping

_LEAP_YEAR = 2000
# A step back of this many months is taken for a step into the next year.
_TURN = 9
_DITTO = frozenset(('"', "''", "〃", "同上", "ditto", "”", "↑"))
# Dates that a spreadsheet shows alike with a final 0, since it takes them for numbers.
_SHORT_DAY, _ROUND_DAY = re.compile(r"\d\d?\.[123]"), re.compile(r"\d\d?\.[123]0")
# The first column that has each role.
Places = dict[ColumnRole, int]


class LineDate(NamedTuple):
    """`day` is None if the line has no usable date, and `note` then says why. Otherwise a note is a warning."""

    day: date | None
    clock: time | None = None
    note: str = ""
    # The date as the sheet gives it. It is empty where the default date stands in.
    written: str = ""
    # The default date gave the day or the year.
    uses_default: bool = False
    lacks_year: bool = False

    @property
    def text(self) -> str:
        return "T".join(each.isoformat() for each in (self.day, self.clock) if each) if self.day else ""


class _Run(NamedTuple):
    """The days, by line, under one statement of the year: the `years` of a title, or a date that `is_first`."""

    years: list[int]
    is_first: bool
    days: dict[int, date]


class Calendar:
    """Call `when` for each line from the top down. Line 0 stands for the table's title."""

    def __init__(self, grid: Grid, table: TableMapping, lines: Sequence[Line], at: Places, settings: Settings) -> None:
        self.grid, self.table, self.at, self.settings = grid, table, at, settings
        self.default = settings.default_date
        # For the earliest date with no year, where the file's other tables settle it.
        self.first_year: int | None = None
        self.order = settings.date_order
        self.column = at.get("date", at.get("results"))
        self.texts = {0: table.date}
        self.years = {0: table.years}
        self._note_texts(lines)
        self.written = {text: found for text in self.texts.values() if (found := date_in(text, expected=True))}
        # Someone who repeats the date in each line does not mean "as above" by a blank.
        self.repeats = "date" in at and any(one and one == other for one, other in pairwise(self.texts.values()))
        self.above: LineDate | None = None

    def has_own_date(self, line: int) -> bool:
        return self.texts[line] in self.written

    def when(self, line: int, cells: Sequence[str]) -> LineDate:
        text = self.texts[line]
        if self.above is None and self.table.date:
            self.above = self._read(0)
        if text and text not in _DITTO:
            self.above = when = self._read(line)
        elif "id" in self.at:
            when = LineDate(None)  # A game that we exported with no date had none.
        elif self.above is None or (self.repeats and not text and self.default):
            when = self._unusable(line)
        elif self.repeats and not text and self.above.day:
            when = self.above._replace(clock=None, note=_("It has no date, so it takes that of the row above."))
        else:
            when = self.above
        if "time" in self.at and not when.clock:
            return when._replace(clock=time_in(cell_at(cells, self.at["time"])))
        return when

    def settle_order(self, elsewhere: Collection[WrittenDate]) -> Question | None:
        """One date that can be read in only one order settles it for its table, and for those that have none."""
        doubtful = {text: found for text, found in self.written.items() if found.is_ambiguous}
        if self.order or not doubtful:
            return None
        self.order = self._only_order(self.written.values()) or self._only_order(elsewhere)
        is_chinese = any(re.search("[\u4e00-\u9fff]", each.heading) for each in (self.table.columns or {}).values())
        if (is_chinese or "results" in self.at) and not any(each.has_year for each in doubtful.values()):
            self.order = self.order or "ymd"  # In Chinese the month comes before the day.
        if self.order:
            return None
        line = next(line for line, text in self.texts.items() if text in doubtful)
        found = doubtful[self.texts[line]]
        form, orders = ("DATE_FORMAT", ORDERS) if found.has_year else ("MONTH_DAY_FORMAT", ORDERS[1:])
        choices = [Answer(order, date_format(found.days[order], form)) for order in orders if order in found.days]
        message = _("Cell %(cell)s has “%(text)s”, which could be %(dates)s. Which is it?")
        return self._which_day("date_order", message, line, choices)

    def _only_order(self, dates: Collection[WrittenDate]) -> DateOrder | None:
        """An order that reads all these dates, if any other that does so reads the table's dates alike."""
        orders = [order for order in ORDERS if all(order in each.days or None in each.days for each in dates)]
        are_alike = all(len({each.day(order, _LEAP_YEAR) for order in orders}) == 1 for each in self.written.values())
        return orders[0] if orders and are_alike else None

    def about_short_days(self) -> Question | None:
        line = next((line for line, is_in_order in self._short_days.items() if not is_in_order), None)
        if line is None or self.settings.short_days:
            return None
        days = {"ones": self._day(line), "tens": self._day(line, "0")}
        choices = [Answer(value, date_format(day)) for value, day in days.items() if day]
        message = _(
            "Cell %(cell)s has “%(text)s”, which is out of order. Spreadsheets drop the final 0 of a number, "
            "so it could be %(dates)s. Which is it?"
        )
        return self._which_day("short_days", message, line, choices)

    def _which_day(self, option: str, message: str, line: int, choices: list[Answer]) -> Question:
        labels = _(" or ").join(choice.label for choice in choices)
        return Question(option, message % (self._about(line) | {"dates": labels}), choices)

    def _note_texts(self, lines: Sequence[Line]) -> None:
        """A line's date may be in several cells, and a subheading gives a date, a month or a year to those under it."""
        at, month = self.at, self.table.month
        for line, cells in lines:
            text, filled = cell_at(cells, self.column), [cell for cell in cells if cell]
            if "date" not in at and "results" in at:
                text = message_in(text).date
            elif len(filled) == 1 and figure_in(filled[0]) is None and not date_in(text, expected=True):
                title = title_in(filled[0])
                text = text if is_error(text) else title.date
                month, self.years[line] = title.month or month, title.years
            if year := count_in(cell_at(cells, at.get("year")).rstrip("年")):
                self.years[line] = [2000 + year if year < 100 else year]
            month = count_in(cell_at(cells, at.get("month")).rstrip("月")) or month
            day = count_in(text.rstrip("日号")) if month else None
            self.texts[line] = f"{month}月{day}日" if day and day <= 31 else text

    def _read(self, line: int) -> LineDate:
        text, day = self.texts[line], self._day(line)
        if not day:
            return self._unusable(line)
        found = self.written[text]
        if found.has_year:
            return LineDate(day, found.clock, written=text)
        _year, uses_default = self._implied_years[line]
        expected = (self.above and self.above.day) or (self.default if uses_default else None)
        note = ""
        if line in self._short_days:
            note = _("“%(text)s” is read as %(date)s, but Excel may have dropped a final 0.")
            if self.settings.short_days == "tens" and not self._short_days[line]:
                day = self._day(line, "0") or day
                note = _("“%(text)s” is read as %(date)s.")
        elif expected and expected.year != day.year and not self.years.get(line):
            note = _("“%(text)s” has no year. It is read as %(date)s.")
        note = note and note % {"text": quoted(text), "date": date_format(day)}
        return LineDate(day, found.clock, note, text, uses_default)

    def _day(self, line: int, dropped: str = "") -> date | None:
        text = self.texts[line] + dropped
        if not (found := self.written.get(text) or date_in(text, expected=True)):
            return None
        year, _uses_default = (None, False) if found.has_year else self._implied_years.get(line, (None, False))
        return found.day(self.order, year)

    @cached_property
    def _short_days(self) -> dict[int, bool]:
        """The lines whose date, such as 3.1, would be in order with a final 0, each with whether it is without."""
        short = {line for line, text in self.texts.items() if _SHORT_DAY.fullmatch(text)}
        if not short or "date" not in self.at or any(map(_ROUND_DAY.fullmatch, self.written)):
            return {}
        days = [(line, day) for line in self.texts if (day := self._day(line))]
        if direction_of(pairwise(day for _line, day in days)) < 0:
            days.reverse()
        next_sure, after = {}, date.max
        for line, day in reversed(days):
            next_sure[line] = after
            after = after if line in short else day
        found, before = {}, date.min
        for line, day in days:
            longer = self._day(line, "0") if line in short else None
            if longer and before <= longer <= next_sure[line]:
                found[line] = before <= day
            if found.get(line, True):
                before = day
        return found

    @cached_property
    def runs(self) -> list[_Run]:
        """The first has the days above any statement of the year."""
        runs = [_Run([], False, {})]
        for line, text in self.texts.items():
            if self.years.get(line):
                runs.append(_Run(self.years[line], False, {}))
            found = self.written.get(text)
            if found and (day := found.day(self.order, _LEAP_YEAR)):
                if found.has_year:
                    runs.append(_Run([day.year], True, {}))
                runs[-1].days[line] = day
        return runs

    @cached_property
    def _implied_years(self) -> dict[int, tuple[int, bool]]:
        """By line, with whether the default date gave it. Otherwise the nearest year above does."""
        implied: dict[int, tuple[int, bool]] = {}
        for run in self.runs:
            if not run.days:
                continue
            days = list(run.days.values())
            offsets = _year_offsets(days)
            # A season's two years say nothing of a list that stays within one of them.
            is_stated = len(run.years) == 1 or bool(run.years and any(offsets))
            year = run.years[0] if is_stated else self.first_year or _default_year(self.default, days, offsets)
            if year:
                first = year if run.is_first else year - min(offsets)
                for line, offset in zip(run.days, offsets, strict=True):
                    implied[line] = first + offset, not is_stated
        return implied

    def _unusable(self, line: int) -> LineDate:
        text = self.texts[line]
        lacks_year = text in self.written and not self.written[text].has_year
        if self.column is None and not text:
            note = _("%(line)s has no date, and no column of dates was found.")
        elif not text:
            note = _("Cell %(cell)s has no date.")
        elif lacks_year:
            note = _("Cell %(cell)s has “%(text)s”, with no year.")
        else:
            note = _("Cell %(cell)s has “%(text)s”, which is not a date.")
        note %= self._about(line)
        if not self.default:
            return LineDate(None, note=note, lacks_year=lacks_year)
        warning = note + " " + _("It is given the default date.")
        return LineDate(self.default, note=warning if text or self.written else "", uses_default=True)

    def _about(self, line: int) -> dict[str, str]:
        place = line or max(self.table.header, 1)
        cell = self.grid.cell_name(place, self.column or 0)
        return {"line": line_name(place, self.grid.direction), "cell": cell, "text": quoted(self.texts[line])}


def carry_over_new_year(calendars: Sequence[Calendar], default: date | None) -> None:
    """Tables that state no year, such as a sheet for each month, may together run over New Year as one list does."""
    dated = [(calendar, day) for calendar in calendars for day in calendar.runs[0].days.values()]
    days = [day for _calendar, day in dated]
    offsets = _year_offsets(days) if days else []
    if any(offsets) and (year := _default_year(default, days, offsets)):
        first = year - min(offsets)
        for (calendar, _day), offset in zip(dated, offsets, strict=True):
            calendar.first_year = min(first + offset, calendar.first_year or date.max.year)


def _default_year(default: date | None, days: Sequence[date], offsets: Sequence[int]) -> int | None:
    """That of the default date, or the one before if none of the days has yet come in it."""
    if not default:
        return None
    _offset, first = min(zip(offsets, days, strict=True))
    latest = timezone.localdate() + timedelta(days=1)  # A club's day may be ahead of the server's.
    is_ahead = (default.year, first.month, first.day) > (latest.year, latest.month, latest.day)
    return default.year - 1 if is_ahead else default.year


def direction_of(pairs: Iterable[tuple[Any, Any]]) -> int:
    """Positive if most steps go up, and negative if most go down."""
    return sum((one < other) - (one > other) for one, other in pairs if one and other)


def _year_offsets(days: Sequence[date]) -> list[int]:
    """Years from the first day's. All 0 unless the list runs one way, over New Year, for less than a year."""
    places = [(day.month, day.day) for day in days]
    turns = [(one[0] - other[0] >= _TURN) - (other[0] - one[0] >= _TURN) for one, other in pairwise(places)]
    direction = direction_of(pair for pair, turn in zip(pairwise(places), turns, strict=True) if not turn)
    offsets = list(accumulate(turns, initial=0))
    moments = sorted(zip(offsets, places, strict=True))
    is_within_a_year = moments[-1] < (moments[0][0] + 1, moments[0][1])
    return offsets if is_within_a_year and direction * sum(turns) >= 0 else [0] * len(days)
