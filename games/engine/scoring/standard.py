"""H1: four sets and a pair.

No kind is ever tried for a wild. Each family needs a known number of wilds, and the spare ones are shared out. A wait
or a straight is tested by taking its tiles out first. Sets are only laid out for a pattern that scoring has chosen.
"""

from itertools import product
from operator import add

from msgspec import Struct

from games.engine.scoring.packed import (
    ALL_RANKS,
    KIND_MASK,
    ONE,
    by_family,
    in_suit,
    lowest,
    odd_kinds,
    ranks_held,
    shortfall,
)
from games.engine.scoring.sets import PAIRS, RUNS, SETS, Set, first_split, splits
from games.engine.scoring.views import Pattern, View
from games.engine.tiles import FAMILIES, HONOURS, Tile


class StandardPlan(Struct, gc=False):
    """Which family gets how many wilds and the pair, after `fixed` sets are taken out."""

    view: View
    pattern: Pattern
    fixed: list[Set]
    families: tuple[int, ...]
    wilds: list[int]
    pair_family: int | None
    needs_runs: bool

    def any_layout(self) -> list[Set]:
        """Sets with at least this pattern: they may have a wait or a straight besides."""
        sets = self.fixed.copy()
        for family in FAMILIES:
            held, wilds = self.families[family], self.wilds[family]
            if held or wilds:
                for number in first_split(family == HONOURS, held, wilds, family == self.pair_family):
                    sets.append(SETS[family][number])
        return sets

    def exact_layout(self) -> list[Set] | None:
        """Sets with just this pattern, if there are any."""
        ways = [
            splits(family, self.families[family], self.wilds[family], family == self.pair_family) for family in FAMILIES
        ]
        for characters, dots, bamboo, honours in product(*ways):
            sets = [*self.fixed, *characters, *dots, *bamboo, *honours]
            if self._has_straight(sets) != self.pattern.straight:
                continue
            if (self.view.waiting_pair(sets) is not None) == self.pattern.any_tile_wait:
                return sets
        return None

    def _has_straight(self, sets: list[Set]) -> bool:
        if self.needs_runs:
            return any(all(RUNS[first + rank] in sets for rank in (0, 3, 6)) for first in (0, 9, 18))
        kinds = 0
        for kind in self.view.meld_kinds:
            kinds |= KIND_MASK[kind]
        for group in sets:
            kinds |= group.mask
        return ALL_RANKS in by_family(odd_kinds(kinds))  # a full mask is an odd count


def standard_plans(view: View, needs_runs: bool) -> list[StandardPlan]:
    plans = _share_wilds(view, view.plain, view.wilds, [], needs_runs)
    if not plans:
        return plans
    long_suits: list[int] = []
    for plan in plans:
        characters, dots, bamboo, _ = plan.pattern.sizes
        suit = 0 if characters >= 9 else 1 if dots >= 9 else 2 if bamboo >= 9 else None
        if suit is not None and suit not in long_suits and _may_run_through(view, suit):
            long_suits.append(suit)
    for suit in long_suits:
        plans += _straight_plans(view, view.plain, view.wilds, [], needs_runs, suit)
    for kind in _waiting_kinds(view, plans, long_suits) if view.wilds > view.won_on_wild else ():
        plain = view.plain if view.won_on_wild else view.plain - ONE[kind]
        wilds, pair = view.wilds - 1 - view.won_on_wild, [PAIRS[kind]]
        if waiting := _share_wilds(view, plain, wilds, pair, needs_runs):
            plans += waiting
            for suit in long_suits:
                plans += _straight_plans(view, plain, wilds, pair, needs_runs, suit)
    return plans


def _may_run_through(view: View, suit: int) -> bool:
    return ranks_held(view.plain, suit).bit_count() + view.wilds + len(view.meld_kinds) >= 9


def _waiting_kinds(view: View, plans: list[StandardPlan], long_suits: list[int]) -> list[Tile]:
    """The kinds worth trying for a pair of the winning tile and a wild."""
    pair_families = {plan.pair_family for plan in plans}
    if not view.won_on_wild:
        return [kind for kind in view.waits if kind // 9 in pair_families]
    if len(pair_families) < len(FAMILIES):  # two spare wilds could be the pair of any family
        return []
    # Try one kind in each family, preferably one that is held, and each rank that a straight lacks.
    kinds = [9 * family + (lowest(held) if held else 0) for family, held in enumerate(by_family(view.plain))]
    for suit in long_suits:
        kinds += [9 * suit + rank for rank in range(9) if not ranks_held(view.plain, suit) & ONE[rank]]
    return kinds


def _straight_plans(
    view: View, plain: int, wilds: int, fixed: list[Set], needs_runs: bool, suit: int
) -> list[StandardPlan]:
    missing = in_suit(ALL_RANKS - ranks_held(plain, suit), suit)
    if not needs_runs:
        for kind in view.meld_kinds + [pair.kind for pair in fixed]:
            missing &= ~ONE[kind]
    if missing.bit_count() > wilds:
        return []
    plain += missing
    if needs_runs:
        plain -= in_suit(ALL_RANKS, suit)
        fixed = [*fixed, RUNS[9 * suit], RUNS[9 * suit + 3], RUNS[9 * suit + 6]]
    return _share_wilds(view, plain, wilds - missing.bit_count(), fixed, needs_runs, straight=True)


def _share_wilds(
    view: View, plain: int, wilds: int, fixed: list[Set], needs_runs: bool, straight: bool = False
) -> list[StandardPlan]:
    families = by_family(plain)
    needed, pair_costs, held = shortfall(families)
    left = wilds - sum(needed)
    if left < -1:  # holding the pair saves a family at most one wild
        return []
    waiting = bool(fixed) and fixed[0].type == "pair"
    plans = []
    for pair_family in (None,) if waiting else FAMILIES:
        for_pair = 0 if pair_family is None else pair_costs[pair_family]
        spare = left - for_pair
        if spare < 0:
            continue
        # The tiles come to whole sets, so spare wilds are three or none: a set of their own, in any family.
        for spare_family in FAMILIES if spare else (0,):
            given = list(needed)
            given[pair_family or 0] += for_pair
            given[spare_family] += spare
            sizes = [held[0] + given[0], held[1] + given[1], held[2] + given[2], held[3] + given[3]]
            if view.meld_kinds:
                sizes = list(map(add, sizes, view.meld_sizes))
            for group in fixed:
                sizes[group.kind // 9] += len(group.kinds)
            pattern = Pattern("standard", sizes, view.reds, waiting, straight)
            plans.append(StandardPlan(view, pattern, fixed, families, given, pair_family, needs_runs))
    return plans
