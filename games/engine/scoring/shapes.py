"""Every pattern in which a hand makes a winning shape (H1 to H4), and the real tiles of a chosen one.

No kind is ever tried for a wild. Each way to read the red dragons (T5) leaves plain tiles and a number of wilds. Each
family needs a known number of wilds, and the spare ones are shared out. A wait or a straight is tested by taking its
tiles out first. Sets are only laid out for a pattern that scoring has chosen.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from operator import add, attrgetter
from typing import TypeAlias

from msgspec import Struct

from games.engine.scoring.holding import Holding
from games.engine.scoring.sets import (
    ALL_RANKS,
    KIND_MASK,
    ONE,
    PAIRS,
    RUNS,
    SETS,
    Set,
    by_family,
    count,
    first_split,
    has_near_ranks,
    in_suit,
    lowest,
    odd_kinds,
    pack,
    ranks_held,
    shortfall,
    size,
    splits,
)
from games.engine.tiles import EAST, FAMILIES, HONOURS, NAMES, RED, Tile
from games.engine.verdict import Group, Reading, Shape


class DragonReading(Struct, gc=False):
    plain: int  # packed concealed tiles that are not wild, by the kind they are read as
    wilds: int
    meld_kinds: list[Tile]
    meld_sizes: list[int]  # tiles of each family in the melds
    reds: int  # real red dragons read as such, melds included
    waits: tuple[Tile, ...]  # the kinds that a winning tile, if not wild, can be read as
    won_on_wild: bool

    def waiting_pair(self, sets: Sequence[Set]) -> Set | None:
        """The pair that is the winning tile with a wild held before it, if `sets` can have one."""
        for group in sets:
            if group.type == "pair" and (self.won_on_wild or group.kind in self.waits):
                wilds = sum([other.packed for other in sets]) - self.plain
                if count(wilds, group.kind) > self.won_on_wild:
                    return group
        return None


class Pattern(Struct, gc=False):
    """All that scoring can tell apart between readings of one hand."""

    shape: Shape
    sizes: list[int]  # tiles of each family, melds included
    reds: int
    any_tile_wait: bool = False
    straight: bool = False


def views(holding: Holding) -> list[DragonReading]:
    wild, red_stands_in = holding.roles.wild, holding.roles.red_stands_in
    wilds = holding.tiles.count(wild)
    packed = pack(holding.tiles) - wilds * ONE[wild]
    held = holding.tiles.count(RED) if red_stands_in else 0
    melded = holding.copies(RED) - held if red_stands_in and holding.melds else 0
    winning = holding.winning_tile
    waits: tuple[Tile, ...] = () if winning is None or winning == wild else (winning,)
    if not held and not holding.melds:
        return [DragonReading(packed, wilds, [], [0, 0, 0, 0], 0, waits, winning == wild)]
    found = []
    for meld_read_as in (RED, wild) if melded else (RED,):
        kinds, sizes = [], [0, 0, 0, 0]
        for meld in holding.melds:
            kinds.append(meld_read_as if meld.tile == RED else meld.tile)
            sizes[kinds[-1] // 9] += meld.size
        for standing_in in range(held + 1):
            if winning == RED and held:
                waits = (RED,) * (standing_in < held) + (wild,) * (standing_in > 0)
            plain = packed + standing_in * (ONE[wild] - ONE[RED])
            reds = held - standing_in + (melded if meld_read_as == RED else 0)
            found.append(DragonReading(plain, wilds, kinds, sizes, reds, waits, winning == wild))
    return found


class StandardPlan(Struct, gc=False):
    """Which family gets how many wilds and the pair, after `fixed` sets are taken out."""

    view: DragonReading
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


def standard_plans(view: DragonReading, needs_runs: bool) -> list[StandardPlan]:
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


def _may_run_through(view: DragonReading, suit: int) -> bool:
    return ranks_held(view.plain, suit).bit_count() + view.wilds + len(view.meld_kinds) >= 9


def _waiting_kinds(view: DragonReading, plans: list[StandardPlan], long_suits: list[int]) -> list[Tile]:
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
    view: DragonReading, plain: int, wilds: int, fixed: list[Set], needs_runs: bool, suit: int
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
    view: DragonReading, plain: int, wilds: int, fixed: list[Set], needs_runs: bool, straight: bool = False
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


class ShapeRules(Struct, frozen=True):
    seven_pairs: bool = True
    thirteen_scattered: bool = False
    all_honours_any_shape: bool = False
    straight_needs_runs: bool = False


class ReadyPlan(Struct, gc=False):
    """A pattern whose sets are known already. A shape of loose tiles has none."""

    view: DragonReading
    pattern: Pattern
    sets: list[Set]

    def any_layout(self) -> list[Set]:
        return self.sets

    exact_layout = any_layout


ShapePlan: TypeAlias = StandardPlan | ReadyPlan


def find_plans(holding: Holding, rules: ShapeRules) -> list[ShapePlan]:
    holds_bonus = holding.roles.bonus in holding.tiles
    plans: list[ShapePlan] = []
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


def _seven_pairs(view: DragonReading) -> list[ReadyPlan]:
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


_PAIRS_LAST = attrgetter("order")


def build_reading(holding: Holding, plan: ShapePlan, sets: list[Set]) -> Reading:
    groups = _grouped(holding, plan, sets) if sets else [_loose(holding, plan)]
    for place, meld in enumerate(holding.melds):
        read_as = NAMES[plan.view.meld_kinds[place]]
        groups.append(Group(meld.type, [NAMES[meld.tile]] * meld.size, [read_as] * meld.size))
    return Reading(plan.pattern.shape, groups)


def _grouped(holding: Holding, plan: ShapePlan, sets: list[Set]) -> list[Group]:
    wild, view = holding.roles.wild, plan.view
    wilds = 0  # the kinds that they stand for, packed
    if view.wilds:
        for group in sets:
            wilds += group.packed
        wilds -= view.plain
    sets = sorted(sets, key=_PAIRS_LAST)
    last = []
    if plan.pattern.any_tile_wait and holding.winning_tile is not None and (pair := view.waiting_pair(sets)):
        sets.remove(pair)
        wilds -= (1 + view.won_on_wild) * ONE[pair.kind]
        last.append(Group("pair", [NAMES[holding.winning_tile], NAMES[wild]], [*pair.names]))
    groups = []
    for group in sets:
        tiles = group.names.copy()
        if wild in group.kinds:
            tiles = [NAMES[RED if kind == wild else kind] for kind in group.kinds]  # T5
        if wilds and wilds & group.mask:
            for place, one, bits in group.places:
                if wilds & bits:
                    wilds -= one
                    tiles[place] = NAMES[wild]
        groups.append(Group(group.type, tiles, [*group.names]))
    return groups + last


def _loose(holding: Holding, plan: ShapePlan) -> Group:
    wild, view = holding.roles.wild, plan.view
    kinds = [kind for kind in range(len(NAMES)) for _ in range(count(view.plain, kind))]
    tiles = [NAMES[RED if kind == wild else kind] for kind in kinds] + [NAMES[wild]] * view.wilds
    wild_as = None if plan.pattern.shape == "thirteen_scattered" else NAMES[EAST]
    return Group("loose", tiles, [*(NAMES[kind] for kind in kinds), *[wild_as] * view.wilds])
