"""Counts of tiles packed into one integer, four bits a kind, and the fewest wilds that make them sets."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeAlias

from games.engine.tiles import NAMES, Tile

ONE: tuple[int, ...] = tuple(1 << 4 * tile for tile in range(len(NAMES)))
ONE_OF_EACH = sum(ONE)
_FAMILY = (1 << 36) - 1

ByFamily: TypeAlias = tuple[int, int, int, int]


def pack(tiles: Iterable[Tile]) -> int:
    packed = 0
    for tile in tiles:
        packed += ONE[tile]
    return packed


def count(packed: int, tile: Tile) -> int:
    return packed >> 4 * tile & 15


def size(packed: int) -> int:
    """How many tiles, up to 14: a number's remainder by 15 is that of the sum of its hexadecimal digits."""
    return packed % 15


def lowest(packed: int) -> int:
    return ((packed & -packed).bit_length() - 1) >> 2


def by_family(packed: int) -> ByFamily:
    return packed & _FAMILY, packed >> 36 & _FAMILY, packed >> 72 & _FAMILY, packed >> 108


def shortfall(families: ByFamily) -> tuple[ByFamily, ByFamily, ByFamily]:
    """For each family: the wilds that it needs for sets, how many more if it has the pair, and its tiles."""
    m, p, s, z = families
    (m0, m1), (p0, p1), (s0, s1), (z0, z1) = _in_suit(m), _in_suit(p), _in_suit(s), _in_honours(z)
    return (m0, p0, s0, z0), (m1 - m0, p1 - p0, s1 - s0, z1 - z0), (m % 15, p % 15, s % 15, z % 15)


def _wild_counter(*, runs: bool) -> Callable[[int], tuple[int, int]]:
    @lru_cache(maxsize=1 << 16)
    def fewest(packed: int) -> tuple[int, int]:
        if not packed:
            return 0, 2
        alike = packed & 15
        if not alike:
            # Where in the suit the tiles lie makes no difference, so all shifts share one answer.
            return fewest(packed >> 4 * lowest(packed))
        # The lowest tile is in a triplet, the pair or a run. Each takes what real tiles there are, then wilds.
        gaps = 3 - alike if alike < 3 else 0
        sets, with_pair = fewest(packed - 3 + gaps)
        as_pair = sets + 2 - alike if alike < 3 else fewest(packed - 2)[0]
        sets, with_pair = sets + gaps, min(with_pair + gaps, as_pair)
        if runs and packed & 0xFF0:
            held = 1 | (0x10 if packed & 0xF0 else 0) | (0x100 if packed & 0xF00 else 0)
            gaps, rest = 3 - held.bit_count(), fewest(packed - held)
            return min(sets, rest[0] + gaps), min(with_pair, rest[1] + gaps)
        return sets, with_pair

    return fewest


_in_suit, _in_honours = _wild_counter(runs=True), _wild_counter(runs=False)
# By family: the fewest wilds that make its tiles into sets, with no pair and with one.
WILDS_NEEDED = (_in_suit, _in_suit, _in_suit, _in_honours)
