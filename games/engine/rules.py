"""Each variant's house rules with their defaults, and the ids of the scoring items."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias, get_args

import msgspec
from msgspec import Meta, Struct, field


class _VariantRules(Struct, frozen=True, forbid_unknown_fields=True, tag_field="variant"):
    @property
    def variant(self) -> str:
        return str(self.__struct_config__.tag)


PricedItemId: TypeAlias = Literal[
    "win",
    "missing_suits",
    "concealed",
    "hard",
    "nine_tiles",
    "replacements",
    "any_tile_wait",
    "kong_bloom",
    "red_dragons",
    "white_dragons",
    "half_flush",
    "full_flush",
    "all_honours",
    "seven_pairs",
    "luxury_seven_pairs",
    "straight",
    "thirteen_scattered",
    "heavenly",
]
ZongyangItemId: TypeAlias = Literal[PricedItemId, "direct_call", "wild_discard"]

Points: TypeAlias = Annotated[int, Meta(ge=0)]
Positive: TypeAlias = Annotated[int, Meta(ge=1)]
MOST_OWN_ITEMS = 20


class ZongyangRules(_VariantRules, frozen=True, kw_only=True, tag="zongyang"):
    """House rules of Zongyang mahjong (枞阳麻将)."""

    max_pungs: Annotated[int, Meta(ge=0, le=4)] = 1
    minimum_points: Points = 3
    max_points: Positive | None = None
    base_points: Points = 0
    points: dict[PricedItemId, Points] = field(default_factory=dict)
    excludes: dict[ZongyangItemId, Annotated[list[ZongyangItemId], Meta(max_length=64)]] = field(default_factory=dict)
    wild_discard_points: Annotated[tuple[Points, ...], Meta(min_length=4, max_length=4)] = (10, 30, 90, 200)
    wild_run_counted: Literal["longest", "latest", "only"] = "longest"
    bonus_tile_blooms: bool = True
    chain_scales: Literal["direct_call", "both", "neither"] = "direct_call"
    straight_needs_runs: bool = False
    all_honours_any_shape: bool = False
    indicator_count: Literal["second_roll", "both_rolls"] = "second_roll"
    dealer_bonus: bool = True
    winner_deals: bool = False
    own_items: Annotated[dict[str, Positive], Meta(max_length=MOST_OWN_ITEMS)] = field(default_factory=dict)
    kong_points: Points = 0
    stake: Positive = 1


# A rule is taken to bear on a hand's points, unless it is listed here. What-ifs, explanations and fitting read these.
PAYMENT_RULES = ("base_points", "dealer_bonus", "kong_points", "stake")
DEAL_RULES = ("winner_deals", "indicator_count")
# These would have changed the deal or the moves, which a what-if keeps as they were played.
PLAY_RULES = ("max_pungs", *DEAL_RULES)

HongzhongItemId: TypeAlias = Literal["win", "horses"]
HorseCount: TypeAlias = Annotated[int, Meta(ge=0, le=6)]


class HongzhongRules(_VariantRules, frozen=True, kw_only=True, tag="hongzhong"):
    """House rules of Hongzhong mahjong (红中麻将)."""

    seven_pairs: bool = True
    horses: HorseCount = 4
    horses_without_wild: HorseCount = 6
    stake: Positive = 1


ItemId: TypeAlias = Literal[ZongyangItemId, HongzhongItemId]

# Archives store these numbers. A new item takes the next one, and none is ever changed or used again.
ITEM_NUMBERS: dict[str, int] = {
    "win": 0,
    "missing_suits": 1,
    "concealed": 2,
    "hard": 3,
    "nine_tiles": 4,
    "replacements": 5,
    "any_tile_wait": 6,
    "kong_bloom": 7,
    "red_dragons": 8,
    "white_dragons": 9,
    "half_flush": 10,
    "full_flush": 11,
    "all_honours": 12,
    "seven_pairs": 13,
    "luxury_seven_pairs": 14,
    "straight": 15,
    "thirteen_scattered": 16,
    "heavenly": 17,
    "direct_call": 18,
    "wild_discard": 19,
    "horses": 20,
}
ITEM_IDS: tuple[str, ...] = get_args(ItemId)

Rules: TypeAlias = ZongyangRules | HongzhongRules

RULE_TYPES: dict[str, type[Rules]] = {"zongyang": ZongyangRules, "hongzhong": HongzhongRules}
VARIANTS = tuple(RULE_TYPES)
DEFAULT_VARIANT = "zongyang"
# A stored record leaves these out at their defaults, so that a game that uses none has the digest it always had.
# Every new house rule belongs here.
OMITTED_DEFAULTS: dict[str, Any] = {"own_items": {}, "kong_points": 0, "stake": 1}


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
