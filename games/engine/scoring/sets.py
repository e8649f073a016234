"""Runs, triplets and pairs, and the ways to split one family's tiles into them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from games.engine.scoring.packed import KIND_MASK, ONE, WILDS_NEEDED, lowest, pack
from games.engine.tiles import FAMILIES, HONOURS, NAMES, NORTH, Tile, names_of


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
