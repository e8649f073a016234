"""The files inside an upload, which is plain, gzip or zip. The format is detected from the content, not the name."""

import gzip
import io
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import IO, Any, cast

from django.conf import settings
from django.utils.translation import gettext as _

from games.common.problems import BadRequest, TooLarge

CHUNK_BYTES = 1 << 20
HEAD_BYTES = 8192
# Without these bytes (byte-order marks, and the zeros of UTF-16 and UTF-32), ASCII reads the same in every encoding.
PADDING = b"\0\xef\xbb\xbf\xff\xfe"
# The zip reader holds a list of every member, which takes about ten times this much memory.
MAX_DIRECTORY_BYTES = 16 << 20
BOMB_SAMPLE_BYTES, BOMB_RATIO = 64 << 20, 200
GZIP_READ_AHEAD = 128 << 10 if sys.version_info >= (3, 12) else 0

ZIP = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
OLE = b"\xd0\xcf\x11\xe0"  # the container of xls

_GZIP = b"\x1f\x8b"
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".et")
_OTHER_ARCHIVES = (b"Rar!\x1a", b"7z\xbc\xaf", b"\xfd7zXZ", b"BZh", b"\x28\xb5\x2f\xfd", OLE, *ZIP)
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


@dataclass
class Part:
    """One file. `name` is its path inside a zip, and otherwise empty. It cannot be read if it has a `fault`."""

    name: str
    packed_size: int
    _open: Callable[[], AbstractContextManager[IO[bytes]]]
    is_workbook: bool
    # Of its content, once any gzip is undone.
    size: int = 0
    sha256: str = ""
    head: bytes = b""
    fault: BadRequest | None = None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self._open() as stream:
                is_gzip = stream.read(2) == _GZIP
                stream.seek(0)
                yield cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb")) if is_gzip else stream
        except _DAMAGE as error:
            raise _damaged(error) from error


def parts_of(file: IO[bytes]) -> Iterator[Part]:
    """In a zip, by name. `file` must be seekable, and only one part can be open at a time.

    Each has been read through, since an archive's checksum comes at its end.
    """
    total = 0
    for part in _listed(file):
        try:
            _read_through(part, total)
        except BadRequest as fault:
            part.fault = fault
        total += part.size
        yield part


def _read_through(part: Part, bytes_before: int) -> None:
    digest, position = sha256(), 0
    with part.open() as stream:
        while chunk := stream.read(CHUNK_BYTES):
            part.head, part.size = part.head or chunk[:HEAD_BYTES], part.size + len(chunk)
            digest.update(chunk)
            _check_size(bytes_before + part.size)
            if isinstance(stream, gzip.GzipFile):
                before, position = position, cast(IO[bytes], stream.fileobj).tell()
                if before < position < part.packed_size:  # Only just after a full read is the read-ahead known.
                    _check_expected_size(part.size, position - GZIP_READ_AHEAD, part.packed_size)
    if not part.is_workbook and (part.head.startswith((_GZIP, *_OTHER_ARCHIVES)) or part.head[257:262] == b"ustar"):
        raise _unsupported()
    part.sha256 = digest.hexdigest()


def _listed(file: IO[bytes]) -> Iterator[Part]:
    size = file.seek(0, io.SEEK_END)
    if (start := _rewound(file).read(4)) not in ZIP:
        yield Part("", size, lambda: nullcontext(_rewound(file)), is_workbook=start == OLE)
        return
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], _SmallReads(file)))
    except (*_DAMAGE, OSError) as error:
        raise _damaged(error) from error
    if not _WORKBOOK_MEMBERS.isdisjoint(archive.NameToInfo):
        yield Part("", size, lambda: nullcontext(_rewound(file)), is_workbook=True)
        return
    if "[Content_Types].xml" in archive.NameToInfo:
        raise _unsupported()
    members = [(name, member) for member in archive.infolist() if not _is_clutter(name := _name_of(member))]
    _check_size(sum(member.file_size for _name, member in members))
    for name, member in sorted(members, key=lambda named: named[0]):
        is_workbook = name.lower().endswith(_WORKBOOK_ENDINGS)
        yield Part(name, member.file_size, partial(_open_member, archive, member), is_workbook)


@contextmanager
def unpacked(stream: io.BufferedReader) -> Iterator[io.BufferedReader]:
    """For reading once through, as from a pipe. A gzip is undone on the way; a zip cannot be read so."""
    start = stream.peek(4)[:4]
    if start in ZIP:
        raise OSError(_("it is a zip, so unpack it first"))
    try:
        yield io.BufferedReader(gzip.GzipFile(fileobj=stream, mode="rb")) if start.startswith(_GZIP) else stream
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise OSError(_("the gzip is damaged or was cut short")) from error


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # The other methods unpack with no bound on memory.
    if member.flag_bits & _ENCRYPTED or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        detail = _("This file has a password or an unusual compression. Zip it again with the ordinary settings.")
        raise BadRequest("unsupported_file", detail)
    if member.header_offset < 0:
        raise zipfile.BadZipFile("the start of the archive is missing")
    return archive.open(member)


def _name_of(member: zipfile.ZipInfo) -> str:
    """Windows in China writes names in GBK, and macOS in UTF-8, and neither says so."""
    name = member.orig_filename
    if not member.flag_bits & _UTF8_NAME:
        for encoding in ("utf-8", "gb18030"):
            try:
                name = name.encode("cp437").decode(encoding)
                break
            except UnicodeError:
                continue
    return "".join(sign if sign >= " " else "?" for sign in name.replace("\\", "/"))


def _is_clutter(name: str) -> bool:
    steps = [step for step in name.lower().split("/") if step not in (".", "..")]
    return name.endswith("/") or any(step in _CLUTTER or step.startswith((".", "~$")) for step in steps)


def _rewound(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    return file


class _SmallReads:
    """Caps a zip's list of members, which is the only thing that zipfile reads in one piece."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise TooLarge("too_many_files", _("The zip holds too many files. Split it, or use JSON Lines."))
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _check_size(size: int) -> None:
    if size > (limit := settings.MAX_IMPORT_BYTES):
        detail = _("Unpacked, this is over the limit of %(limit)s bytes (MAX_IMPORT_BYTES).") % {"limit": f"{limit:,}"}
        raise TooLarge("too_large", detail, limit=limit)


def _check_expected_size(unpacked: int, consumed: int, size: int) -> None:
    """A gzip does not state its size reliably. If it expands far more than records do, estimate it from that rate."""
    if unpacked >= BOMB_SAMPLE_BYTES and unpacked > BOMB_RATIO * consumed:
        _check_size(unpacked * size // consumed)


def _damaged(error: Exception) -> BadRequest:
    detail = _("The archive is damaged or was cut short, so nothing was taken from this file (%(cause)s).")
    return BadRequest("damaged_archive", detail % {"cause": ascii(str(error))[1:-1][:200]})


def _unsupported() -> BadRequest:
    return BadRequest(
        "unsupported_file",
        _("This kind of file cannot be imported. Send a spreadsheet, JSON, or a gzip or zip of those."),
    )
