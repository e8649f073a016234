"""Putting rows in the order of play, and joining those that make up one game."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any

from replays.imports.sheets.cells import fold
from replays.imports.sheets.layouts import MAX_PLAYERS
from replays.imports.sheets.rows import Role, Row

SEATS = 4


def join_players(rows: Sequence[Row], *, start: int, hands: bool) -> list[Row]:
    """A long layout's rows as one for each game (or hand). They need not be next to each other."""
    groups: dict[Hashable, list[Row]] = {}
    # Where each player sends in their own figure, a time tells no games apart.
    is_timed = 2 * len({(row.when.day, row.when.clock) for row in rows}) <= len(rows)
    for row in rows:
        if row.scores or row.fault:
            key = (row.role, row.when.day, row.game or (is_timed and row.when.clock), row.counts if hands else ())
            groups.setdefault(key, []).append(row)
    return [_joined(part) for group in groups.values() for part in _tables(group, start)]


def in_order_of_play(rows: Sequence[Row]) -> list[Row]:
    """Undoes newest first. The days may run backwards, or the rows within a day, or both."""
    days = [list(same) for _day, same in groupby(rows, lambda row: row.when.day)]
    across = _direction(pairwise(day[0].when.day for day in days))
    pairs = [pair for day in days for pair in pairwise(day)]
    within = _direction((one.when.clock, other.when.clock) for one, other in pairs if _same_zone(one, other))
    within = within or _direction((one.counts, other.counts) for one, other in pairs)
    if not within and rows and rows[-1].role is Role.START and rows[0].role is not Role.START:
        return list(reversed(rows))
    days = days[::-1] if (across or within) < 0 else days
    return [row for day in days for row in (day[::-1] if (within or across) < 0 else day)]


def sittings(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """The hands of each game. A new day, game number, starting stack, first hand or fifth player starts another."""
    game: list[Row] = []
    players: set[str] = set()
    # Dashes above the starting stacks are a ruled line, not a hand.
    first = next((place for place, row in enumerate(rows) if row.scores or row.fault), 0)
    for row in rows[first:] if rows and rows[first].role is Role.START else rows:
        names = {fold(score.name) for score in row.scores}
        if game and (_starts_another(game, row) or len(players | names) > max(SEATS, len(players))):
            yield game
            game, players = [], set()
        game.append(row)
        players |= names if row.role is Role.RESULT else set()
    if game:
        yield game


def _starts_another(game: Sequence[Row], row: Row) -> bool:
    last = game[-1]
    if row.role is Role.START or last.role is Role.START:
        return row.role is Role.START
    # A game with a number of its own may run past midnight.
    is_next_day = bool(row.when.day and last.when.day and (row.when.day - last.when.day).days == 1)
    goes_on = is_next_day and bool(row.counts and last.counts) and row.counts > last.counts and bool(row.game)
    is_first_again = bool(row.counts) and row.counts < last.counts and row.counts[-1] <= 1
    return row.game != last.game or is_first_again or (row.when.day != last.when.day and not goes_on)


def _tables(group: list[Row], start: int) -> Iterator[list[Row]]:
    """Rows that share a date and a game number may still be several games, one after another."""
    if len(group) <= MAX_PLAYERS and _all_differ(group):
        yield group
        return
    fours = [group[place : place + SEATS] for place in range(0, len(group), SEATS)]
    sums = Counter(map(_sum, fours))
    if len(group) % SEATS == 0 and all(map(_all_differ, fours)) and 2 * max(sums.values()) >= len(fours):
        yield from fours
        return
    game: list[Row] = []
    for row in group:
        is_whole = len(game) >= SEATS - 1 and _sum(game) == start * len(game) and (len(game) >= SEATS or _sum([row]))
        if is_whole or len(game) == MAX_PLAYERS or not _all_differ([*game, row]):
            yield game
            game = []
        game.append(row)
    yield game


def _joined(rows: Sequence[Row]) -> Row:
    scores = [score for row in rows for score in row.scores]
    return replace(rows[0], scores=scores, fault=next((row.fault for row in rows if row.fault), None))


def _all_differ(rows: Sequence[Row]) -> bool:
    names = [fold(score.name) for row in rows for score in row.scores]
    return len(set(names)) == len(names)


def _sum(rows: Sequence[Row]) -> Decimal:
    return sum((score.figure or Decimal() for row in rows for score in row.scores), Decimal())


def _same_zone(one: Row, other: Row) -> bool:
    return len({row.when.clock and row.when.clock.tzinfo for row in (one, other)}) == 1


def _direction(pairs: Iterable[tuple[Any, Any]]) -> int:
    """Positive if most steps go up, and negative if most go down."""
    return sum((one < other) - (one > other) for one, other in pairs if one and other)
