"""Zongyang mahjong (枞阳麻将): its wall (W1 to W3), the best reading (H5 to H7), and the dealer (S1, S3)."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from operator import attrgetter, itemgetter
from typing import Any

from msgspec import Struct

from games.engine.record import Claim, Hand
from games.engine.rules import DEAL_RULES, PAYMENT_RULES, Rules, ZongyangRules
from games.engine.scoring.holding import Holding, no_shape
from games.engine.scoring.sets import Set
from games.engine.scoring.shapes import ShapePlan, ShapeRules, build_reading, find_plans
from games.engine.seating import Seating
from games.engine.texts import Message
from games.engine.tiles import EAST, GREEN, HONOURS, NAMES, RED, SUITS, Roles, Tile
from games.engine.variants.base import (
    ITEM_NAMES,
    DealtTiles,
    ItemSteps,
    Miscount,
    Variant,
    Wall,
    deal_hands,
    deal_in_order,
    refused,
)
from games.engine.variants.zongyang.items import ITEMS, ITEMS_BY_ID, Facts, Win, items_held, items_paid
from games.engine.variants.zongyang.slips import miscounts, other_house_rules
from games.engine.verdict import Item, Refusal, Score

STACKS = 68
_FIRST_STACK = (0, 51, 34, 17)  # W1, by wind


def _wild_after(indicator: Tile) -> Tile:
    first, size = (RED, 3) if indicator >= RED else (EAST, 4) if indicator >= EAST else (indicator // 9 * 9, 9)
    return first + (indicator - first + 1) % size  # T2


def _roles(wild: Tile, indicator: Tile | None) -> Roles:
    return Roles(wild, RED if wild == GREEN else GREEN, wild not in (RED, GREEN), indicator)  # T6


def break_wall(
    tiles: list[Tile], dice: list[list[int]], dealer: int, seating: Seating, *, both_rolls: bool
) -> DealtTiles:
    first_throw, second_throw = sum(dice[0]), sum(dice[1])
    first = _FIRST_STACK[seating.wind(seating.after(dealer, first_throw - 1))]  # W2
    start = 2 * ((first + first_throw + second_throw) % STACKS)
    turned_up = 2 * ((first + second_throw + (first_throw if both_rolls else 0) - 1) % STACKS)  # W3
    takers, left = _dealing(start, turned_up, dealer, seating)
    return DealtTiles([list(take(tiles)) for take in takers], tiles[turned_up], Wall(tiles, left.copy(), stacked=True))


@cache
def _dealing(
    start: int, turned_up: int, dealer: int, seating: Seating
) -> tuple[list[Callable[[list[Tile]], Any]], deque[int]]:
    """A getter for each seat's tiles, and the places left to draw. The dice allow under a thousand cases a table."""
    places = [*range(start, 2 * STACKS), *range(start)]
    places.remove(turned_up)
    return [itemgetter(*taken) for taken in deal_hands(places, dealer, seating)], deque(places[seating.tiles_dealt :])


_ROLES = [_roles(_wild_after(indicator), indicator) for indicator in range(len(NAMES))]
_DECLARED = Message("reason.declared")
_BY_RANK = attrgetter("rank")


# How far through H5, H6 and H7 a reading gets.
_NO_MISSING_SUIT, _WILD_DISCARD_RESTRICTION, _BELOW_MINIMUM, _WINS = range(4)


class _Judged(Struct, gc=False):
    reach: int
    points: int
    items: dict[str, int]


class _Candidate(Struct, gc=False):
    rank: tuple[int, int, int]
    plan: ShapePlan
    win: Win
    judged: _Judged


