"""The calculator, and the rules page, whose examples open in it.

The address is all that the script edits. It holds the hand: `?indicator=3s&tiles=123m456m789m4s5p&melds=pung:1p`.
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page

from games import engine
from games.archive.policy import Policy
from games.clubs.members import memberships_of
from games.clubs.rates import throttle
from games.common.limits import engine_language, record_limits
from games.common.problems import BadRequest
from games.models import Club
from replays.web.base import ANYONE, Visit, page
from replays.web.middleware import as_problem
from replays.web.words import describe, value_in_words

# A placeholder that lets the tiles be read before an indicator is chosen.
_SOME_INDICATOR = "1m"
RULE_PREFIX = "rule_"
_TILE_FIELDS = ("indicator", "wild", "winning_tile", "horses")
_PLAIN_FIELDS = ("bonus_tiles", "chain", "wild_run", "heavenly", "seats", "declared")


# A hand that shows each scoring item, as a query string.
_PLAIN = "indicator=S&tiles=234m567m345p678p99p&winning_tile=8p"
_WAITING = "indicator=3s&tiles=234m567m345p678p4s9p&winning_tile=9p"

EXAMPLES = {
    "zongyang": {
        "win": "indicator=S&tiles=234m567m345p99p&melds=pung:7p&winning_tile=5p",
        "missing_suits": "indicator=S&tiles=123s456s234p678pEE&winning_tile=6s",
        "concealed": "indicator=3s&tiles=234m57m4s345p678p99p&winning_tile=8p",
        "hard": _PLAIN,
        "nine_tiles": "indicator=S&tiles=123m345m666m234p88p&winning_tile=4p",
        "replacements": "indicator=S&tiles=234m567m345p99p&melds=claimed_kong:7p&winning_tile=5p&bonus_tiles=1",
        "any_tile_wait": _WAITING,
        "kong_bloom": "indicator=S&tiles=234m567m345p99p&melds=concealed_kong:7p&winning_tile=5p&chain=1",
        "direct_call": f"{_WAITING}&bonus_tiles=1&chain=1",
        "red_dragons": "indicator=S&tiles=234m567m345p99pCCC&winning_tile=5p",
        "white_dragons": "indicator=S&tiles=234m567m345p99p&melds=pung:P&winning_tile=5p",
        "half_flush": "indicator=3s&tiles=123p345p678pEEENN&winning_tile=8p",
        "full_flush": "indicator=S&tiles=123s234s567s777s99s&winning_tile=4s",
        "all_honours": "indicator=3s&tiles=EEESSSWWWNN4sPP&winning_tile=W",
        "seven_pairs": "indicator=S&tiles=1133m5588m2266pEE&winning_tile=6p",
        "luxury_seven_pairs": "indicator=S&tiles=1111m5588m2266pEE&winning_tile=6p",
        "straight": "indicator=3s&tiles=12346789m4s234p77p&winning_tile=9m",
        "thirteen_scattered": "indicator=3s&tiles=147m258pESWNCFP4s&winning_tile=N",
        "heavenly": "indicator=S&tiles=234m567m345p678p99p&heavenly=true",
        "wild_discard": f"{_PLAIN}&wild_run=1",
    },
    "hongzhong": {
        "win": "variant=hongzhong&tiles=234m57mC345p678s99s&horses=2m3p4s8s",
        "horses": "variant=hongzhong&tiles=234m57mC345p678s99s&horses=1m5p3s9p",
    },
}
_DEFAULT_EXAMPLES = {"zongyang": "straight", "hongzhong": "horses"}


def variant_in(query: Mapping[str, Any]) -> str:
    variant = query.get("variant") or engine.DEFAULT_VARIANT
    if variant not in engine.VARIANTS:
        raise BadRequest("unknown_variant", _("The address names a kind of mahjong that is not known here."))
    return str(variant)


def table_in(query: Mapping[str, Any]) -> engine.Seating:
    """Four seats, unless `seats` is another size of table."""
    return next(
        (engine.Seating(size) for size in engine.TABLE_SIZES if str(size) == query.get("seats")), engine.Seating()
    )


def hand_in(query: Mapping[str, Any]) -> dict[str, Any]:
    """A hints request. Nothing is checked here: the engine's reader names whatever is wrong."""
    melds = [meld.partition(":") for meld in query.get("melds", "").split(",") if meld]
    options = {key: value for key, value in query.items() if key.startswith(RULE_PREFIX) and value}
    return {
        "tiles": query.get("tiles", ""),
        "melds": [{"type": kind, "tile": tile} for kind, _colon, tile in melds],
        **{field: query[field] for field in _TILE_FIELDS if query.get(field)},
        **{field: _value(query[field]) for field in _PLAIN_FIELDS if query.get(field)},
        "rules": {
            **{key.removeprefix(RULE_PREFIX): _value(value) for key, value in options.items()},
            "variant": variant_in(query),
        },
    }


