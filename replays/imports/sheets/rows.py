"""The rows of a table: results, starting stacks, totals to check, and rows that cannot be read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import count_in, figure_in, fold, is_absent, is_error, name_in, plain, quoted
from replays.imports.sheets.chronology import Calendar, When
from replays.imports.sheets.headings import (
    Topic,
    is_start_label,
    is_statistics_label,
    is_totals_label,
    is_whole_label,
    says_exhausted,
)
from replays.imports.sheets.layouts import Layout, Seat
from replays.imports.sheets.tables import Column, Kind


class Role(Enum):
    RESULT = auto()
    START = auto()
    TOTALS = auto()
    IGNORED = auto()


class Note(NamedTuple):
    code: str
    text: str


class Score(NamedTuple):
    """A player's figure, with the row and the column of its cell. None is a blank beside a name."""

    name: str
    figure: Decimal | None
    row: int
    column: int


@dataclass(slots=True)
class Row:
    """A row of the sheet, or in a long layout the rows of one game. With a `fault` it is refused."""

    number: int
    cells: Sequence[str]
    scores: list[Score]
    role: Role = Role.RESULT
    when: When = When(None)  # noqa: RUF009 (it is immutable)
    # What its game columns say, and its row or hand numbers.
    game: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()
    fault: Note | None = None
    notes: list[Note] = field(default_factory=list)

    @property
    def figures(self) -> dict[str, Decimal]:
        return {score.name: score.figure for score in self.scores if score.figure is not None}


