"""A table's lines as rows of names and figures, put in the order of play and joined into games."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import msgspec
from django.utils.translation import gettext as _

from replays.imports.sheets import cells as cell
from replays.imports.sheets.chronology import Calendar, When
from replays.imports.sheets.dates import round_in
from replays.imports.sheets.grid import Grid, cell_at
from replays.imports.sheets.headings import says, side_of
from replays.imports.sheets.mapping import FIGURES, SEATS, ColumnRole, LineRole, Settings, TableMapping
from replays.imports.sheets.workbook import NO_VALUE, Mark, index_of

# So many people with a line each, on one day and with no game number, are taken to have played together.
_LARGEST_EVENING = 8


class RowNote(NamedTuple):
    code: str
    text: str


class RowScore(NamedTuple):
    """A player's figure, with the line and column of its cell. None is a blank beside a name."""

    name: str
    figure: Decimal | None
    place: tuple[int, int]


@dataclass(slots=True)
class SheetRow:
    """A line of the table, or the lines of one game where each player has their own. With a `fault` it is refused."""

    number: int
    cells: Sequence[str]
    role: LineRole
    scores: list[RowScore] = field(default_factory=list)
    fee: Decimal | int = 0
    when: When = When(None)  # noqa: RUF009 (it is immutable)
    # What its game columns say, and its other numbers.
    game: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()
    fault: RowNote | None = None
    notes: list[RowNote] = field(default_factory=list)

    @property
    def figures(self) -> dict[str, Decimal]:
        return {score.name: score.figure for score in self.scores if score.figure is not None}

    @property
    def values(self) -> list[Decimal]:
        return [score.figure for score in self.scores if score.figure is not None]

    @property
    def total(self) -> Decimal:
        return sum(self.values, Decimal())

    @property
    def is_played(self) -> bool:
        return self.role == "game" and not self.fault and any(self.values)


