"""Who a word stands for (C4): a seat, or a player's name."""

import re
from collections.abc import Iterator, Sequence

from games.engine.messages import excerpt
from games.engine.notation.lines import LineFault
from games.engine.notation.words import ACTIONS, SEAT_WORDS, SHORT_SEATS, any_of, fold, meanings

_SEATS, _SHORT = meanings(SEAT_WORDS), meanings(SHORT_SEATS)
SEAT_PATTERN = any_of(_SEATS)
_SEAT = re.compile(SEAT_PATTERN)
_ACTION = any_of(meanings(ACTIONS))
_SHORT_SEAT = re.compile(rf"{any_of(_SHORT)}(?=[ :,、]|$|{_ACTION})")
_RUNS_ON = re.compile("[a-z][a-z]|[0-9][0-9]")


class Seating:
    def __init__(self, players: Sequence[str] = ()) -> None:
        self.players = list(players[: len(SEAT_WORDS)])
        named = [(fold(name).strip(), seat) for seat, name in enumerate(self.players)]
        self._names = sorted([(name, seat) for name, seat in named if name], key=lambda entry: -len(entry[0]))
        folded = [name for name, _ in self._names]
        plain = {name: seat for name, seat in self._names if folded.count(name) == 1 and not re.search("[:=]", name)}
        self._seat_of = plain | _SEATS
        self._mover = re.compile(rf"({SEAT_PATTERN}|{any_of(self._seat_of, spaced=False)}) *+(?={_ACTION})")

    def mover(self, folded: str) -> tuple[int, int] | None:
        """A shortcut for the usual line: the seat that it starts with, and where its first action follows."""
        found = self._mover.match(folded)
        return (self._seat_of[found[1]], found.end()) if found else None

    def starting(self, line: str, folded: str, at: int) -> Iterator[tuple[int, int]]:
        """Each seat that the text at `at` may name, with the end of its word.

        A seat's own word outranks a name, so that what is written with seats reads back whoever plays.
        """
        if found := _SEAT.match(folded, at):
            yield _SEATS[found[0]], found.end()
        for name, seat in self._names:
            end = at + len(name)
            if folded.startswith(name, at) and not _RUNS_ON.match(folded, end - 1):
                namesakes = sum(other == name for other, _ in self._names)
                if namesakes == 1 or line[at:end] == self.players[seat].strip():
                    yield seat, end
        if found := _SHORT_SEAT.match(folded, at):
            yield _SHORT[found[0]], found.end()

    def unknown(self, word: str, at: int) -> LineFault:
        if not self.players:
            return LineFault(at, "unknown_seat", text=excerpt(word))
        return LineFault(at, "unknown_seat.players", text=excerpt(word), choices=list(map(excerpt, self.players)))
