"""Text as people save it (UTF-8, UTF-16, UTF-32 or GB18030), turned into UTF-8."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

# Big5 must be stated: given that choice, chardet takes any long GBK file that has only a few names for Big5.
_CANDIDATES = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "gb18030"]
_CHINESE = ("gb2312", "gbk", "gb18030")

# Undecodable bytes become 0xFF, which is never UTF-8, so only the entry that holds them is refused.
codecs.register_error("zongyang-mark", lambda error: ("\udcff", error.end))


def to_utf8(body: bytes, encoding: str = "") -> bytes:
    return b"".join(utf8_chunks([body], encoding))


def utf8_chunks(chunks: Iterable[bytes], encoding: str = "") -> Iterator[bytes]:
    """Without a stated `encoding`, the first chunk that is not plain ASCII decides, together with the next."""
    chunks = iter(chunks)
    for chunk in chunks:
        if encoding or not chunk.isascii() or b"\0" in chunk:
            chunk += next(chunks, b"")
            decoder = codecs.getincrementaldecoder(encoding or _detect(chunk))("zongyang-mark")
            for text in chain([decoder.decode(chunk).removeprefix("\ufeff")], map(decoder.decode, chunks)):
                yield text.encode(errors="surrogateescape")
            yield decoder.decode(b"", final=True).encode(errors="surrogateescape")
        else:
            yield chunk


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


def _detect(data: bytes) -> str:
    import chardet  # Its models take 25 MB, which a process that reads no text is spared.

    found = chardet.detect(data, include_encodings=_CANDIDATES, max_bytes=len(data), no_match_encoding=None)
    return found["encoding"] or "utf-8"  # What is not text at all is refused by whoever reads it.
