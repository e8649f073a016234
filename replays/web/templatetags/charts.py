"""Line charts of running totals. Coordinates are percentages, so one fits any width without scaling its text."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate, count, repeat
from typing import Any, NamedTuple

from django import template
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games import engine

register = template.Library()

MAX_GRID_STEPS = 5
MAX_MARKS = 8
# Each line has its own dashes and its own mark, so that none is identified by colour alone.
STYLES = (
    ("none", "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"),
    ("9 4", "M-4-4h8v8h-8z"),
    ("2 4", "M0-5.5l5.5 9.5h-11z"),
    ("12 4 2 4", "M0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z"),
    ("5 5", "M0 5.5l5.5-9.5h-11z"),
    ("16 4", "M-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z"),
)


class ChartLine(NamedTuple):
    name: str
    points: Sequence[int]
    places: str
    marks: list[tuple[str, str]]
    dashes: str
    shape: str


class Drawing(NamedTuple):
    steps: Sequence[str]
    lines: list[ChartLine]
    levels: list[tuple[str, int]]
    labels: list[tuple[str, str]]


def draw_chart(
    steps: Sequence[object], series: Sequence[tuple[str, Sequence[int]]], starts: Sequence[int] = ()
) -> Drawing | None:
    """Each series is a name and its points after each step: a day or a hand. Lines start at `starts`, or else at 0."""
    if not steps or not series:
        return None
    levels = _levels([0, *starts, *(value for _name, points in series for value in points)])

    def x(step: int) -> str:
        return f"{100 * step / len(steps):.2f}"

    def y(value: int) -> str:
        return f"{100 * (levels[-1] - value) / (levels[-1] - levels[0]):.2f}"

    lines = []
    for (name, points), style, start in zip(series, STYLES, starts or repeat(0), strict=False):
        places = [(x(step), y(value)) for step, value in enumerate([start, *points])]
        marks = places[: 0 : -(len(steps) // MAX_MARKS + 1)]
        lines.append(ChartLine(name, points, " ".join(map(",".join, places)), marks, *style))
    names = [date_format(step) if isinstance(step, date) else str(step) for step in steps]
    # A phone has no room for a third date, or for a second that starts in the middle.
    labelled = [1, len(steps)] if len(steps) > 2 else [len(steps)]
    return Drawing(
        names, lines, [(y(level), level) for level in levels], [(x(step), names[step - 1]) for step in labelled]
    )


def _levels(values: Sequence[int]) -> range:
    """Round-numbered grid lines that enclose the values."""
    low, high = min(values), max(values) or 1
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step: int = next(step for step in steps if high - low <= step * MAX_GRID_STEPS)
    return range(low // step * step, high + step, step)


@register.inclusion_tag("games/chart.html")
def totals_chart(verdict: engine.Verdict, names: Sequence[str]) -> dict[str, Any]:
    """Draws nothing before the second hand, when the totals say it all."""
    if len(verdict.hands) < 2:
        return {}
    steps = [_("Hand %(number)s") % {"number": number} for number in range(1, len(verdict.hands) + 1)]
    series = [(name, list(accumulate(hand.deltas[seat] for hand in verdict.hands))) for seat, name in enumerate(names)]
    return {"chart": draw_chart(steps, series)}


@register.inclusion_tag("replay/distances.html")
def distance_chart(review: engine.HandReview, names: Sequence[str]) -> dict[str, Any]:
    """Of the seats whose distance is known throughout. A line stays level after its seat's last turn."""
    known = {seat: [step for step in steps if step is not None] for seat, steps in enumerate(review.distances)}
    seen = {seat: steps for seat, steps in known.items() if steps == review.distances[seat]}
    turns = max(map(len, seen.values()), default=1)
    series = [(names[seat], (steps + steps[-1:] * turns)[1:turns]) for seat, steps in seen.items()]
    labels = [_("Turn %(number)s") % {"number": number} for number in range(1, turns)]
    return {"chart": draw_chart(labels, series, [steps[0] for steps in seen.values()])}
