"""Breaking Zongyang's wall (W1 to W3), and the wild that its indicator sets (T2)."""

from collections import deque
from collections.abc import Callable
from functools import cache
from operator import itemgetter
from typing import Any

from games.engine.tiles import EAST, GREEN, RED, Roles, Tile
from games.engine.wall import DEALT, Deal, Wall, deal_hands

STACKS = 68
_FIRST_STACK = (0, 51, 34, 17)  # W1, by seat


def roles_for(indicator: Tile) -> Roles:
    first, size = (RED, 3) if indicator >= RED else (EAST, 4) if indicator >= EAST else (indicator // 9 * 9, 9)
    wild = first + (indicator - first + 1) % size  # T2
    return Roles(wild, RED if wild == GREEN else GREEN, wild not in (RED, GREEN), indicator)  # T6


def break_wall(tiles: list[Tile], dice: list[list[int]], dealer: int, *, count_both_rolls: bool) -> Deal:
    first_throw, second_throw = sum(dice[0]), sum(dice[1])
    first = _FIRST_STACK[(dealer + first_throw - 1) % 4]  # W2
    start = 2 * ((first + first_throw + second_throw) % STACKS)
    turned_up = 2 * ((first + second_throw + (first_throw if count_both_rolls else 0) - 1) % STACKS)  # W3
    takers, left = _dealing(start, turned_up, dealer)
    return Deal([list(take(tiles)) for take in takers], tiles[turned_up], Wall(tiles, left.copy(), stacked=True))


@cache
def _dealing(start: int, turned_up: int, dealer: int) -> tuple[list[Callable[[list[Tile]], Any]], deque[int]]:
    """A getter for each seat's tiles, and the places left to draw. The dice allow under a thousand cases."""
    places = [*range(start, 2 * STACKS), *range(start)]
    places.remove(turned_up)
    return [itemgetter(*taken) for taken in deal_hands(places[:DEALT], dealer)], deque(places[DEALT:])
