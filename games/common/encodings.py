"""Text as people save it (UTF-8, UTF-16, UTF-32 or GB18030), turned into UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "gb18030"]
_FIRST_OF_THREE_BYTES = "\u0800"
_LONG_HEAD = 4096
_MOST_MESS = 0.4  # the default, 0.2, refuses a few short lines of names and punctuation
_CHINESE = ("gb2312", "gbk", "gb18030")
# The detector samples its input evenly, and would miss four names among a thousand moves.
_LONG_ASCII = re.compile(rb"([\x01-\x7f]{16})(?:[\x01-\x7f]{4})++")

# Undecodable bytes become 0xFF, which is never UTF-8, so only the entry that holds them is refused.
codecs.register_error("zongyang-mark", lambda error: ("\udcff", error.end))


def to_utf8(body: bytes, encoding: str = "") -> bytes:
    return b"".join(utf8_chunks([body], encoding))


def head_as_utf8(head: bytes, encoding: str = "") -> bytes:
    """For the start of a file, which may end inside a character."""
    return to_utf8(_whole_characters(head) if len(head) > _LONG_HEAD else head, encoding)


def utf8_chunks(chunks: Iterable[bytes], encoding: str = "") -> Iterator[bytes]:
    """Without a stated `encoding`, the first chunk that is not plain ASCII decides."""
    chunks = iter(chunks)
    chunk = next(chunks, b"")
    if not encoding:
        while chunk.isascii() and b"\0" not in chunk:
            if not chunk:
                return
            yield chunk
            chunk = next(chunks, b"")
        following = next(chunks, b"")
        chunk += following
        encoding = _detect(_whole_characters(chunk) if following else chunk)
    decoder = codecs.getincrementaldecoder(encoding)("zongyang-mark")
    for text in chain([decoder.decode(chunk).removeprefix("\ufeff")], map(decoder.decode, chunks)):
        yield text.encode(errors="surrogateescape")
    yield decoder.decode(b"", final=True).encode(errors="surrogateescape")


def text_encoding(name: str) -> str:
    """The codec for an encoding that a user named. Raises ValueError unless it is one for text."""
    try:
        b"a".decode(name, "zongyang-mark")
        codec = codecs.lookup(name).name
    except LookupError as error:
        raise ValueError(name) from error
    if "escape" in codec or codec == "utf-7":  # These can decode to half a surrogate pair.
        raise ValueError(name)
    return "gb18030" if codec in _CHINESE else codec


def stated_encoding(charset: str | None) -> str:
    """What a Content-Type's charset settles. Clients say UTF-8 or Latin-1 by default, so only a Chinese one counts."""
    return "gb18030" if (charset or "").lower() in (*_CHINESE, "cp936", "x-gbk") else ""


def _detect(sample: bytes) -> str:
    # Valid UTF-8 with Chinese or emoji in it needs no guess, and the library takes some names, such as 张伟✨, for GBK.
    with suppress(UnicodeDecodeError):
        if max(sample.decode()) >= _FIRST_OF_THREE_BYTES:
            return "utf-8"
    from charset_normalizer import from_bytes

    sample = _LONG_ASCII.sub(rb"\1", sample)
    match = from_bytes(sample, threshold=_MOST_MESS, cp_isolation=_CANDIDATES, preemptive_behaviour=False).best()
    return match.encoding if match else "utf-8"


def _whole_characters(sample: bytes) -> bytes:
    """In every candidate, a byte below "0" at a multiple of four ends a character."""
    return next((sample[:end] for end in range(len(sample) // 4 * 4, 0, -4) if sample[end - 1] < ord("0")), sample)
