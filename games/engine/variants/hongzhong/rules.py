"""The ids of Hongzhong's scoring items, and its house rules with their defaults."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from games.engine.variants.house_rules import HouseRules

HongzhongItemId: TypeAlias = Literal["win", "horses"]
HorseCount: TypeAlias = Annotated[int, Meta(ge=0, le=6)]


class HongzhongRules(HouseRules, frozen=True, kw_only=True, tag="hongzhong"):
    """House rules of Hongzhong mahjong (红中麻将)."""

    seven_pairs: bool = True
    horses: HorseCount = 4
    horses_without_wild: HorseCount = 6
