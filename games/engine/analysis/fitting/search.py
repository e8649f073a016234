"""The search for the house rules that explain the most claims with the fewest changes.

Each win that disagrees votes for the values that would put it right. The change that gains most is made, until none
gains enough. Two changes can hide each other, so the search then starts again from each of the best-supported values
that it passed over, and from each change taken back.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from math import gcd, isqrt
from typing import Any, NamedTuple, TypeAlias

import msgspec

from games.engine.analysis.fitting.claims import ClaimedWins, PricedWin, points_of_payments
from games.engine.record import DEFAULT_LIMITS
from games.engine.seating import FOUR_SEATS
from games.engine.variants import VARIANT_TYPES, variant_for
from games.engine.variants.catalogue import describe_rules

LEAST_SUPPORT = 3  # hands that a change must gain: fewer could be slips
_COST = LEAST_SUPPORT - 0.5
_VALUES_TRIED = 2  # for each number, the most voted for
_EXCLUDES_TRIED = 8
_RESTARTS = 4
_FEW_VALUES = 6  # a number that goes no higher is tried at every value
_KONG_POINTS = (0, 1, 2, 3, 5, 10)
_LARGEST = DEFAULT_LIMITS.rule_value

FullRules: TypeAlias = dict[str, Any]


class RuleSetting(NamedTuple):
    """A house rule, or one `part` of it: an item's id or name, or a place in a list."""

    rule: str
    part: str | int | None = None

    def value_in(self, rules: FullRules) -> Any:
        whole = rules[self.rule]
        if self.rule == "points":
            return whole.get(self.part, VARIANT_TYPES[rules["variant"]].item_values[str(self.part)])
        if self.rule == "excludes":
            return whole.get(self.part, [])
        return whole if self.part is None else whole[self.part]

    def changed(self, rules: FullRules, value: Any) -> FullRules:
        if self.part is None:
            return rules | {self.rule: value}
        whole = rules[self.rule].copy()
        whole[self.part] = value
        if self.rule in ("points", "excludes") and value == self.value_in(rules | {self.rule: {}}):
            del whole[self.part]
        return rules | {self.rule: whole}


class VotedRules(NamedTuple):
    votes: int
    rules: FullRules


