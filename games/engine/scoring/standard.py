"""H1: four sets and a pair.

No kind is ever tried for a wild. Each family needs a known number of wilds, and the spare ones are shared out. A wait
or a straight is tested by taking its tiles out first. Sets are only laid out for a pattern that scoring has chosen.
"""

from collections.abc import Iterator

from msgspec import Struct

from games.engine.scoring.packed import ONE, by_family, count, lowest, size, wilds_needed
from games.engine.scoring.views import Pattern, Set, View, kinds_of
from games.engine.tiles import FAMILIES, HONOURS, Tile

_ALL_RANKS = 0x111111111


class StandardPlan(Struct, gc=False):
    """Which family gets how many wilds and the pair, after `fixed` sets are taken out."""

    view: View
    pattern: Pattern
    fixed: list[Set]
    families: tuple[int, ...]
    wilds: list[int]
    pair_family: int | None
    needs_runs: bool

    def lay_out(self) -> list[Set] | None:
        """Sets with just this pattern. None where every grouping also has a wait or a straight."""
        pattern = self.pattern
        for sets in self._groupings(0, self.fixed):
            if not pattern.any_tile_wait and self.view.wilds and self.view.waiting_pair(sets):
                continue
            if pattern.straight is not None or max(pattern.sizes) < 9 or not self._has_straight(sets):
                return sets
        return None

    def _groupings(self, first: int, sets: list[Set]) -> Iterator[list[Set]]:
        for family in range(first, len(FAMILIES)):
            if self.families[family] or self.wilds[family]:
                for more in _split(family, self.families[family], self.wilds[family], family == self.pair_family):
                    yield from self._groupings(family + 1, sets + more)
                return
        yield sets

    def _has_straight(self, sets: list[Set]) -> bool:
        if self.needs_runs:
            return any(all(("run", first + rank) in sets for rank in (0, 3, 6)) for first in (0, 9, 18))
        kinds = {kind for group in sets for kind in kinds_of(group)}.union(self.view.meld_kinds)
        return any(kinds.issuperset(range(first, first + 9)) for first in (0, 9, 18))


def standard_plans(view: View, needs_runs: bool) -> list[StandardPlan]:
    plans = _share_wilds(view, view.plain, view.wilds, [], needs_runs)
    if not plans:
        return plans
    long_suits = {suit for plan in plans for suit in range(3) if plan.pattern.sizes[suit] >= 9}
    starts: list[tuple[int, int, list[Set]]] = [(view.plain, view.wilds, [])]
    if view.won_on_wild and view.wilds > 1:
        starts += [(view.plain, view.wilds - 2, [("pair", kind)]) for kind in _kinds_for_two_wilds(view, long_suits)]
    elif view.wilds:
        starts += [(view.plain - ONE[kind], view.wilds - 1, [("pair", kind)]) for kind in view.waits]
    for plain, wilds, fixed in starts:
        if fixed:
            plans += _share_wilds(view, plain, wilds, fixed, needs_runs)
        for suit in long_suits:
            plans += _straight_plans(view, plain, wilds, fixed, needs_runs, suit)
    return plans


def _kinds_for_two_wilds(view: View, long_suits: set[int]) -> list[Tile]:
    """One kind for each family, best one that it has already, and each rank that a straight could use."""
    kinds = [9 * family + (lowest(held) if held else 0) for family, held in enumerate(by_family(view.plain))]
    return kinds + [
        kind for suit in long_suits for kind in range(9 * suit, 9 * suit + 9) if not count(view.plain, kind)
    ]


def _straight_plans(
    view: View, plain: int, wilds: int, fixed: list[Set], needs_runs: bool, suit: int
) -> list[StandardPlan]:
    ranks = range(9 * suit, 9 * suit + 9)
    elsewhere = [] if needs_runs else [*view.meld_kinds, *(kind for _, kind in fixed)]
    missing = [ONE[kind] for kind in ranks if not plain >> 4 * kind & 15 and kind not in elsewhere]
    if len(missing) > wilds:
        return []
    plain += sum(missing)
    if needs_runs:
        plain -= _ALL_RANKS << 36 * suit
        fixed = [*fixed, *(("run", kind) for kind in ranks[::3])]
    return _share_wilds(view, plain, wilds - len(missing), fixed, needs_runs, suit)


def _share_wilds(
    view: View, plain: int, wilds: int, fixed: list[Set], needs_runs: bool, straight: int | None = None
) -> list[StandardPlan]:
    families = by_family(plain)
    waiting = bool(fixed) and fixed[0][0] == "pair"
    needed = [wilds_needed(family, held, False) if held else 0 for family, held in enumerate(families)]
    left = wilds - sum(needed)
    plans = []
    for pair_family in (None,) if waiting else FAMILIES:
        shares, spare = needed, left
        if pair_family is not None:
            if left < -1:  # a pair saves one wild at most
                break
            shares = needed.copy()
            shares[pair_family] = wilds_needed(pair_family, families[pair_family], True)
            spare = wilds - sum(shares)
        if spare < 0:
            continue
        # The tiles come to whole sets, so spare wilds are three or none: a set of their own, in any family.
        for lucky in FAMILIES if spare else (0,):
            given = shares.copy()
            given[lucky] += spare
            sizes = [size(families[family]) + given[family] + view.meld_sizes[family] for family in FAMILIES]
            for group_type, kind in fixed:
                sizes[kind // 9] += 2 if group_type == "pair" else 3
            pattern = Pattern("standard", tuple(sizes), view.reds, waiting, straight)
            plans.append(StandardPlan(view, pattern, fixed, families, given, pair_family, needs_runs))
    return plans


def _split(family: int, held: int, wilds: int, with_pair: bool) -> Iterator[list[Set]]:
    """Every way to make sets of one family's tiles and exactly `wilds` wilds."""
    if not held and not wilds:
        yield []
        return
    for group, slots in _OPENINGS[family][lowest(held) if held else -1]:
        is_pair = group[0] == "pair"
        if is_pair and not with_pair:
            continue
        rest, left = held, wilds
        for one in slots:
            if rest & 15 * one:
                rest -= one
            else:
                left -= 1
        if left >= 0 and wilds_needed(family, rest, with_pair and not is_pair) <= left:
            for others in _split(family, rest, left, with_pair and not is_pair):
                yield [group, *others]


def _openings(family: int) -> list[list[tuple[Set, list[int]]]]:
    """For each rank the sets that hold it, and last those that wilds alone may be (T3: never a bonus tile)."""
    first = 9 * family
    ranks = range(7 if family == HONOURS else 9)
    sets: list[Set] = [("triplet", first + rank) for rank in ranks]
    sets += [("run", first + rank) for rank in reversed(range(7)) if family != HONOURS]
    sets += [("pair", first + rank) for rank in ranks]
    options = [(group, [ONE[kind - first] for kind in kinds_of(group)]) for group in sets]
    holding = [[option for option in options if ONE[rank] in option[1]] for rank in ranks]
    return [*holding, [option for option in options if family != HONOURS or option[0][1] < first + 4]]


_OPENINGS = [_openings(family) for family in FAMILIES]
