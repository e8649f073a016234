"""Counts of tiles packed into one integer, four bits a kind, and the fewest wilds that make them sets."""

from functools import lru_cache

from games.engine.tiles import HONOURS, NAMES, Tile

ONE: tuple[int, ...] = tuple(1 << 4 * tile for tile in range(len(NAMES)))
ONE_OF_EACH = sum(ONE)
_FAMILY = (1 << 36) - 1


def pack(tiles: list[Tile]) -> int:
    return sum([ONE[tile] for tile in tiles])


def count(packed: int, tile: Tile) -> int:
    return packed >> 4 * tile & 15


def size(packed: int) -> int:
    """How many tiles, up to 14: a number's remainder by 15 is that of the sum of its hexadecimal digits."""
    return packed % 15


def lowest(packed: int) -> int:
    return ((packed & -packed).bit_length() - 1) >> 2


def by_family(packed: int) -> tuple[int, int, int, int]:
    return packed & _FAMILY, packed >> 36 & _FAMILY, packed >> 72 & _FAMILY, packed >> 108


def wilds_needed(family: int, packed: int, with_pair: bool) -> int:
    """The fewest wilds that make one family's tiles into sets, and one pair if `with_pair`."""
    return _fewest(packed, with_pair, family != HONOURS)


@lru_cache(maxsize=1 << 17)
def _fewest(packed: int, with_pair: bool, runs: bool) -> int:
    if not packed:
        return 2 if with_pair else 0
    if not packed & 15:
        # Where in the suit the tiles lie makes no difference, so all shifts share one answer.
        return _fewest(packed >> 4 * lowest(packed), with_pair, runs)
    alike = min(packed & 15, 3)
    best = 3 - alike + _fewest(packed - alike, with_pair, runs)
    if with_pair and best:
        alike = min(alike, 2)
        best = min(best, 2 - alike + _fewest(packed - alike, False, runs))
    if runs and best and packed & 0xFF0:
        held = 1 | (0x10 if packed & 0xF0 else 0) | (0x100 if packed & 0xF00 else 0)
        best = min(best, 3 - held.bit_count() + _fewest(packed - held, with_pair, runs))
    return best