class RowReader:
    """Reads one table of a sheet. A seat is a player, or a column of names, with the columns of their figures."""

    def __init__(self, sheet: Grid, table: TableMapping, settings: Settings) -> None:
        self.grid, self.table = sheet.facing(table.direction), table
        self.columns = dict(sorted((index_of(label), each) for label, each in (table.columns or {}).items()))
        self.at = {column.role: index for index, column in reversed(self.columns.items())}
        self.is_ours = "id" in self.at
        ours = {"start": 0, "running": False, "scale": 1, "rows": "hands" if "hand" in self.at else "games"}
        own = ours if self.is_ours else {"start": settings.start if table.start is None else table.start}
        self.settings = msgspec.structs.replace(settings, **own)
        self.hands, self.start = self.settings.rows == "hands", self.settings.start or 0
        self.name_columns, self.figure_columns = self.having("name"), self.having(*FIGURES, "results")
        self.counters = self.having("number", "hand") if self.hands else self.having("number", "game", "hand")
        self.seats, self.numbering = self._seats(), self.having("number", "game", "hand")
        self.outcomes = {at + 1 if at + 1 in self.figure_columns else at - 1: at for at in self.having("outcome")}
        # One game may take several lines: of a chat, for each player, or with its winners listed beside its losers.
        has_sides = len(self.seats) == len(self.name_columns) == 2 and "lost" in self.at
        self.is_long = "results" in self.at or len(self.seats) == len(self.name_columns) == 1 or has_sides
        # Another table may stand beside this one.
        left, right = min(self.columns, default=0), max(self.columns, default=0) + 1
        self.lines = [
            (number, [""] * left + cells[left:right] if left or len(cells) > right else cells)
            for number, cells in self.grid.between(max(table.first, table.header + 1), table.last)
        ]
        self.calendar = Calendar(self.grid, table, self.lines, self.at, settings)

    def having(self, *roles: ColumnRole) -> list[int]:
        return [index for index, column in self.columns.items() if column.role in roles]

    def marked(self, row: SheetRow, mark: Mark) -> list[RowScore]:
        return [score for score in row.scores if self.grid.is_marked(mark, *score.place)]

    def cell_of(self, row: SheetRow) -> str:
        """The name of the cell that has its first figure."""
        score = next((score for score in row.scores if score.figure), row.scores[0])
        return self.grid.cell_name(*score.place)

    def rows(self) -> list[SheetRow]:
        """One for each line that has something to read."""
        rows, game, names, side = [], dict.fromkeys(self.having("game", "id"), ""), list[str](), 0
        results, fees, self.calendar.above = self.having("results"), self.having("fee"), None
        for number, cells in self.lines:
            marked, is_dated = (self.table.lines or {}).get(number), self.calendar.has_own_date(number)
            row = SheetRow(number, cells, marked.role if marked else "game")
            if row.role == "game":
                game = {at: cell.fold(cell_at(cells, at)) or above for at, above in game.items()}
            for index in results:
                side = self._add_results(row, index, side_of(self.columns[index].heading) or side * (not is_dated))
            is_blank = not (row.scores or row.fault) if results else self._is_blank(cells, is_dated)
            if is_dated or (row.role == "game" and not is_blank):
                row.when = self.calendar.when(number, cells)
            if is_blank:
                continue
            row.game = (*game.values(), *filter(None, [round_in(row.when.written)]))
            row.counts = tuple(n for at in self.counters if (n := cell.count_in(cell_at(cells, at))) is not None)
            row.fee = sum(abs(fee) for at in fees if (fee := cell.figure_in(cell_at(cells, at))))
            self._add_scores(row, names := self._names(row, names))
            if (at := self.calendar.column) is not None and cell.is_error(cell_at(cells, at)):
                self._fault(row, "no_date", at, _("Cell %(cell)s has “%(text)s”, which is not a date."))
            rows.append(row)
        return rows

    def games(self, rows: Sequence[SheetRow]) -> list[SheetRow]:
        """The games or hands among the rows, and the starting figures, in the order of play."""
        games = [row for row in rows if row.role in ("game", "start")]
        return games if self.is_ours else _in_order_of_play(list(self._joined(games)) if self.is_long else games)

    def _seats(self) -> list[tuple[str | int, dict[int, int]]]:
        """Each column has the sign that its role gives its figures, or 0 if they have their own."""
        seats: defaultdict[tuple[str | int, int], dict[int, int]] = defaultdict(dict)
        names, loose = self.name_columns, self.having("points", "won", "lost", "paid")
        for index in self.having(*FIGURES):
            column = self.columns[index]
            if column.of and index_of(column.of) in names:
                seat: tuple[str | int, int] = index_of(column.of), 0
            elif column.role == "player" or column.player or not names:
                # Two columns under one name are two seats, unless they are what that player won and lost.
                seat = cell.name_in(column.player or column.heading), 0 if column.role in ("won", "lost") else index
            elif len(names) == len(loose):
                seat = names[loose.index(index)], 0
            else:
                seat = max((name for name in names if name < index), default=names[0]), 0
            seats[seat][index] = -1 if column.role in ("lost", "paid") else 0
            for other in [name for name in names if name != seat[0]][: column.role == "paid"]:
                seats[other, 0][index] = 1
        found = [(owner, signs) for (owner, _twin), signs in seats.items()]
        return sorted(found, key=lambda seat: str(seat[0]).zfill(4)) if len(names) > 1 else found

    def _is_blank(self, cells: Sequence[str], is_dated: bool) -> bool:
        """An empty form, a subheading or a remark. Among hands, a row of dashes or a bare number is a hand."""
        figures = [text for index in self.figure_columns if (text := cell_at(cells, index))]
        if any(cell.figure_in(text) is not None or cell.is_error(text) for text in figures):
            return False
        words = [text for text in figures if not cell.is_absent(text)]
        if self.hands and all(says(word, "exhausted") for word in words):
            is_numbered = any(cell.count_in(cell_at(cells, index)) is not None for index in self.counters)
            return not (figures or is_numbered or any(says(text, "exhausted") for text in cells))
        names = sum(not cell.is_absent(cell_at(cells, index)) for index in self.name_columns)
        return names < 2 and len(words) < 2 and not (words and (names or is_dated))

    def _names(self, row: SheetRow, above: list[str]) -> list[str]:
        texts = [owner if isinstance(owner, str) else cell_at(row.cells, owner) for owner, _signs in self.seats]
        if self.is_ours:
            return [cell.plain(text.removeprefix("'") if text[1:2] in "=+-@＝＋－＠" else text) for text in texts]
        if not self.name_columns:
            return texts
        names = [cell.name_in(text) if text.isalpha() or not cell.is_absent(text) else "" for text in texts]
        if any(names) or self.is_long or row.role != "game" or not above:
            return names
        if not self.hands:
            row.notes.append(RowNote("names_from_above", _("It has no names, so it takes those of the row above.")))
        return above

    def _add_results(self, row: SheetRow, index: int, side: int) -> int:
        message = cell.message_in(text := cell_at(row.cells, index), side)
        row.scores += [RowScore(name, figure, (row.number, index)) for name, figure in message.scores]
        if (message.scores and message.is_garbled) or cell.is_error(text):
            self._fault(row, "not_a_number", index, _("Cell %(cell)s has “%(text)s”, which cannot all be read."))
        return message.side if len(self.figure_columns) == 1 else 0

    def _add_scores(self, row: SheetRow, names: Sequence[str]) -> None:
        filled = {index for index, text in enumerate(row.cells) if text}
        for name, (owner, signs) in zip(names, self.seats, strict=True):
            if isinstance(owner, str) and filled.isdisjoint(signs):
                continue  # Most of a large club is away from any one game.
            parts = {at: figure for at, sign in signs.items() if (figure := self._figure(row, at, sign)) is not None}
            figure, index = sum(parts.values(), Decimal()) if parts else None, min(parts or signs)
            is_seat = isinstance(owner, int) and not self.is_long
            is_nobody = cell.is_error(name) or (isinstance(owner, int) and says(name, "several"))
            if is_nobody or (parts and not name and (figure or self.is_long)):
                self._fault(row, "no_name", index, _("Cell %(cell)s has a figure but no player's name."))
            elif not parts and name and is_seat and not self.hands:
                self._fault(row, "no_figure", index, _("Cell %(cell)s has no figure for %(name)s."), name)
            if name and (parts or is_seat or not cell.is_absent(cell_at(row.cells, index))):
                row.scores.append(RowScore(name, figure, (row.number, index)))
        # A look-up gives #N/A for a player who was away, which is believed if the game is whole without them.
        if "#N/A" in row.cells and not (row.values and (len(row.values) >= SEATS or not row.total)):
            for index in (at for at in self.figure_columns if cell_at(row.cells, at) == "#N/A"):
                self._fault(row, "not_a_number", index, _("Cell %(cell)s has “%(text)s”, which is not a number."))

    def _figure(self, row: SheetRow, index: int, sign: int) -> Decimal | None:
        text, losses = cell_at(row.cells, index), self.settings.losses
        if (figure := cell.figure_in(text)) is None:
            if not cell.is_absent(text) and not (self.hands and says(text, "exhausted")):
                self._fault(row, "not_a_number", index, _("Cell %(cell)s has “%(text)s”, which is not a number."))
            return None
        if index in self.outcomes:
            outcome = cell.outcome_in(cell_at(row.cells, self.outcomes[index]))
            if outcome is None and figure:
                self._fault(row, "no_outcome", self.outcomes[index], _("Cell %(cell)s says neither won nor lost."))
            sign = min(outcome or 0, 0)
        elif losses in ("red", "not_red") and "red" in self.grid.marks and "+" not in cell.fold(text):
            sign = sign or -(self.grid.is_marked("red", row.number, index) == (losses == "red"))
        return sign * abs(figure) if sign else figure

    def _fault(self, row: SheetRow, code: str, index: int, message: str, name: str = "") -> None:
        if (text := cell_at(row.cells, index)) == NO_VALUE:
            message = _("Cell %(cell)s has a formula with no saved value. Open the file in Excel or WPS, and save it.")
        values = {"cell": self.grid.cell_name(row.number, index), "text": cell.quoted(text), "name": cell.quoted(name)}
        row.fault = row.fault or RowNote(code, message % values)

    def _joined(self, rows: Sequence[SheetRow]) -> Iterator[SheetRow]:
        """The lines of one game need not be next to each other."""
        groups: defaultdict[Hashable, list[SheetRow]] = defaultdict(list)
        # Where each player sends in their own figure, a time tells no games apart.
        is_timed, hand = 2 * len({(row.when.day, row.when.clock) for row in rows}) <= len(rows), ""
        for row in rows:
            hand = cell.fold(cell_at(row.cells, self.at.get("hand"))) or hand
            if row.scores or row.fault:
                groups[row.role, row.when.day, row.game or (is_timed and row.when.clock), hand].append(row)
        for group in groups.values():
            is_one = len(group) <= _LARGEST_EVENING and "results" not in self.at and _all_differ(group)
            for part in [group] if is_one else _one_after_another(group, self.start):
                scores, fee = [score for row in part for score in row.scores], sum(row.fee for row in part)
                fault = next((row.fault for row in part if row.fault), None)
                yield replace(part[0], scores=scores, fee=fee, fault=fault)


