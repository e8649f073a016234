"""Every pattern in which a hand makes a winning shape (H1 to H4)."""

from itertools import combinations_with_replacement
from typing import TypeAlias

from msgspec import Struct

from games.engine.scoring.holding import Holding
from games.engine.scoring.packed import ONE, by_family, has_near_ranks, lowest, odd_kinds, pack, size
from games.engine.scoring.sets import PAIRS, Set
from games.engine.scoring.standard import StandardPlan, standard_plans
from games.engine.scoring.views import Pattern, View, views
from games.engine.tiles import HONOURS


class ShapeRules(Struct, frozen=True):
    seven_pairs: bool = True
    thirteen_scattered: bool = False
    all_honours_any_shape: bool = False
    straight_needs_runs: bool = False


class ReadyPlan(Struct, gc=False):
    """A pattern whose sets are known already. A shape of loose tiles has none."""

    view: View
    pattern: Pattern
    sets: list[Set]

    def any_layout(self) -> list[Set]:
        return self.sets

    exact_layout = any_layout


Plan: TypeAlias = StandardPlan | ReadyPlan


def find_plans(holding: Holding, rules: ShapeRules) -> list[Plan]:
    holds_bonus = holding.roles.bonus in holding.tiles
    plans: list[Plan] = []
    for view in views(holding):
        odd = odd_kinds(view.plain)
        if odd == view.plain and rules.thirteen_scattered and not holding.melds and _lie_apart(odd):
            sizes = list(map(size, by_family(view.plain)))
            plans.append(ReadyPlan(view, Pattern("thirteen_scattered", sizes, view.reds), []))
        if holds_bonus:  # T4
            continue
        plans += standard_plans(view, rules.straight_needs_runs)
        if rules.seven_pairs and not holding.melds and odd.bit_count() <= view.wilds:
            plans += _seven_pairs(view)
        if rules.all_honours_any_shape and not any((*by_family(view.plain)[:HONOURS], *view.meld_sizes[:HONOURS])):
            sizes = [0, 0, 0, len(holding.tiles) + view.meld_sizes[HONOURS]]
            plans.append(ReadyPlan(view, Pattern("all_honours", sizes, view.reds), []))
    return plans


def _lie_apart(singles: int) -> bool:
    return not any(map(has_near_ranks, by_family(singles)[:HONOURS]))


def _seven_pairs(view: View) -> list[ReadyPlan]:
    pairs, sizes, rest = [], [0, 0, 0, 0], view.plain
    while rest:
        kind = lowest(rest)
        pairs.append(PAIRS[kind])
        sizes[kind // 9] += 2
        rest -= ONE[kind] if rest & PAIRS[kind].mask == ONE[kind] else PAIRS[kind].packed
    # Each odd tile is paired with a wild. If the winning tile is not one of them, a wait needs a spare pair of wilds.
    odd_one = bool(view.plain & pack(view.waits))
    if len(pairs) == 7:
        return [ReadyPlan(view, Pattern("seven_pairs", sizes, view.reds, odd_one), pairs)]
    # For a spare pair of wilds only the family matters, and whether it is the winning tile's kind.
    neutral = [first + (first in view.waits) for first in (0, 9, 18, 27)]
    plans = []
    for kinds in combinations_with_replacement([*neutral, *view.waits], 7 - len(pairs)):
        sets, total, waiting = pairs.copy(), sizes.copy(), odd_one
        for kind in kinds:
            sets.append(PAIRS[kind])
            total[kind // 9] += 2
            waiting = waiting or view.won_on_wild or kind in view.waits
        plans.append(ReadyPlan(view, Pattern("seven_pairs", total, view.reds, waiting), sets))
    return plans
