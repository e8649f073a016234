"""A table's lines as rows of names and figures, put in the order of play and joined into games."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import (
    count_in,
    figure_in,
    fold,
    is_absent,
    is_error,
    message_in,
    name_in,
    outcome_in,
    plain,
    quoted,
)
from replays.imports.sheets.chronology import Calendar, When
from replays.imports.sheets.grid import Grid, cell_at, index_of
from replays.imports.sheets.headings import says_exhausted
from replays.imports.sheets.mapping import FIGURES, SEATS, ColumnRole, LineRole, Settings, TableMapping
from replays.imports.sheets.workbook import NO_VALUE

# So many people with a line each, on one day and with no game number, are taken to have played together.
_LARGEST_EVENING = 8


class Note(NamedTuple):
    code: str
    text: str


class Score(NamedTuple):
    """A player's figure, and where its cell is. None is a blank beside a name."""

    name: str
    figure: Decimal | None
    line: int
    column: int


@dataclass(slots=True)
class Row:
    """A line of the table, or the lines of one game where each player has their own. With a `fault` it is refused."""

    number: int
    cells: Sequence[str]
    role: LineRole
    scores: list[Score] = field(default_factory=list)
    fee: Decimal = Decimal()
    when: When = When(None)  # noqa: RUF009 (it is immutable)
    # What its game columns say, and its other numbers.
    game: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()
    fault: Note | None = None
    notes: list[Note] = field(default_factory=list)

    @property
    def figures(self) -> dict[str, Decimal]:
        return {score.name: score.figure for score in self.scores if score.figure is not None}

    @property
    def total(self) -> Decimal:
        return sum((score.figure for score in self.scores if score.figure), Decimal())

    @property
    def is_played(self) -> bool:
        return self.role is LineRole.GAME and not self.fault and any(score.figure for score in self.scores)


