"""Counts of tiles packed into one integer, the fewest wilds that make them sets, and the ways to split them so.

A kind takes four bits, so adding two such integers adds their tiles. A *kind set* has only counts of 0 and 1.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct

from games.engine.tiles import FAMILIES, HONOURS, NAMES, NORTH, Tile, names_of

_KIND_BITS = 4
_FAMILY_BITS = 9 * _KIND_BITS
_COUNT_MASK = (1 << _KIND_BITS) - 1
_FAMILY_MASK = (1 << _FAMILY_BITS) - 1
_DOTS, _BAMBOO, _HONOURS = (family * _FAMILY_BITS for family in (1, 2, 3))  # where each family's bits start

ONE: tuple[int, ...] = tuple(1 << _KIND_BITS * tile for tile in range(len(NAMES)))  # by kind: a single tile
KIND_MASK: tuple[int, ...] = tuple(_COUNT_MASK * one for one in ONE)  # by kind: the bits of its count
ONE_OF_EACH = sum(ONE)
ALL_RANKS = sum(ONE[:9])  # one tile of each rank, in the first suit

ByFamily: TypeAlias = tuple[int, int, int, int]


def pack(tiles: Iterable[Tile]) -> int:
    packed = 0
    for tile in tiles:
        packed += ONE[tile]
    return packed


def count(packed: int, tile: Tile) -> int:
    return packed >> _KIND_BITS * tile & _COUNT_MASK


def size(packed: int) -> int:
    """How many tiles, up to 14: a number's remainder by 15 is that of the sum of its hexadecimal digits."""
    return packed % _COUNT_MASK


def lowest(packed: int) -> Tile:
    """The first kind that has a tile."""
    return ((packed & -packed).bit_length() - 1) // _KIND_BITS


def by_family(packed: int) -> ByFamily:
    """Each family's tiles, moved down to the place of the first suit."""
    return packed & _FAMILY_MASK, packed >> _DOTS & _FAMILY_MASK, packed >> _BAMBOO & _FAMILY_MASK, packed >> _HONOURS


def in_suit(ranks: int, suit: int) -> int:
    """Tiles of the first suit, moved up to `suit`."""
    return ranks << _FAMILY_BITS * suit


def ranks_held(packed: int, suit: int) -> int:
    """The kind set of the ranks that `suit` has, in the place of the first suit."""
    held = packed >> _FAMILY_BITS * suit
    return (held | held >> 1 | held >> 2) & ALL_RANKS  # a count is at most 7, so it has three bits


def odd_kinds(packed: int) -> int:
    """The kind set of the kinds with an odd count."""
    return packed & ONE_OF_EACH


def kinds_with_four(packed: int) -> int:
    return odd_kinds(packed >> 2)


def has_near_ranks(ranks: int) -> bool:
    """Whether one suit's kind set has two ranks that are less than 3 apart."""
    return bool(ranks & (ranks >> _KIND_BITS | ranks >> 2 * _KIND_BITS))


def shortfall(families: ByFamily) -> tuple[ByFamily, ByFamily, ByFamily]:
    """For each family: the wilds that it needs for sets, how many more if it has the pair, and its tiles."""
    m, p, s, z = families
    (m0, m1), (p0, p1), (s0, s1), (z0, z1) = _for_suit(m), _for_suit(p), _for_suit(s), _for_honours(z)
    sizes = m % _COUNT_MASK, p % _COUNT_MASK, s % _COUNT_MASK, z % _COUNT_MASK  # `size`, inlined for speed
    return (m0, p0, s0, z0), (m1 - m0, p1 - p0, s1 - s0, z1 - z0), sizes


def _wild_counter(*, runs: bool) -> Callable[[int], tuple[int, int]]:
    (first, second, third), (first_mask, second_mask, third_mask) = ONE[:3], KIND_MASK[:3]

    @lru_cache(maxsize=1 << 16)
    def fewest(packed: int) -> tuple[int, int]:
        if not packed:
            return 0, 2
        alike = packed & first_mask
        if not alike:
            # Where in the suit the tiles lie makes no difference, so all shifts share one answer.
            return fewest(packed >> _KIND_BITS * lowest(packed))
        # The lowest tile is in a triplet, the pair or a run. Each takes what real tiles there are, then wilds.
        gaps = 3 - alike if alike < 3 else 0
        sets, with_pair = fewest(packed - 3 + gaps)
        as_pair = sets + 2 - alike if alike < 3 else fewest(packed - 2)[0]
        sets, with_pair = sets + gaps, min(with_pair + gaps, as_pair)
        if runs and packed & (second_mask | third_mask):
            held = first | (second if packed & second_mask else 0) | (third if packed & third_mask else 0)
            gaps, rest = 3 - held.bit_count(), fewest(packed - held)
            return min(sets, rest[0] + gaps), min(with_pair, rest[1] + gaps)
        return sets, with_pair

    return fewest


