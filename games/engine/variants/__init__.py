"""The kinds of mahjong, and how to find the one that a set of house rules names."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from games.engine.record import HintsRequest, PositionRequest, Record
from games.engine.rules import resolve_rules
from games.engine.seating import Seating
from games.engine.variants.base import Variant
from games.engine.variants.hongzhong import Hongzhong
from games.engine.variants.zongyang import Zongyang

VARIANT_TYPES: dict[str, type[Variant]] = {Zongyang.name: Zongyang, Hongzhong.name: Hongzhong}
_encode = msgspec.json.Encoder(enc_hook=dict).encode


def variant_of(question: Record | HintsRequest | PositionRequest) -> Variant:
    return variant_for(question.rules, question.seating)


def variant_for(rules: Mapping[str, Any], seating: Seating) -> Variant:
    """The variant that the stated rules name, under those rules and at that table."""
    return _variant(_encode(rules), seating)


@lru_cache(maxsize=64)
def _variant(stated: bytes, seating: Seating) -> Variant:
    """Games with the same rules share one instance, and so its caches."""
    rules = resolve_rules(msgspec.json.decode(stated))
    return VARIANT_TYPES[rules.variant](rules, seating)
