"""Breaking the wall, dealing, and the order in which tiles are drawn (W1 to W5, Z2)."""

from collections import deque
from collections.abc import Callable
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from games.engine.tiles import Tile

STACKS = 68
DEALT = 53
_FIRST_STACK = (0, 51, 34, 17)  # W1, by seat


class Wall:
    """The tiles still to be drawn, from a wall whose order is known."""

    __slots__ = ("_places", "_stacked", "_tiles")

    def __init__(self, tiles: list[Tile], places: deque[int], *, stacked: bool) -> None:
        self._tiles = tiles
        self._places = places
        self._stacked = stacked

    def __copy__(self) -> "Wall":
        return Wall(self._tiles, self._places.copy(), stacked=self._stacked)

    def peek(self, replacement: bool) -> Tile:
        return self._tiles[self._places[self._back() if replacement else 0]]

    def take(self, replacement: bool) -> None:
        del self._places[self._back() if replacement else 0]

    def _back(self) -> int:
        places = self._places
        top_is_there = self._stacked and len(places) > 1 and places[-1] // 2 == places[-2] // 2
        return -2 if top_is_there else -1  # W4


class Deal(NamedTuple):
    hands: list[list[Tile]]
    indicator: Tile | None = None
    wall: Wall | None = None


def break_wall(tiles: list[Tile], dice: list[list[int]], dealer: int, *, count_both_rolls: bool) -> Deal:
    first_throw, second_throw = sum(dice[0]), sum(dice[1])
    first = _FIRST_STACK[(dealer + first_throw - 1) % 4]  # W2
    start = 2 * ((first + first_throw + second_throw) % STACKS)
    turned_up = 2 * ((first + second_throw + (first_throw if count_both_rolls else 0) - 1) % STACKS)  # W3
    takers, left = _dealing(start, turned_up, dealer)
    return Deal([list(take(tiles)) for take in takers], tiles[turned_up], Wall(tiles, left.copy(), stacked=True))


@cache
def _dealing(start: int, turned_up: int, dealer: int) -> tuple[list[Callable[[list[Tile]], Any]], deque[int]]:
    """What takes each seat's tiles from a wall, and the places left. Dice allow under a thousand of these."""
    places = [*range(start, 2 * STACKS), *range(start)]
    places.remove(turned_up)
    return [itemgetter(*taken) for taken in deal_hands(places[:DEALT], dealer)], deque(places[DEALT:])


def deal_hands(tiles: list[Tile], dealer: int) -> list[list[Tile]]:
    """W5, from the first 53 tiles in the order they are drawn."""
    hands = [
        [*tiles[at : at + 4], *tiles[at + 16 : at + 20], *tiles[at + 32 : at + 36], tiles[48 + at // 4]]
        for at in (0, 4, 8, 12)
    ]
    hands[0].append(tiles[DEALT - 1])
    return [hands[(seat - dealer) % 4] for seat in range(4)]
