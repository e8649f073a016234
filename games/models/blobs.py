"""Compressed bytes. The first byte names the encoding, so that another can be introduced."""

import zlib

ZLIB = b"\x01"
# On a record, level 6 takes half as long again to save 6%, and level 1 is no quicker than 2.
_LEVEL, _BRIEF_LEVEL = 5, 2


class DamagedBlob(ValueError):
    """Stored bytes that cannot be decompressed."""


def pack(data: bytes, *, briefly: bool = False) -> bytes:
    """What is kept only `briefly` is packed in half the time, and takes a quarter more space."""
    # Setting up zlib's largest tables takes several times as long as packing a short record.
    bits = min(max(len(data).bit_length() + 1, 9), zlib.MAX_WBITS)
    packer = zlib.compressobj(_BRIEF_LEVEL if briefly else _LEVEL, wbits=bits, memLevel=bits - 7)
    return ZLIB + packer.compress(data) + packer.flush()


def unpack(blob: bytes | memoryview) -> bytes:
    view = memoryview(blob)
    if (encoding := bytes(view[:1])) != ZLIB:
        raise DamagedBlob(f"unknown encoding {encoding!r}")
    try:
        return zlib.decompress(view[1:])
    except zlib.error as error:
        raise DamagedBlob(str(error)) from error