class RuleSearch:
    def __init__(self, claims: ClaimedWins, start: FullRules, tick: Callable[[], None]) -> None:
        self.claims, self.start, self._tick = claims, start, tick
        self.options: dict[RuleSetting, list[Any]] = {}  # those with few values, and the values
        self.prices: list[RuleSetting] = []  # those that a reading's worth rises with
        self.excludes: list[RuleSetting] = []
        variant = next(variant for variant in describe_rules().variants if variant.id == start["variant"])
        for option in variant.house_rules:
            if option.type == "item_lists":
                self.excludes = [RuleSetting(option.id, item) for item in option.items]
            elif option.type in ("item_points", "named_points", "integers"):
                value = start[option.id]
                parts = option.items or (range(len(value)) if isinstance(value, list) else value)
                self.prices += [RuleSetting(option.id, part) for part in parts]
            elif option.type != "integer":
                self.options[RuleSetting(option.id)] = [choice.value for choice in option.choices] or [True, False]
            elif option.id == "kong_points":
                self.options[RuleSetting(option.id)] = list(_KONG_POINTS)
            elif option.maximum and option.maximum <= _FEW_VALUES:
                self.options[RuleSetting(option.id)] = list(range(option.maximum + 1))
        others = [
            RuleSetting(rule) for rule in ("base_points", "stake", "minimum_points", "max_points") if rule in start
        ]
        self.prices.sort(key=lambda setting: -setting.value_in(start))  # of items that go together, blame the dearer
        self.settings = [*self.prices, *self.excludes, *others, *self.options]
        self._stakes = self._likely_stakes()
        self._agreeing: dict[bytes, tuple[int, int]] = {}
        self._proposed: dict[bytes, list[VotedRules]] = {}

    def best(self) -> FullRules:
        best = self._climb(self.start)
        while True:
            passed_over = sorted(self._proposals(best), key=lambda proposal: -proposal.votes)[:_RESTARTS]
            for restart in [*(proposal.rules for proposal in passed_over), *self._taken_back(best)]:
                found = self._climb(self._climb(restart, fixed=self.differences(best, restart)))
                if self._merit(found) > self._merit(best):
                    best = found
                    break
            else:
                return best

    def differences(self, one: FullRules, other: FullRules) -> list[RuleSetting]:
        return [setting for setting in self.settings if setting.value_in(one) != setting.value_in(other)]

    def agreeing(self, rules: FullRules) -> int:
        return self._agreement(rules)[0]

    def priced(self, rules: FullRules, numbers: list[int] | None = None) -> list[PricedWin]:
        self._tick()
        return self.claims.priced(rules, numbers)

    def _agreement(self, rules: FullRules) -> tuple[int, int]:
        """The wins whose figures agree, and those whose claimed `items` do."""
        if (key := _key(rules)) not in self._agreeing:
            priced, variant = self.priced(rules), variant_for(rules, FOUR_SEATS)
            itemised = [(win, each) for win, each in zip(self.claims.wins, priced, strict=True) if win.claim.items]
            same_items = [
                win.claim.items == variant.item_points(each.reading or ()) | win.declared for win, each in itemised
            ]
            self._agreeing[key] = sum(each.agrees for each in priced), sum(same_items)
        return self._agreeing[key]

    def _merit(self, rules: FullRules) -> tuple[float, int]:
        """Claimed items only decide between rules that give the same figures."""
        figures, items = self._agreement(rules)
        return figures - _COST * len(self.differences(self.start, rules)), items

    def _climb(self, rules: FullRules, fixed: list[RuleSetting] | None = None) -> FullRules:
        while True:
            nearby = [*self._taken_back(rules), *(proposal.rules for proposal in self._proposals(rules))]
            allowed = [
                near for near in nearby if all(each.value_in(near) == each.value_in(rules) for each in fixed or ())
            ]
            if (better := max([rules, *allowed], key=self._merit)) is rules:
                return rules
            rules = better

    def _taken_back(self, rules: FullRules) -> list[FullRules]:
        return [each.changed(rules, each.value_in(self.start)) for each in self.differences(self.start, rules)]

    def _proposals(self, rules: FullRules) -> list[VotedRules]:
        """Of two that explain the same hands, the earlier is taken, so the plainer kinds come first."""
        if (key := _key(rules)) not in self._proposed:
            wrong = {number: priced for number, priced in enumerate(self.priced(rules)) if not priced.agrees}
            kinds = self._payments, self._options, self._limits, self._prices, self._exclusions
            found = [proposal for kind in kinds for proposal in kind(rules, wrong)]
            self._proposed[key] = [each for each in found if each.votes >= LEAST_SUPPORT and each.rules != rules]
        return self._proposed[key]

    def _options(self, rules: FullRules, wrong: dict[int, PricedWin]) -> Iterator[VotedRules]:
        for setting, values in self.options.items():
            for value in values:
                other = setting.changed(rules, value)
                yield VotedRules(sum(priced.agrees for priced in self.priced(other, list(wrong))), other)

    def _payments(self, rules: FullRules, wrong: dict[int, PricedWin]) -> Iterator[VotedRules]:
        """The stake and the base points together, since a payment shows only their product."""
        votes: Counter[tuple[int, int]] = Counter()
        outcomes, has_base = self.claims.outcomes(rules), "base_points" in rules
        for stake in dict.fromkeys([rules["stake"], *self._stakes]):
            bare = rules | {"stake": stake} | ({"base_points": 0} if has_base else {})
            for number, priced in wrong.items():
                win, outcome = self.claims.wins[number], outcomes[number]
                points = priced.points if win.claim.points is None else win.claim.points
                if outcome and win.claim.deltas and points is not None:
                    paid = points_of_payments(variant_for(bare, win.seating), win, outcome, win.claim.deltas)
                    if paid is not None and 0 <= paid - points <= (_LARGEST if has_base else 0):
                        votes[stake, paid - points] += 1
        for (stake, base), count in votes.most_common(_VALUES_TRIED + 1):
            yield VotedRules(count, rules | {"stake": stake} | ({"base_points": base} if has_base else {}))

    def _likely_stakes(self) -> list[int]:
        """Those that divide most of the claimed payments."""
        units = Counter(gcd(*win.claim.deltas) for win in self.claims.wins if win.claim.deltas)
        divides: Counter[int] = Counter()
        for unit, count in units.items():
            small = [factor for factor in range(1, min(isqrt(unit), _LARGEST) + 1) if not unit % factor]
            divides.update(dict.fromkeys([*small, *(unit // factor for factor in small)], count))
        return sorted(stake for stake, count in divides.items() if stake <= _LARGEST and 2 * count > units.total())

    def _limits(self, rules: FullRules, wrong: dict[int, PricedWin]) -> Iterator[VotedRules]:
        if "max_points" not in rules:
            return
        scored = [priced for priced in wrong.values() if priced.reading is not None and priced.claimed is not None]
        caps = Counter(each.claimed for each in scored if each.claimed and each.claimed < min(each.total, _LARGEST))
        for cap, count in caps.most_common(_VALUES_TRIED):
            yield VotedRules(count, rules | {"max_points": cap})
        yield VotedRules(sum(each.claimed == each.total for each in scored), rules | {"max_points": None})
        variant = variant_for(rules, FOUR_SEATS)
        short = [sum(variant.item_points(each.reading or ()).values()) for each in scored if each.points is None]
        for minimum in sorted(set(short), reverse=True):
            yield VotedRules(sum(worth >= minimum for worth in short), rules | {"minimum_points": minimum})

    def _prices(self, rules: FullRules, wrong: dict[int, PricedWin]) -> Iterator[VotedRules]:
        gaps = Counter(
            (priced.reading, tuple(self.claims.wins[number].declared), priced.claimed - priced.total)
            for number, priced in wrong.items()
            if priced.reading is not None and priced.claimed is not None
        )
        variant = variant_for(rules, FOUR_SEATS)
        worth = {reading: sum(variant.item_points(reading).values()) for reading, _, _ in gaps}
        for setting in self.prices:
            value = setting.value_in(rules)
            dearer = variant_for(setting.changed(rules, value + 1), FOUR_SEATS)
            votes: Counter[int] = Counter()
            for (reading, declared, gap), count in gaps.items():
                is_own = setting.rule == "own_items"
                steps = (
                    setting.part in declared if is_own else sum(dearer.item_points(reading).values()) - worth[reading]
                )
                if steps and not gap % steps and is_own <= value + gap // steps <= _LARGEST:
                    votes[value + gap // steps] += count
            for voted, count in votes.most_common(_VALUES_TRIED):
                yield VotedRules(count, setting.changed(rules, voted))

    def _exclusions(self, rules: FullRules, wrong: dict[int, PricedWin]) -> Iterator[VotedRules]:
        """An item that drops one or two more, or none any longer."""
        variant = variant_for(rules, FOUR_SEATS)
        votes: defaultdict[tuple[str, tuple[str, ...]], int] = defaultdict(int)
        for priced in wrong.values() if self.excludes else ():
            if priced.reading is None or priced.claimed is None:
                continue
            paid, excess = variant.item_points(priced.reading), priced.total - priced.claimed
            groups = [group for size in (1, 2) for group in combinations(paid, size)]
            groups = [group for group in groups if sum(paid[item] for item in group) == excess]
            for item, _ in priced.reading:
                dropped = rules["excludes"].get(item, [])
                if dropped and excess < 0:
                    votes[item, ()] += 1
                for group in groups if item not in ("win", "missing_suits") else ():
                    if item not in group:
                        votes[item, (*dropped, *group)] += 1
        # Many items come with every such hand. The one that drops the others is likely the rarest of them.
        common = Counter(item for priced in self.priced(rules) for item, _ in priced.reading or ())
        likeliest = sorted(votes, key=lambda entry: -(votes[entry] ** 2) / common[entry[0]])
        for item, group in likeliest[:_EXCLUDES_TRIED]:
            yield VotedRules(votes[item, group], RuleSetting("excludes", item).changed(rules, list(group)))


def _key(rules: FullRules) -> bytes:
    return msgspec.json.encode(rules, order="sorted")
