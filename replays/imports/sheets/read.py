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
from games.models import Game
from games.transfer.sheets import word_for
from replays.imports.sheets.cells import count_in, fold, name_in, plain, quoted, written
from replays.imports.sheets.chronology import LineDate, carry_over_new_year
from replays.imports.sheets.figures import lone_winners, questions_about, to_changes
from replays.imports.sheets.grid import Grid, cell_at, grid_named, line_name
from replays.imports.sheets.headings import seat_in
from replays.imports.sheets.joining import games_of, sittings
from replays.imports.sheets.mapping import PLAYERS, SEATS, Answer, ColumnRole, Question, SheetMapping, TableMapping
from replays.imports.sheets.rows import RowNote, RowReader, RowScore, SheetRow
from replays.imports.sheets.totals import check_totals
from replays.imports.sheets.workbook import Mark

Json = dict[str, Any]
MAX_TITLE = 200
# In a table of fewer games, the slips of one evening may be half of them.
_FEW_GAMES = 3


@dataclass(slots=True)
class SheetEntry:
    """A record to store. Without one, its notes say why the line `is_refused` or else skipped."""

    table: TableMapping = field(compare=False)
    line: int
    when: LineDate
    notes: list[RowNote]
    players: Sequence[str] = ()
    record: Json | None = None
    is_refused: bool = False
    # In our own spreadsheets, the game's id in the club that they came from.
    origin: str = ""


@dataclass
class SheetResults:
    """It has no entries while a required question is open."""

    questions: list[Question]
    entries: list[SheetEntry] = field(default_factory=list)
    # The sheet's own totals cover every game, and every player's agrees.
    totals_agree: bool = False


def read(grids: Sequence[Grid], mapping: SheetMapping) -> SheetResults:
    readers = [RowReader(grid_named(grids, each.sheet), each, mapping) for each in mapping.tables if not each.skipped]
    dates = [found for reader in readers for found in reader.calendar.written.values()]
    questions = [question for reader in readers if (question := reader.calendar.settle_order(dates))]
    carry_over_new_year([reader.calendar for reader in readers], mapping.default_date)
    tables = [_TableEntries(reader) for reader in readers]
    for table in tables:
        is_settled = not questions
        questions += table.questions
        if is_settled:  # Until its order is known, a date may only seem to be missing.
            questions += table.about_dates()
    if not mapping.as_written and not any(each.option == "start" for each in questions):
        questions += _about_balance(tables)
    if any(question.required for question in questions):
        return SheetResults(questions)
    entries = [entry for table in tables for entry in table.entries()]
    is_whole = not any(each.is_refused or "totals_differ" in dict(each.notes) for each in entries)
    return SheetResults(questions, entries, is_whole and bool(tables) and all(each.is_vouched_for for each in tables))


def _about_balance(tables: Sequence["_TableEntries"]) -> Iterator[Question]:
    checked = [table for table in tables if not table.is_winners_only and table.reader.settings.start != 0]
    odd = {table: [row for row in table.played if row.total not in (0, -row.fee)] for table in checked}
    is_sound = sum(map(len, odd.values())) <= sum(len(table.played) for table in checked) / 2
    for table, rows in odd.items():
        count = len(table.played)
        are_slips = is_sound and count < _FEW_GAMES and any(min(row.values) < 0 for row in rows)
        if len(rows) > count / 2 and not are_slips:
            message = _(
                "%(odd)d of %(count)d games do not add up to zero, such as the one at %(cell)s, which sums to %(sum)s. "
                "Check what each column is, and that losses have a minus sign or red type: CSV files keep no colours, "
                "and conditional formatting cannot be seen. Store the figures as they are written?"
            ) % {"odd": len(rows), "count": count, "cell": table.reader.cell_of(rows[0]), "sum": written(rows[0].total)}
            yield Question("as_written", message, [Answer("true", _("Yes, store them as they are written"))])


