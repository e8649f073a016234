"""Dealing, and the order in which tiles are drawn (W4, W5, Z2)."""

from collections import deque
from typing import NamedTuple

from games.engine.tiles import Tile

DEALT = 53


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


def deal_hands(tiles: list[Tile], dealer: int) -> list[list[Tile]]:
    """W5, from the first 53 tiles in the order they are drawn."""
    hands = [
        [*tiles[at : at + 4], *tiles[at + 16 : at + 20], *tiles[at + 32 : at + 36], tiles[48 + at // 4]]
        for at in (0, 4, 8, 12)
    ]
    hands[0].append(tiles[DEALT - 1])
    return [hands[(seat - dealer) % 4] for seat in range(4)]
