from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from games.engine.rules import resolve_rules
from games.engine.variants.base import Variant
from games.engine.variants.hongzhong import Hongzhong
from games.engine.variants.zongyang import Zongyang

__all__ = ["VARIANT_TYPES", "Variant", "variant_for"]

VARIANT_TYPES: dict[str, type[Variant]] = {Zongyang.name: Zongyang, Hongzhong.name: Hongzhong}


def variant_for(*layers: Mapping[str, Any]) -> Variant:
    """The variant that the stated rules name, under those rules. Later layers win."""
    stated: dict[str, Any] = {}
    for layer in layers:
        stated.update(layer)
    return _variant(msgspec.json.encode(stated))


@lru_cache(maxsize=64)
def _variant(stated: bytes) -> Variant:
    """Shared between games, so that what a variant has memoised lasts."""
    rules = resolve_rules(msgspec.json.decode(stated))
    return VARIANT_TYPES[rules.variant](rules)