def seating_in(query: Mapping[str, Any]) -> dict[str, Any]:
    seating = {field: _value(query.get(field) or "0") for field in ("seat", "dealer", "streak")}
    stakes = [_value(stake or "0") for stake in query.get("side_stakes", "").split(",")]
    return seating | ({"side_stakes": stakes} if any(stakes) else {})


def kongs_in(query: Mapping[str, Any]) -> list[dict[str, object]]:
    """Such as `kongs=0,1:2`: all pay for East's kong, and West for South's."""
    kongs = [kong.partition(":") for kong in query.get("kongs", "").split(",") if kong]
    return [{"seat": _value(seat)} | ({"from": _value(payer)} if payer else {}) for seat, _colon, payer in kongs]


def claim_in(query: Mapping[str, Any]) -> dict[str, Any] | None:
    return {"points": _value(query["claim"])} if query.get("claim") else None


def club_address(club: Club, variant: str) -> str | None:
    """The calculator under the rules that the club plays today, unless they are the defaults."""
    rules = Policy.of(club).rules_at(variant, "", timezone.now())
    query = {
        RULE_PREFIX + name: value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for name, value in rules.items()
    } | ({"side_stakes": "0"} if club.max_side_stake else {})
    return reverse("calculator", query={"variant": variant} | query) if query else None


def example_address(variant: str, item: str = "") -> str:
    return f"{reverse('calculator')}?{EXAMPLES[variant][item or _DEFAULT_EXAMPLES[variant]]}"


def example_hand(variant: str, item: str) -> engine.ScoreRequest:
    return engine.read_score_request(hand_in(dict(parse_qsl(EXAMPLES[variant][item]))))


