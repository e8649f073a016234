"""Reading an envelope line by line, and finding out whether it is whole."""

import re

import msgspec
from django.utils.translation import gettext as _

from games.encodings import to_utf8
from games.engine.messages import excerpt
from games.envelope.checksums import Tally, checksum_of
from games.envelope.lines import VERSION, DamagedLine, End, Header, Line, PlayersLine
from games.problems import BadRequest

HEAD_BYTES = 8192

_decode = msgspec.json.Decoder(Line).decode
_OPENS_ENVELOPE = re.compile(rb'"envelope"\s*:\s*-?\d')
_OPENS_RECORD = re.compile(rb'"(?:players|hands|metadata)"\s*:')


class _Stamp(msgspec.Struct):
    type: str = ""
    envelope: int = VERSION
    checksum: str = ""


def is_envelope(head: bytes) -> bool:
    """Whether a file that starts with these HEAD_BYTES is an export or a case file, rather than records."""
    text = to_utf8(head)
    mark = _OPENS_ENVELOPE.search(text)
    return mark is not None and not _OPENS_RECORD.search(text, 0, mark.start())


class EnvelopeReader:
    """Takes a file's entries in order. Several envelopes may follow one another."""

    def __init__(self) -> None:
        self.header: Header | None = None
        self.players = PlayersLine([])
        self._tally: Tally | None = None

    def read(self, data: bytes) -> Line:
        """The line, if it is as it was written. Otherwise BadRequest, after which reading can go on."""
        line, is_intact = self.parse(data)
        if not is_intact:
            raise wrong_checksum()
        return line

    def parse(self, data: bytes) -> tuple[Line, bool]:
        """The line, and whether it matches its checksum."""
        try:
            stamp = msgspec.json.decode(data, type=_Stamp)
            self._count(stamp)
            line: Line = _decode(data)
            is_intact = isinstance(line, End) or checksum_of(data) == stamp.checksum
        except (ValueError, RecursionError) as error:
            detail = _("This is not a line of an export or a case file (%(cause)s).")
            raise BadRequest("unreadable_line", detail % {"cause": excerpt(str(error), 200)}) from error
        if isinstance(line, Header):
            self.header, self.players = line, PlayersLine([])
        elif isinstance(line, PlayersLine) and is_intact:
            self.players = line
        elif isinstance(line, End):
            self._close(line)
        return line, is_intact

    def finish(self) -> None:
        """Call when the file has no more entries."""
        if self._tally:
            detail = _("The file was cut short: its last line is missing. Download it again.")
            raise BadRequest("cut_short", detail)

    def _count(self, stamp: _Stamp) -> None:
        if stamp.envelope != VERSION:
            detail = _("This file is in version %(found)d of the format, and this release reads version %(known)d.")
            raise BadRequest("unknown_version", detail % {"found": stamp.envelope, "known": VERSION})
        if stamp.type == "header" and not self._tally:
            self._tally = Tally()
        if not self._tally:
            raise BadRequest("stray_line", _("This line stands outside the export or case file."))
        if stamp.type != "end":
            self._tally.add(stamp.checksum)

    def _close(self, end: End) -> None:
        tally, self._tally = self._tally, None
        if not tally or tally.end() != end:
            detail = _("The file does not match the digest in its last line: a line was changed, added or removed.")
            raise BadRequest("wrong_file_digest", detail)


def wrong_checksum() -> BadRequest:
    return BadRequest("wrong_checksum", _("This line was changed after it was written: its checksum does not match."))


def damaged_game(line: DamagedLine) -> BadRequest:
    detail = _("Game %(id)s was damaged in the club's database, and is not in this file. Take it from a backup.")
    return BadRequest("damaged_game", detail % {"id": line.game_id})
