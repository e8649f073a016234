"""The 34 kinds of tile (T1), numbered 0 to 33, and the parts they play in a hand (T2 to T6)."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

Tile: TypeAlias = int

SUITS = "mps"
NAMES: tuple[str, ...] = (*(f"{rank}{suit}" for suit in SUITS for rank in range(1, 10)), *"ESWNCFP")
TILES: dict[str, Tile] = {name: tile for tile, name in enumerate(NAMES)}
# B1: a tile that nobody saw. It is no kind, so it has no place in `NAMES` or in a list of counts.
UNSEEN = "?"
UNSEEN_TILE: Tile = len(NAMES)
_NAMES_AND_UNSEEN = (*NAMES, UNSEEN)
EAST, SOUTH, WEST, NORTH, RED, GREEN, WHITE = range(27, 34)
COPIES = 4
_POSSIBLE_COUNTS = frozenset(range(COPIES + 1))
SEATS = range(4)

# A tile's family is `tile // 9`: one of the three suits, or the honours.
HONOURS = 3
FAMILIES = range(4)


class Roles(Struct, frozen=True):
    """Which kinds are special in one hand."""

    wild: Tile
    bonus: Tile | None
    red_stands_in: bool
    indicator: Tile | None


def names_of(tiles: Iterable[Tile]) -> list[str]:
    return [_NAMES_AND_UNSEEN[tile] for tile in tiles]


def count_tiles(tiles: Iterable[Tile]) -> list[int]:
    counts = [0] * len(NAMES)
    for tile in tiles:
        counts[tile] += 1
    return counts


def list_tiles(counts: list[int]) -> list[Tile]:
    return [tile for tile, count in enumerate(counts) if count for _ in range(count)]


def fifth_copy(counts: list[int]) -> Tile | None:
    return None if _POSSIBLE_COUNTS.issuperset(counts) else counts.index(max(counts))


def short_notation(names: Iterable[str]) -> str:
    """Writes ["1m", "2m", "E"] as "12m E"."""
    words: list[str] = []
    for name in names:
        last = words[-1] if words else ""
        if len(name) == 2 and last.endswith(name[1]):
            words[-1] = last[:-1] + name
        elif len(name) == 1 and last.isalpha():
            words[-1] += name
        else:
            words.append(name)
    return " ".join(words)
