"""Compressed bytes that name their own encoding, so that a later release can change it and still open old rows."""

import zlib

ZLIB = b"\x01"
# On move logs, the default level takes twice the time to save a seventh of the space.
LEVEL = 3


class DamagedBlob(ValueError):
    """Stored bytes that no longer open."""


def pack(data: bytes) -> bytes:
    return ZLIB + zlib.compress(data, LEVEL)


def unpack(blob: bytes | memoryview) -> bytes:
    view = memoryview(blob)
    if view[:1] != ZLIB:
        raise DamagedBlob(f"unknown encoding {bytes(view[:1])!r}")
    try:
        return zlib.decompress(view[1:])
    except zlib.error as error:
        raise DamagedBlob(str(error)) from error
