"""Compressed bytes whose first byte names their encoding, so that rows in an older encoding still open."""

import zlib

ZLIB = b"\x01"
# Read but no longer written: before compressing, release 1.0 replaced these phrases with single bytes.
ABBREVIATED_ZLIB = b"\x02"
_ABBREVIATIONS = {
    b"\x01": b'","type":"discard"},{"seat":',
    b"\x02": b'","type":"draw"},{"seat":',
    b"\x03": b',"tile":"',
}


class DamagedBlob(ValueError):
    """Stored bytes that cannot be decompressed."""


def pack(data: bytes) -> bytes:
    return ZLIB + zlib.compress(data)


def unpack(blob: bytes | memoryview) -> bytes:
    view = memoryview(blob)
    encoding = bytes(view[:1])
    if encoding not in (ZLIB, ABBREVIATED_ZLIB):
        raise DamagedBlob(f"unknown encoding {encoding!r}")
    try:
        data = zlib.decompress(view[1:])
    except zlib.error as error:
        raise DamagedBlob(str(error)) from error
    if encoding == ABBREVIATED_ZLIB:
        for sign, phrase in _ABBREVIATIONS.items():
            data = data.replace(sign, phrase)
    return data
