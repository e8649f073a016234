"""Zongyang mahjong (枞阳麻将): sections 1 to 7."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple

from games.engine.messages import Message
from games.engine.record import Claim, Hand
from games.engine.rules import Rules, ZongyangItemId, ZongyangRules
from games.engine.scoring.groups import build_reading
from games.engine.scoring.holding import Holding
from games.engine.scoring.items import ITEMS, ITEMS_BY_ID, Win, items_paid
from games.engine.scoring.possibility import no_shape
from games.engine.scoring.shapes import Plan, ShapeRules, find_plans
from games.engine.scoring.views import Set
from games.engine.tiles import HONOURS, NAMES, SUITS, Roles, Tile, roles_for
from games.engine.variants import zongyang_slips
from games.engine.variants.base import ITEM_NAMES, Miscount, Variant, refused
from games.engine.verdict import Item, Refusal, Score
from games.engine.wall import Deal, break_wall

_ROLES = [roles_for(indicator) for indicator in range(len(NAMES))]


class _Reach(IntEnum):
    """How far through H5, H6 and H7 a reading gets."""

    NO_MISSING_SUIT = 0
    WILD_DISCARD_RESTRICTION = 1
    BELOW_MINIMUM = 2
    WINS = 3


class _Candidate(NamedTuple):
    rank: tuple[_Reach, int, int]
    plan: Plan
    win: Win
    items: dict[ZongyangItemId, int]


class Zongyang(Variant):
    name = "zongyang"
    kinds = frozenset(NAMES)
    tiles_to_draw = 82
    item_values = {item.id: item.value for item in ITEMS}
    foreign_fields = ("horses", "kong_payments")
    needs_winning_tile = True
    counts_streak = True
    must_lack_suit = True
    payment_rules = ("base_points", "dealer_bonus")

    rules: ZongyangRules

    def __init__(self, rules: Rules) -> None:
        assert isinstance(rules, ZongyangRules)
        self.rules = rules
        self.max_pungs = rules.max_pungs
        self.base_points = rules.base_points
        self.max_points = rules.max_points
        self.bonus_tile_blooms = rules.bonus_tile_blooms
        self.wild_run_counted = rules.wild_run_counted
        self._shapes = ShapeRules(True, True, rules.all_honours_any_shape, rules.straight_needs_runs)

    def roles(self, indicator: Tile | None) -> Roles:
        assert indicator is not None
        return _ROLES[indicator]

    def deal_from_wall(self, hand: Hand, wall: list[Tile], dealer: int) -> Deal:
        assert hand.dice is not None
        return break_wall(wall, hand.dice, dealer, count_both_rolls=self.rules.indicator_count == "both_rolls")

    def dealer_bonus(self, streak: int) -> int:
        return 2 * streak - 1 if streak and self.rules.dealer_bonus else 0  # S1

    def next_deal(self, dealer: int, streak: int, winner: int | None) -> tuple[int, int]:
        if winner is None or winner == dealer:  # S3
            return dealer, streak + 1
        return winner if self.rules.winner_deals else (dealer + 1) % 4, 0

    def score(self, hand: Holding) -> Score:
        for candidate, sets in self._readings(hand):
            return self._score(candidate, sets)
        return refused(hand, no_shape(hand))

    def lower_scores(self, hand: Holding) -> list[Score]:
        scores: dict[tuple[object, ...], Score] = {}
        for candidate, sets in self._readings(hand):
            if candidate.rank[0] is _Reach.WINS and (items := tuple(candidate.items.items())) not in scores:
                scores[items] = self._score(candidate, sets)
        best = max((score.points for score in scores.values()), default=0)
        return [score for score in scores.values() if score.points < best]

    def miscounts(self, hand: Holding) -> list[Miscount]:
        best, _ = next(self._readings(hand))
        return [miscount for miscount in zongyang_slips.miscounts(best.win) if any(miscount.changes.values())]

    def other_house_rules(self, claim: Claim, score: Score | None) -> Iterable[tuple[str, Any]]:
        return zongyang_slips.other_house_rules(self.rules, claim, score)

    def _readings(self, hand: Holding) -> Iterator[tuple[_Candidate, list[Set]]]:
        """A reading for each pattern, best first."""
        candidates = [self._judge(hand, plan) for plan in find_plans(hand, self._shapes)]
        candidates.sort(key=lambda candidate: candidate.rank, reverse=True)
        for candidate in candidates:
            if (sets := candidate.plan.lay_out()) is not None:
                yield candidate, sets

    def _judge(self, hand: Holding, plan: Plan) -> _Candidate:
        pattern = plan.pattern
        win = Win(hand, pattern, self.rules, pattern.suits)
        # Among equal scores the pattern with more in it goes first: it is the one that is sure to lay out.
        extras = pattern.any_tile_wait + (pattern.straight is not None)
        if win.suits == 3:  # H5
            return _Candidate((_Reach.NO_MISSING_SUIT, -min(pattern.sizes[:HONOURS]), extras), plan, win, {})
        items = items_paid(win)
        points = sum(items.values())
        if hand.wild_run and not (hand.hard or pattern.any_tile_wait or hand.chain):  # H6
            reach = _Reach.WILD_DISCARD_RESTRICTION
        else:
            reach = _Reach.WINS if points >= self.rules.minimum_points else _Reach.BELOW_MINIMUM  # H7
        return _Candidate((reach, points, extras), plan, win, items)

    def _score(self, candidate: _Candidate, sets: list[Set]) -> Score:
        (reach, points, _), plan, win, paid = candidate
        if reach is not _Reach.WINS:
            return refused(win.hand, self._refusal(candidate, sets))
        return Score(
            valid=True,
            points=self.capped(points),
            wild=win.wild,
            items=[Item(item, ITEM_NAMES[item], worth, ITEMS_BY_ID[item].reason(win)) for item, worth in paid.items()],
            reading=build_reading(win.hand, plan, sets),
        )

    def _refusal(self, candidate: _Candidate, sets: list[Set]) -> Refusal:
        (reach, points, _), plan, win, _ = candidate
        if reach is _Reach.BELOW_MINIMUM:
            minimum = self.rules.minimum_points
            message = Message("below_minimum", points=points, minimum=minimum, short=minimum - points)
            return Refusal("below_minimum", "H7", message)
        if reach is _Reach.WILD_DISCARD_RESTRICTION:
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
