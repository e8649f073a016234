"""Hongzhong mahjong (红中麻将): Z1 to Z6."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from games.engine.messages import Message
from games.engine.notation import parse_tiles
from games.engine.record import Claim, Hand
from games.engine.rules import HongzhongRules, Rules
from games.engine.scoring.groups import build_reading
from games.engine.scoring.holding import Holding, Horses
from games.engine.scoring.possibility import impossible, no_shape
from games.engine.scoring.shapes import ShapeRules, find_plans
from games.engine.tiles import EAST, NAMES, RED, SEATS, Roles, Tile, fifth_copy, names_of
from games.engine.variants.base import ITEM_NAMES, Kong, Miscount, Variant, refused
from games.engine.verdict import Item, Refusal, Score
from games.engine.wall import DEALT, Deal, Wall, deal_hands

_ROLES = Roles(wild=RED, bonus=None, red_stands_in=False, indicator=None)  # Z1
_FIRST_HORSE = 106  # Z2
_HITS = frozenset(parse_tiles("159m 159p 159s C"))  # Z4


class Hongzhong(Variant):
    name = "hongzhong"
    kinds = frozenset((*NAMES[:EAST], NAMES[RED]))
    tiles_to_draw = _FIRST_HORSE - DEALT
    item_values = {"win": 1, "horses": 1}
    foreign_fields = ("dice", "indicator", "bonus_tiles", "chain", "wild_run", "heavenly")
    needs_winning_tile = False
    counts_streak = False

    rules: HongzhongRules

    def __init__(self, rules: Rules) -> None:
        assert isinstance(rules, HongzhongRules)
        self.rules = rules
        self._shapes = ShapeRules(seven_pairs=rules.seven_pairs)  # Z3

    def roles(self, indicator: Tile | None) -> Roles:
        return _ROLES

    def deal_from_wall(self, hand: Hand, wall: list[Tile], dealer: int) -> Deal:
        return Deal(deal_hands(wall, dealer), None, Wall(wall, deque(range(DEALT, _FIRST_HORSE)), stacked=False))

    def horses(self, hand: Hand, wall: list[Tile] | None) -> Horses:
        return Horses(parse_tiles(hand.horses or [])) if wall is None else Horses(wall[_FIRST_HORSE:], from_wall=True)

    def next_deal(self, dealer: int, streak: int, winner: int | None) -> tuple[int, int]:
        return dealer if winner is None else winner, 0  # Z6

    def kong_deltas(self, kongs: list[Kong]) -> list[int]:
        deltas = [0, 0, 0, 0]
        for seat, discarder in kongs:  # Z5
            for payer in SEATS if discarder is None else (discarder,):
                deltas[payer] -= 1
                deltas[seat] += 1
        return deltas

    def score(self, hand: Holding) -> Score:
        plans = find_plans(hand, self._shapes)
        if not plans:
            return refused(hand, no_shape(hand))
        if refusal := self._check_horses(hand):
            return refused(hand, refusal)
        items = [Item("win", ITEM_NAMES["win"], 1, Message("reason.win"))]
        turned = self.turned_horses(hand)
        if hits := [tile for tile in turned if tile in _HITS]:
            reason = Message("reason.horses", tiles=names_of(turned), other_tiles=names_of(hits))
            items.append(Item("horses", ITEM_NAMES["horses"], len(hits), reason))
        reading = build_reading(hand, plans[0], plans[0].any_layout())  # every reading is worth the same
        return Score(valid=True, points=1 + len(hits), wild=NAMES[RED], items=items, reading=reading)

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
        return [("seven_pairs", True), *horses]

    def turned_horses(self, hand: Holding) -> list[Tile]:
        return [] if hand.horses is None else hand.horses.tiles[: self._horses_due(hand)]

    def _horses_due(self, hand: Holding) -> int:
        return self.rules.horses_without_wild if hand.hard else self.rules.horses

    def _check_horses(self, hand: Holding) -> Refusal | None:
        if hand.horses is None or hand.horses.from_wall:
            return None
        if len(hand.horses.tiles) != self._horses_due(hand):
            return impossible("Z4", "horses", needed=self._horses_due(hand), count=len(hand.horses.tiles))
        counts = hand.accounted_for() if hand.horses.seen is None else hand.horses.seen.copy()
        for horse in hand.horses.tiles:
            counts[horse] += 1
        extra = fifth_copy(counts)
        return None if extra is None else impossible("Z4", "fifth_copy", tile=NAMES[extra])
