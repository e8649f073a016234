"""Every pattern in which a hand makes a winning shape (H1 to H4)."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

from games.engine.scoring.holding import Holding
from games.engine.scoring.packed import ONE_OF_EACH, by_family, count, size
from games.engine.scoring.standard import StandardPlan, standard_plans
from games.engine.scoring.views import Pattern, Set, View, views
from games.engine.tiles import HONOURS, NAMES


class ShapeRules(NamedTuple):
    seven_pairs: bool = True
    thirteen_scattered: bool = False
    all_honours_any_shape: bool = False
    straight_needs_runs: bool = False


class ReadyPlan(NamedTuple):
    """A pattern whose sets are known already. A shape of loose tiles has none."""

    view: View
    pattern: Pattern
    sets: list[Set]

    def lay_out(self) -> list[Set]:
        return self.sets


Plan: TypeAlias = StandardPlan | ReadyPlan


def find_plans(holding: Holding, rules: ShapeRules) -> list[Plan]:
    holds_bonus = holding.roles.bonus in holding.tiles
    plans: list[Plan] = []
    for view in views(holding):
        if rules.thirteen_scattered and not holding.melds and _is_scattered(view.plain):
            sizes = tuple(map(size, by_family(view.plain)))
            plans.append(ReadyPlan(view, Pattern("thirteen_scattered", sizes, view.reds), []))
        if holds_bonus:  # T4
            continue
        plans += standard_plans(view, rules.straight_needs_runs)
        if rules.seven_pairs and not holding.melds and (view.plain & ONE_OF_EACH).bit_count() <= view.wilds:
            plans += _seven_pairs(view)
        if rules.all_honours_any_shape and not any((*by_family(view.plain)[:HONOURS], *view.meld_sizes[:HONOURS])):
            sizes = (0, 0, 0, len(holding.tiles) + view.meld_sizes[HONOURS])
            plans.append(ReadyPlan(view, Pattern("all_honours", sizes, view.reds), []))
    return plans


def _is_scattered(plain: int) -> bool:
    if plain & ~ONE_OF_EACH:
        return False
    return not any(held & (held >> 4 | held >> 8) for held in by_family(plain)[:HONOURS])


def _seven_pairs(view: View) -> Iterator[ReadyPlan]:
    pairs: list[Set] = [("pair", kind) for kind in range(len(NAMES)) for _ in range((count(view.plain, kind) + 1) // 2)]
    # For a pair of wilds only the family matters, and whether it is the winning tile's kind.
    neutral = [next(kind for kind in range(first, first + 3) if kind not in view.waits) for first in (0, 9, 18, 27)]
    for kinds in combinations_with_replacement([*neutral, *view.waits], 7 - len(pairs)):
        sets: list[Set] = [*pairs, *(("pair", kind) for kind in kinds)]
        sizes = [0, 0, 0, 0]
        for _, kind in sets:
            sizes[kind // 9] += 2
        waiting = bool(view.wilds and view.waiting_pair(sets))
        yield ReadyPlan(view, Pattern("seven_pairs", tuple(sizes), view.reds, waiting), sets)
