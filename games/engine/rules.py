"""The house rules and scoring items of all variants together, and how stated rules are completed."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias, get_args

import msgspec
from msgspec import Meta

from games.engine.variants.hongzhong.rules import HongzhongItemId, HongzhongRules
from games.engine.variants.zongyang.rules import ZongyangItemId, ZongyangRules

ItemId: TypeAlias = Literal[ZongyangItemId, HongzhongItemId]

# Archives number items by their place here, so a new one goes at the end.
ITEM_IDS: tuple[str, ...] = get_args(ItemId)

Rules: TypeAlias = ZongyangRules | HongzhongRules

RULE_TYPES: dict[str, type[Rules]] = {"zongyang": ZongyangRules, "hongzhong": HongzhongRules}
VARIANTS = tuple(RULE_TYPES)
DEFAULT_VARIANT = "zongyang"


def _stated_rules_schema() -> dict[str, Any]:
    """Either variant's rules, where any key may be left out."""
    components = msgspec.json.schema_components(RULE_TYPES.values())[1]
    return {"anyOf": [{**schema, "required": []} for schema in components.values()]}


StatedRules: TypeAlias = Annotated[
    dict[str, Any],
    Meta(description="`variant` and any of its house rules.", extra_json_schema=_stated_rules_schema()),
]


def resolve_rules(*layers: Mapping[str, Any]) -> Rules:
    """Every house rule: from the last layer that states it, or else the default."""
    stated: dict[str, Any] = {}
    for layer in layers:
        stated.update(layer)
    return msgspec.convert(stated, RULE_TYPES[stated.get("variant", DEFAULT_VARIANT)])


def write_out(rules: Rules) -> dict[str, Any]:
    """The rules as plain JSON values, `variant` included."""
    written: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(rules))
    return written