def _one_after_another(group: list[SheetRow], start: int) -> Iterator[list[SheetRow]]:
    """Lines that share a date and a game number may still be several games: in fours, or each ending as it balances."""
    fours = [group[place : place + SEATS] for place in range(0, len(group), SEATS)]
    usual, count = Counter(sum(row.total for row in four) for four in fours).most_common(1)[0]
    are_alike = 2 * count >= len(fours) and (count > 1 or usual == SEATS * start)
    if are_alike and all(len(_names_in(four)) == len(four) == SEATS and _all_differ(four) for four in fours):
        yield from fours
        return
    game, size, total = list[SheetRow](), 0, Decimal()
    for place, row in enumerate(group):
        # Three who balance may be followed by a fourth with 0, or by too few for another game.
        goes_on = not (row.total or len(row.scores) > 1) or len(_names_in(group[place : place + SEATS])) < SEATS - 1
        is_whole = size >= (SEATS if goes_on else SEATS - 1) and total == start * size
        if game and (is_whole or (len(row.scores) >= SEATS - 1 and row.total == start * len(row.scores))):
            yield from _at_repeated_names(game)
            game, size, total = [], 0, Decimal()
        game.append(row)
        size, total = size + len(row.scores), total + row.total
    yield from _at_repeated_names(game)


