"""The chart of a game's running totals. Its styles are in chart.css."""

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
