"""Reading a file of records: its text, and the entries in it."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, Protocol

import msgspec

from games.engine import Limits, Unreadable

# Text as people save it (UTF-8, UTF-16, UTF-32 or GB18030, with or without a byte-order mark), turned into UTF-8.


_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_WIDE: dict[tuple[bool, ...], str] = {
    (False, True, False, True): "utf-16-le",
    (True, False, True, False): "utf-16-be",
    (False, True, True, True): "utf-32-le",
    (True, True, True, False): "utf-32-be",
}
_TWO_HIGH_BYTES = re.compile(rb"[\x81-\xfe]{2}")
_THREE_BYTE_UTF8 = re.compile(rb"[\xe0-\xef][\x80-\xbf]{2}")

# Undecodable bytes become 0xFF, which is never UTF-8: the entry that holds them is refused, and no other.
codecs.register_error("zongyang-mark", lambda error: ("\udcff", error.end))


def to_utf8(body: bytes) -> bytes:
    return b"".join(utf8_chunks([body]))


def utf8_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    chunks = iter(chunks)
    chunk = next(chunks, b"")
    encoding = _declared_encoding(chunk)
    if encoding is None:
        while chunk.isascii():
            if not chunk:
                return
            yield chunk
            chunk = next(chunks, b"")
        chunk += next(chunks, b"")
        encoding = _likely_encoding(chunk)
    decoder = codecs.getincrementaldecoder(encoding)("zongyang-mark")
    for text in chain([decoder.decode(chunk).removeprefix("\ufeff")], map(decoder.decode, chunks)):
        yield text.encode(errors="surrogateescape")
    yield decoder.decode(b"", final=True).encode(errors="surrogateescape")


def _declared_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # JSON starts with an ASCII character, so its zero bytes give a wide encoding away.
    return _WIDE.get(tuple(byte == 0 for byte in head[:4]))


def _likely_encoding(sample: bytes) -> str:
    """GB18030 accepts nearly any bytes, so damaged UTF-8 and Latin-1 must not be taken for it."""
    damage = codecs.getincrementaldecoder("utf-8")("zongyang-mark").decode(sample).count("\udcff")
    if damage and _TWO_HIGH_BYTES.search(sample) and damage > len(_THREE_BYTE_UTF8.findall(sample)):
        return "gb18030"
    return "utf-8"


# Splits a file into its entries: JSON Lines, a JSON array, or pretty-printed objects one after another.
#
# A broken entry does not take its neighbours with it, and memory is bounded by the size limit of one entry.


_CHUNK = 1 << 18
_GAP = re.compile(rb"(?:[\s,\x1a]++|\xef\xbb\xbf)*+")  # with the marks that joining files leaves behind
_ARRAY_START = re.compile(rb"\[(?=[ \t\r]*+\n|[^\n\[{]*+\{)")
_STRING = rb'"(?:[^"\\\n]++|\\.)*+"'
# All up to the next change of depth. An object with none inside it, such as a move, is passed over whole.
_SAME_DEPTH = re.compile(rb'(?:[^"{}]++|%b|\{(?:[^"{}]++|%b)*+\}(?![ \t\r]*+\n\{))*+' % (_STRING, _STRING))
_NEXT_LINE_OPENS = re.compile(rb"[ \t\r]*+\n\{")
# After a brace too many an object seems to end early. Read so, it would lose its last keys, such as its rules.
_GOES_ON = re.compile(rb"[ \t]*+[^\s,{\[\]\x1a\xef]|\s*+,\s*+%b\s*+:" % _STRING)
_STRAY = re.compile(rb"[^\n]*+")
_STRAY_IN_ARRAY = re.compile(rb"(?:%b?|\[[^\[\]\n]*+\]|[^\n,\]])++" % _STRING)  # its last quote may be missing
_skip_json = msgspec.json.Decoder(msgspec.Raw).decode


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Entry(NamedTuple):
    line: int  # where it starts, from 1
    data: bytes | Unreadable  # UTF-8, not yet checked to be JSON


def read_entries(stream: Readable, limits: Limits) -> Iterator[Entry]:
    return _Splitter(stream, limits).entries()


class _Splitter:
    def __init__(self, stream: Readable, limits: Limits) -> None:
        self.chunks = utf8_chunks(iter(lambda: stream.read(_CHUNK), b""))
        self.limits = limits
        self.buffer = b""
        self.at = 0
        self.line = 1
        self.ended = False

    def entries(self) -> Iterator[Entry]:
        in_array = False
        while self._fill():
            if (gap_end := self._end_of(_GAP, self.at)) > self.at:
                self._take(gap_end)
            elif self.buffer.startswith(b"]", self.at) if in_array else _ARRAY_START.match(self.buffer, self.at):
                in_array = not in_array
                self._take(self.at + 1)
            elif self.buffer.startswith(b"{", self.at):
                yield self._object(in_array)
            else:
                yield self._stray(in_array)
        if in_array:
            yield Entry(self.line, Unreadable.because("invalid_json.truncated"))

    def _object(self, in_array: bool) -> Entry:
        line, limit = self.line, self.at + self.limits.record_bytes
        if not in_array and self.buffer[self.at - 1 : self.at] in (b"", b"\n"):  # each line is scanned only once
            line_end = self.buffer.find(b"\n", self.at, limit)
            if line_end > 0 and _is_json(self.buffer[self.at : line_end]):
                return Entry(line, self._take(line_end))
        end, depth = self._close(self.at + 1, 1, limit)
        if not depth and end <= limit and not _GOES_ON.match(self.buffer, end):
            return Entry(line, self._take(end))
        # It does not close as it should. The next entry starts on a line that is indented as this one is.
        indent = self.buffer[self.buffer.rfind(b"\n", max(0, self.at - 80), self.at) + 1 : self.at][-80:]
        boundary = b"\n" + (indent if indent.isspace() else b"") + b"{"
        if (broken_end := self.buffer.find(boundary, self.at, limit)) > 0:
            return Entry(line, self._take(broken_end))
        if len(self.buffer) <= limit:
            return Entry(line, self._take(len(self.buffer)))
        self._skip_oversized(end, depth, boundary)
        return Entry(line, Unreadable.because("too_large", limit=self.limits.record_bytes))

    def _close(self, at: int, depth: int, limit: int) -> tuple[int, int]:
        """Scans toward the brace that closes `depth` objects. Returns where it stopped, and how many are open."""
        while depth and at < limit:
            at = self._end_of(_SAME_DEPTH, at)
            sign = self.buffer[at : at + 1]
            if sign not in (b"{", b"}") or depth > 4 * self.limits.depth:
                break
            at, depth = at + 1, depth + (1 if sign == b"{" else -1)
            if sign == b"}" and _NEXT_LINE_OPENS.match(self.buffer, at):
                break  # JSON cannot go on so: this is the next line of JSON Lines
        return at, depth

    def _skip_oversized(self, end: int, depth: int, boundary: bytes) -> None:
        while depth and end > self.at:
            self._take(end)
            self._fill()
            if _NEXT_LINE_OPENS.match(self.buffer, self.at):
                return
            end, depth = self._close(self.at, depth, self.at + self.limits.record_bytes)
        if depth:
            self._skip_to(boundary)
        else:
            self._take(end)

    def _stray(self, in_array: bool) -> Entry:
        """What is not an object becomes an entry too, so that the reader can say what it is."""
        line, end = self.line, self._end_of(_STRAY_IN_ARRAY if in_array else _STRAY, self.at)
        if end - self.at <= self.limits.record_bytes:
            return Entry(line, self._take(end))
        self._skip_to(b"\n")
        return Entry(line, Unreadable.because("too_large", limit=self.limits.record_bytes))

    def _skip_to(self, boundary: bytes) -> None:
        while (end := self.buffer.find(boundary, self.at)) < 0 and not self.ended:
            self._take(len(self.buffer) - len(boundary))
            self._fill()
        self._take(len(self.buffer) if end < 0 else end)

    def _end_of(self, pattern: re.Pattern[bytes], at: int) -> int:
        found = pattern.match(self.buffer, at)
        return found.end() if found else at + 1

    def _take(self, end: int) -> bytes:
        taken, self.at = self.buffer[self.at : end], end
        self.line += taken.count(b"\n")
        return taken

    def _fill(self) -> bool:
        """Keeps more than one entry's limit ahead. False when nothing is left."""
        ahead = len(self.buffer) - self.at
        wanted = self.limits.record_bytes + _CHUNK
        if ahead < wanted and not self.ended:
            behind = min(self.at, 80)  # enough to see an entry's indent
            parts = [self.buffer[self.at - behind :]]
            while ahead < 1.5 * wanted and not self.ended:
                chunk = next(self.chunks, None)
                self.ended = chunk is None
                parts.append(chunk or b"")
                ahead += len(parts[-1])
            self.buffer, self.at = b"".join(parts), behind
        return ahead > 0


def _is_json(data: bytes) -> bool:
    try:
        _skip_json(data)
    except (ValueError, RecursionError):
        return False
    return True
