"""Runs, triplets and pairs, and the ways to split one family's tiles into them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from games.engine.scoring.packed import ONE, lowest, pack, wilds_needed
from games.engine.tiles import FAMILIES, HONOURS, NAMES, NORTH, Tile, names_of


class Set(Struct, frozen=True, eq=False, gc=False):
    """A concealed group by its kinds, before it is known which of its tiles are wilds. Each exists once."""

    type: Literal["run", "triplet", "pair"]
    kind: Tile  # the lowest
    kinds: list[Tile]
    names: list[str]
    packed: int
    mask: int  # the bits that its kinds take in packed counts
    order: int  # its place in a reading


def _set(group_type: Literal["run", "triplet", "pair"], kinds: list[Tile]) -> Set:
    order = kinds[0] + (len(NAMES) if group_type == "pair" else 0)
    return Set(group_type, kinds[0], kinds, names_of(kinds), pack(kinds), 15 * pack(list(set(kinds))), order)


PAIRS = [_set("pair", [kind] * 2) for kind in range(len(NAMES))]
TRIPLETS = [_set("triplet", [kind] * 3) for kind in range(len(NAMES))]
RUNS = {kind: _set("run", [kind, kind + 1, kind + 2]) for kind in range(9 * HONOURS) if kind % 9 < 7}


def splits(family: int, held: int, wilds: int, with_pair: bool) -> Iterator[tuple[Set, ...]]:
    """Every way to make sets of one family's tiles and exactly `wilds` wilds."""
    if not held and not wilds:
        yield ()
        return
    for group, rest, left, pair_left in _first_sets(family, held, wilds, with_pair):
        for others in splits(family, rest, left, pair_left):
            yield group, *others


@lru_cache(maxsize=1 << 16)
def first_split(family: int, held: int, wilds: int, with_pair: bool) -> tuple[Set, ...]:
    if not held and not wilds:
        return ()
    group, held, wilds, with_pair = next(_first_sets(family, held, wilds, with_pair))
    return group, *first_split(family, held, wilds, with_pair)


def _first_sets(family: int, held: int, wilds: int, with_pair: bool) -> Iterator[tuple[Set, int, int, bool]]:
    """Each set that can take the lowest tile, with what it leaves: tiles that can still be split."""
    for group, slots in _OPENINGS[family][lowest(held) if held else -1]:
        pair_left = with_pair
        if group.type == "pair":
            if not with_pair:
                continue
            pair_left = False
        rest, left = held, wilds
        for one in slots:
            if rest & 15 * one:
                rest -= one
            else:
                left -= 1
        if left >= 0 and wilds_needed(family, rest)[pair_left] <= left:
            yield group, rest, left, pair_left


def _openings(family: int) -> list[list[tuple[Set, list[int]]]]:
    """For each rank the sets that hold it, and last those that wilds alone may be (T3: never a bonus tile)."""
    kinds = [kind for kind in range(len(NAMES)) if kind // 9 == family]
    sets = [TRIPLETS[kind] for kind in kinds] + [RUNS[kind] for kind in reversed(kinds) if kind in RUNS]
    sets += [PAIRS[kind] for kind in kinds]
    options = [(group, [ONE[kind % 9] for kind in group.kinds]) for group in sets]
    holding = [[option for option in options if kind in option[0].kinds] for kind in kinds]
    return [*holding, [option for option in options if option[0].kind <= NORTH]]


_OPENINGS = [_openings(family) for family in FAMILIES]
