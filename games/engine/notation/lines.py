"""The lines of a text log, and faults that name a place in one (C7)."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from games.engine.messages import Message, excerpt
from games.engine.notation.words import BLANK
from games.engine.reader.faults import ReadFault, Unreadable, fault_code
from games.engine.record import Limits

_QUOTED_LENGTH = 160
_JSON_START = re.compile(rb"(?:\s|\xef\xbb\xbf|\xc2\xa0|\xe3\x80\x80)*+(?:[{\[]|\Z)")
CONTENT_LINE = re.compile(rf"^[{BLANK}]*+[^{BLANK}#＃\n].*", re.MULTILINE)
_BEFORE_COMMENT = re.compile(r'(?:[^#＃"]++|"(?:[^"\\]++|\\.)*+")*+[^#＃]*')


class FilePart(bytes):
    """One game of a longer file, whose faults are to name the file's lines."""

    first_line = 1


class Place(Struct, gc=False):
    line: int  # from 1
    text: str
    at: int  # from 0

    def shifted(self, at: int) -> "Place":
        return Place(self.line, self.text, at)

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


def content_lines(data: bytes, limits: Limits) -> Iterator[tuple[int, str]]:
    """Each line that holds more than a comment, with its number."""
    if len(data) > limits.record_bytes:
        raise Unreadable.because("too_large", limit=limits.record_bytes)
    number, counted = first_line_of(data), 0
    try:
        text = with_newlines(data.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        before = with_newlines(data[: error.start].decode())
        start = before.rpartition("\n")[2]
        place = Place(number + before.count("\n"), start + "\ufffd", len(start))
        raise Unreadable([place.fault("", Message("invalid_encoding"))]) from None
    for found in CONTENT_LINE.finditer(text):
        number += text.count("\n", counted, found.start())
        counted = found.start()
        yield number, found[0]


def without_comment(line: str) -> str:
    """A "#" between double quotes starts no comment."""
    if ("#" in line or "＃" in line) and (content := _BEFORE_COMMENT.match(line)):
        line = content[0]
    return line.rstrip()
