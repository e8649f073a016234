"""The calculator, whose script only edits the address, and the rules page, whose examples open in it."""

from typing import Any

import msgspec
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from games import engine
from games.clubs.members import memberships_of
from games.clubs.rates import throttle
from games.common.limits import engine_language, record_limits
from replays.web.base import ANYONE, Visit, page
from replays.web.middleware import as_problem
from replays.web.table import address
from replays.web.words import describe, value_in_words

# A placeholder that lets the tiles be read before an indicator is chosen.
_SOME_INDICATOR = "1m"


@page(get=ANYONE)
def calculator(visit: Visit) -> HttpResponse:
    query, variant = visit.GET, address.variant_in(visit.GET)
    clubs = [each.club for each in memberships_of(visit.user)] if visit.user else []
    paths = [(club.name, address.club_address(club, variant)) for club in clubs]
    # The address holds the rules, so that a link scores the same for whoever opens it.
    if not query and paths and (own := paths[0][1]):
        return redirect(own)
    context, house_rules = _result(visit), describe(variant).house_rules
    options = [rule for rule in house_rules if rule.type in ("integer", "boolean", "choice")]
    stated = [(rule, query.get(address.RULE_PREFIX + rule.id)) for rule in house_rules if rule not in options]
    return visit.show(
        "calculator/page.html",
        variants=engine.VARIANTS,
        sizes=engine.TABLE_SIZES,
        seats=address.table_in(query).names(engine_language()),
        options=options,
        fixed_rules=[(rule, value) for rule, value in stated if value],
        clubs=[(name, path) for name, path in paths if path],
        has_stakes="side_stakes" in query,
        shown=context.get("hand", {}),
        kong_payments=address.kongs_in(query),
        **context,
    )


@page(get=ANYONE)
def result(visit: Visit) -> HttpResponse:
    return visit.show("calculator/result.html", **_result(visit))


def _result(visit: Visit) -> dict[str, Any]:
    layout, stated = engine.layout_of(address.variant_in(visit.GET)), address.hand_in(visit.GET)
    context: dict[str, Any] = {"layout": layout, "example": address.example_address(layout.variant)}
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
    layout, hints = engine.layout_of(address.variant_in(query), hand.rules), engine.hints(hand)
    if hints.now is None or (layout.needs_winning_tile and not (hand.winning_tile or hand.complete_as_dealt)):
        return {"hints": hints}
    seating = address.seating_in(query)
    stated = address.hand_in(query) | seating | {"kong_payments": address.kongs_in(query)}
    request, found = engine.read_score_request(stated, record_limits()), dict[str, Any](hints=hints, seating=seating)
    if layout.pays_kongs:
        # The winner's kongs are paid even if the address does not list them.
        request.kong_payments = engine.with_kongs_paid(request.melds, seating["seat"], request.kong_payments)
        found["unpaid_kongs"] = engine.unpaid_kongs(request.melds, seating["seat"], request.kong_payments)
    found["score"] = score = engine.score(request)
    if hints.now.valid and not score.valid and layout.has_horses and not hand.horses:
        return {"hints": hints, "score": hints.now, "horses_wanted": score.error}
    if claim := address.claim_in(query):
        question = engine.read_explain_request(engine.to_builtins(request) | {"claim": claim}, record_limits())
        found["explanation"] = engine.explain(question)
    return found


@page(get=ANYONE)
def spell_tiles(visit: Visit) -> JsonResponse:
    """The canonical names of what someone typed, in the order typed."""
    text, layout = visit.GET.get("text", ""), engine.layout_of(address.variant_in(visit.GET))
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


@page(get=ANYONE)
def rules(visit: Visit) -> HttpResponse:
    """The texts come from the engine, which also scores the examples."""
    found, reading = engine.describe_rules(), engine.Message("reading.items")
    variants = {variant.id: _describe(variant) for variant in found.variants}
    return visit.show("rules/page.html", chapters=found.chapters, items_reading=reading, **variants)


def _describe(variant: engine.VariantDescription) -> dict[str, Any]:
    items = []
    for item in variant.items:
        hand, link = address.example_hand(variant.id, item.id), address.example_address(variant.id, item.id)
        items.append({"item": item, "hand": hand, "score": engine.score(hand), "address": link})
    options = [
        (rule, _("Not set") if rule.default in (None, {}) else value_in_words(rule, rule.default))
        for rule in variant.house_rules
    ]
    return {"name": variant.name, "items": items, "options": options}
