"""The lines of a text log, faults that name a place in one (C7), and the words that name a seat (C4)."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from games.engine.notation.words import ACTIONS, BLANK, SEAT_WORDS, SHORT_SEATS, any_of, fold, meanings
from games.engine.reader.faults import ReadFault, Unreadable, fault_code
from games.engine.record import Limits
from games.engine.seating import TABLE_SIZES, Seating
from games.engine.texts import Message, excerpt

_QUOTED_LENGTH = 160
_JSON_START = re.compile(rb"(?:\s|\xef\xbb\xbf|\xc2\xa0|\xe3\x80\x80)*+(?:[{\[]|\Z)")
CONTENT_LINE = re.compile(rf"^[{BLANK}]*+[^{BLANK}#＃\n].*", re.MULTILINE)
_BEFORE_COMMENT = re.compile(r'(?:[^#＃"]++|"(?:[^"\\]++|\\.)*+")*+[^#＃]*')


class FilePart(bytes):
    """One game of a longer file, whose faults are to name the file's lines."""

    first_line = 1


class TextPlace(Struct, gc=False):
    line: int  # from 1
    text: str
    at: int  # from 0

    def shifted(self, at: int) -> "TextPlace":
        return TextPlace(self.line, self.text, at)

    def fault(self, pointer: str, message: Message, code: str | None = None) -> ReadFault:
        start = max(self.at - _QUOTED_LENGTH // 2, 0) if len(self.text) > _QUOTED_LENGTH else 0
        quoted = ("…" if start else "") + excerpt(" ".join(self.text[start:].split("\t")).strip(), _QUOTED_LENGTH)
        placed = Message("at_column", line=self.line, column=self.at + 1, text=quoted, parts=[message])
        return ReadFault(pointer, code or fault_code(message), placed, self.line, self.at + 1)


class LineFault(Exception):
    """What was expected at an index of the line that is being read."""

    def __init__(self, at: int, wording: str | Message, **params: Any) -> None:
        self.at = at
        self.message = Message(wording, **params) if isinstance(wording, str) else wording


def is_text(data: bytes) -> bool:
    """Whatever does not start as JSON does, and is not empty, is text notation."""
    return not _JSON_START.match(data)


def first_line_of(data: bytes) -> int:
    return data.first_line if isinstance(data, FilePart) else 1


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def content_lines(data: bytes, limits: Limits) -> Iterator[TextPlace]:
    """Each line that holds more than a comment."""
    if len(data) > limits.record_bytes:
        raise Unreadable.because("too_large", limit=limits.record_bytes)
    number, counted = first_line_of(data), 0
    try:
        text = with_newlines(data.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        before = with_newlines(data[: error.start].decode())
        start = before.rpartition("\n")[2]
        place = TextPlace(number + before.count("\n"), start + "\ufffd", len(start))
        raise Unreadable([place.fault("", Message("invalid_encoding"))]) from None
    for found in CONTENT_LINE.finditer(text):
        number += text.count("\n", counted, found.start())
        counted = found.start()
        yield TextPlace(number, found[0], 0)


def without_comment(line: str) -> str:
    """A "#" between double quotes starts no comment."""
    if ("#" in line or "＃" in line) and (content := _BEFORE_COMMENT.match(line)):
        line = content[0]
    return line.rstrip()


_WINDS, _SHORT = meanings(SEAT_WORDS), meanings(SHORT_SEATS)
SEAT_PATTERN = any_of(_WINDS)
_SEAT = re.compile(SEAT_PATTERN)
_ACTION = any_of(meanings(ACTIONS))
_SHORT_SEAT = re.compile(rf"{any_of(_SHORT)}(?=[ :,、]|$|{_ACTION})")
_RUNS_ON = re.compile("[a-z][a-z]|[0-9][0-9]")


class SeatNames:
    def __init__(self, players: Sequence[str], seating: Seating) -> None:
        """`seating` holds unless there are as many players as a table seats."""
        self.seating = seating = Seating(len(players)) if len(players) in TABLE_SIZES else seating
        self.players = list(players[: seating.size])
        self._by_wind = {seating.wind(seat): seat for seat in seating.seats}
        named = [(fold(name).strip(), seat) for seat, name in enumerate(self.players)]
        self._names = sorted([(name, seat) for name, seat in named if name], key=lambda entry: -len(entry[0]))
        folded = [name for name, _ in self._names]
        plain = {name: seat for name, seat in self._names if folded.count(name) == 1 and not re.search("[:=]", name)}
        self._seat_of = plain | {word: self._by_wind[wind] for word, wind in _WINDS.items() if wind in self._by_wind}
        winds = any_of(self._seat_of.keys() & _WINDS)
        self._mover = re.compile(rf"({winds}|{any_of(self._seat_of, spaced=False)}) *+(?={_ACTION})")

    def mover(self, folded: str) -> tuple[int, int] | None:
        """A shortcut for the usual line: the seat that it starts with, and where its first action follows."""
        found = self._mover.match(folded)
        return (self._seat_of[found[1]], found.end()) if found else None

    def starting(self, line: str, folded: str, at: int) -> Iterator[tuple[int, int]]:
        """Each seat that the text at `at` may name, with the end of its word.

        A seat's own word outranks a name, so that what is written with seats reads back whoever plays.
        """
        if (found := _SEAT.match(folded, at)) and _WINDS[found[0]] in self._by_wind:
            yield self._by_wind[_WINDS[found[0]]], found.end()
        for name, seat in self._names:
            end = at + len(name)
            if folded.startswith(name, at) and not _RUNS_ON.match(folded, end - 1):
                namesakes = sum(other == name for other, _ in self._names)
                if namesakes == 1 or line[at:end] == self.players[seat].strip():
                    yield seat, end
        if (found := _SHORT_SEAT.match(folded, at)) and _SHORT[found[0]] in self._by_wind:
            yield self._by_wind[_SHORT[found[0]]], found.end()

    def unknown(self, word: str, at: int) -> LineFault:
        seats = list(self._by_wind)
        if not self.players:
            return LineFault(at, "unknown_seat", text=excerpt(word), seats=seats)
        players = list(map(excerpt, self.players))
        return LineFault(at, "unknown_seat.players", text=excerpt(word), seats=seats, choices=players)
