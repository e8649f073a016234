"""The stretches of time that totals are kept for, as numbers: 0 for all time, a season below it, a month above."""

from calendar import monthrange
from datetime import date

ALL_TIME = 0


def season_span(season_id: int) -> int:
    return -season_id


def month_span(day: date) -> int:
    return 12 * day.year + day.month - 1


def spans_holding(day: date, season_id: int | None) -> list[int]:
    return [ALL_TIME, month_span(day), *([season_span(season_id)] if season_id else [])]


def split_range(first: date, last: date) -> tuple[tuple[int, int], list[tuple[date, date]]]:
    """The first and last months that lie wholly in the range, and the runs of days left over at its ends."""
    first_month = month_span(first) + (first.day > 1)
    last_month = month_span(last) - (last < _end_of_month(last))
    if first_month > last_month:
        return (first_month, last_month), [(first, last)]
    ends = []
    if first_month > month_span(first):
        ends.append((first, _end_of_month(first)))
    if last_month < month_span(last):
        ends.append((last.replace(day=1), last))
    return (first_month, last_month), ends


def _end_of_month(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])
