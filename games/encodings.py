"""Text as people save it (UTF-8, UTF-16, UTF-32 or GB18030, with or without a byte-order mark), turned into UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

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
