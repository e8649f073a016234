"""Reading what is submitted: a record, and what may stand beside it."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import msgspec

from games import engine
from games.limits import record_limits
from games.services.preparation import PlayerIds

PublicId = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9]+$", max_length=32)]
FourPlayerIds = Annotated[
    list[PublicId | None],
    msgspec.Meta(min_length=4, max_length=4, description="A player's id for each seat, or null to go by the name."),
]


class Submission(NamedTuple):
    record: engine.Record
    player_ids: PlayerIds | None


class _Outline(msgspec.Struct):
    player_ids: msgspec.Raw = msgspec.Raw()
    hands: list[msgspec.Raw] | None = None


class _Seating(msgspec.Struct):
    player_ids: FourPlayerIds | None


def read_submission(data: bytes | Mapping[str, Any]) -> Submission:
    """A record with `player_ids` beside its keys. One with no hands opens a game."""
    limits = record_limits()
    if isinstance(data, bytes) and _is_plain_record(data):
        return Submission(engine.read_record(data, limits), None)
    body = engine.read_as(data, dict[str, Any], limits)
    seating = engine.read_as({"player_ids": body.pop("player_ids", None)}, _Seating, limits)
    return Submission(read_unfinished(body), seating.player_ids)


def read_correction(data: bytes, variant: str) -> engine.Record:
    """A record that names no variant is in its game's, just as the other rules that it leaves out are the game's."""
    limits = record_limits()
    try:
        body = engine.read_as(data, dict[str, Any], limits)
        if isinstance(rules := body.setdefault("rules", {}), dict):
            rules.setdefault("variant", variant)
        return engine.read_record(body, limits)
    except engine.Unreadable as error:
        raise error.under("/record") from None


def read_unfinished(body: Mapping[str, Any]) -> engine.Record:
    """The record of an open game, which alone may have no hands."""
    if body.get("hands", []) != []:
        return engine.read_record(body, record_limits())
    # Every variant allows an exhausted hand, so one stands in while the rest is read.
    record = engine.read_record({**body, "hands": [{"exhausted": True}]}, record_limits())
    return msgspec.structs.replace(record, hands=[])


def _is_plain_record(data: bytes) -> bool:
    """A skim that builds nothing, so that the usual submission is parsed only once."""
    try:
        outline = msgspec.json.decode(data, type=_Outline)
    except (ValueError, RecursionError):
        return True  # The record's reader says what is wrong with it.
    return bool(outline.hands) and not outline.player_ids
