"""Telling a club's other lists (dues, attendance, places, accounts) from the results in the same workbook."""

from collections.abc import Sequence
from itertools import compress

from replays.imports.sheets.cells import figure_in, fold
from replays.imports.sheets.rows import Role, Row
from replays.imports.sheets.tables import SAMPLE_ROWS, Table


def find_sidelines(tables: Sequence[Sequence[Row]], start: int) -> set[int]:
    """The places of the tables that hold no games. There are none unless another table plainly does."""
    samples = [[row for row in rows if row.role is Role.RESULT and row.figures][:SAMPLE_ROWS] for rows in tables]
    is_games = [(balances(rows) or balances(rows, start)) and not _is_lone_line(rows) for rows in samples]
    players = {fold(name) for rows in compress(samples, is_games) for row in rows for name in row.figures}
    others = (place for place, rows in enumerate(samples) if players and rows and not is_games[place])
    return {place for place in others if _is_sideline(samples[place], players)}


def balances(rows: Sequence[Row], start: int = 0) -> bool:
    """Whether in most rows some gain what others lose."""
    results = [list(row.figures.values()) for row in rows[:SAMPLE_ROWS] if row.role is Role.RESULT and row.figures]
    return 2 * sum(len(set(each)) > 1 and sum(each) == start * len(each) for each in results) > len(results)


def has_losses(table: Table) -> bool:
    return any((figure_in(cell) or 0) < 0 for column in table.columns for cell in column.values)


def _is_lone_line(rows: Sequence[Row]) -> bool:
    """As on a sheet of settings."""
    return len(rows) == 1 and (rows[0].when.day is None or rows[0].when.is_default)


def _is_sideline(rows: Sequence[Row], players: set[str]) -> bool:
    figures = [[figure for figure in row.figures.values() if figure] for row in rows]
    if players.isdisjoint(fold(name) for row in rows for name in row.figures):
        # Strangers' games would have winners and losers, or the same stacks in each.
        is_played = 2 * sum(min(each, default=0) < 0 < max(each, default=0) for each in figures) > len(rows)
        is_stacked = len(rows) > 1 and 2 * len({sum(each) for each in figures}) <= len(rows)
        return not (is_played or is_stacked) or _is_lone_line(rows)
    is_level = all(len(set(each)) <= 1 for each in figures) and any(len(each) > 1 for each in figures)
    is_places = all(min(each, default=1) == 1 and max(each, default=0) <= len(each) for each in figures)
    return is_level or is_places
