"""Points over time, in a bounded number of steps however long the history."""

from collections.abc import Iterable
from typing import Self

from msgspec import Struct

MAX_STEPS = 60


class Curve(Struct, array_like=True):
    """Points gained in runs of 2**`scale` days, each under the last of its days that was played.

    Runs of one scale fit exactly into those of the next, so curves can be joined without going back to the days.
    """

    gains: dict[int, int] = {}
    scale: int = 0

    @classmethod
    def joined(cls, curves: Iterable["Curve"]) -> Self:
        curves = list(curves)
        scale = max((curve.scale for curve in curves), default=0)
        days = sorted({day for curve in curves for day in curve.gains})
        while len(last_days := {day >> scale: day for day in days}) > MAX_STEPS:
            scale += 1
        gains = dict.fromkeys(last_days.values(), 0)
        for curve in curves:
            for day, points in curve.gains.items():
                gains[last_days[day >> scale]] += points
        return cls(gains, scale)

    def along(self, axis: "Curve") -> list[int]:
        """The gain at each step of a curve that this one was joined into."""
        gains = dict.fromkeys((day >> axis.scale for day in axis.gains), 0)
        for day, points in self.gains.items():
            gains[day >> axis.scale] += points
        return list(gains.values())
