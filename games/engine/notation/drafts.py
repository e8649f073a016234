"""Gathers the lines of one game into its fields and hands, as they were written."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from games.engine.notation.lines import LineFault, SeatNames, TextPlace, content_lines, first_line_of, without_comment
from games.engine.notation.statements import DealLine, FieldLine, HandStart, Statement, WrittenAction, read_statement
from games.engine.notation.values import KeyValue
from games.engine.notation.words import FIELDS, RECORD_FIELDS
from games.engine.reader.faults import ReadFault, Unreadable, step
from games.engine.record import Limits
from games.engine.seating import FOUR_SEATS, Seating
from games.engine.texts import Message, excerpt

_LONGEST_LINE = 32_768  # characters, besides metadata: ample for any house rules
_SPARE_LINES = 40  # a hand's fields, each given once
_MOST_RULES = 100
_MOST_FAULTS = 100
_LINES_REMEMBERED = 4096


class FieldLines(Struct):
    """The fields of a game or of a hand. `places` also has those that were left blank."""

    start: TextPlace
    fields: dict[str, Any] = {}
    places: dict[str, TextPlace] = {}  # by JSON Pointer, without its first slash


class HandLines(FieldLines):
    deal: dict[int, list[str] | None] = {}
    steps: list[WrittenAction] = []
    step_lines: list[TextPlace] = []
    time: str | None = None


class _Stop(LineFault):
    """A fault after which the rest is not read."""


def label(name: str) -> str:
    """A field as a message names it, whichever language the log is in."""
    return "{} {}".format(*FIELDS[name][1::-1]) if name in FIELDS else name


class GameLines(FieldLines, kw_only=True):
    limits: Limits
    names: SeatNames
    lines_left: int
    rules: dict[str, Any] = {}
    hands: list[HandLines] = []
    statements: dict[str, Statement] = {}  # by line, since most lines of a long game are repeats

    def add_line(self, place: TextPlace) -> None:
        if not self.start.text:
            self.start = place
        self.lines_left -= 1
        if self.lines_left < 0:
            raise _Stop(0, "too_large.values", hands=self.limits.hands, moves=self.limits.moves)
        content = without_comment(place.text)
        if len(content) > (longest := _LONGEST_LINE + self.limits.metadata_bytes):
            raise LineFault(0, "invalid_line.too_long", limit=longest)
        if (statement := self.statements.get(content)) is None:
            statement = read_statement(content, self.names)
            if len(self.statements) < _LINES_REMEMBERED:
                self.statements[content] = statement
        self._add(statement, place)

    def _add(self, statement: Statement, place: TextPlace) -> None:
        if isinstance(statement, list):
            hand = self._hand(place)
            hand.steps += statement
            hand.step_lines += [place] * len(statement)
            if len(hand.steps) > self.limits.moves:
                raise _Stop(0, "too_many_moves", limit=self.limits.moves)
        elif isinstance(statement, HandStart):
            self._start_hand(place).time = statement.time
            if statement.rest is not None:
                self._add(statement.rest, place)
        elif isinstance(statement, DealLine):
            hand = self._hand(place)
            name = self.names.seating.message("seat", seat=statement.seat)
            _note_once(hand, f"deal/{statement.seat}", place.shifted(statement.at), name)
            hand.deal[statement.seat] = statement.tiles
        else:
            self._add_field(statement, place.shifted(statement.at))

    def _add_field(self, field: FieldLine, place: TextPlace) -> None:
        name = field.name
        if name == "players" and (self.hands or "totals" in self.fields):
            raise _Stop(0, "second_game")
        if name == "rules":
            self.places.setdefault(name, place)
            for setting in field.value or ():
                self._add_rule(setting, place.shifted(setting.at))
            return
        of_game = name in RECORD_FIELDS or (name == "metadata" and not self.hands)
        section = self if of_game else self._hand(place.shifted(0))
        _note_once(section, name, place, Message("words", text=label(name)))
        if field.value is not None:
            section.fields[name] = field.value
        if name == "totals":  # such a game has no table, so any seat may be named
            self.names, self.statements = SeatNames((), FOUR_SEATS), {}
        if name == "players" and field.value:
            self.names, self.statements = SeatNames(field.value, self.names.seating), {}

    def _add_rule(self, setting: KeyValue, place: TextPlace) -> None:
        *outer, key = setting.path
        owner = self.rules.setdefault(outer[0], {}) if outer else self.rules
        if not isinstance(owner, dict) or key in owner:
            raise LineFault(place.at, "duplicate_key", key=excerpt(".".join(setting.path)))
        if len(owner) == _MOST_RULES or len(self.rules) > _MOST_RULES:
            raise _Stop(place.at, "invalid_line.settings", limit=_MOST_RULES)
        owner[key] = setting.value
        pointer = "rules"
        for part in setting.path:
            pointer = step(pointer, part)
            self.places.setdefault(pointer, place)

    def _hand(self, place: TextPlace) -> HandLines:
        """The first hand needs no line to start it."""
        return self.hands[-1] if self.hands else self._start_hand(place)

    def _start_hand(self, place: TextPlace) -> HandLines:
        if len(self.hands) == self.limits.hands:
            raise _Stop(0, "too_many_hands", limit=self.limits.hands)
        self.hands.append(HandLines(place))
        return self.hands[-1]


def read_lines(data: bytes, limits: Limits, players: Sequence[str] = (), seating: Seating = FOUR_SEATS) -> GameLines:
    """Raises `Unreadable` with a fault for each line that cannot be read."""
    start, most_lines = TextPlace(first_line_of(data), "", 0), (limits.hands + 1) * (limits.moves + _SPARE_LINES)
    game = GameLines(start, limits=limits, names=SeatNames(players, seating), lines_left=most_lines)
    faults: list[ReadFault] = []
    for place in content_lines(data, limits):
        try:
            game.add_line(place)
        except LineFault as fault:
            pointer = f"/hands/{len(game.hands) - 1}" if game.hands else ""
            faults.append(place.shifted(fault.at).fault(pointer, fault.message))
            if isinstance(fault, _Stop):
                break
            if len(faults) == _MOST_FAULTS:
                faults += Unreadable.because("too_many_faults", limit=_MOST_FAULTS).faults
                break
    if faults:
        raise Unreadable(faults)
    return game


def _note_once(section: FieldLines, key: str, place: TextPlace, name: Message) -> None:
    if earlier := section.places.get(key):
        wording = "duplicate_field.hand" if isinstance(section, HandLines) else "duplicate_field"
        raise LineFault(0, wording, line=earlier.line, parts=[name])
    section.places[key] = place
