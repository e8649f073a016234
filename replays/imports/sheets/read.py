"""Reading grids by a mapping. Each game becomes a record: of totals, or with a reported hand for each row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from games import engine
from games.common.problems import BadRequest
from games.models import Game
from games.transfer.sheets import word_for
from replays.imports.sheets.cells import count_in, fold, name_in, plain, quoted, written
from replays.imports.sheets.chronology import When
from replays.imports.sheets.figures import are_winners_only, first_cell, questions_about, to_changes
from replays.imports.sheets.grid import Grid, cell_at, line_name
from replays.imports.sheets.headings import seat_in
from replays.imports.sheets.mapping import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    SEATS,
    Answer,
    ColumnRole,
    LineRole,
    Question,
    SheetMapping,
    once_each,
)
from replays.imports.sheets.rows import Note, Row, RowReader, Score, sittings
from replays.imports.sheets.totals import check_totals

MAX_TITLE = 200
# In a table of fewer games, the slips of one evening may be half of them.
_FEW_GAMES = 3


@dataclass(slots=True)
class Entry:
    """A record to store. Without one, its notes say why the line `is_refused` or else skipped."""

    sheet: str
    line: int
    when: When
    players: Sequence[str] = ()
    record: dict[str, Any] | None = None
    notes: list[Note] = field(default_factory=list)
    is_refused: bool = False
    is_across: bool = False
    # In our own spreadsheets, the game's id in the club that they came from.
    origin: str = ""

    @property
    def place(self) -> str:
        return f"{self.sheet} {line_name(self.line, self.is_across)}".strip()


@dataclass
class SheetResults:
    """It has no entries while a required question is open."""

    entries: list[Entry] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # The sheet's own totals cover every game, and every player's agrees.
    totals_agree: bool = False


def read(grids: Sequence[Grid], mapping: SheetMapping) -> SheetResults:
    sheets = [table for table in mapping.tables if not table.skipped]
    readers = [RowReader(grid_named(grids, each.sheet).facing(each.direction), each, mapping) for each in sheets]
    dates = {text: found for reader in readers for text, found in reader.calendar.written.items()}.values()
    questions = [question for reader in readers if (question := reader.calendar.settle_order(dates))]
    tables = list(map(_Table, readers))
    for table in tables:
        questions += [*table.questions, *([] if questions else table.about_dates())]
    if not (mapping.as_written or mapping.start == 0 or any(each.option == "start" for each in questions)):
        questions += _about_balance(tables)
    reading = SheetResults(questions=once_each(questions))
    if not any(question.required for question in questions):
        reading.entries = [entry for table in tables for entry in table.entries()]
        is_whole = not any(each.is_refused or "totals_differ" in dict(each.notes) for each in reading.entries)
        reading.totals_agree = is_whole and bool(tables) and all(table.is_vouched_for for table in tables)
    return reading


def grid_named(grids: Sequence[Grid], name: str) -> Grid:
    if found := next((grid for grid in grids if grid.name == name), None):
        return found
    detail = _("The mapping is for a sheet named “%(name)s”, which the file does not have.")
    raise BadRequest("unknown_sheet", detail % {"name": quoted(name)})


def _about_balance(tables: Sequence["_Table"]) -> Iterator[Question]:
    checked = [(table, [row for row in table.games if row.is_played]) for table in tables if table.must_balance]
    odd = [[row for row in games if row.total and row.total + row.fee] for _table, games in checked]
    is_sound = 2 * sum(map(len, odd)) <= sum(len(games) for _table, games in checked)
    for (table, games), rows in zip(checked, odd, strict=True):
        has_losses = any(figure < 0 for row in rows[:_FEW_GAMES] for figure in row.figures.values())
        if 2 * len(rows) > len(games) and not (is_sound and has_losses and len(games) < _FEW_GAMES):
            message = _(
                "%(odd)d of %(count)d games do not add up to zero, such as the one at %(cell)s, which sums to %(sum)s. "
                "Check what each column is, and that losses have a minus sign. Store the figures as they are written?"
            )
            values = {"cell": first_cell(rows[0], table.reader.grid), "sum": written(rows[0].total)}
            message %= values | {"odd": len(rows), "count": len(games)}
            yield Question("as_written", message, [Answer("true", _("Yes, store them as they are written"))])


class _Table:
    """One table, on its way from rows to entries."""

    def __init__(self, reader: RowReader) -> None:
        self.reader, self.scale = reader, 1 if reader.is_ours else reader.settings.scale or 1
        rows = reader.rows()
        covered = check_totals(reader, rows)
        self.others = [row for row in rows if row.role in (LineRole.TOTALS, LineRole.UNUSED)]
        self.games = reader.games(rows)
        self.is_vouched_for = bool(covered) and all(row.number in covered for row in rows if row.is_played)
        totals = [row for row in self.others if row.role is LineRole.TOTALS]
        self.questions = [
            each for each in questions_about(reader, self.games, totals) if not (each.option == "running" and covered)
        ]
        self.is_winners_only = not reader.is_running and are_winners_only([row for row in self.games if row.is_played])
        self.must_balance = not (self.is_winners_only or reader.is_ours)
        to_changes(reader, self.games)

    def about_dates(self) -> Iterator[Question]:
        results = [row for row in self.games if row.role is LineRole.GAME and not row.fault]
        if undated := [row for row in results if row.when.day is None and row.when.note]:
            message = undated[0].when.note + " " + _("Which date should such rows get?")
            if self.reader.grid.name and self.reader.calendar.column is None:
                message = f"{self.reader.grid.name}: {message}"
            yield Question("default_date", message, required=len(undated) == len(results))

    def entries(self) -> Iterator[Entry]:
        if self.reader.hands:
            entries = [entry for game in sittings(self.games) for entry in self._from_hands(game)]
        else:
            entries = [self._from_totals(row) for row in self.games if row.role is LineRole.GAME]
        yield from entries
        is_whole = not any(entry.is_refused for entry in entries)
        for row in (*(row for row in self.games if row.role is LineRole.START), *self.others):
            notes = [note for note in row.notes if is_whole or note.code != "totals_agree"]
            if row.role is LineRole.TOTALS:
                notes.append(Note("totals_unchecked", _("This row of totals is not a game.")))
            elif row.role is LineRole.UNUSED:
                notes = [Note("not_a_game", _("This row is not a game."))] if any(row.figures.values()) else []
            elif not self.reader.is_running and len(set(row.figures.values())) > 1:
                message = _("These figures are carried over. They are not a game, so do not count.")
                notes = [Note("carried_figures", message)]
            else:
                notes = [Note("starting_figures", _("These are the starting figures."))]
            if notes:
                yield self._entry(row, [], notes[:1], when=When(None))

    def _from_totals(self, row: Row) -> Entry:
        scores = [(score.name, score.figure) for score in row.scores if score.figure is not None]
        if row.fault:
            return self._refused(row, row.fault)
        if not MIN_PLAYERS <= len(scores) <= MAX_PLAYERS:
            message = _("A game needs figures for 2 to 32 players, and this one has %(count)d.")
            return self._refused(row, Note("player_count", message % {"count": len(scores)}))
        totals = [int(figure * self.scale) for _name, figure in scores]
        return self._game([row], [name for name, _figure in scores], {"totals": totals}, self._imbalance(row, totals))

    def _from_hands(self, game: Sequence[Row]) -> Iterator[Entry]:
        hands = [row for row in game if row.role is LineRole.GAME]
        # Numbered lines that nobody has filled in yet.
        while hands and sum(map(bool, hands[-1].cells)) <= len(hands[-1].counts):
            hands.pop()
        # Without one of its hands, a game would be stored with the wrong totals.
        if faulty := [self._refused(row, row.fault) for row in hands if row.fault]:
            message = _("The game that starts here is left out until all its hands can be read.")
            yield from (*faulty, self._refused(hands[0], Note("game_left_out", message)))
        elif hands:
            size = len(hands) if self.is_winners_only else settings.MAX_HANDS
            yield from (self._sitting(hands[at : at + size]) for at in range(0, len(hands), size))

    def _sitting(self, rows: Sequence[Row]) -> Entry:
        listed = [owner for owner, _at in self.reader.seats if isinstance(owner, str)]
        names = list({fold(score.name): score.name for row in rows for score in row.scores}.values())
        names.sort(key=lambda name: listed.index(name) if name in listed else 0)
        # Where only the winner is written, a player who never wins still sits at the table.
        if listed and len(listed) <= SEATS and (self.is_winners_only or len(names) < MIN_PLAYERS):
            names = listed
        changes = [{fold(name): int(figure * self.scale) for name, figure in row.figures.items()} for row in rows]
        deltas = [[change.get(fold(name), 0) for name in names] for change in changes]
        if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS or (
            self.is_winners_only and len(names) != min(SEATS, len(listed) or SEATS)
        ):
            message = _("It is not clear who sat at the table in the game that starts here, which names %(count)d.")
            return self._refused(rows[0], Note("player_count", message % {"count": len(names)}))
        if len(names) > SEATS:
            totals = [sum(column) for column in zip(*deltas, strict=True)]
            note = Note("totals_only", _("It has more than four players, so only its totals are stored."))
            return self._game(rows, names, {"totals": totals}, [note, *self._imbalance(rows[0], totals)])
        hands: list[dict[str, Any]] = []
        notes: list[Note] = []
        for row, payments in zip(rows, deltas, strict=True):
            # In our own spreadsheets, only an abandoned hand is unranked in a ranked game.
            if self._is_unranked(row):
                hands.append({"abandoned": True})
                continue
            hand = self._hand(row, names, payments)
            notes += self._imbalance(row, hand.get("claim", {}).get("deltas", []))
            hands.append(hand | self._deal(row, names, hands[-1] if hands else {}))
        return self._game(rows, names, {"hands": hands}, notes)

    def _hand(self, row: Row, names: Sequence[str], deltas: list[int]) -> dict[str, Any]:
        gainers = [seat for seat, delta in enumerate(deltas) if delta > 0]
        if not any(deltas):
            return {"exhausted": True}
        if len(gainers) == 1 and min(deltas) == 0 and (self.is_winners_only or len(row.figures) == 1):
            return {"winner": gainers[0], "claim": {"points": deltas[gainers[0]]}}
        winner = self._seat_named(row, ColumnRole.WINNER, names)
        if winner is None and len(gainers) == 1 and not self.reader.is_ours:
            winner = gainers[0]
        return {"claim": {"deltas": deltas}} | ({} if winner is None else {"winner": winner})

    def _deal(self, row: Row, names: Sequence[str], previous: dict[str, Any]) -> dict[str, int]:
        """A dealer who is written down is the one who really dealt (A5)."""
        dealer = self._seat_named(row, ColumnRole.DEALER, names)
        if dealer is None or self._code(row, ColumnRole.VARIANT) not in ("", engine.DEFAULT_VARIANT):
            return {}
        streak = count_in(self._cell(row, ColumnRole.STREAK))
        if streak is None:
            streak = previous["streak"] + 1 if previous.get("dealer") == dealer else 0
        return {"dealer": dealer, "streak": streak}

    def _seat_named(self, row: Row, role: ColumnRole, names: Sequence[str]) -> int | None:
        cell = self._cell(row, role)
        for place, name in enumerate(names):
            if fold(name) in (fold(cell), fold(name_in(cell)), fold(cell.removeprefix("'"))):
                return place
        seat = seat_in(cell) if len(self.reader.name_columns) == SEATS and not cell.isdigit() else None
        return seat if seat is not None and seat < len(names) else None

    def _game(self, rows: Sequence[Row], names: Sequence[str], result: dict[str, Any], notes: list[Note]) -> Entry:
        first, grid = rows[0], self.reader.grid
        # A game that did not count must not come to count by being imported.
        if self._code(first, ColumnRole.STATE) in (Game.State.VOID, Game.State.OPEN):
            note = Note("not_finished", _("This game is void or still open, so it is left out."))
            return self._entry(first, names, [note])
        if all(map(self._is_unranked, rows)):
            return self._entry(first, names, [Note("not_ranked", _("This game is not ranked, so it is left out."))])
        if first.when.day is None and first.when.note:
            return self._refused(first, Note("no_date", first.when.note))
        for row in rows:
            if fault := _name_twice(row, grid):
                return self._refused(row, fault)
        record: dict[str, Any] = {"players": list(names), **result}
        if first.when.day:
            record["played_at"] = first.when.text
        if title := plain(self._cell(first, ColumnRole.TITLE)):
            record["title"] = re.sub("^'(?=[-=+@])", "", title)[:MAX_TITLE]
        columns = self.reader.having(ColumnRole.REMARK) if ColumnRole.REMARK in self.reader.at else []
        if remarks := [text for row in rows for index in columns if (text := plain(cell_at(row.cells, index)))]:
            record["metadata"] = {"remarks": " / ".join(remarks)[: settings.MAX_METADATA_BYTES // 8]}
        if variant := self._code(first, ColumnRole.VARIANT):
            record["rules"] = {"variant": variant}
        notes = [*notes, *first.notes, *([Note("date_assumed", first.when.note)] if first.when.note else [])]
        places = (grid.place(score.line, score.column)[0] for row in rows for score in row.scores)
        if grid.hidden_rows and (hidden := grid.hidden_rows.intersection(places)):
            message = _("Row %(row)d is hidden in the sheet. It counts all the same.")
            notes.append(Note("hidden_row", message % {"row": min(hidden)}))
        entry = self._entry(first, names, notes)
        entry.record, origin = record, self._cell(first, ColumnRole.ID)
        entry.origin = origin if re.fullmatch("[a-z0-9]{8,32}", origin) else ""
        return entry

    def _imbalance(self, row: Row, figures: Sequence[int]) -> list[Note]:
        if not (total := sum(figures)):
            return []
        message = _("%(line)s does not balance: it is %(points)d over. Its figures stand as written.")
        if total < 0:
            message = _("%(line)s does not balance: it is %(points)d short. Its figures stand as written.")
        return [Note("unbalanced", message % {"line": self.reader.grid.line_name(row.number), "points": abs(total)})]

    def _refused(self, row: Row, fault: Note) -> Entry:
        entry = self._entry(row, [quoted(score.name) for score in row.scores[:MAX_PLAYERS]], [fault])
        entry.is_refused = True
        return entry

    def _entry(self, row: Row, names: Sequence[str], notes: list[Note], when: When | None = None) -> Entry:
        grid = self.reader.grid
        return Entry(grid.name, row.number, when or row.when, names, notes=notes, is_across=grid.is_turned)

    def _cell(self, row: Row, role: ColumnRole) -> str:
        return cell_at(row.cells, self.reader.at.get(role))

    def _is_unranked(self, row: Row) -> bool:
        return self._code(row, ColumnRole.RANKED) in ("false", "0")

    def _code(self, row: Row, role: ColumnRole) -> str:
        """The code for a word in one of our own spreadsheets, such as `void` for 已作废."""
        word = fold(self._cell(row, role))
        return word and _codes().get(word, word)


def _name_twice(row: Row, grid: Grid) -> Note | None:
    seen: dict[str, Score] = {}
    for score in row.scores:
        if (first := seen.setdefault(fold(score.name), score)) is not score:
            message = _("“%(name)s” is in this game twice, at %(one)s and %(other)s. Give each player their own name.")
            one, other = (grid.cell_name(each.line, each.column) for each in (first, score))
            return Note("same_player_twice", message % {"name": quoted(score.name), "one": one, "other": other})
    return None


@cache
def _codes() -> dict[str, str]:
    with translation.override("zh-hans"):
        words = {word_for("state", state): state for state in Game.State.values}
        words |= {word_for("variant", variant): variant for variant in engine.VARIANTS}
        return {fold(str(word)): code for word, code in (words | {word_for("ranked", False): "false"}).items()}
