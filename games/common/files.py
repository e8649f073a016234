"""Splitting a file of records into entries: JSON Lines, a JSON array, or pretty-printed objects one after another.

A file in text notation has an entry for each game. A broken entry does not spoil the lines after it, and memory is
bounded by the size limit of one entry.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain, starmap
from typing import NamedTuple, Protocol

import msgspec

from games.common.encodings import to_utf8, utf8_chunks
from games.engine import Limits, Unreadable, is_text, looks_like_log, split_games

_CHUNK_BYTES = 1 << 18
_FIRST_LOOK = 1 << 12
_MAX_INDENT = 80
# The end of an entry over the limit is still looked for this far, so that an array on one line can go on after it.
_MIN_REACH = 1 << 22

_GAP = re.compile(rb"(?:[\s,\x1a]++|\xef\xbb\xbf)*+")  # with the marks that joining files leaves behind
_ARRAY_START = re.compile(rb"\[(?=[ \t\r]*+\n|[^\n\[{]*+\{)")
# After one brace too many an object seems to end early. Read so, it would lose its last keys, such as its rules.
_GOES_ON = re.compile(rb'[ \t]*+[^\s,{\[\]\x1a\xef]|\s*+,\s*+"[^"\n]*+"\s*+:')
_NEXT_RECORD = re.compile(
    rb',\s*+\{\s*+"(?:player(?:s|_ids)|played_at|format|title|external_id|rules|first_\w+|hands|totals|metadata|meet)"'
)

_check_json = msgspec.json.Decoder(msgspec.Raw).decode
# Only the end of a value is wanted, so nothing is kept of its objects and numbers.
_scan_json = json.JSONDecoder(object_pairs_hook=len, parse_int=len).raw_decode
_OPENS_ENVELOPE = re.compile(rb'"envelope"\s*:\s*-?\d')
_OPENS_RECORD = re.compile(rb'"(?:players|hands|metadata)"\s*:')


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Entry(NamedTuple):
    line: int  # where it starts, from 1
    data: bytes | Unreadable  # UTF-8, not yet checked to be a record


def read_entries(stream: Readable, limits: Limits, encoding: str = "") -> Iterator[Entry]:
    chunks = utf8_chunks(iter(lambda: stream.read(_CHUNK_BYTES), b""), encoding)
    head = next(chunks, b"")
    chunks = chain([head], chunks)
    # JSON Lines whose first line is damaged do not start as JSON either.
    if is_text(head) and (b"\n{" not in head or is_text_log(head)):
        return starmap(Entry, split_games(chunks, limits))
    return _Splitter(chunks, limits.record_bytes).entries()


def is_text_log(head: bytes) -> bool:
    """Whether a file that starts with this UTF-8 is in text notation, rather than JSON or a table."""
    return is_text(head) and looks_like_log(head.decode(errors="replace"))


class _Splitter:
    def __init__(self, chunks: Iterator[bytes], limit: int) -> None:
        self.chunks = chunks
        self.limit = limit
        self.buffer = b""
        self.at = 0
        self.line = 1

    def entries(self) -> Iterator[Entry]:
        in_array = False
        while self._fill(_FIRST_LOOK):
            if (gap := _GAP.match(self.buffer, self.at)) and gap.end() > self.at:
                self._take(gap.end() - self.at)
            elif self.buffer.startswith(b"]", self.at) if in_array else _ARRAY_START.match(self.buffer, self.at):
                in_array = not in_array
                self._take(1)
            else:
                entry = Entry(self.line, self._entry(in_array))
                # A broken last entry runs to the end of the file, and takes the array's bracket with it.
                if in_array and isinstance(entry.data, bytes) and not self._fill(1):
                    in_array = not entry.data.rstrip().endswith(b"]")
                yield entry
        if in_array:
            yield Entry(self.line, Unreadable.because("invalid_json.truncated"))

    def _entry(self, in_array: bool) -> bytes | Unreadable:
        is_object = self.buffer.startswith(b"{", self.at)
        before = self.buffer[max(0, self.at - _MAX_INDENT) : self.at]
        indent = before.rpartition(b"\n")[2]
        size = None
        if not in_array and not indent:  # JSON Lines, which need no scanning
            size = self._distance_to(b"\n")
            size = size if size and _is_json(self.buffer[self.at : self.at + size]) else None
        if size is None and (in_array or is_object):
            size = self._size_of_value()
        if size is None and in_array:
            size = self._distance_to_sibling()
        if size is None:
            # After a broken object, the next one starts on a line with the same indent.
            boundary = b"\n" + (indent if indent.isspace() else b"") + b"{" if is_object else b"\n"
            if (size := self._distance_to(boundary)) is None:
                while (rest := self._distance_to(boundary)) is None:
                    self._take(self.limit)
                self._take(rest)
                return Unreadable.because("too_large", limit=self.limit)
        data = self._take(size)
        return data if size <= self.limit else Unreadable.because("too_large", limit=self.limit)

    def _distance_to_sibling(self) -> int | None:
        """In an array on one line, the next record is the next object there that opens with a record's key."""
        end = self.at + (self._distance_to(b"\n") or self._fill(self.limit))
        found = _NEXT_RECORD.search(self.buffer, self.at, end)
        return found.start() - self.at if found else None

    def _size_of_value(self) -> int | None:
        """The length of the JSON value that starts here, or None if it is broken."""
        look, reach = _FIRST_LOOK, max(self.limit + 1, _MIN_REACH)
        while True:
            ahead = self._fill(look + _FIRST_LOOK)
            text = self.buffer[self.at : self.at + look].decode("latin-1")  # one character for each byte
            try:
                size = _scan_json(text)[1]
            except json.JSONDecodeError as error:
                # No token spans two lines, so an error before the last line is not due to the window.
                if look >= min(ahead, reach) or text.find("\n", error.pos) >= 0:
                    return None
                look = min(4 * look, reach)
            except RecursionError:
                return None
            else:
                return None if _GOES_ON.match(self.buffer, self.at + size) else size

    def _distance_to(self, boundary: bytes) -> int | None:
        """How far it is to the boundary or to the end of the file, or None if that is over the limit."""
        look, reach = _FIRST_LOOK, self.limit + len(boundary)
        while True:
            ahead = self._fill(look)
            if (found := self.buffer.find(boundary, self.at, self.at + reach)) >= 0:
                return found - self.at
            if ahead >= reach:
                return None
            if ahead < look:
                return ahead
            look = min(2 * ahead, reach)

    def _take(self, size: int) -> bytes:
        taken = self.buffer[self.at : self.at + size]
        self.at += size
        self.line += taken.count(b"\n")
        return taken

    def _fill(self, wanted: int) -> int:
        """Reads until `wanted` bytes are ahead or the file ends, and returns how many are ahead."""
        ahead, parts = len(self.buffer) - self.at, []
        while ahead < wanted and (chunk := next(self.chunks, None)) is not None:
            parts.append(chunk)
            ahead += len(chunk)
        if parts:
            behind = min(self.at, _MAX_INDENT)
            self.buffer, self.at = b"".join([self.buffer[self.at - behind :], *parts]), behind
        return ahead


def _is_json(data: bytes) -> bool:
    try:
        _check_json(data)
    except (ValueError, RecursionError):
        return False
    return True


def is_envelope(head: bytes) -> bool:
    """Whether a file that starts with these HEAD_BYTES is an export or a case file, rather than records."""
    text = to_utf8(head)
    mark = _OPENS_ENVELOPE.search(text)
    return mark is not None and not _OPENS_RECORD.search(text, 0, mark.start())
