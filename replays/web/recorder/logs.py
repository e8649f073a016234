"""The records that the recorder works on: each has one hand, with a move log. One fits in a web address."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.players import name_key
from games.common.limits import record_limits
from games.common.problems import BadRequest

# By the engine's language: what the recorder calls players whose names it has not been given.
UNNAMED = {"en": "ABCD", "zh": "甲乙丙丁"}
_LARGEST_LOG = 64 * 1024  # bytes, once expanded


class Refused(Exception):
    """A tap that cannot be used where it falls."""


def blank_hand(variant: str, dealer: int, seating: engine.Seating) -> engine.Hand:
    """Nothing seen and nothing played. Any indicator serves until one is chosen, since a hand must have one."""
    deal: list[str | list[str]] = [[engine.UNSEEN] * (engine.HAND_SIZE - (seat != dealer)) for seat in seating.seats]
    indicator = None if engine.layout_of(variant).fixed_wild else engine.TILE_NAMES[0]
    return engine.Hand(indicator=indicator, deal=deal, moves=[])


def game_from(record: engine.Record, index: int) -> engine.Record:
    """A game with no hands yet, whose deal stands as it did before one of the record's."""
    before = engine.verify(replace(record, hands=record.hands[:index]))
    return engine.Record(
        players=record.players,
        rules=record.rules,
        first_dealer=before.next_dealer,
        first_streak=before.next_streak,
        hands=[],
    )


def places_between(named: Sequence[str], players: Sequence[str]) -> int | None:
    """How many seats further on a log's players sit in a game. None if the log does not say who they are."""
    keys, size = list(map(name_key, players)), len(players)
    found = [(keys.index(key) - seat) % size for seat, key in enumerate(map(name_key, named)) if key in keys]
    if len(found) < size and any(list(named) == list(letters[: len(named)]) for letters in UNNAMED.values()):
        return None
    # A name or two may be spelled another way.
    if 2 * len(found) <= size or len(set(found)) > 1:
        detail = _("The log has the players %(named)s, but this game has %(players)s, in that order of play.")
        raise Refused(detail % {"named": " ".join(named), "players": " ".join(players)})
    return found[0]


def turned(hand: engine.Hand, places: int, seating: engine.Seating) -> engine.Hand:
    """The same log with everyone sitting `places` seats further on."""
    if not places:
        return hand
    if hand.deal is None:
        raise Refused(_("A log with its wall cannot be moved to other seats. Name the players in the game's order."))
    return engine.moved_hand(hand, [seating.after(seat, places) for seat in seating.seats])


def position_of(record: engine.Record) -> engine.Position:
    """The table at the end of a record's only hand."""
    request = engine.PositionRequest(
        hand=record.hands[0],
        rules=record.rules,
        dealer=record.first_dealer,
        streak=record.first_streak,
        seats=record.seating.size,
    )
    return engine.position(engine.read_position_request(engine.dump(request), record_limits()))


def is_one_log(record: engine.Record) -> bool:
    return len(record.hands) == 1 and record.hands[0].moves is not None


def patched(hand: dict[str, Any], steps: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Applies a repair's RFC 6902 patch in place. A step that does not fit raises a built-in error."""
    for step in steps:
        _root, *parents, last = str(step["path"]).split("/")
        node: Any = hand
        for name in parents:
            node = node[int(name) if isinstance(node, list) else name]
        key = int(last) if isinstance(node, list) else last
        if step["op"] == "remove":
            del node[key]
        elif step["op"] == "add" and isinstance(node, list):
            node.insert(int(key), step["value"])
        else:
            node[key] = step["value"]
    return hand


def pack(record: engine.Record) -> str:
    """Without metadata, which only a club's members may read."""
    return urlsafe_base64_encode(zlib.compress(engine.write_text(engine.without_metadata(record)).encode(), 9))


def unpack(packed: str) -> engine.Record:
    expander = zlib.decompressobj()
    try:
        text = expander.decompress(urlsafe_base64_decode(packed), _LARGEST_LOG)
    except (ValueError, zlib.error):
        text = b""
    if expander.eof and is_one_log(record := engine.read_record(text, record_limits())):
        return record
    raise BadRequest("broken_link", _("This link to a move log is incomplete. Ask for it to be sent again."))
