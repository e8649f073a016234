"""Points over time, in a bounded number of steps however long the history."""

from collections import Counter
from collections.abc import Iterable, Mapping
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
    def of(cls, gains: Mapping[int, int], scale: int = 0) -> Self:
        """At the finest scale, from `scale` up, that needs no more than MAX_STEPS."""
        days = sorted(gains)
        while len(last_days := {day >> scale: day for day in days}) > MAX_STEPS:
            scale += 1
        steps = dict.fromkeys(last_days.values(), 0)
        for day in days:
            steps[last_days[day >> scale]] += gains[day]
        return cls(steps, scale)

    @classmethod
    def joined(cls, curves: Iterable["Curve"]) -> Self:
        gains: Counter[int] = Counter()
        scale = 0
        for curve in curves:
            gains.update(curve.gains)
            scale = max(scale, curve.scale)
        return cls.of(gains, scale)

    def along(self, axis: "Curve") -> list[int]:
        """The gain at each step of a curve that this one was joined into."""
        gains = dict.fromkeys((day >> axis.scale for day in axis.gains), 0)
        for day, points in self.gains.items():
            gains[day >> axis.scale] += points
        return list(gains.values())
