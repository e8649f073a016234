"""Which house rules a club really plays, as its tables' own claims show."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

import msgspec
from msgspec import Struct

from games.engine.analysis.fitting.claims import ClaimedWins
from games.engine.analysis.fitting.search import LEAST_SUPPORT, RuleSearch, RuleSetting
from games.engine.analysis.slips import setting_in_words
from games.engine.record import Claim, Record
from games.engine.rules import DEFAULT_VARIANT, resolve_rules, write_out
from games.engine.texts import Message

# No hand can speak against a rule that only lets more hands win, so this share of them must speak for it.
_SHARE_FOR_LENIENCE = 1 / 200
_USUAL_PRICINGS = 1000  # in one search. It only paces the progress that is reported.


class FitExample(Struct):
    """A hand that a change explains. `game` and `hand` count from 0, and `points` is its worth without the change."""

    game: int
    hand: int
    claim: Claim
    points: int | None


class FittedChange(Struct, kw_only=True):
    """It bears on `affects` hands, and `explains` of those agree with it. `item` is the part of `rule` that changes."""

    rule: str
    item: str | None
    value: Any
    was: Any
    explains: int
    affects: int
    example: FitExample
    message: Message


class UndecidedSetting(Struct):
    """Another value would fit the hands about as well."""

    rule: str
    item: str | None
    name: Message


class RuleFit(Struct, kw_only=True):
    """`rules` has every fitted rule that is not the default. `hands` counts the wins that have tiles and a claim."""

    rules: dict[str, Any]
    hands: int
    agree_before: int
    agree_after: int
    changes: list[FittedChange]
    undecided: list[UndecidedSetting]
    message: Message


def fit_rules(
    records: Sequence[Record],
    rules: Mapping[str, Any] | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> RuleFit:
    """Fits the games of one variant, starting from `rules`, or else from those that most hands were recorded under.

    `progress` is called often, with a share that rises from 0 to 1. It may raise to stop the search.
    """
    start = write_out(resolve_rules(_commonest_rules(records) if rules is None else rules))
    claims, ticks = ClaimedWins(records, start["variant"]), count()
    search = RuleSearch(claims, start, lambda: progress(1 - _USUAL_PRICINGS / (_USUAL_PRICINGS + next(ticks))))
    fitted, changes = _well_supported(search, search.best())
    before, after, undecided = search.agreeing(start), search.agreeing(fitted), _undecided(search, fitted)
    progress(1)
    defaults = write_out(resolve_rules({"variant": start["variant"]})) | {"variant": DEFAULT_VARIANT}
    wording = "fit.found" if changes else "fit.no_change" if claims.wins else "fit.no_hands"
    return RuleFit(
        rules={rule: value for rule, value in fitted.items() if value != defaults[rule]},
        hands=len(claims.wins),
        agree_before=before,
        agree_after=after,
        changes=sorted(changes, key=lambda change: -change.explains),
        undecided=undecided,
        message=Message(wording, total=len(claims.wins), before=before, after=after),
    )


def _commonest_rules(records: Sequence[Record]) -> dict[str, Any]:
    hands: Counter[bytes] = Counter()
    for record in records:
        hands[msgspec.json.encode(resolve_rules(record.rules), order="sorted")] += len(record.hands)
    stated: dict[str, Any] = msgspec.json.decode(max(hands, key=hands.__getitem__, default=b"{}"))
    return stated


def _well_supported(search: RuleSearch, rules: dict[str, Any]) -> tuple[dict[str, Any], list[FittedChange]]:
    changes = []
    for setting in search.differences(search.start, rules):
        without = setting.changed(rules, setting.value_in(search.start))
        if (change := _change(search, setting, rules, without)) is None:
            return _well_supported(search, without)
        changes.append(change)
    return rules, changes


def _change(
    search: RuleSearch, setting: RuleSetting, rules: dict[str, Any], without: dict[str, Any]
) -> FittedChange | None:
    """None if the hands that it explains could be slips: too few, a minority, or all of one game."""
    wins = search.claims.wins
    priced = zip(wins, search.priced(without), search.priced(rules), strict=True)
    affected = [(win, was, now) for win, was, now in priced if (was.points, was.claimed) != (now.points, now.claimed)]
    explained = [(win, was) for win, was, now in affected if now.agrees]
    only_allows = all(was.points is None for _, was in explained)
    least = max(LEAST_SUPPORT, len(affected) / 2, len(wins) * _SHARE_FOR_LENIENCE * only_allows)
    if len(explained) < least or len({win.game for win, _ in explained}) < min(2, len({win.game for win in wins})):
        return None
    (example, was), value, old = explained[0], setting.value_in(rules), setting.value_in(without)
    tally = {"count": len(explained), "total": len(affected)}
    if setting.rule in ("points", "own_items"):
        message = Message("fit.item", item=setting.part, points=value, due=old, **tally)
    else:
        shown = {setting.part: value} if setting.rule == "excludes" and value else rules[setting.rule]
        message = Message("fit.setting", option=setting.rule, parts=[setting_in_words(shown)], **tally)
    return FittedChange(
        rule=setting.rule,
        item=None if setting.part is None else str(setting.part),
        value=value,
        was=old,
        explains=len(explained),
        affects=len(affected),
        example=FitExample(example.game, example.place, example.claim, was.points),
        message=message,
    )


def _undecided(search: RuleSearch, rules: dict[str, Any]) -> list[UndecidedSetting]:
    """`excludes` is left out: nearly any pair of items is too rare to decide."""
    found: dict[tuple[str, str | None], Message] = {}
    for setting in search.settings:
        if setting in search.excludes:
            continue
        value, item = setting.value_in(rules), setting.part if isinstance(setting.part, str) else None
        others = search.options.get(setting) or [_highest_agreed(search, rules) if value is None else value + 1]
        rival = max(search.agreeing(setting.changed(rules, other)) for other in others if other != value)
        if rival > search.agreeing(rules) - LEAST_SUPPORT:
            found[setting.rule, item] = Message("item", item=item) if item else Message(f"option.{setting.rule}")
    return [UndecidedSetting(rule, item, name) for (rule, item), name in found.items()]


def _highest_agreed(search: RuleSearch, rules: dict[str, Any]) -> int:
    return max([1, *(priced.total for priced in search.priced(rules) if priced.agrees)])