def _at_repeated_names(rows: list[SheetRow]) -> list[list[SheetRow]]:
    """A name that comes again starts another game, unless that leaves scraps. Then it stands twice in one game."""
    parts, seen = [list[SheetRow]()], set[str]()
    for row in rows:
        if seen.intersection(names := _names_in([row])):
            parts.append([])
            seen = set()
        parts[-1].append(row)
        seen.update(names)
    # Two people may play several games, or a line may be a whole game. Other pairs balance by chance.
    are_pairs = len({frozenset(_names_in(part)) for part in parts}) == 1 or len(parts[0][0].scores) > 1
    balance = all(len(_names_in(part)) > 1 and not sum(row.total for row in part) for part in parts)
    are_games = all(len(_names_in(part)) >= SEATS - 1 for part in parts) or (are_pairs and balance)
    return parts if are_games or len(_names_in(rows)) > 2 * _LARGEST_EVENING else [rows]


def _names_in(rows: Iterable[SheetRow]) -> list[str]:
    return [cell.fold(score.name) for row in rows for score in row.scores]


def _all_differ(rows: Sequence[SheetRow]) -> bool:
    return len(set(names := _names_in(rows))) == len(names)


def _in_order_of_play(rows: list[SheetRow]) -> list[SheetRow]:
    """Undoes newest first. The days may run backwards, or the rows within a day, or both."""
    days = [list(same) for _day, same in groupby(rows, lambda row: row.when.day)]
    across = _direction(pairwise(day[0].when.day for day in days))
    pairs = [pair for day in days for pair in pairwise(day)]
    within = _direction((str(one.when.clock or ""), str(other.when.clock or "")) for one, other in pairs)
    within = within or _direction((one.counts, other.counts) for one, other in pairs)
    if not within and rows and rows[-1].role == "start" and rows[0].role != "start":
        return rows[::-1]
    days = days[::-1] if (across or within) < 0 else days
    return [row for day in days for row in (day[::-1] if (within or across) < 0 else day)]


def _direction(pairs: Iterable[tuple[Any, Any]]) -> int:
    """Positive if most steps go up, and negative if most go down."""
    return sum((one < other) - (one > other) for one, other in pairs if one and other)


def sittings(rows: Sequence[SheetRow]) -> list[list[SheetRow]]:
    """The hands of each game. A new day, game number, starting stack, first hand or fifth player starts another."""
    games, players = list[list[SheetRow]](), set[str]()
    # Dashes above the starting stacks are a ruled line, not a hand.
    first = next((place for place, row in enumerate(rows) if row.scores or row.fault), 0)
    for row in rows[first:] if rows and rows[first].role == "start" else rows:
        names = set(_names_in([row]))
        if not games or _starts_another(games[-1][-1], row) or len(players | names) > max(SEATS, len(players)):
            games.append([])
            players = set()
        games[-1].append(row)
        players |= names if row.role == "game" else set()
    return games


def _starts_another(last: SheetRow, row: SheetRow) -> bool:
    if "start" in (row.role, last.role):
        return row.role == "start"
    # A game with a number of its own may run past midnight.
    is_next_day = bool(row.when.day and last.when.day and (row.when.day - last.when.day).days == 1)
    goes_on = is_next_day and bool(row.counts and last.counts) and row.counts > last.counts and bool(row.game)
    is_first_again = bool(row.counts) and row.counts < last.counts and row.counts[-1] <= 1
    return row.game != last.game or is_first_again or (row.when.day != last.when.day and not goes_on)
