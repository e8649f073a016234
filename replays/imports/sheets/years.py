"""The years of dates that are written without one, in a list that may run past New Year."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate, pairwise

# A step back of this many months is taken for a step into the next year.
_TURN = 9


def years_of(days: Sequence[date], stated: Sequence[int], *, is_of_first: bool = False) -> list[int] | None:
    """`stated` is the earliest year or both years, or with `is_of_first` the year of the first day in the list."""
    if not stated:
        return None
    offsets = _offsets(days)
    if len(stated) > 1 and not any(offsets):
        return None
    first = stated[0] if is_of_first else stated[0] - min(offsets)
    return [first + offset for offset in offsets]


def _offsets(days: Sequence[date]) -> list[int]:
    """Years from the first day's. All 0 unless the list runs one way, over New Year, for less than a year."""
    places = [(day.month, day.day) for day in days]
    turns = [(one[0] - other[0] >= _TURN) - (other[0] - one[0] >= _TURN) for one, other in pairwise(places)]
    steps = [(one < other) - (one > other) for one, other in pairwise(places)]
    direction = sum(step for step, turn in zip(steps, turns, strict=True) if not turn)
    offsets = list(accumulate(turns, initial=0))
    moments = sorted(zip(offsets, places, strict=True))
    is_within_a_year = moments[-1] < (moments[0][0] + 1, moments[0][1])
    return offsets if is_within_a_year and direction * sum(turns) >= 0 else [0] * len(days)
