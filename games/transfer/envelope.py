"""The file format of exports and case files: its lines, its checksums and its reader. Needs no database.

Lines are defined in the order that they come. Readers ignore members that a later release adds. Checksums depend on
the JSON's values, not on its layout.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from hashlib import sha256
from typing import Annotated, Any, Literal

import msgspec
import rfc8785
from django.utils.translation import gettext as _

from games import engine
from games.archive.submit import PublicId
from games.common.problems import BadRequest
from games.transfer.snapshots import DisputeSnapshot, GameSnapshot, Time

VERSION = 1
MEDIA_TYPE = "application/x-ndjson"

Kind = Literal["export", "case_file"]
HouseRules = dict[str, dict[str, Any]]


class ClubSettings(msgspec.Struct, omit_defaults=True):
    slug: str
    name: str
    time_zone: str
    house_rules: HouseRules
    # The default is what every club had in release 1.0, whose files lack this member.
    min_evidence: str = "showdown"
    max_side_stake: engine.SideStake = 0


class ExportedMeet(msgspec.Struct):
    name: str
    created_at: Time


class Header(msgspec.Struct, tag="header", omit_defaults=True):
    envelope: int
    kind: Kind
    # A visitor's copy: no metadata, authors, reasons or disputes.
    redacted: bool
    # None in a case file, so that two people who download it can compare digests.
    exported_at: Time | None
    club: ClubSettings
    # Every meet of an exported club, also those with no games.
    meets: list[ExportedMeet] | msgspec.UnsetType = msgspec.UNSET
    # The number and id of the newest change that an export includes and its reader may see.
    last_change: int | None = None
    last_change_id: str | None = None


class SeasonLine(msgspec.Struct, tag="season"):
    name: str
    starts_on: date
    ends_on: date
    house_rules: HouseRules
    min_games: int
    min_evidence: str


class ExportedPlayer(msgspec.Struct, omit_defaults=True):
    id: PublicId
    name: str
    aliases: list[str]
    merged_into: PublicId | None
    created_at: Time
    external_id: str = ""
    hidden: bool = False
    erased: bool = False


class PlayersLine(msgspec.Struct, tag="players"):
    """All in one line, because matching players needs all of them at once."""

    players: list[ExportedPlayer]


class AdjustmentLine(msgspec.Struct, tag="adjustment"):
    """A line of its own, unless it belongs to a game."""

    id: PublicId
    player_id: PublicId
    variant: str
    day: date
    points: int
    reason: str
    author: str
    created_at: Time
    cancelled_at: Time | None
    cancelled_by: str
    cancel_reason: str
    seat: Annotated[int, msgspec.Meta(ge=0, lt=engine.MOST_PLAYERS)] | None = None
    follows_day: bool = False
    follows_variant: bool = False
    # None in a file from before adjustments followed their games.
    detached: bool | None = None
    meet: ExportedMeet | None = None


class GameLine(msgspec.Struct, tag="game"):
    game: GameSnapshot
    adjustments: list[AdjustmentLine]
    disputes: list[DisputeSnapshot]
    # Left out where there is none, so that such a game's case file keeps its digest.
    meet: ExportedMeet | msgspec.UnsetType = msgspec.UNSET


class DamagedLine(msgspec.Struct, tag="damaged"):
    """Stands for a game whose stored bytes no longer open, so that it neither stops the export nor goes unnoticed."""

    game_id: PublicId


class End(msgspec.Struct, tag="end"):
    lines: int
    digest: str


EnvelopeLine = Header | SeasonLine | PlayersLine | GameLine | DamagedLine | AdjustmentLine | End


_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_list_of_members = msgspec.json.Decoder(list[dict[str, msgspec.Raw]]).decode
_sorted_json = msgspec.json.Encoder(order="sorted").encode
_decode = msgspec.json.Decoder(EnvelopeLine).decode


def type_of(line: EnvelopeLine) -> str:
    return str(line.__struct_config__.tag)


def line_limits(limits: engine.Limits) -> engine.Limits:
    """A game's line holds every revision of its record, with their verdicts."""
    return msgspec.structs.replace(limits, record_bytes=3 * limits.record_bytes, depth=limits.depth + 8)


class ExportTally:
    """The count and the digest of the lines so far."""

    def __init__(self) -> None:
        self._lines = 0
        self._hash = sha256()

    def add(self, checksum: str) -> None:
        self._lines += 1
        self._hash.update(checksum.encode())

    def end(self) -> End:
        return End(self._lines, self._hash.hexdigest())


def write_envelope(lines: Iterable[EnvelopeLine]) -> Iterator[bytes]:
    tally = ExportTally()
    for line in lines:
        body = msgspec.json.encode(line)
        checksum = checksum_of(body)
        tally.add(checksum)
        yield b'%b,"checksum":"%b"}\n' % (body[:-1], checksum.encode())
    yield msgspec.json.encode(tally.end()) + b"\n"


def checksum_of(line: bytes) -> str:
    """The SHA-256 of the line as RFC 8785 JSON, without its checksum or the records that have digests of their own."""
    members = _members(line)
    members.pop("checksum", None)
    game = members.pop("game", None)
    covered = _decoded(members) | ({"game": _without_records(game)} if game else {})
    written = _sorted_json(covered)
    # As for a record: only metadata can hold the fractions and keys on which the fast encoder departs from the RFC.
    return sha256(rfc8785.dumps(covered) if b'"metadata":' in written else written).hexdigest()


def _without_records(game: msgspec.Raw) -> dict[str, Any]:
    members = _members(game)
    revisions = _list_of_members(members.pop("revisions", b"[]"))
    for revision in revisions:
        revision.pop("record", None)
    return _decoded(members) | {"revisions": [_decoded(revision) for revision in revisions]}


def _decoded(members: dict[str, msgspec.Raw]) -> dict[str, Any]:
    return {name: msgspec.json.decode(value) for name, value in members.items()}


class _Stamp(msgspec.Struct):
    type: str = ""
    envelope: int = VERSION
    checksum: str = ""


class EnvelopeReader:
    """Takes a file's entries in order. Several envelopes may follow one another."""

    def __init__(self) -> None:
        self.header: Header | None = None
        self._tally: ExportTally | None = None

    def read(self, data: bytes) -> EnvelopeLine:
        """The line, if it is as it was written. Otherwise BadRequest, after which reading can go on."""
        line, is_intact = self.parse(data)
        if not is_intact:
            raise wrong_checksum()
        return line

    def parse(self, data: bytes) -> tuple[EnvelopeLine, bool]:
        """The line, and whether it matches its checksum."""
        try:
            stamp = msgspec.json.decode(data, type=_Stamp)
            self._count(stamp)
            line: EnvelopeLine = _decode(data)
            is_intact = isinstance(line, End) or checksum_of(data) == stamp.checksum
        except (ValueError, RecursionError) as error:
            detail = _("This is not a line of an export or a case file (%(cause)s).")
            raise BadRequest("unreadable_line", detail % {"cause": engine.excerpt(str(error), 200)}) from error
        if isinstance(line, Header):
            self.header = line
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
            self._tally = ExportTally()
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
