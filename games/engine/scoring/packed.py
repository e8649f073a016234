"""Counts of tiles packed into one integer, four bits a kind, and the fewest wilds that make them sets.

Adding two such integers adds their tiles. A *kind set* is a packed integer whose counts are all 0 or 1.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeAlias

from games.engine.tiles import NAMES, Tile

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