class RowReader:
    """`grid` faces the way that the table's games run."""

    def __init__(self, grid: Grid, table: TableMapping, settings: Settings) -> None:
        self.grid, self.table, self.settings = grid, table, settings
        self.columns = dict(sorted((index_of(label), each) for label, each in (table.columns or {}).items()))
        self.at = {column.role: index for index, column in reversed(self.columns.items())}
        self.is_ours = ColumnRole.ID in self.at
        self.hands = ColumnRole.HAND in self.at if self.is_ours else settings.rows == "hands"
        self.start = 0 if self.is_ours else (settings.start if table.start is None else table.start)
        self.is_running = bool(settings.running) and not self.is_ours
        self.name_columns, self.figure_columns = self.having(ColumnRole.NAME), self.having(*FIGURES, ColumnRole.RESULTS)
        self.game_columns, self.fee_columns = self.having(ColumnRole.GAME, ColumnRole.ID), self.having(ColumnRole.FEE)
        self.counters = self.having(ColumnRole.NUMBER, ColumnRole.HAND, *([] if self.hands else [ColumnRole.GAME]))
        self.seats = self._seats()
        self.outcomes = {
            index + 1 if index + 1 in self.figure_columns else index - 1: index
            for index in self.having(ColumnRole.OUTCOME)
        }
        # Another table may stand beside this one.
        left, right = min(self.columns, default=0), max(self.columns, default=0) + 1
        self.lines = [
            (number, [""] * left + cells[left:right] if left or len(cells) > right else cells)
            for number, cells in grid.between(max(table.first, table.header + 1), table.last)
        ]
        self.calendar = Calendar(grid, table, self.lines, self.at, settings)

    @property
    def is_long(self) -> bool:
        """Whether one game may take several lines."""
        return ColumnRole.RESULTS in self.at or (len(self.name_columns) == 1 and len(self.seats) == 1)

    def having(self, *roles: ColumnRole) -> list[int]:
        return [index for index, column in self.columns.items() if column.role in roles]

    def rows(self) -> list[Row]:
        """One for each line that has something to read."""
        rows, game, names = [], ("",) * len(self.game_columns), list[str]()
        self.calendar.above = None
        for number, cells in self.lines:
            marked = (self.table.lines or {}).get(number)
            row = Row(number, cells, marked.role if marked else LineRole.GAME)
            if row.role is LineRole.GAME:
                game = tuple(fold(cell_at(cells, at)) or old for at, old in zip(self.game_columns, game, strict=True))
            is_blank = self._is_blank(number, cells)
            if (row.role is LineRole.GAME and not is_blank) or self.calendar.has_own_date(number):
                row.when = self.calendar.when(number, cells)
            if is_blank:
                continue
            row.game = game
            row.counts = tuple(count for at in self.counters if (count := count_in(cell_at(cells, at))) is not None)
            names = self._names(row, names)
            self._add_scores(row, names)
            rows.append(row)
        return rows

    def games(self, rows: Sequence[Row]) -> list[Row]:
        """The games or hands among the rows, and the starting figures, in the order of play."""
        rows = [row for row in rows if row.role in (LineRole.GAME, LineRole.START)]
        if self.is_long:
            rows = self._joined(rows)
        return list(rows) if self.is_ours else _in_order_of_play(rows)

    def _seats(self) -> list[tuple[str | int, list[int]]]:
        """Each player, or column of names, with the columns of their figures."""
        seats: defaultdict[tuple[str | int, int], list[int]] = defaultdict(list)
        loose = [index for index in self.having(*FIGURES) if self.columns[index].role is not ColumnRole.PLAYER]
        for index in self.having(*FIGURES):
            column, names = self.columns[index], self.name_columns
            if column.of and index_of(column.of) in names:
                seats[index_of(column.of), 0].append(index)
            elif column.role is ColumnRole.PLAYER or column.player or not names:
                # Two columns under one name are two seats, unless they are what that player won and lost.
                twin = 0 if column.role in (ColumnRole.WON, ColumnRole.LOST) else index
                seats[name_in(column.player or column.heading), twin].append(index)
            elif len(names) == len(loose):
                seats[names[loose.index(index)], 0].append(index)
            else:
                seats[max((name for name in names if name < index), default=names[0]), 0].append(index)
        if len(self.name_columns) > 1:
            return sorted(((owner, at) for (owner, _twin), at in seats.items()), key=lambda seat: str(seat[0]).zfill(4))
        return [(owner, indexes) for (owner, _twin), indexes in seats.items()]

    def _is_blank(self, number: int, cells: Sequence[str]) -> bool:
        """An empty form, a subheading or a remark. Among hands, a row of dashes or a bare number is a hand."""
        figures = [cell_at(cells, index) for index in self.figure_columns]
        if ColumnRole.RESULTS in self.at:
            return not any(message_in(cell).scores or is_error(cell) for cell in figures)
        if any(figure_in(cell) is not None or is_error(cell) for cell in figures):
            return False
        words = [cell for cell in figures if not is_absent(cell)]
        if self.hands and all(map(says_exhausted, words)):
            is_numbered = any(count_in(cell_at(cells, index)) is not None for index in self.counters)
            return not (any(figures) or is_numbered or any(map(says_exhausted, cells)))
        names = sum(not is_absent(cell_at(cells, index)) for index in self.name_columns)
        return names < 2 and len(words) < 2 and not (words and (names or self.calendar.has_own_date(number)))

    def _names(self, row: Row, above: list[str]) -> list[str]:
        cells = [owner if isinstance(owner, str) else cell_at(row.cells, owner) for owner, _at in self.seats]
        if self.is_ours:
            return [plain(cell.removeprefix("'") if cell[1:2] in "=+-@＝＋－＠" else cell) for cell in cells]
        if not self.name_columns:
            return cells
        names = [name_in(cell) if cell.isalpha() or not is_absent(cell) else "" for cell in cells]
        if any(names) or self.is_long or row.role is not LineRole.GAME or not above:
            return names
        if not self.hands:
            row.notes.append(Note("names_from_above", _("It has no names, so it takes those of the row above.")))
        return above

    def _add_scores(self, row: Row, names: Sequence[str]) -> None:
        for name, (owner, indexes) in zip(names, self.seats, strict=True):
            if isinstance(owner, str) and len(indexes) == 1 and not cell_at(row.cells, indexes[0]):
                continue  # Most of a large club is away from any one game.
            parts = [(figure, index) for index in indexes if (figure := self._figure(row, index)) is not None]
            figure, index = (sum((part[0] for part in parts), Decimal()), parts[0][1]) if parts else (None, indexes[0])
            is_seat = isinstance(owner, int) and not self.is_long
            if is_error(name) or (figure is not None and not name and (figure or self.is_long)):
                self._fault(row, "no_name", index, _("Cell %(cell)s has a figure but no player's name."))
            elif figure is None and name and is_seat and not self.hands:
                self._fault(row, "no_figure", index, _("Cell %(cell)s has no figure for %(name)s."), name=quoted(name))
            if name and (parts or is_seat or not is_absent(cell_at(row.cells, index))):
                row.scores.append(Score(name, figure, row.number, index))
        for index in self.having(ColumnRole.RESULTS) if ColumnRole.RESULTS in self.at else ():
            message = message_in(cell := cell_at(row.cells, index))
            row.scores += [Score(name, figure, row.number, index) for name, figure in message.scores]
            if message.is_garbled or is_error(cell):
                self._fault(row, "not_a_number", index, _("Cell %(cell)s has “%(text)s”, which cannot all be read."))
        if is_error(cell_at(row.cells, self.calendar.column)):
            self._fault(
                row, "no_date", self.calendar.column or 0, _("Cell %(cell)s has “%(text)s”, which is not a date.")
            )
        row.fee = sum((abs(figure_in(cell_at(row.cells, index)) or Decimal()) for index in self.fee_columns), Decimal())

    def _figure(self, row: Row, index: int) -> Decimal | None:
        cell = cell_at(row.cells, index)
        if (figure := figure_in(cell)) is None:
            if not is_absent(cell) and not (self.hands and says_exhausted(cell)):
                self._fault(row, "not_a_number", index, _("Cell %(cell)s has “%(text)s”, which is not a number."))
            return None
        is_loss = self.columns[index].role is ColumnRole.LOST
        if index in self.outcomes:
            outcome = outcome_in(cell_at(row.cells, self.outcomes[index]))
            if outcome is None and figure:
                self._fault(row, "no_outcome", self.outcomes[index], _("Cell %(cell)s says neither won nor lost."))
            is_loss = outcome == -1
        elif self.settings.losses in ("red", "not_red") and self.grid.colours and "+" not in fold(cell):
            is_red = self.grid.colours.get(self.grid.place(row.number, index)) == "red"
            is_loss = is_loss or is_red == (self.settings.losses == "red")
        return -abs(figure) if is_loss else figure

    def _fault(self, row: Row, code: str, index: int, message: str, **values: str) -> None:
        if (cell := cell_at(row.cells, index)) == NO_VALUE:
            message = _("Cell %(cell)s has a formula with no saved value. Open the file in Excel or WPS, and save it.")
        values |= {"cell": self.grid.cell_name(row.number, index), "text": quoted(cell)}
        row.fault = row.fault or Note(code, message % values)

    def _joined(self, rows: Sequence[Row]) -> list[Row]:
        """The lines of one game need not be next to each other."""
        groups: dict[Hashable, list[Row]] = {}
        # Where each player sends in their own figure, a time tells no games apart.
        is_timed = 2 * len({(row.when.day, row.when.clock) for row in rows}) <= len(rows)
        hand = ""
        for row in rows:
            hand = fold(cell_at(row.cells, self.at.get(ColumnRole.HAND))) or hand
            if row.scores or row.fault:
                key = (row.role, row.when.day, row.game or (is_timed and row.when.clock), hand)
                groups.setdefault(key, []).append(row)
        joined = []
        for group in groups.values():
            is_one = len(group) <= _LARGEST_EVENING and ColumnRole.RESULTS not in self.at and _all_differ(group)
            for part in [group] if is_one else _one_after_another(group, self.start or 0):
                scores = [score for row in part for score in row.scores]
                fault = next((row.fault for row in part if row.fault), None)
                joined.append(
                    replace(part[0], scores=scores, fault=fault, fee=sum((row.fee for row in part), Decimal()))
                )
        return joined


