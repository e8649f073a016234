"""How far a hand is from a winning shape, and which draws bring it nearer (E1, E2).

A shape *keeps* some of the hand's tiles and *lacks* the rest of its 14. Wilds are always kept, so the distance follows
from the most plain tiles that any shape keeps. A draw is useful exactly when one of those best shapes lacks it.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import combinations
from typing import NamedTuple, TypeAlias

from games.engine.scoring.holding import HAND_SIZE, Holding
from games.engine.scoring.sets import (
    ALL_RANKS,
    KIND_MASK,
    ONE,
    ONE_OF_EACH,
    SETS,
    by_family,
    count,
    in_suit,
    lowest,
    odd_kinds,
    ranks_held,
    size,
)
from games.engine.scoring.shapes import ShapeRules, views
from games.engine.tiles import FAMILIES, HONOURS, NAMES, RED, Tile

Families: TypeAlias = tuple[int, ...]  # those that a shape may use
ANY_SUITS: tuple[Families, ...] = (tuple(FAMILIES),)
TWO_SUITS = tuple((*suits, HONOURS) for suits in combinations(range(HONOURS), 2))  # H5

_Fit: TypeAlias = tuple[int, int]  # the most tiles kept, and the kind set that the ways to keep so many lack
_Fits: TypeAlias = tuple[_Fit, ...]  # for 0 to 4 sets without and with the pair, at `2 * sets + pair`
_SLOTS = range(10)
_PARTS = [[(one, slot - one) for one in range(slot + 1) if one % 2 <= slot % 2] for slot in _SLOTS]
_APART = [
    sum(ONE[rank] for rank in ranks)
    for length in (1, 2, 3)
    for ranks in combinations(range(9), length)
    if all(high - low >= 3 for low, high in combinations(ranks, 2))
]


class Goal(NamedTuple):
    """The shapes to measure against, and the choices of families that they may be made of."""

    shapes: ShapeRules
    families: tuple[Families, ...]
    standard: bool = True


class Reach(NamedTuple):
    distance: int | None  # None if the melds rule the goal out
    useful: list[Tile]  # for a hand of 13


def reach(hand: Holding, goal: Goal) -> Reach:
    roles = hand.roles
    melded = {meld.tile // 9 for meld in hand.melds}
    choices = [families for families in goal.families if melded.issubset(families)]
    kept, lacking = _best(fit for families in choices for fit in _shapes(hand, goal, families))
    if kept < 0:
        return Reach(None, [])
    if roles.red_stands_in and lacking & ONE[roles.wild]:  # T5
        lacking |= ONE[RED]
    lacking |= ONE[roles.wild]
    distance = HAND_SIZE - 3 * len(hand.melds) - hand.tiles.count(roles.wild) - kept
    return Reach(distance, [tile for tile in range(len(NAMES)) if lacking & ONE[tile]])


def _shapes(hand: Holding, goal: Goal, families: Families) -> Iterator[_Fit]:
    usable = sum(in_suit(ALL_RANKS, family) for family in families) & ONE_OF_EACH
    in_sets = usable if hand.roles.bonus is None else usable & ~ONE[hand.roles.bonus]  # T4
    for view in views(hand):
        plain = view.plain & in_sets * KIND_MASK[0]
        if goal.standard:
            kept, lacking = _standard(plain, families, 2 * (4 - len(hand.melds)) + 1)
            yield kept, lacking & in_sets
        if goal.shapes.seven_pairs and not hand.melds:
            singles = odd_kinds(plain)
            pairs = size(plain - singles) // 2
            spare = 7 - pairs - size(singles)
            yield 2 * pairs + min(size(singles), 7 - pairs), in_sets if spare > 0 else singles
        if goal.shapes.thirteen_scattered and not hand.melds:
            fits = [_scattered(ranks_held(view.plain, family), family) for family in families]
            yield sum(kept for kept, _ in fits), sum(lacking for _, lacking in fits) & usable
        if goal.shapes.all_honours_any_shape and all(meld.tile // 9 == HONOURS for meld in hand.melds):
            yield size(by_family(plain)[HONOURS]), in_sets & in_suit(ALL_RANKS, HONOURS)


def _best(fits: Iterable[_Fit]) -> _Fit:
    most, kinds = -1, 0
    for kept, lacking in fits:
        if kept > most:
            most, kinds = kept, lacking
        elif kept == most:
            kinds |= lacking
    return most, kinds


def _standard(plain: int, families: Families, slot: int) -> _Fit:
    held = by_family(plain)
    *others, last = (_placed(held[family], family) for family in families)
    return _shared(reduce(_joined, others), last, slot) if others else last[slot]


def _shared(one: _Fits, other: _Fits, slot: int) -> _Fit:
    return _best([(one[here][0] + other[there][0], one[here][1] | other[there][1]) for here, there in _PARTS[slot]])


@lru_cache(maxsize=256)
def _joined(one: _Fits, other: _Fits) -> _Fits:
    return tuple(_shared(one, other, slot) for slot in _SLOTS)


@lru_cache(maxsize=256)
def _placed(held: int, family: int) -> _Fits:
    return tuple((kept, in_suit(lacking, family)) for kept, lacking in _family_fits(held, family == HONOURS))


@lru_cache(maxsize=1 << 12)
def _family_fits(held: int, honours: bool) -> _Fits:
    """The lowest tile is swapped out, or else in a group that takes whichever of its tiles are held."""
    if not held:
        return tuple((0, ALL_RANKS if slot else 0) for slot in _SLOTS)
    rank = lowest(held)
    options = [[fit] for fit in _family_fits(held & ~KIND_MASK[rank], honours)]
    for slots, ranks in _GROUPS[honours][rank]:
        rest, missing = held, 0
        for each in ranks:
            if count(rest, each):
                rest -= ONE[each]
            else:
                missing |= ONE[each]
        taken, fits = size(held - rest), _family_fits(rest, honours)
        for slot in range(slots, len(_SLOTS), 3 - slots):  # only an odd slot has room for the pair
            kept, lacking = fits[slot - slots]
            options[slot].append((kept + taken, lacking | missing))
    return tuple(map(_best, options))


def _groups(family: int) -> list[list[tuple[int, list[int]]]]:
    """For each rank, the groups that have it: how many slots each takes, and its ranks."""
    groups = [(1 if group.type == "pair" else 2, [kind % 9 for kind in group.kinds]) for group in SETS[family]]
    return [[group for group in groups if rank in group[1]] for rank in range(9)]


_GROUPS = {False: _groups(0), True: _groups(HONOURS)}


@lru_cache(maxsize=2048)
def _scattered(ranks: int, family: int) -> _Fit:
    layouts = [ALL_RANKS] if family == HONOURS else _APART  # H3
    return _best(((ranks & layout).bit_count(), in_suit(layout & ~ranks, family)) for layout in layouts)
