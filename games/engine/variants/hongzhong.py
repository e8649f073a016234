"""Hongzhong mahjong (红中麻将): its deal, horses, scoring and kong payments (Z1 to Z6)."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from games.engine.record import Claim, Hand, ShownHand
from games.engine.rules import HongzhongRules, Rules
from games.engine.scoring.holding import Holding, Horses, impossible, no_shape
from games.engine.scoring.shapes import ShapeRules, build_reading, find_plans
from games.engine.seating import Seating
from games.engine.texts import Message
from games.engine.tiles import EAST, NAMES, RED, Roles, Tile, fifth_copy, names_of, parse_tiles
from games.engine.variants.base import (
    ITEM_NAMES,
    USUAL_STAKES,
    DealtTiles,
    ItemSteps,
    Miscount,
    Variant,
    deal_in_order,
    refused,
)
from games.engine.verdict import Item, Refusal, Score

FIRST_HORSE = 106  # Z2: its place in the wall
_HITS = frozenset(parse_tiles("159m 159p 159s C"))
_ROLES = Roles(wild=RED, bonus=None, red_stands_in=False, indicator=None)  # Z1


class Hongzhong(Variant):
    name = "hongzhong"
    kinds = frozenset((*NAMES[:EAST], NAMES[RED]))
    item_values = {"win": 1, "horses": 1}
    foreign_fields = ("dice", "indicator", "wild", "declared", "bonus_tiles", "chain", "wild_run", "heavenly")
    needs_winning_tile = False
    counts_streak = False
    tiles_in_play = FIRST_HORSE
    kong_points = 1  # Z5

    rules: HongzhongRules

    def __init__(self, rules: Rules, seating: Seating) -> None:
        assert isinstance(rules, HongzhongRules)
        self.rules, self.seating = rules, seating
        self.shapes = ShapeRules(seven_pairs=rules.seven_pairs)  # Z3

    def roles(self, indicator: Tile | None, wild: Tile | None = None) -> Roles:
        return _ROLES

    def deal_from_wall(self, hand: Hand, wall: list[Tile], dealer: int) -> DealtTiles:
        return deal_in_order(wall, FIRST_HORSE, dealer, self.seating)

    def holding(self, shown: ShownHand, *, has_won: bool = True) -> Holding:
        hand = super().holding(shown)
        if has_won or shown.horses is not None:
            hand.horses = Horses(parse_tiles(shown.horses or []))
        return hand

    def at_win(self, hand: Holding, recorded: Hand, seen: list[int]) -> Holding:
        if recorded.wall is None:
            return replace(hand, horses=Horses(parse_tiles(recorded.horses or []), seen=seen))
        return replace(hand, horses=Horses(parse_tiles(recorded.wall)[FIRST_HORSE:], from_wall=True))

    def next_deal(self, dealer: int, streak: int, winner: int | None) -> tuple[int, int]:
        return dealer if winner is None else winner, 0  # Z6

    def score(self, hand: Holding) -> Score:
        plans = find_plans(hand, self.shapes)
        if not plans:
            return refused(hand, no_shape(hand))
        if refusal := self._wrong_horses(hand):
            return refused(hand, refusal)
        items = [Item("win", ITEM_NAMES["win"], 1, Message("reason.win"))]
        turned = self.turned_horses(hand)
        if hits := [tile for tile in turned if tile in _HITS]:
            reason = Message("reason.horses", tiles=names_of(turned), other_tiles=names_of(hits))
            items.append(Item("horses", ITEM_NAMES["horses"], len(hits), reason))
        reading = build_reading(hand, plans[0], plans[0].any_layout())  # every reading is worth the same
        points = sum(item.points for item in items)
        return Score(valid=True, points=points, wild=NAMES[RED], items=items, reading=reading)

    def item_steps(self, hand: Holding) -> list[ItemSteps]:
        score = self.score(hand)
        return [tuple((item.id, item.points) for item in score.items)] if score.valid else []

    def item_points(self, reading: ItemSteps) -> dict[str, int]:
        return dict(reading)

    def rescore(self, hand: Holding) -> Score | None:
        if hand.horses is None or len(hand.horses.tiles) < self._horses_due(hand):
            return None
        return self.score(replace(hand, horses=Horses(hand.horses.tiles, from_wall=True)))

    def miscounts(self, hand: Holding) -> list[Miscount]:
        turned = self.turned_horses(hand)
        hits = sum(tile in _HITS for tile in turned)
        return [
            Miscount("horses", {"horses": count}, Message("lacks.horses", count=hits) if count > hits else None)
            for count in range(1, len(turned) + 1)
            if count != hits
        ]

    def other_house_rules(self, claim: Claim, score: Score | None) -> Iterable[tuple[str, Any]]:
        horses = [(option, count) for option in ("horses", "horses_without_wild") for count in (4, 6, 2, 0, 1, 3, 5)]
        return [("seven_pairs", True), *horses, *(("stake", stake) for stake in USUAL_STAKES)]

    def turned_horses(self, hand: Holding) -> list[Tile]:
        return hand.horses.tiles[: self._horses_due(hand)] if hand.horses else []

    def _horses_due(self, hand: Holding) -> int:
        return self.rules.horses_without_wild if hand.hard else self.rules.horses

    def _wrong_horses(self, hand: Holding) -> Refusal | None:
        if hand.horses is None or hand.horses.from_wall:
            return None
        if len(hand.horses.tiles) != (due := self._horses_due(hand)):
            return impossible("Z4", "horses", needed=due, count=len(hand.horses.tiles))
        counts = hand.accounted_for() if hand.horses.seen is None else hand.horses.seen.copy()
        for horse in hand.horses.tiles:
            counts[horse] += 1
        extra = fifth_copy(counts)
        return None if extra is None else impossible("Z4", "fifth_copy", tile=NAMES[extra])