def _one_after_another(group: list[Row], start: int) -> Iterator[list[Row]]:
    """Lines that share a date and a game number may still be several games: in fours, or each ending as it balances."""
    fours = [group[place : place + SEATS] for place in range(0, len(group), SEATS)]
    sums = Counter(sum(row.total for row in four) for four in fours).most_common(1)[0]
    are_alike = 2 * sums[1] >= len(fours) and (sums[1] > 1 or sums[0] == SEATS * start)
    if are_alike and all(_size(four) == len(four) == SEATS and _all_differ(four) for four in fours):
        yield from fours
        return
    game: list[Row] = []
    size, total = 0, Decimal()
    for row in group:
        is_whole = size >= SEATS - 1 and total == start * size and (size >= SEATS or row.total or len(row.scores) > 1)
        if game and (is_whole or (len(row.scores) >= SEATS - 1 and row.total == start * len(row.scores))):
            yield from _at_repeated_names(game)
            game, size, total = [], 0, Decimal()
        game.append(row)
        size, total = size + len(row.scores), total + row.total
    yield from _at_repeated_names(game)


def _at_repeated_names(rows: list[Row]) -> list[list[Row]]:
    """A name that comes again starts another game, unless that leaves scraps. Then it stands twice in one game."""
    parts: list[list[Row]] = [[]]
    seen: set[str] = set()
    for row in rows:
        names = {fold(score.name) for score in row.scores}
        if names & seen:
            parts.append([])
            seen = set()
        parts[-1].append(row)
        seen |= names
    sizes = set(map(_size, parts))
    are_games = min(sizes) >= SEATS - 1 or all(_size(part) > 1 and not sum(row.total for row in part) for part in parts)
    return parts if are_games or _size(rows) > 2 * _LARGEST_EVENING else [rows]


