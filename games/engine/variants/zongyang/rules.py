"""The ids of Zongyang's scoring items, and its house rules with their defaults."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, field

from games.engine.variants.house_rules import HouseRules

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


class ZongyangRules(HouseRules, frozen=True, kw_only=True, tag="zongyang"):
    """House rules of Zongyang mahjong (枞阳麻将)."""

    max_pungs: Annotated[int, Meta(ge=0, le=4)] = 1
    minimum_points: Points = 3
    max_points: Annotated[int, Meta(ge=1)] | None = None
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
