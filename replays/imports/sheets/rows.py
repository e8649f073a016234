"""A table's lines as rows of names and figures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _
from msgspec.structs import replace

from replays.imports.sheets import cells as cell
from replays.imports.sheets.chats import message_in
from replays.imports.sheets.chronology import Calendar, LineDate
from replays.imports.sheets.dates import round_in
from replays.imports.sheets.grid import Grid, cell_at
from replays.imports.sheets.headings import says, side_of
from replays.imports.sheets.mapping import FIGURES, SEATS, ColumnRole, LineRole, Settings, TableMapping
from replays.imports.sheets.workbook import NO_VALUE, Mark, index_of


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
    # A date of its own, and not that of a line above.
    has_date: bool
    scores: list[RowScore] = field(default_factory=list)
    fee: Decimal | int = 0
    when: LineDate = LineDate(None)  # noqa: RUF009 (it is immutable)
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

    def cells_at(self, indexes: Iterable[int]) -> list[str]:
        """Those that are not empty."""
        return [text for index in indexes if (text := cell_at(self.cells, index))]


class SeatColumns(NamedTuple):
    """A player, or a column of names. Each column of its figures has a sign, or 0 if the figures have their own."""

    owner: str | int
    signs: dict[int, int]


class RowReader:
    """Reads one table of a sheet."""

    def __init__(self, sheet: Grid, table: TableMapping, settings: Settings) -> None:
        self.grid = sheet.facing(table.direction)
        self.table = table
        self.columns = dict(sorted((index_of(label), each) for label, each in (table.columns or {}).items()))
        # The first column that has each role.
        self.at = {column.role: index for index, column in reversed(self.columns.items())}
        self.is_ours = "id" in self.at

        if self.is_ours:
            settings = replace(
                settings, start=0, running=False, scale=1, rows="hands" if "hand" in self.at else "games"
            )
        elif table.start is not None:
            settings = replace(settings, start=table.start)
        self.settings = settings
        self.hands = settings.rows == "hands"
        self.start = settings.start or 0

        self.name_columns = self.having("name")
        self.figure_columns = self.having(*FIGURES, "results")
        self.numbering = self.having("number", "game", "hand")
        self.counters = self.having("number", "hand") if self.hands else self.numbering
        # For a column of figures, the one beside it that says won or lost.
        self.outcomes = {at + 1 if at + 1 in self.figure_columns else at - 1: at for at in self.having("outcome")}
        self.seats = self._seats()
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
        rows = []
        chats, fees = self.having("results"), self.having("fee")
        # What a line takes from those above it.
        self.calendar.above = None
        game = dict.fromkeys(self.having("game", "id"), "")
        names: list[str] = []
        side = 0
        for number, cells in self.lines:
            marked = (self.table.lines or {}).get(number)
            row = SheetRow(number, cells, marked.role if marked else "game", self.calendar.has_own_date(number))
            if row.role == "game":
                game = {at: cell.fold(cell_at(cells, at)) or above for at, above in game.items()}
            for index in chats:
                side = self._add_results(row, index, 0 if row.has_date else side)
            is_blank = not (row.scores or row.fault) if chats else self._is_blank(row)
            if row.has_date or (row.role == "game" and not is_blank):
                row.when = self.calendar.when(number, cells)
            if is_blank:
                continue
            row.game = (*game.values(), *filter(None, [round_in(row.when.written)]))
            row.counts = self._counts(row)
            row.fee = sum(abs(fee) for fee in map(cell.figure_in, row.cells_at(fees)) if fee)
            names = self._names(row, names)
            self._add_scores(row, names)
            self._check_formulas(row)
            rows.append(row)
        return rows

    def _seats(self) -> list[SeatColumns]:
        seats: defaultdict[tuple[str | int, int], dict[int, int]] = defaultdict(dict)
        for index in self.having(*FIGURES):
            role, owner = self.columns[index].role, self._owner(index)
            # Two columns under one name are two seats, unless they are what that player won and lost.
            twin = index if isinstance(owner, str) and role not in ("won", "lost") else 0
            seats[owner, twin][index] = -1 if role in ("lost", "paid") else 0
            payees = [name for name in self.name_columns if name != owner]
            if role == "paid" and payees:
                seats[payees[0], 0][index] = 1
        found = [SeatColumns(owner, signs) for (owner, _twin), signs in seats.items()]
        return sorted(found, key=lambda seat: str(seat.owner).zfill(4)) if len(self.name_columns) > 1 else found

    def _owner(self, index: int) -> str | int:
        """Whose figures a column holds, as `ColumnMapping` says."""
        column, names = self.columns[index], self.name_columns
        if column.of and index_of(column.of) in names:
            return index_of(column.of)
        if column.role == "player" or column.player or not names:
            return cell.name_in(column.player or column.heading)
        figures = self.having("points", "won", "lost", "paid")
        if len(figures) == len(names):
            return names[figures.index(index)]
        return max((name for name in names if name < index), default=names[0])

    def _is_blank(self, row: SheetRow) -> bool:
        """An empty form, a subheading or a remark. Among hands, a row of dashes or a bare number is a hand."""
        figures = row.cells_at(self.figure_columns)
        if any(cell.figure_in(text) is not None or cell.is_error(text) for text in figures):
            return False
        words = [text for text in figures if not cell.is_absent(text)]
        if self.hands and all(says(word, "exhausted") for word in words):
            return not (figures or self._counts(row) or any(says(text, "exhausted") for text in row.cells))
        names = sum(not cell.is_absent(text) for text in row.cells_at(self.name_columns))
        return names < 2 and len(words) < 2 and not (words and (names or row.has_date))

    def _counts(self, row: SheetRow) -> tuple[int, ...]:
        return tuple(count for count in map(cell.count_in, row.cells_at(self.counters)) if count is not None)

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
        text = cell_at(row.cells, index)
        message = message_in(text, side_of(self.columns[index].heading) or side)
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
            figure = sum(parts.values(), Decimal()) if parts else None
            index = min(parts or signs)
            is_seat = isinstance(owner, int) and not self.is_long
            is_nobody = cell.is_error(name) or (isinstance(owner, int) and says(name, "several"))
            if is_nobody or (parts and not name and (figure or self.is_long)):
                self._fault(row, "no_name", index, _("Cell %(cell)s has a figure but no player's name."))
            elif not parts and name and is_seat and not self.hands:
                self._fault(row, "no_figure", index, _("Cell %(cell)s has no figure for %(name)s."), name)
            if name and (parts or is_seat or not cell.is_absent(cell_at(row.cells, index))):
                row.scores.append(RowScore(name, figure, (row.number, index)))

    def _check_formulas(self, row: SheetRow) -> None:
        # A look-up gives #N/A for a player who was away, which is believed if the game is whole without them.
        if "#N/A" in row.cells and not (row.values and (len(row.values) >= SEATS or not row.total)):
            for at in self.figure_columns:
                if cell_at(row.cells, at) == "#N/A":
                    self._fault(row, "not_a_number", at, _("Cell %(cell)s has “%(text)s”, which is not a number."))
        index = self.calendar.column
        if index is not None and cell.is_error(cell_at(row.cells, index)):
            self._fault(row, "no_date", index, _("Cell %(cell)s has “%(text)s”, which is not a date."))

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
            is_loss = self.grid.is_marked("red", row.number, index) == (losses == "red")
            sign = sign or (-1 if is_loss else 0)
        return sign * abs(figure) if sign else figure

    def _fault(self, row: SheetRow, code: str, index: int, message: str, name: str = "") -> None:
        if (text := cell_at(row.cells, index)) == NO_VALUE:
            message = _("Cell %(cell)s has a formula with no saved value. Open the file in Excel or WPS, and save it.")
        values = {"cell": self.grid.cell_name(row.number, index), "text": cell.quoted(text), "name": cell.quoted(name)}
        row.fault = row.fault or RowNote(code, message % values)
