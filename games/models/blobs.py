"""Compressed bytes that name their own encoding, so that a later release can change it and still open old rows."""

import zlib

ZLIB = b"\x01"
ABBREVIATED_ZLIB = b"\x02"
# What stands between the moves of a canonical record, for bytes that JSON never holds. It saves a quarter of the
# space. Stored rows depend on this table, so a change to it needs a new encoding.
_ABBREVIATIONS = {
    b"\x01": b'","type":"discard"},{"seat":',
    b"\x02": b'","type":"draw"},{"seat":',
    b"\x03": b',"tile":"',
}
# On move logs, the default level takes twice the time to save a seventh of the space.
LEVEL = 3


class DamagedBlob(ValueError):
    """Stored bytes that no longer open."""


def pack(data: bytes) -> bytes:
    if any(sign in data for sign in _ABBREVIATIONS):
        return ZLIB + zlib.compress(data, LEVEL)
    for sign, phrase in _ABBREVIATIONS.items():
        data = data.replace(phrase, sign)
    return ABBREVIATED_ZLIB + zlib.compress(data, LEVEL)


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
