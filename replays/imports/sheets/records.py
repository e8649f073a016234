"""Rows as records: a game with only totals, or one with a reported hand for each row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from games import engine
from replays.imports.sheets.cells import count_in, fold, name_in, plain, quoted
from replays.imports.sheets.grouping import SEATS, sittings
from replays.imports.sheets.headings import Topic, seat_in
from replays.imports.sheets.layouts import MAX_PLAYERS, MIN_PLAYERS, Layout
from replays.imports.sheets.options import SheetOptions
from replays.imports.sheets.own import code_in, reason_to_skip
from replays.imports.sheets.rows import Note, Role, Row

MAX_TITLE = 200


@dataclass(slots=True)
class Entry:
    """A record to store. Without one, its notes say why the row `is_refused` or else skipped."""

    sheet: str
    row: int
    played_at: str = ""
    players: Sequence[str] = ()
    record: dict[str, Any] | None = None
    notes: list[Note] = field(default_factory=list)
    is_refused: bool = False
    # False if `played_at` is a default that may be another when the file comes again.
    is_dated: bool = True
    # In our own spreadsheets, the game's id in the club that they came from.
    origin: str = ""


class RecordMaker:
    def __init__(self, layout: Layout, options: SheetOptions, *, has_dates: bool) -> None:
        self.layout, self.options, self.has_dates = layout, options, has_dates
        self.titles, self.remarks = layout.about(Topic.TITLE), layout.about(Topic.REMARK)
        self.winners, self.dealers, self.streaks = map(layout.about, (Topic.WINNER, Topic.DEALER, Topic.STREAK))
        seated = [seat.name for seat in layout.seats if isinstance(seat.name, str) and seat.figure.values]
        self.columns = {seat.name: place for place, seat in enumerate(layout.seats) if isinstance(seat.name, str)}
        # With four columns, a player who has no figure in a game still sits at its table.
        self.table = next((names for names in (seated, list(self.columns)) if len(names) == SEATS), [])

    def entries(self, rows: Sequence[Row]) -> Iterator[Entry]:
        """`rows` are in the order of play, and their figures are gains and losses."""
        if self.options.rows != "hands":
            yield from (self._game(row) for row in rows if row.role is Role.RESULT)
            return
        points_only = not any(figure < 0 for row in rows if row.role is Role.RESULT for figure in row.figures.values())
        for game in sittings(rows):
            hands = [row for row in game if row.role is Role.RESULT]
            # Numbered lines that nobody has filled in yet.
            while hands and sum(map(bool, hands[-1].cells)) <= len(hands[-1].counts):
                hands.pop()
            # Without one of its hands, a game would be stored wrongly and then again when the hand is fixed.
            if faulty := [row for row in hands if row.fault]:
                yield from (self._refused(row, row.fault) for row in faulty if row.fault)
                yield self._refused(
                    hands[0],
                    Note("game_left_out", _("The game that starts here is left out until all its hands can be read.")),
                )
            elif hands:
                size = len(hands) if points_only else settings.MAX_HANDS
                yield from (self._sitting(hands[at : at + size], points_only) for at in range(0, len(hands), size))

    def skipped(self, row: Row) -> Entry:
        note = Note("not_a_game", _("This row is not a game."))
        if row.role is Role.START and not self.options.running and len(set(row.figures.values())) > 1:
            note = Note("carried_figures", _("These figures are carried over. They are not a game, so do not count."))
        elif row.role is Role.START:
            note = Note("starting_figures", _("These are the starting figures."))
        return Entry(self.layout.table.grid.name, row.number, notes=row.notes or [note])

    def _game(self, row: Row) -> Entry:
        scores = [score for score in row.scores if score.figure is not None]
        if len(scores) > MAX_PLAYERS:  # Formulas fill in a zero for those who were away.
            scores = [score for score in scores if score.figure]
        if row.fault:
            return self._refused(row, row.fault)
        if not MIN_PLAYERS <= len(scores) <= MAX_PLAYERS:
            message = _("A game needs figures for 2 to 8 players, and this one has %(count)d.") % {"count": len(scores)}
            return self._refused(row, Note("player_count", message))
        totals = [int((score.figure or 0) * self.options.scale) for score in scores]
        return self._entry([row], [score.name for score in scores], {"totals": totals}, _imbalance(row, totals))

    def _sitting(self, rows: Sequence[Row], points_only: bool) -> Entry:
        names = self.table or list({fold(score.name): score.name for row in rows for score in row.scores}.values())
        names = sorted(names, key=lambda name: self.columns.get(name, 0))
        changes = [self._changes(row, names) for row in rows]
        if len(names) != SEATS:
            if points_only or not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
                message = _("Hands need four players, and the game that starts here has %(count)d.")
                return self._refused(rows[0], Note("player_count", message % {"count": len(names)}))
            totals = [sum(column) for column in zip(*changes, strict=True)]
            note = Note("totals_only", _("It does not have four players, so only its totals are stored."))
            return self._entry(rows, names, {"totals": totals}, [note, *_imbalance(rows[0], totals)])
        hands: list[dict[str, Any]] = []
        notes: list[Note] = []
        for row, deltas in zip(rows, changes, strict=True):
            hand = self._hand(row, names, deltas, points_only)
            notes += _imbalance(row, hand.get("claim", {}).get("deltas", []))
            hands.append(hand | self._deal(row, names, hands[-1] if hands else {}))
        return self._entry(rows, names, {"hands": hands}, notes)

    def _hand(self, row: Row, names: Sequence[str], deltas: list[int], points_only: bool) -> dict[str, Any]:
        gainers = [seat for seat, delta in enumerate(deltas) if delta > 0]
        if not any(deltas):
            return {"exhausted": True}
        if len(gainers) == 1 and (points_only or len(row.figures) == 1) and not self.options.running:
            return {"winner": gainers[0], "claim": {"points": deltas[gainers[0]]}}
        winner = self._seat_named(self.winners[0].cell(row.cells), names) if self.winners else None
        if winner is None and len(gainers) == 1 and not self.layout.own:
            winner = gainers[0]
        return {"claim": {"deltas": deltas}} | ({} if winner is None else {"winner": winner})

    def _deal(self, row: Row, names: Sequence[str], previous: dict[str, Any]) -> dict[str, int]:
        """A dealer who is written down is the one who really dealt (A5)."""
        dealer = self._seat_named(self.dealers[0].cell(row.cells), names) if self.dealers else None
        if dealer is None or code_in(self.layout, "variant", row.cells) not in ("", engine.DEFAULT_VARIANT):
            return {}
        streak = count_in(self.streaks[0].cell(row.cells)) if self.streaks else None
        if streak is None:
            streak = previous["streak"] + 1 if previous.get("dealer") == dealer else 0
        return {"dealer": dealer, "streak": streak}

    def _changes(self, row: Row, names: Sequence[str]) -> list[int]:
        figures = {fold(name): figure for name, figure in row.figures.items()}
        return [int(figures.get(fold(name), 0) * self.options.scale) for name in names]

    def _seat_named(self, cell: str, names: Sequence[str]) -> int | None:
        for place, name in enumerate(names):
            if fold(name) in (fold(cell), fold(name_in(cell)), fold(cell.removeprefix("'"))):
                return place
        seat = seat_in(cell) if self.layout.kind == "seats" and not cell.isdigit() else None
        return seat if seat is not None and seat < SEATS else None

    def _entry(self, rows: Sequence[Row], names: Sequence[str], result: dict[str, Any], notes: list[Note]) -> Entry:
        first, own = rows[0], self.layout.own
        when = first.when
        if own and (reason := reason_to_skip(self.layout, first.cells)):
            return Entry(self.layout.table.grid.name, first.number, when.text, names, notes=[reason])
        if when.day is None and when.note:
            return self._refused(first, Note("no_date", when.note))
        for row in rows:
            if len({fold(score.name) for score in row.scores}) < len(row.scores):
                message = _("Row %(row)d names one player twice.") % {"row": row.number}
                return self._refused(row, Note("same_player_twice", message))
        record: dict[str, Any] = {"players": list(names), **result} | ({"played_at": when.text} if when.day else {})
        if title := next((plain(column.cell(first.cells)) for column in self.titles), ""):
            record["title"] = re.sub("^'(?=[-=+@])", "", title)[:MAX_TITLE]
        if remarks := [text for row in rows for column in self.remarks if (text := plain(column.cell(row.cells)))]:
            record["metadata"] = {"remarks": " / ".join(remarks)[: settings.MAX_METADATA_BYTES // 8]}
        if variant := code_in(self.layout, "variant", first.cells):
            record["rules"] = {"variant": variant}
        notes = [*notes, *first.notes, *([Note("date_assumed", when.note)] if when.note else [])]
        origin = own["id"].cell(first.cells) if own else ""
        return Entry(
            self.layout.table.grid.name,
            first.number,
            when.text,
            names,
            record,
            notes,
            is_dated=not (when.is_default and self.has_dates),
            origin=origin if re.fullmatch("[a-z0-9]{8,32}", origin) else "",
        )

    def _refused(self, row: Row, fault: Note) -> Entry:
        names = [quoted(score.name) for score in row.scores[:MAX_PLAYERS]]
        return Entry(self.layout.table.grid.name, row.number, row.when.text, names, notes=[fault], is_refused=True)


def _imbalance(row: Row, figures: Sequence[int]) -> list[Note]:
    if not (total := sum(figures)):
        return []
    message = _("Row %(row)d does not balance: it is %(points)d over. Its figures stand as written.")
    if total < 0:
        message = _("Row %(row)d does not balance: it is %(points)d short. Its figures stand as written.")
    return [Note("unbalanced", message % {"row": row.number, "points": abs(total)})]