_for_suit, _for_honours = _wild_counter(runs=True), _wild_counter(runs=False)
# By family: the fewest wilds that make its tiles into sets, with no pair and with one.
WILDS_NEEDED = (_for_suit, _for_suit, _for_suit, _for_honours)


class Set(Struct, frozen=True, eq=False, gc=False):
    """A concealed group by its kinds, before it is known which of its tiles are wilds. Instances are unique."""

    type: Literal["run", "triplet", "pair"]
    kind: Tile  # the lowest
    kinds: list[Tile]
    names: list[str]
    packed: int
    mask: int  # the bits that its kinds take in packed counts
    order: int  # its place in a reading
    places: list[tuple[int, int, int]]  # from the last tile to the first: its index, and its kind's ONE and KIND_MASK


def _set(group_type: Literal["run", "triplet", "pair"], kinds: list[Tile]) -> Set:
    order = kinds[0] + (len(NAMES) if group_type == "pair" else 0)
    places = [(place, ONE[kind], KIND_MASK[kind]) for place, kind in enumerate(kinds)][::-1]
    mask = sum(KIND_MASK[kind] for kind in set(kinds))
    return Set(group_type, kinds[0], kinds, names_of(kinds), pack(kinds), mask, order, places)


PAIRS = [_set("pair", [kind] * 2) for kind in range(len(NAMES))]
TRIPLETS = [_set("triplet", [kind] * 3) for kind in range(len(NAMES))]
RUNS = {kind: _set("run", [kind, kind + 1, kind + 2]) for kind in range(9 * HONOURS) if kind % 9 < 7}


def splits(family: int, held: int, wilds: int, with_pair: bool) -> list[tuple[Set, ...]]:
    """Every way to make sets of one family's tiles and exactly `wilds` wilds."""
    known: dict[tuple[int, int, bool], list[tuple[Set, ...]]] = {}  # many first sets leave the same tiles

    def ways(held: int, wilds: int, with_pair: bool) -> list[tuple[Set, ...]]:
        if not held and not wilds:
            return [()]
        if (key := (held, wilds, with_pair)) not in known:
            known[key] = [
                (SETS[family][number], *others)
                for number, rest, left, pair_left in _first_sets(family == HONOURS, *key)
                for others in ways(rest, left, pair_left)
            ]
        return known[key]

    return ways(held, wilds, with_pair)


@lru_cache(maxsize=1 << 16)
def first_split(honours: bool, held: int, wilds: int, with_pair: bool) -> tuple[int, ...]:
    """One split, as indices into a family's `SETS` so that the three suits share a cache entry."""
    if not held and not wilds:
        return ()
    number, held, wilds, with_pair = next(_first_sets(honours, held, wilds, with_pair))
    return number, *first_split(honours, held, wilds, with_pair)


def _first_sets(honours: bool, held: int, wilds: int, with_pair: bool) -> Iterator[tuple[int, int, int, bool]]:
    """Each set that can take the lowest tile and leave tiles that can still be split, with what it leaves."""
    wilds_needed = WILDS_NEEDED[HONOURS if honours else 0]
    for number, is_pair, ranks in _OPENINGS[honours][lowest(held) if held else -1]:
        if is_pair and not with_pair:
            continue
        rest, left, pair_left = held, wilds, with_pair and not is_pair
        for rank in ranks:
            if rest & KIND_MASK[rank]:
                rest -= ONE[rank]
            else:
                left -= 1
        if left >= 0 and wilds_needed(rest)[pair_left] <= left:
            yield number, rest, left, pair_left


def _sets_of(family: int) -> list[Set]:
    in_order_tried = [*TRIPLETS, *reversed(RUNS.values()), *PAIRS]
    return [group for group in in_order_tried if group.kind // 9 == family]


def _openings(family: int) -> list[list[tuple[int, bool, list[int]]]]:
    """For each rank, the sets that contain it. The last entry lists the sets that wilds alone can form (T3)."""
    options = {
        group: (number, group.type == "pair", [kind % 9 for kind in group.kinds])
        for number, group in enumerate(SETS[family])
    }
    holding = [[options[group] for group in options if 9 * family + rank in group.kinds] for rank in range(9)]
    return [*holding, [options[group] for group in options if group.kind <= NORTH]]


SETS = [_sets_of(family) for family in FAMILIES]
_OPENINGS = {False: _openings(0), True: _openings(HONOURS)}
