"""Telling a club's other lists (dues, attendance, places, accounts) from the results in the same workbook."""

from collections.abc import Sequence

from replays.imports.sheets.cells import figure_in, fold
from replays.imports.sheets.rows import Role, Row
from replays.imports.sheets.tables import SAMPLE_ROWS, Table


def find_sidelines(tables: Sequence[Sequence[Row]], start: int) -> set[int]:
    """The places of the tables that hold no games. There are none unless another table plainly does."""
    samples = [[row for row in rows if row.role is Role.RESULT and row.figures][:SAMPLE_ROWS] for rows in tables]
    games = [rows for rows in samples if balances(rows) or balances(rows, start)]
    games = [rows for rows in games if not _is_lone_line(rows)]
    players = {fold(name) for rows in games for row in rows for name in row.figures}
    is_other = [rows and not any(rows is each for each in games) and _is_sideline(rows, players) for rows in samples]
    return {place for place, found in enumerate(is_other) if found and games}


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
