"""Compressed bytes. The first byte names the encoding, so that another can be introduced."""

import zlib

ZLIB = b"\x01"


class DamagedBlob(ValueError):
    """Stored bytes that cannot be decompressed."""


def pack(data: bytes, *, briefly: bool = False) -> bytes:
    """What is kept only `briefly` is packed in a third of the time, and takes a third more space."""
    return ZLIB + zlib.compress(data, zlib.Z_BEST_SPEED if briefly else zlib.Z_DEFAULT_COMPRESSION)


def unpack(blob: bytes | memoryview) -> bytes:
    view = memoryview(blob)
    if (encoding := bytes(view[:1])) != ZLIB:
        raise DamagedBlob(f"unknown encoding {encoding!r}")
    try:
        return zlib.decompress(view[1:])
    except zlib.error as error:
        raise DamagedBlob(str(error)) from error
