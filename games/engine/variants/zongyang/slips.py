"""Common scoring mistakes and common house rules in Zongyang, which explanations search."""

from collections.abc import Iterator
from typing import Any, get_args

from games.engine.record import Claim
from games.engine.rules import ItemId, PricedItemId, ZongyangRules
from games.engine.texts import Message
from games.engine.variants.base import USUAL_STAKES, Miscount
from games.engine.variants.zongyang.items import ITEMS, ITEMS_BY_ID, Facts, ScoringItem, Win, items_held, items_paid
from games.engine.verdict import Score

_FLUSHES: tuple[ItemId, ...] = ("half_flush", "full_flush", "all_honours")
_MOST_STEPS = {
    "missing_suits": 3,
    "replacements": 8,
    "direct_call": 8,
    "red_dragons": 2,
    "white_dragons": 2,
    "wild_discard": 4,
}
# Some cap or item value explains any figure at all, so only values that a house would really choose are tried.
_USUAL_CAPS = (10, 15, 16, 20, 25, 30, 32, 40, 50, 60, 64, 80, 100, 120, 150, 200)
_USUAL_SETTINGS: dict[str, tuple[Any, ...]] = {
    "base_points": (0, 1, 2, 3, 4, 5, 10),
    "stake": USUAL_STAKES,
    "kong_points": (0, 1, 2),
    "dealer_bonus": (True, False),
    "bonus_tile_blooms": (True, False),
    "chain_scales": ("direct_call", "both", "neither"),
    "wild_run_counted": ("longest", "latest"),
    "straight_needs_runs": (True, False),
    "all_honours_any_shape": (True, False),
    "indicator_count": ("second_roll", "both_rolls"),
    "points": ({},),
    "excludes": ({},),
}
_USUAL_EXCLUDES = {
    "full_flush": ["nine_tiles", "missing_suits"],
    "half_flush": ["nine_tiles", "missing_suits"],
    "all_honours": ["missing_suits"],
    "straight": ["nine_tiles"],
    "seven_pairs": ["concealed"],
    "luxury_seven_pairs": ["concealed"],
}


def miscounts(win: Win, rules: ZongyangRules) -> Iterator[Miscount]:
    facts = win.facts()
    held = items_held(facts, rules)
    paid = items_paid(held, rules)
    for item in ITEMS:
        steps = item.steps(facts, rules)
        if item.id in paid:
            yield from _undercounts(facts, rules, item, steps)
        if not steps or (item.id in paid and steps < _MOST_STEPS.get(item.id, 1)):
            rivals = _FLUSHES if item.id in _FLUSHES else item.replaces
            changes: dict[str, int] = {rival: 0 for rival in rivals if rival in paid}
            yield Miscount(item.id, changes | {item.id: item.points(rules, steps + 1)}, item.why_not(win))
        elif item.id not in paid:
            replacing = [other for other in held if item.id in ITEMS_BY_ID[other].replaces]
            dropping = [other for other, drops in rules.excludes.items() if other in held and item.id in drops]
            for other in (replacing or dropping)[:1]:
                why_not = Message("lacks.replaced" if replacing else "lacks.excluded", item=other)
                yield Miscount(item.id, {item.id: item.points(rules, steps)}, why_not)


def _undercounts(facts: Facts, rules: ZongyangRules, item: ScoringItem, steps: int) -> Iterator[Miscount]:
    for fewer in range(steps - 1, 0, -1):
        yield Miscount(item.id, {item.id: item.points(rules, fewer)}, None)
    for name in item.replaces:
        lesser = ITEMS_BY_ID[name]
        yield Miscount(item.id, {item.id: 0, name: lesser.points(rules, lesser.steps(facts, rules))}, None)


def other_house_rules(rules: ZongyangRules, claim: Claim, score: Score | None) -> Iterator[tuple[str, Any]]:
    for option, values in _USUAL_SETTINGS.items():
        yield from ((option, value) for value in values)
    if score is None:
        yield from (("max_pungs", more) for more in range(rules.max_pungs + 1, 5))
        yield from (("minimum_points", lower) for lower in (3, 2, 1, 0) if lower < rules.minimum_points)
        return
    paid = {item.id: item.points for item in score.items}
    caps = [cap for cap in _USUAL_CAPS if cap < sum(paid.values()) and claim.points in (None, cap)]
    yield from (("max_points", cap) for cap in (None, *caps))
    if drops := {item: dropped for item, dropped in _USUAL_EXCLUDES.items() if item in paid}:
        yield "excludes", rules.excludes | drops
    values_claimed = {
        item: points
        for item, points in (claim.items or {}).items()
        if item in paid and points not in (0, paid[item]) and item in get_args(PricedItemId)
    }
    if values_claimed:
        yield "points", rules.points | values_claimed