class Zongyang(Variant):
    name = "zongyang"
    kinds = frozenset(NAMES)
    item_values = {item.id: item.value for item in ITEMS}
    foreign_fields = ("horses",)
    needs_winning_tile = True
    counts_streak = True
    must_lack_suit = True
    tiles_in_play = 2 * STACKS
    deal_rules = DEAL_RULES
    payment_rules = PAYMENT_RULES

    rules: ZongyangRules

    def __init__(self, rules: Rules, seating: Seating) -> None:
        assert isinstance(rules, ZongyangRules)
        self.rules, self.seating = rules, seating
        self.max_pungs = rules.max_pungs
        self.minimum_points = rules.minimum_points
        self.base_points = rules.base_points
        self.kong_points = rules.kong_points
        self.own_items = rules.own_items
        self.max_points = rules.max_points
        self.bonus_tile_blooms = rules.bonus_tile_blooms
        self.wild_run_counted = rules.wild_run_counted
        self.shapes = ShapeRules(True, True, rules.all_honours_any_shape, rules.straight_needs_runs)
        self._judged = lru_cache(maxsize=1024)(self._judge)

    def roles(self, indicator: Tile | None, wild: Tile | None = None) -> Roles:
        if wild is not None:
            return _roles(wild, None)
        assert indicator is not None
        return _ROLES[indicator]

    def deal_from_wall(self, hand: Hand, wall: list[Tile], dealer: int) -> DealtTiles:
        if hand.dice is None:
            return deal_in_order(wall, len(wall), dealer, self.seating)
        return break_wall(wall, hand.dice, dealer, self.seating, both_rolls=self.rules.indicator_count == "both_rolls")

    def dealer_bonus(self, streak: int) -> int:
        return 2 * streak - 1 if streak and self.rules.dealer_bonus else 0  # S1

    def next_deal(self, dealer: int, streak: int, winner: int | None) -> tuple[int, int]:
        if winner is None or winner == dealer:  # S3
            return dealer, streak + 1
        return winner if self.rules.winner_deals else self.seating.after(dealer), 0

    def score(self, hand: Holding) -> Score:
        candidates = self._candidates(hand)
        if not candidates:
            return refused(hand, no_shape(hand))
        if self.rules.excludes:  # a wait or a straight may then lower the score, so the layout must be exact
            return self._score(*next(_laid_out(candidates)))
        return self._score(candidates[0], candidates[0].plan.any_layout())

    def lower_scores(self, hand: Holding) -> list[Score]:
        scores: dict[tuple[object, ...], Score] = {}
        for candidate, sets in _laid_out(self._candidates(hand)):
            if candidate.judged.reach == _WINS and (items := tuple(candidate.judged.items.items())) not in scores:
                scores[items] = self._score(candidate, sets)
        best = max((score.points for score in scores.values()), default=0)
        return [score for score in scores.values() if score.points < best]

    def item_steps(self, hand: Holding) -> list[ItemSteps]:
        winning = [each for each, _ in _laid_out(self._candidates(hand)) if each.judged.reach >= _BELOW_MINIMUM]
        return sorted({tuple(items_held(each.win.facts(), self.rules).items()) for each in winning})

    def item_points(self, reading: ItemSteps) -> dict[str, int]:
        return items_paid(dict(reading), self.rules)

    def miscounts(self, hand: Holding) -> list[Miscount]:
        best, _ = next(_laid_out(self._candidates(hand)))
        return [miscount for miscount in miscounts(best.win, self.rules) if any(miscount.changes.values())]

    def other_house_rules(self, claim: Claim, score: Score | None) -> Iterable[tuple[str, Any]]:
        return other_house_rules(self.rules, claim, score)

    def _candidates(self, hand: Holding) -> list[_Candidate]:
        """One for each pattern, best first."""
        candidates: list[_Candidate] = []
        for plan in find_plans(hand, self.shapes):
            pattern = plan.pattern
            if candidates and 0 not in pattern.sizes[:HONOURS] and candidates[0].judged.reach != _NO_MISSING_SUIT:
                continue  # H5 fails, and another reading gets further
            win = Win(hand, pattern)
            judged = self._judged(win.facts())
            # Of readings with three suits, the one nearest to lacking one makes the clearest refusal.
            merit = judged.points if judged.reach != _NO_MISSING_SUIT else -min(pattern.sizes[:HONOURS])
            # On a tie, prefer a pattern with a wait or a straight: `any_layout` cannot add what it already has.
            rank = judged.reach, merit, pattern.any_tile_wait + pattern.straight
            candidates.append(_Candidate(rank, plan, win, judged))
        if len(candidates) > 1:
            candidates.sort(key=_BY_RANK, reverse=True)
        return candidates

    def _judge(self, facts: Facts) -> _Judged:
        items = items_paid(items_held(facts, self.rules), self.rules)
        points = sum(items.values())
        if facts.suits == 3:  # H5
            return _Judged(_NO_MISSING_SUIT, points, items)
        if facts.wild_run and not (facts.hard or facts.any_tile_wait or facts.chain):  # H6
            return _Judged(_WILD_DISCARD_RESTRICTION, points, items)
        return _Judged(_WINS if points >= self.rules.minimum_points else _BELOW_MINIMUM, points, items)  # H7

    def _score(self, candidate: _Candidate, sets: list[Set]) -> Score:
        win, judged = candidate.win, candidate.judged
        if judged.reach != _WINS:
            return refused(win.hand, self._refusal(candidate, sets))
        items = [
            Item(item, ITEM_NAMES[item], worth, ITEMS_BY_ID[item].reason(win)) for item, worth in judged.items.items()
        ]
        points = judged.points
        for name in win.hand.declared:  # D3. Under other rules than those played, one may be worth nothing.
            if worth := self.own_items.get(name):
                items.append(Item(name, Message("item", item=name), worth, _DECLARED, declared=True))
                points += worth
        reading = build_reading(win.hand, candidate.plan, sets)
        return Score(valid=True, points=self.capped(points), wild=win.wild, items=items, reading=reading)

    def _refusal(self, candidate: _Candidate, sets: list[Set]) -> Refusal:
        reach, points, plan, win = candidate.judged.reach, candidate.judged.points, candidate.plan, candidate.win
        if reach == _BELOW_MINIMUM:
            minimum = self.rules.minimum_points
            message = Message("below_minimum", points=points, minimum=minimum, short=minimum - points)
            return Refusal("below_minimum", "H7", message)
        if reach == _WILD_DISCARD_RESTRICTION:
            return Refusal("wild_discard_restriction", "H6", Message("wild_discard_restriction", tile=win.wild))
        sizes = plan.pattern.sizes[:HONOURS]
        suit = SUITS[sizes.index(min(sizes))]
        tiles = [
            tile
            for group in build_reading(win.hand, plan, sets).groups
            for tile, kind in zip(group.tiles, group.read_as, strict=True)
            if kind and kind.endswith(suit)
        ]
        return Refusal("no_missing_suit", "H5", Message("no_missing_suit", suit=suit, tiles=tiles))


def _laid_out(candidates: list[_Candidate]) -> Iterator[tuple[_Candidate, list[Set]]]:
    for candidate in candidates:
        if (sets := candidate.plan.exact_layout()) is not None:
            yield candidate, sets
