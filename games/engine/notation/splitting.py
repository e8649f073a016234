"""Splits a file of text logs into its games (C2), holding no more than one game at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from games.engine.notation.lines import CONTENT_LINE, SEAT_PATTERN, FilePart, with_newlines
from games.engine.notation.statements import ACTION_PATTERN, FIELD_NAMED, HAND_START_PATTERN
from games.engine.notation.words import ACTIONS, FIELDS, any_of, fold, underscored
from games.engine.reader.faults import Unreadable
from games.engine.record import Limits


def _field_line(*names: str) -> str:
    return rf"(?P<label>{any_of(word for name in names for word in FIELDS[name])}) *+[:=]"


_PLAYERS, _INDICATOR = any_of(FIELDS["players"]), any_of([*FIELDS["indicator"], *FIELDS["wild"]])
_PLAY = rf"{_INDICATOR} *+:|{SEAT_PATTERN} *+{ACTION_PATTERN}"
_LANDMARK = re.compile(rf"^ *+(?:(?P<players>{_PLAYERS} *+[:=])|{HAND_START_PATTERN} *+$|{_PLAY})", re.MULTILINE)
_HEADING = re.compile(rf"^ *+{_field_line('played_at', 'title', 'external_id', 'rules')}", re.MULTILINE)
_PLAYERS_LINE = re.compile(rf"^ *+{_PLAYERS} *+: *+[^ ,;\n]", re.MULTILINE)
_SECOND_SIGN = re.compile(rf"^ *+(?:{HAND_START_PATTERN}[ :]*+(?:#|$)|{any_of(FIELDS['totals'])} *+:)", re.MULTILINE)
# A discard that ends its line. "东家胡" alone could head a column.
_DISCARD = rf"{SEAT_PATTERN}[^,;\n]{{0,80}}{any_of(ACTIONS['discard'])} *+[^ ,;\n]{{1,3}} *+(?:[#@]|$)"
_PLAY_LINE = re.compile(rf"^ *+(?:{_INDICATOR} *+:|{_DISCARD})", re.MULTILINE)
_TAIL = 4096  # characters at the end of a game in which the next one's heading is looked for


def looks_like_log(head: str) -> bool:
    """Whether a file that starts so is a text log rather than a table. A table's title may name its players too."""
    folded = fold(with_newlines(head))
    if _PLAY_LINE.search(folded):
        return True
    lines = [found[0] for found in CONTENT_LINE.finditer(folded)]
    only_fields = all(":" in line for line in lines)
    return bool(_PLAYERS_LINE.search(folded) and (only_fields or _SECOND_SIGN.search(folded)))


def split_games(chunks: Iterable[bytes], limits: Limits) -> Iterator[tuple[int, bytes | Unreadable]]:
    """Each game in UTF-8 text, with the number of its first line."""
    game, started = _Game(1, limits), False
    for block in _whole_lines(chunks, limits):
        taken = 0
        for landmark in _LANDMARK.finditer(fold(block)):
            if landmark["players"] and started:
                game.add(block[taken : landmark.start()])
                taken, heading = landmark.start(), game.give_up_heading()
                yield game.first_line, game.data()
                game = _Game(game.first_line + game.lines, limits)
                game.add(heading)
            started = True
        game.add(block[taken:])
    yield game.first_line, game.data()


class _Game:
    def __init__(self, first_line: int, limits: Limits) -> None:
        self.first_line, self.limit = first_line, limits.record_bytes
        self.parts: list[str] = []
        self.lines = self.size = 0

    def add(self, text: str) -> None:
        self.lines += text.count("\n")
        self.size += len(text)
        if self.size <= self.limit:
            self.parts.append(text)

    def give_up_heading(self) -> str:
        """Fields just above the next game's players are that game's, if this one has one of them already."""
        text = "".join(self.parts)
        folded, start = fold(text), len(text)
        for line in reversed(list(CONTENT_LINE.finditer(folded, max(len(text) - _TAIL, 0)))):
            if not _HEADING.match(line[0]):
                break
            start = line.start()
        if (
            start == len(text)
            or self.size > self.limit
            or _headings(folded[:start]).isdisjoint(_headings(folded[start:]))
        ):
            return ""
        self.parts = [text[:start]]
        self.lines -= text.count("\n", start)
        return text[start:]

    def data(self) -> bytes | Unreadable:
        if self.size > self.limit:
            return Unreadable.because("too_large", limit=self.limit)
        part = FilePart("".join(self.parts).encode(errors="surrogateescape"))
        part.first_line = self.first_line
        return part


def _headings(folded: str) -> set[str]:
    return {FIELD_NAMED[underscored(found["label"])] for found in _HEADING.finditer(folded)}


def _whole_lines(chunks: Iterable[bytes], limits: Limits) -> Iterator[str]:
    """Blocks that end where a line does, unless that line is longer than a game may be."""
    decoder, rest = codecs.getincrementaldecoder("utf-8")("surrogateescape"), ""
    for chunk in chain(filter(None, chunks), [b""]):
        text = rest + decoder.decode(chunk, final=not chunk)
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1  # a last "\r" may be half of "\r\n"
        if not chunk or len(text) - end > limits.record_bytes:
            end = len(text)
        rest = text[end:]
        yield with_newlines(text[:end])
