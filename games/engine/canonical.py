"""The one written form of a record, and its digest."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
import rfc8785
from msgspec.structs import replace

from games.engine.record import Record
from games.engine.rules import resolve_rules, write_out

_encode = msgspec.json.Encoder(order="sorted").encode
_decode = msgspec.json.Decoder(Record).decode


def with_rules(record: Record, house_rules: Mapping[str, Any] | None = None) -> Record:
    """The record with every house rule written out: its own, else the house's, else the default."""
    rules = resolve_rules(house_rules or {}, record.rules, {"variant": record.variant})
    return replace(record, format=1, rules=write_out(rules))


def canonical_json(record: Record) -> bytes:
    """RFC 8785 JSON of a record as `read_record` returns it."""
    # Sorted msgspec output is RFC 8785 for integers and ASCII keys, and far faster. Only metadata can hold others.
    written = _encode(record)
    if b'"metadata":' not in written:
        return written
    return _encode(_map_metadata(record, lambda metadata: msgspec.Raw(rfc8785.dumps(metadata))))


def digest(record: Record) -> str:
    return hashlib.sha256(canonical_json(record)).hexdigest()


def load_record(canonical: bytes) -> Record:
    """A record from its canonical JSON, without the checks that it has already passed."""
    return _decode(canonical)


def without_metadata(record: Record) -> Record:
    return _map_metadata(record, lambda metadata: None)


def _map_metadata(record: Record, change: Callable[[dict[str, Any]], object]) -> Record:
    def changed(owner: Any, **fields: object) -> Any:
        if owner.metadata is not None:
            fields["metadata"] = change(owner.metadata)
        return replace(owner, **fields) if fields else owner

    hands = [changed(hand, moves=hand.moves and [changed(move) for move in hand.moves]) for hand in record.hands]
    result: Record = changed(record, hands=hands)
    return result