class _TableEntries:
    """One table, on its way from rows to entries."""

    def __init__(self, reader: RowReader) -> None:
        self.reader, self.grid = reader, reader.grid
        self.scale = reader.settings.scale or 1
        self.remark_columns = reader.having("remark")
        rows = reader.rows()
        covered = check_totals(reader, rows)
        self.is_vouched_for = bool(covered) and all(row.number in covered for row in rows if row.is_played)
        self.games = games_of(reader, rows)
        self.others = [row for row in rows if row.role in ("totals", "unused")]
        questions = questions_about(reader, self.games, [row for row in rows if row.role == "totals"])
        self.questions = [each for each in questions if not (each.option == "running" and covered)]
        self.is_winners_only = not reader.settings.running and bool(lone_winners(self.played))
        to_changes(reader, self.games)

    @property
    def played(self) -> list[SheetRow]:
        return [row for row in self.games if row.is_played]

    def about_dates(self) -> Iterator[Question]:
        results = [row for row in self.games if row.role == "game" and not row.fault]
        if undated := [row for row in results if row.when.day is None and row.when.note]:
            sheet = f"{self.grid.name}: " if self.grid.name and self.reader.calendar.column is None else ""
            wanted = _("Which date should such rows get?")
            if undated[0].when.lacks_year:
                wanted = _("Choose any day in the year of the earliest game. Each row keeps its own month and day.")
            message = f"{sheet}{undated[0].when.note} {wanted}"
            yield Question("default_date", message, required=len(undated) == len(results))
        if question := self.reader.calendar.about_short_days():
            yield question

    def entries(self) -> list[SheetEntry]:
        if self.reader.hands:
            entries = [entry for game in sittings(self.games) for entry in self._from_hands(game)]
        else:
            entries = [self._from_totals(row) for row in self.games if row.role == "game"]
        is_whole = not any(entry.is_refused for entry in entries)
        for row in (*self.games, *self.others):
            if row.role != "game" and (row.role != "unused" or any(row.values)):
                entries.append(
                    SheetEntry(self.reader.table, row.number, LineDate(None), [self._why_no_game(row, is_whole)])
                )
        return entries

    def _why_no_game(self, row: SheetRow, is_whole: bool) -> RowNote:
        if row.role == "totals":
            notes = (note for note in row.notes if is_whole or note.code != "totals_agree")
            return next(notes, RowNote("totals_unchecked", _("This row of totals is not a game.")))
        if row.role == "unused" and self.reader.marked(row, "struck"):
            return RowNote("struck_out", _("This row is struck through, so it is left out."))
        if row.role == "unused":
            return RowNote("not_a_game", _("This row is not a game."))
        if self.reader.settings.running or len(set(row.values)) < 2:
            return RowNote("starting_figures", _("These are the starting figures."))
        return RowNote("carried_figures", _("These figures are carried over. They are not a game, so do not count."))

    def _from_totals(self, row: SheetRow) -> SheetEntry:
        totals = [int(figure * self.scale) for figure in row.values]
        if row.fault or len(totals) not in PLAYERS:
            message = _("A game needs figures for 2 to 32 players, and this one has %(count)d.")
            return self._refused(row, row.fault or RowNote("player_count", message % {"count": len(totals)}))
        return self._game([row], list(row.figures), {"totals": totals}, self._imbalance(row, totals))

    def _from_hands(self, game: Sequence[SheetRow]) -> list[SheetEntry]:
        hands = [row for row in game if row.role == "game"]
        # Numbered lines that nobody has filled in yet.
        while hands and sum(map(bool, hands[-1].cells)) <= len(hands[-1].counts):
            hands.pop()
        # Without one of its hands, a game would be stored with the wrong totals.
        if faulty := [self._refused(row, row.fault) for row in hands if row.fault]:
            message = _("The game that starts here is left out until all its hands can be read.")
            return [*faulty, self._refused(hands[0], RowNote("game_left_out", message))]
        size = len(game) if self.is_winners_only else settings.MAX_HANDS
        return [self._sitting(hands[at : at + size]) for at in range(0, len(hands), size)]

    def _sitting(self, rows: Sequence[SheetRow]) -> SheetEntry:
        listed = [seat.owner for seat in self.reader.seats if isinstance(seat.owner, str)]
        names = list({fold(score.name): score.name for row in rows for score in row.scores}.values())
        names.sort(key=lambda name: listed.index(name) if name in listed else 0)
        # Where only the winner is written, a player who never wins still sits at the table.
        if listed and len(listed) <= SEATS and (self.is_winners_only or len(names) < PLAYERS.start):
            names = listed
        changes = [{fold(name): int(figure * self.scale) for name, figure in row.figures.items()} for row in rows]
        deltas = [[change.get(fold(name), 0) for name in names] for change in changes]
        if len(names) not in PLAYERS or (self.is_winners_only and len(names) != min(SEATS, len(listed) or SEATS)):
            message = _("It is not clear who sat at the table in the game that starts here, which names %(count)d.")
            return self._refused(rows[0], RowNote("player_count", message % {"count": len(names)}))
        if len(names) > SEATS:
            totals = [sum(column) for column in zip(*deltas, strict=True)]
            note = RowNote("totals_only", _("It has more than four players, so only its totals are stored."))
            return self._game(rows, names, {"totals": totals}, [note, *self._imbalance(rows[0], totals)])
        hands, notes = list[Json](), list[RowNote]()
        for row, payments in zip(rows, deltas, strict=True):
            # In our own spreadsheets, only an abandoned hand is unranked in a ranked game.
            hands.append({"abandoned": True} if self._is_unranked(row) else self._hand(row, names, payments, hands))
            notes += self._imbalance(row, hands[-1].get("claim", {}).get("deltas", []))
        return self._game(rows, names, {"hands": hands}, notes)

    def _hand(self, row: SheetRow, names: Sequence[str], deltas: list[int], before: list[Json]) -> Json:
        hand: Json = {}
        # A dealer who is written down is the one who really dealt (A5).
        dealer = self._seat_named(row, "dealer", names)
        if dealer is not None and self._code(row, "variant") in ("", engine.DEFAULT_VARIANT):
            streak = count_in(self._cell(row, "streak"))
            counted = before[-1]["streak"] + 1 if before and before[-1].get("dealer") == dealer else 0
            hand = {"dealer": dealer, "streak": counted if streak is None else streak}
        if not any(deltas):
            return hand | {"exhausted": True}
        gainers = [seat for seat, delta in enumerate(deltas) if delta > 0]
        if len(gainers) == 1 and min(deltas) == 0 and (self.is_winners_only or len(row.figures) == 1):
            return hand | {"winner": gainers[0], "claim": {"points": deltas[gainers[0]]}}
        winner = self._seat_named(row, "winner", names)
        if winner is None and len(gainers) == 1 and not self.reader.is_ours:
            winner = gainers[0]
        return hand | {"claim": {"deltas": deltas}} | ({} if winner is None else {"winner": winner})

    def _seat_named(self, row: SheetRow, role: ColumnRole, names: Sequence[str]) -> int | None:
        cell = self._cell(row, role)
        spellings = {fold(cell), fold(name_in(cell)), fold(cell.removeprefix("'"))}
        seat = seat_in(cell) if len(self.reader.name_columns) == SEATS and not cell.isdigit() else None
        named = (place for place, name in enumerate(names) if fold(name) in spellings)
        return next(named, seat if seat in range(len(names)) else None)

    def _game(self, rows: Sequence[SheetRow], names: Sequence[str], result: Json, notes: list[RowNote]) -> SheetEntry:
        first = rows[0]
        entry = SheetEntry(self.reader.table, first.number, first.when, [], names)
        # A game that did not count must not come to count by being imported.
        if self._code(first, "state") in (Game.State.VOID, Game.State.OPEN):
            entry.notes = [RowNote("not_finished", _("This game is void or still open, so it is left out."))]
            return entry
        if all(map(self._is_unranked, rows)):
            entry.notes = [RowNote("not_ranked", _("This game is not ranked, so it is left out."))]
            return entry
        if first.when.day is None and first.when.note:
            return self._refused(first, RowNote("no_date", first.when.note))
        for row in rows:
            if twice := self._name_twice(row):
                return self._refused(row, twice)
        entry.record = {"players": list(names), **result, **self._details(rows)}
        if re.fullmatch("[a-z0-9]{8,32}", self._cell(first, "id")):
            entry.origin = self._cell(first, "id")
        entry.notes = notes + first.notes
        if first.when.note:
            entry.notes.append(RowNote("date_assumed", first.when.note))
        if self.grid.marks:
            entry.notes += self._marks(rows)
        return entry

    def _details(self, rows: Sequence[SheetRow]) -> Json:
        details: Json = {}
        if played_at := rows[0].when.text:
            details["played_at"] = played_at
        if title := re.sub("^'(?=[-=+@])", "", plain(self._cell(rows[0], "title"))):
            details["title"] = title[:MAX_TITLE]
        remarks = [plain(cell) for row in rows for cell in row.cells_at(self.remark_columns)]
        if remark := " / ".join(filter(None, remarks)):
            details["metadata"] = {"remarks": remark[: settings.MAX_METADATA_BYTES // 8]}
        if variant := self._code(rows[0], "variant"):
            details["rules"] = {"variant": variant}
        return details

    def _marks(self, rows: Sequence[SheetRow]) -> Iterator[RowNote]:
        flags: dict[Mark, RowNote] = {
            "hidden": RowNote("hidden_row", _("Cell %(cell)s is in a hidden row. It counts all the same.")),
            "struck": RowNote("struck_cell", _("Cell %(cell)s is struck through. It counts all the same.")),
        }
        for mark, (code, message) in flags.items():
            if scores := [score for row in rows for score in self.reader.marked(row, mark)]:
                yield RowNote(code, message % {"cell": self.grid.cell_name(*scores[0].place)})

    def _name_twice(self, row: SheetRow) -> RowNote | None:
        seen: dict[str, RowScore] = {}
        for score in row.scores:
            twin = seen.setdefault(fold(score.name), score)
            if twin is not score:
                message = _(
                    "“%(name)s” is in this game twice, at %(one)s and %(other)s. Give each player their own name."
                )
                one, other = self.grid.cell_name(*twin.place), self.grid.cell_name(*score.place)
                return RowNote("same_player_twice", message % {"name": quoted(score.name), "one": one, "other": other})
        return None

    def _imbalance(self, row: SheetRow, figures: Sequence[int]) -> list[RowNote]:
        if not (total := sum(figures)):
            return []
        message = _("%(line)s does not balance: it is %(points)d over. Its figures stand as written.")
        if total < 0:
            message = _("%(line)s does not balance: it is %(points)d short. Its figures stand as written.")
        values = {"line": line_name(row.number, self.grid.direction), "points": abs(total)}
        return [RowNote("unbalanced", message % values)]

    def _refused(self, row: SheetRow, fault: RowNote) -> SheetEntry:
        names = [quoted(score.name) for score in row.scores[: PLAYERS[-1]]]
        return SheetEntry(self.reader.table, row.number, row.when, [fault], names, is_refused=True)

    def _cell(self, row: SheetRow, role: ColumnRole) -> str:
        return cell_at(row.cells, self.reader.at.get(role))

    def _is_unranked(self, row: SheetRow) -> bool:
        return self._code(row, "ranked") in ("false", "0")

    def _code(self, row: SheetRow, role: ColumnRole) -> str:
        """The code for a word in one of our own spreadsheets, such as `void` for 已作废."""
        word = fold(self._cell(row, role))
        return word and _codes().get(word, word)


@cache
def _codes() -> dict[str, str]:
    with translation.override("zh-hans"):
        words = {word_for("state", state): state for state in Game.State.values}
        words |= {word_for("variant", variant): variant for variant in engine.VARIANTS}
        return {fold(str(word)): code for word, code in (words | {word_for("ranked", False): "false"}).items()}