def _value(text: str) -> object:
    """A number, a flag, or a list or object in JSON. Anything else stays text."""
    if re.fullmatch(r"-?[0-9]{1,15}", text):
        return int(text)
    try:
        return msgspec.json.decode(text, type=bool | list[Any] | dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return text


@page(get=ANYONE)
def calculator(visit: Visit) -> HttpResponse:
    query, variant = visit.GET, variant_in(visit.GET)
    clubs = [each.club for each in memberships_of(visit.user)] if visit.user else []
    paths = [(club.name, club_address(club, variant)) for club in clubs]
    usual = {each: club_address(clubs[0], each) if clubs else None for each in engine.VARIANTS}
    # The address holds the rules, so that a link scores the same for whoever opens it.
    if not query and (own := usual[variant]):
        return redirect(own)
    context, house_rules = _result(visit), describe(variant).house_rules
    options = [rule for rule in house_rules if rule.type in ("integer", "boolean", "choice")]
    stated = [(rule, query.get(RULE_PREFIX + rule.id)) for rule in house_rules if rule not in options]
    return visit.show(
        "calculator/page.html",
        variants=usual,
        sizes=engine.TABLE_SIZES,
        seats=table_in(query).names(engine_language()),
        options=options,
        fixed_rules=[(rule, value) for rule, value in stated if value],
        clubs=[(name, path) for name, path in paths if path],
        has_stakes="side_stakes" in query,
        shown=context.get("hand", {}),
        kong_payments=kongs_in(query),
        **context,
    )


@page(get=ANYONE)
def result(visit: Visit) -> HttpResponse:
    return visit.show("calculator/result.html", **_result(visit))


def _result(visit: Visit) -> dict[str, Any]:
    layout, stated = engine.layout_of(variant_in(visit.GET)), hand_in(visit.GET)
    context: dict[str, Any] = {"layout": layout, "example": example_address(layout.variant)}
    try:
        context["hand"] = hand = _read_unfinished(stated, needs_indicator=not layout.fixed_wild)
        context["layout"] = engine.layout_of(layout.variant, hand.rules)
        is_whole = len(hand.tiles) + 3 * len(hand.melds) >= engine.HAND_SIZE - 1
        if is_whole and (hand.indicator or hand.wild or layout.fixed_wild):
            throttle(visit.request, "open")
            context |= _judged(visit.GET, hand)
    except engine.Unreadable as error:
        context["faults"] = as_problem(error).errors
    return context


def _judged(query: QueryDict, hand: engine.HintsRequest) -> dict[str, Any]:
    layout, hints = engine.layout_of(variant_in(query), hand.rules), engine.hints(hand)
    if hints.now is None or (layout.needs_winning_tile and not (hand.winning_tile or hand.complete_as_dealt)):
        return {"hints": hints}
    seating = seating_in(query)
    stated = hand_in(query) | seating | {"kong_payments": kongs_in(query)}
    request, found = engine.read_score_request(stated, record_limits()), dict[str, Any](hints=hints, seating=seating)
    if layout.pays_kongs:
        # The winner's kongs are paid even if the address does not list them.
        request.kong_payments = engine.with_kongs_paid(request.melds, seating["seat"], request.kong_payments)
        found["unpaid_kongs"] = engine.unpaid_kongs(request.melds, seating["seat"], request.kong_payments)
    found["score"] = score = engine.score(request)
    if hints.now.valid and not score.valid and layout.has_horses and not hand.horses:
        return {"hints": hints, "score": hints.now, "horses_wanted": score.error}
    if claim := claim_in(query):
        question = engine.read_explain_request(engine.to_builtins(request) | {"claim": claim}, record_limits())
        found["explanation"] = engine.explain(question)
    return found


@page(get=ANYONE)
def spell_tiles(visit: Visit) -> JsonResponse:
    """The canonical names of what someone typed, in the order typed."""
    text, layout = visit.GET.get("text", ""), engine.layout_of(variant_in(visit.GET))
    try:
        _read_unfinished({"tiles": text, "rules": {"variant": layout.variant}}, needs_indicator=not layout.fixed_wild)
    except engine.Unreadable as error:
        return JsonResponse({"fault": as_problem(error).detail})
    return JsonResponse({"tiles": engine.names_of(engine.parse_tiles(text))})


def _read_unfinished(stated: dict[str, Any], *, needs_indicator: bool) -> engine.HintsRequest:
    if "indicator" in stated or "wild" in stated or not needs_indicator:
        return engine.read_hints_request(stated, record_limits())
    hand = engine.read_hints_request(stated | {"indicator": _SOME_INDICATOR}, record_limits())
    return msgspec.structs.replace(hand, indicator=None)


@gzip_page  # Its many tiles repeat the same markup.
@page(get=ANYONE)
def rules(visit: Visit) -> HttpResponse:
    """The texts come from the engine, which also scores the examples."""
    found, reading = engine.describe_rules(), engine.Message("reading.items")
    variants = {variant.id: _describe(variant) for variant in found.variants}
    return visit.show("rules/page.html", chapters=found.chapters, items_reading=reading, **variants)


def _describe(variant: engine.VariantDescription) -> dict[str, Any]:
    items = []
    for item in variant.items:
        hand, link = example_hand(variant.id, item.id), example_address(variant.id, item.id)
        items.append({"item": item, "hand": hand, "score": engine.score(hand), "address": link})
    options = [
        (rule, _("Not set") if rule.default in (None, {}) else value_in_words(rule, rule.default))
        for rule in variant.house_rules
    ]
    return {"name": variant.name, "items": items, "options": options}
