"""The records that the recorder works on: each has one hand, with a move log."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from games import engine
from games.common.limits import record_limits
from replays.web.words import say

T = TypeVar("T")


def blank_hand(variant: str, dealer: int) -> engine.Hand:
    """Nothing seen and nothing played. Any indicator serves until one is chosen, since a hand must have one."""
    deal: list[str | list[str]] = [[engine.UNSEEN] * (engine.HAND_SIZE - (seat != dealer)) for seat in range(4)]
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


def turned(hand: engine.Hand, places: int) -> engine.Hand:
    """The same log, which has no wall, with everyone sitting `places` seats further on."""

    def moved(by_seat: list[T]) -> list[T]:
        return [by_seat[seat - places] for seat in range(4)]

    claim = hand.claim
    return replace(
        hand,
        deal=moved(hand.deal) if hand.deal else None,
        moves=[replace(move, seat=(move.seat + places) % 4) for move in hand.moves or ()],
        claim=replace(claim, deltas=moved(claim.deltas)) if claim and claim.deltas else claim,
    )


def position_of(record: engine.Record) -> engine.Position:
    """The table at the end of a record's only hand."""
    request = engine.PositionRequest(
        hand=record.hands[0], rules=record.rules, dealer=record.first_dealer, streak=record.first_streak
    )
    return engine.position(engine.read_position_request(engine.dump(request), record_limits()))


def is_one_log(record: engine.Record) -> bool:
    return len(record.hands) == 1 and record.hands[0].moves is not None


def explained(error: engine.Unreadable) -> str:
    return "\n".join(say(fault.message) for fault in error.faults)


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
