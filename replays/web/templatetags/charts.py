"""The charts of a game's running totals and of a hand's distances. Their styles are in chart.css."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from django import template
from django.utils.translation import gettext as _

from games import engine
from replays.web.standings.charts import draw_chart

register = template.Library()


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
