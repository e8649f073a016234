"""The lines of an envelope, in the order that they come. Later releases may add members, and readers ignore those."""

from datetime import date
from typing import Any, Literal

import msgspec

from games import engine
from games.services.disputes.snapshots import DisputeSnapshot
from games.services.reading import PublicId
from games.services.snapshots import GameSnapshot, Time

VERSION = 1
MEDIA_TYPE = "application/x-ndjson"

Kind = Literal["export", "case_file"]
HouseRules = dict[str, dict[str, Any]]


class ClubSettings(msgspec.Struct):
    slug: str
    name: str
    time_zone: str
    house_rules: HouseRules


class Header(msgspec.Struct, tag="header"):
    envelope: int
    kind: Kind
    # A visitor's copy: no metadata, authors, reasons or disputes.
    redacted: bool
    # None in a case file, so that two people who download it can compare digests.
    exported_at: Time | None
    club: ClubSettings


class SeasonLine(msgspec.Struct, tag="season"):
    name: str
    starts_on: date
    ends_on: date
    house_rules: HouseRules
    min_games: int
    min_evidence: str


class ExportedPlayer(msgspec.Struct):
    id: PublicId
    name: str
    aliases: list[str]
    merged_into: PublicId | None
    created_at: Time


class PlayersLine(msgspec.Struct, tag="players"):
    """All in one line, because who is who can only be decided with all of them in view."""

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


class GameLine(msgspec.Struct, tag="game"):
    game: GameSnapshot
    adjustments: list[AdjustmentLine]
    disputes: list[DisputeSnapshot]


class DamagedLine(msgspec.Struct, tag="damaged"):
    """Stands for a game whose stored bytes no longer open, so that it neither stops the export nor goes unnoticed."""

    game_id: PublicId


class End(msgspec.Struct, tag="end"):
    lines: int
    digest: str


Line = Header | SeasonLine | PlayersLine | GameLine | DamagedLine | AdjustmentLine | End


def type_of(line: Line) -> str:
    return str(line.__struct_config__.tag)


def line_limits(limits: engine.Limits) -> engine.Limits:
    """A game's line holds every revision of its record, with their verdicts."""
    return msgspec.structs.replace(limits, record_bytes=3 * limits.record_bytes, depth=limits.depth + 8)
