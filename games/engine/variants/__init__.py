from collections.abc import Mapping
from typing import Any

from games.engine.rules import resolve_rules
from games.engine.variants.base import Variant
from games.engine.variants.hongzhong import Hongzhong
from games.engine.variants.zongyang import Zongyang

__all__ = ["VARIANT_TYPES", "Variant", "variant_for"]

VARIANT_TYPES: dict[str, type[Variant]] = {Zongyang.name: Zongyang, Hongzhong.name: Hongzhong}


def variant_for(*layers: Mapping[str, Any]) -> Variant:
    """The variant that the stated rules name, under those rules. Later layers win."""
    rules = resolve_rules(*layers)
    return VARIANT_TYPES[rules.variant](rules)
