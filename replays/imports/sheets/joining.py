"""Joining rows: the lines of one game where each player has their own, the order of play, and a game's hands."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, pairwise

from replays.imports.sheets.cells import fold
from replays.imports.sheets.chronology import direction_of
from replays.imports.sheets.grid import cell_at
from replays.imports.sheets.mapping import SEATS
from replays.imports.sheets.rows import RowReader, SheetRow

# So many people with a line each, on one day and with no game number, are taken to have played together.
_LARGEST_EVENING = 8
_SMALLEST_GAME = SEATS - 1


def games_of(reader: RowReader, rows: Sequence[SheetRow]) -> list[SheetRow]:
    """The games or hands among the rows, and the starting figures, in the order of play."""
    games = [row for row in rows if row.role in ("game", "start")]
    if reader.is_ours:
        return games
    return _in_order_of_play(list(_joined(reader, games)) if reader.is_long else games)


def played_games(reader: RowReader) -> list[SheetRow]:
    return [row for row in games_of(reader, reader.rows()) if row.is_played]


def _joined(reader: RowReader, rows: Sequence[SheetRow]) -> Iterator[SheetRow]:
    """The lines of one game need not be next to each other."""
    # Where each player sends in their own figure, a time tells no games apart.
    is_timed = len({(row.when.day, row.when.clock) for row in rows}) <= len(rows) / 2
    groups: defaultdict[Hashable, list[SheetRow]] = defaultdict(list)
    hand = ""
    for row in rows:
        hand = fold(cell_at(row.cells, reader.at.get("hand"))) or hand
        if row.scores or row.fault:
            groups[row.role, row.when.day, row.game or (is_timed and row.when.clock), hand].append(row)
    for group in groups.values():
        if len(group) <= _LARGEST_EVENING and "results" not in reader.at and _all_differ(group):
            games = [group]
        else:
            games = _in_fours(group, reader.start) or _as_they_balance(group, reader.start)
        for game in games:
            scores = [score for row in game for score in row.scores]
            fault = next((row.fault for row in game if row.fault), None)
            yield replace(game[0], scores=scores, fee=sum(row.fee for row in game), fault=fault)


def _in_fours(rows: list[SheetRow], start: int) -> list[list[SheetRow]]:
    """If each four are different people, and most fours have one sum."""
    fours = [rows[place : place + SEATS] for place in range(0, len(rows), SEATS)]
    if not all(len(_names_in(four)) == len(four) == SEATS and _all_differ(four) for four in fours):
        return []
    usual, count = Counter(sum(row.total for row in four) for four in fours).most_common(1)[0]
    return fours if count >= len(fours) / 2 and (count > 1 or usual == SEATS * start) else []


def _as_they_balance(rows: list[SheetRow], start: int) -> list[list[SheetRow]]:
    """A game ends once it balances, or before a line that is a whole game."""
    games: list[list[SheetRow]] = [[]]
    size, total = 0, Decimal()
    for place, row in enumerate(rows):
        # Three who balance may be followed by a fourth with 0, or by too few for another game.
        is_zero = not row.total and len(row.scores) <= 1
        goes_on = is_zero or len(_names_in(rows[place : place + SEATS])) < _SMALLEST_GAME
        has_ended = size >= (SEATS if goes_on else _SMALLEST_GAME) and total == start * size
        is_whole_game = len(row.scores) >= _SMALLEST_GAME and row.total == start * len(row.scores)
        if games[-1] and (has_ended or is_whole_game):
            games.append([])
            size, total = 0, Decimal()
        games[-1].append(row)
        size += len(row.scores)
        total += row.total
    return [part for game in games for part in _at_repeated_names(game)]


def _at_repeated_names(rows: list[SheetRow]) -> list[list[SheetRow]]:
    """A name that comes again starts another game, unless that leaves scraps. Then it stands twice in one game."""
    parts: list[list[SheetRow]] = [[]]
    seen: set[str] = set()
    for row in rows:
        if seen.intersection(_names_in([row])):
            parts.append([])
            seen.clear()
        parts[-1].append(row)
        seen.update(_names_in([row]))
    if all(len(_names_in(part)) >= _SMALLEST_GAME for part in parts) or len(_names_in(rows)) > 2 * _LARGEST_EVENING:
        return parts
    # Two people may play several games, or a line may be a whole game. Other pairs balance by chance.
    are_pairs = len({frozenset(_names_in(part)) for part in parts}) == 1 or len(rows[0].scores) > 1
    balance = all(len(_names_in(part)) > 1 and not sum(row.total for row in part) for part in parts)
    return parts if are_pairs and balance else [rows]


def _names_in(rows: Iterable[SheetRow]) -> list[str]:
    return [fold(score.name) for row in rows for score in row.scores]


def _all_differ(rows: Sequence[SheetRow]) -> bool:
    names = _names_in(rows)
    return len(set(names)) == len(names)


def _in_order_of_play(rows: list[SheetRow]) -> list[SheetRow]:
    """Undoes newest first. The days may run backwards, or the rows within a day, or both."""
    days = [list(same) for _day, same in groupby(rows, lambda row: row.when.day)]
    across = direction_of(pairwise(day[0].when.day for day in days))
    pairs = [pair for day in days for pair in pairwise(day)]
    within = direction_of((str(one.when.clock or ""), str(other.when.clock or "")) for one, other in pairs)
    within = within or direction_of((one.counts, other.counts) for one, other in pairs)
    if not within and rows and rows[-1].role == "start" and rows[0].role != "start":
        return rows[::-1]
    if (across or within) < 0:
        days.reverse()
    if (within or across) < 0:
        days = [day[::-1] for day in days]
    return [row for day in days for row in day]


def sittings(rows: Sequence[SheetRow]) -> list[list[SheetRow]]:
    """The hands of each game. A new day, game number, starting stack, first hand or fifth player starts another."""
    # Dashes above the starting stacks are a ruled line, not a hand.
    first = next((place for place, row in enumerate(rows) if row.scores or row.fault), 0)
    if rows and rows[first].role == "start":
        rows = rows[first:]
    games: list[list[SheetRow]] = []
    players: set[str] = set()
    for row in rows:
        names = set(_names_in([row]))
        if not games or _starts_another(games[-1][-1], row) or len(players | names) > max(SEATS, len(players)):
            games.append([])
            players.clear()
        games[-1].append(row)
        if row.role == "game":
            players |= names
    return games


def _starts_another(last: SheetRow, row: SheetRow) -> bool:
    if "start" in (row.role, last.role):
        return row.role == "start"
    # A game with a number of its own may run past midnight.
    is_next_day = bool(row.when.day and last.when.day and (row.when.day - last.when.day).days == 1)
    goes_on = is_next_day and bool(row.counts and last.counts) and row.counts > last.counts and bool(row.game)
    is_first_again = bool(row.counts) and row.counts < last.counts and row.counts[-1] <= 1
    return row.game != last.game or is_first_again or (row.when.day != last.when.day and not goes_on)
