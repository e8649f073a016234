"""Text as people save it (UTF-8, UTF-16, UTF-32, GB18030 or Big5), turned into UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

_CANDIDATES = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "gb18030"]
_CHINESE = ("gb2312", "gbk", "gb18030")
# Big5 is valid GB18030 too, but its commonest characters then come out as kana or as private ones.
_MISREAD_BIG5 = re.compile("[\u3041-\u30f6\ue000-\uf8ff]")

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
    encoding = (found["encoding"] or "utf-8").lower()
    if encoding == "gb18030" and _MISREAD_BIG5.search(data.decode(encoding, "ignore")):
        return chardet.detect(data, include_encodings=[encoding, "big5"], max_bytes=len(data))["encoding"] or encoding
    return encoding