def _size(rows: Sequence[Row]) -> int:
    return sum(len(row.scores) for row in rows)


def _all_differ(rows: Sequence[Row]) -> bool:
    return len({fold(score.name) for row in rows for score in row.scores}) == _size(rows)


def _in_order_of_play(rows: Sequence[Row]) -> list[Row]:
    """Undoes newest first. The days may run backwards, or the rows within a day, or both."""
    days = [list(same) for _day, same in groupby(rows, lambda row: row.when.day)]
    across = _direction(pairwise(day[0].when.day for day in days))
    pairs = [pair for day in days for pair in pairwise(day)]
    within = _direction((str(one.when.clock or ""), str(other.when.clock or "")) for one, other in pairs)
    within = within or _direction((one.counts, other.counts) for one, other in pairs)
    if not within and rows and rows[-1].role is LineRole.START and rows[0].role is not LineRole.START:
        return list(reversed(rows))
    days = days[::-1] if (across or within) < 0 else days
    return [row for day in days for row in (day[::-1] if (within or across) < 0 else day)]


def _direction(pairs: Iterable[tuple[Any, Any]]) -> int:
    """Positive if most steps go up, and negative if most go down."""
    return sum((one < other) - (one > other) for one, other in pairs if one and other)


def sittings(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """The hands of each game. A new day, game number, starting stack, first hand or fifth player starts another."""
    game: list[Row] = []
    players: set[str] = set()
    # Dashes above the starting stacks are a ruled line, not a hand.
    first = next((place for place, row in enumerate(rows) if row.scores or row.fault), 0)
    for row in rows[first:] if rows and rows[first].role is LineRole.START else rows:
        names = {fold(score.name) for score in row.scores}
        if game and (_starts_another(game[-1], row) or len(players | names) > max(SEATS, len(players))):
            yield game
            game, players = [], set()
        game.append(row)
        players |= names if row.role is LineRole.GAME else set()
    if game:
        yield game


def _starts_another(last: Row, row: Row) -> bool:
    if LineRole.START in (row.role, last.role):
        return row.role is LineRole.START
    # A game with a number of its own may run past midnight.
    is_next_day = bool(row.when.day and last.when.day and (row.when.day - last.when.day).days == 1)
    goes_on = is_next_day and bool(row.counts and last.counts) and row.counts > last.counts and bool(row.game)
    is_first_again = bool(row.counts) and row.counts < last.counts and row.counts[-1] <= 1
    return row.game != last.game or is_first_again or (row.when.day != last.when.day and not goes_on)