class RowReader:
    def __init__(self, layout: Layout, calendar: Calendar, *, hands: bool) -> None:
        self.layout, self.calendar, self.hands = layout, calendar, hands
        self.cell_name = layout.table.grid.cell_name
        first_figure = min(seat.figure.index for seat in layout.seats)
        self.name_columns = [seat.name for seat in layout.seats if isinstance(seat.name, Column)]
        self.label_columns = [column for column in layout.others if column.index < first_figure] or layout.others
        self.numbering = layout.about(Topic.INDEX, Topic.GAME, Topic.HAND)
        self.game_columns = self._game_columns()
        self.counters = [column for column in self.numbering if column not in self.game_columns or not hands]
        self.game = ("",) * len(self.game_columns)
        self.names: list[str] = []

    def rows(self) -> Iterator[Row]:
        for number, cells in self.layout.table.lines:
            figures = [seat.figure.cell(cells) for seat in self.layout.seats]
            self.game = tuple(
                fold(each.cell(cells)) or old for each, old in zip(self.game_columns, self.game, strict=True)
            )
            if self._is_blank(cells, figures):
                self.calendar.note_heading(number, cells)
                continue
            row = Row(number, cells, [], self._role(cells), game=self.game)
            if row.role is Role.RESULT and self._is_spare(cells, figures):
                continue
            if row.role in (Role.RESULT, Role.START):
                row.when = self.calendar.when(number, cells) if self._is_dated(row) else row.when
                row.counts = tuple(count for each in self.counters if (count := count_in(each.cell(cells))) is not None)
            for seat, name, cell in zip(self.layout.seats, self._names(row), figures, strict=True):
                self._add_score(row, seat, name, cell)
            yield row

    def is_unlabelled(self, row: Row) -> bool:
        """Whether it lacks the date or the number that the other rows have."""
        columns = [*self.numbering, *filter(None, [self.calendar.column])]
        if not columns and not self.name_columns:
            return False
        is_numbered = any(any(map(str.isdigit, column.cell(row.cells))) for column in columns)
        return not is_numbered and not any(column.cell(row.cells) for column in self.name_columns)

    def _game_columns(self) -> list[Column]:
        """The columns whose cells stay the same over the rows of one game."""
        layout = self.layout
        if layout.own:
            return [layout.own["id"]]
        days = [column for column in layout.about(Topic.DATE) if column.kind in (Kind.FIGURE, Kind.TEXT)]
        if layout.kind == "long" and not self.hands:
            return [
                *days,
                *(column for column in self.numbering if column.topic is not Topic.INDEX or self._groups(column)),
            ]
        return [*days, *(column for column in layout.about(Topic.GAME) if self._groups(column))] if self.hands else []

    def _groups(self, column: Column) -> bool:
        cells = [column.cell(cells) for _row, cells in self.layout.table.lines]
        return 3 * sum(not cell or cell == above for above, cell in pairwise(cells)) >= len(cells)

    def _is_blank(self, cells: Sequence[str], figures: Sequence[str]) -> bool:
        """An empty form, a subheading or a remark. Among hands, a row of dashes or a bare number is a hand."""
        has_figures = any(figure_in(cell) is not None for cell in figures)
        words = [cell for cell in figures if not is_absent(cell)]
        if self.hands and not has_figures and all(map(says_exhausted, words)):
            is_numbered = any(count_in(column.cell(cells)) is not None for column in self.counters)
            return not (any(figures) or is_numbered or any(map(says_exhausted, cells)))
        has_names = sum(not is_absent(column.cell(cells)) for column in self.name_columns) > 1
        return not (has_figures or has_names or (words and (len(words) > 1 or self.calendar.has_own_date(cells))))

    def _is_spare(self, cells: Sequence[str], figures: Sequence[str]) -> bool:
        """A line of a seats form with no names yet, whose formulas all show the same, such as 0 less the stack."""
        if self.layout.kind != "seats" or self.hands or any(column.cell(cells) for column in self.name_columns):
            return False
        return len(set(figures)) == 1 and (figure_in(figures[0]) or 0) <= 0

    def _role(self, cells: Sequence[str]) -> Role:
        if self.layout.own:
            return Role.RESULT
        names = [name for column in self.name_columns if (name := column.cell(cells))]
        if self.calendar.has_own_date(cells):
            # The last round of a tournament.
            labels = [cell for column in self.numbering if fold(cell := column.cell(cells)) != "final"]
        else:
            # A title or a remark may mention a total. It is a label only in a row that has no number.
            is_numbered = any(count_in(column.cell(cells)) is not None for column in self.numbering)
            labels = [each.cell(cells) for each in self.label_columns if not is_numbered or each in self.numbering]
            prose = [column.cell(cells) for column in self.layout.about(Topic.TITLE, Topic.REMARK)]
            labels = [label for label in labels if label not in prose or is_whole_label(label)]
        # A label may stand in a name's place, but Max and Best are names too.
        if len(names) == 1 and (not names[0].isascii() or fold(names[0]).rstrip("s:") == "total"):
            labels += names
        for label in filter(None, labels):
            if len(label) < 25 and count_in(label) is None:
                if is_start_label(label):
                    return Role.START
                if is_statistics_label(label):
                    return Role.IGNORED
                if is_totals_label(label):
                    return Role.TOTALS
        return Role.RESULT

    def _is_dated(self, row: Row) -> bool:
        return row.role is Role.RESULT or self.calendar.has_own_date(row.cells)

    def _names(self, row: Row) -> list[str]:
        if not self.name_columns:
            return [str(seat.name) for seat in self.layout.seats]
        cells = [column.cell(row.cells) for column in self.name_columns]
        if self.layout.own:
            return [plain(cell.removeprefix("'") if cell[1:2] in "=+-@＝＋－＠" else cell) for cell in cells]
        names = [name_in(cell) if cell.isalpha() or not is_absent(cell) else "" for cell in cells]
        if any(names):
            self.names = names
        elif self.layout.kind == "seats" and self.names and row.role is Role.RESULT and not self.is_unlabelled(row):
            row.notes.append(Note("names_from_above", _("It has no names, so it takes those of the row above.")))
            return self.names
        elif self.layout.kind == "seats" and self.hands and row.role is Role.RESULT:
            return self.names or names
        return names

    def _add_score(self, row: Row, seat: Seat, name: str, cell: str) -> None:
        figure, place = figure_in(cell), (row.number, seat.figure.index)
        if figure is None and not is_absent(cell) and not (self.hands and says_exhausted(cell)):
            message = _("Cell %(cell)s has “%(text)s”, which is not a number.")
            row.fault = row.fault or Note(
                "not_a_number", message % {"cell": self.cell_name(*place), "text": quoted(cell)}
            )
        elif is_error(name) or (figure is not None and not name and (figure or self.layout.kind == "long")):
            message = _("Cell %(cell)s has a figure but no player's name.") % {"cell": self.cell_name(*place)}
            row.fault = row.fault or Note("no_name", message)
        elif figure is None and name and self.layout.kind == "seats" and not self.hands:
            message = _("Cell %(cell)s has no figure for %(name)s.")
            row.fault = row.fault or Note("no_figure", message % {"cell": self.cell_name(*place), "name": quoted(name)})
        if name and (figure is not None or not is_absent(cell) or self.layout.kind == "seats"):
            row.scores.append(Score(name, figure, *place))
