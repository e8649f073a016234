"""Compressed bytes. The first byte names the encoding, so that another can be introduced."""

import zlib

ZLIB = b"\x01"
# On a record, level 6 takes half as long again to save 6%, and level 1 is no quicker than 2.
_LEVEL, _BRIEF_LEVEL = 5, 2


class DamagedBlob(ValueError):
    """Stored bytes that cannot be decompressed."""


def pack(data: bytes, *, briefly: bool = False) -> bytes:
    """What is kept only `briefly` is packed in half the time, and takes a quarter more space."""
    return ZLIB + zlib.compress(data, _BRIEF_LEVEL if briefly else _LEVEL)


def unpack(blob: bytes | memoryview) -> bytes:
    view = memoryview(blob)
    if (encoding := bytes(view[:1])) != ZLIB:
        raise DamagedBlob(f"unknown encoding {encoding!r}")
    try:
        return zlib.decompress(view[1:])
    except zlib.error as error:
        raise DamagedBlob(str(error)) from error
