"""The calculator. Its script only edits the address; the result is rendered here."""

from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.functional import cached_property
from django.views.decorators.http import require_safe

from games import engine
from games.clubs.members import memberships_of
from games.clubs.rates import throttle
from games.common.limits import engine_language, record_limits
from games.models import User
from replays.web.base import SitePage
from replays.web.middleware import as_problem
from replays.web.table import address
from replays.web.table.address import example_address

# A placeholder that lets the tiles be read before an indicator is chosen.
_SOME_INDICATOR = "1m"


class CalculatorResult(SitePage):
    template_name = "calculator/result.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.layout = engine.layout_of(address.variant_in(self.request.GET))
        context = super().get_context_data(layout=self.layout, example=example_address(self.layout.variant), **kwargs)
        stated = address.hand_in(self.request.GET)
        try:
            context["hand"] = hand = _read_unfinished(stated, needs_indicator=not self.layout.fixed_wild)
            context["layout"] = self.layout = engine.layout_of(self.layout.variant, hand.rules)
            context["lacking"] = lacking = max(engine.HAND_SIZE - 1 - len(hand.tiles) - 3 * len(hand.melds), 0)
            if not lacking and (hand.indicator or hand.wild or self.layout.fixed_wild):
                throttle(self.request, "open")
                context |= self.judge(stated, hand)
        except engine.Unreadable as error:
            context["faults"] = as_problem(error).errors
        return context

    def judge(self, stated: dict[str, Any], hand: engine.HintsRequest) -> dict[str, Any]:
        hints = engine.hints(hand)
        if hints.now is None or (self.layout.needs_winning_tile and not (hand.winning_tile or hand.complete_as_dealt)):
            return {"hints": hints}
        seating = address.seating_in(self.request.GET)
        request = self.read_request(stated | seating)
        score = engine.score(request)
        if hints.now.valid and not score.valid and self.layout.has_horses and not hand.horses:
            return {"hints": hints, "score": hints.now, "horses_wanted": score.error}
        result = {"hints": hints, "score": score, "seating": seating}
        if self.layout.pays_kongs:
            result["unpaid_kongs"] = engine.unpaid_kongs(request.melds, seating["seat"], request.kong_payments)
        if claim := address.claim_in(self.request.GET):
            question = engine.read_explain_request(engine.to_builtins(request) | {"claim": claim}, record_limits())
            result["explanation"] = engine.explain(question)
        return result

    def read_request(self, stated: dict[str, Any]) -> engine.ScoreRequest:
        """The winner's kongs are paid even if the address does not list them."""
        request = engine.read_score_request(
            stated | {"kong_payments": address.kongs_in(self.request.GET)}, record_limits()
        )
        if self.layout.pays_kongs:
            request.kong_payments = engine.with_kongs_paid(request.melds, stated["seat"], request.kong_payments)
        return request


class Calculator(CalculatorResult):
    template_name = "calculator/page.html"

    @cached_property
    def club_addresses(self) -> list[tuple[str, str | None]]:
        """The name of each of the user's clubs, and the address for its rules."""
        user, variant = self.request.user, address.variant_in(self.request.GET)
        clubs = [each.club for each in memberships_of(user)] if isinstance(user, User) else []
        return [(club.name, address.club_address(club, variant)) for club in clubs]

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """The address holds the rules, so that a link scores the same for whoever opens it."""
        if not request.GET and self.club_addresses and (own := self.club_addresses[0][1]):
            return redirect(own)
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        table = address.table_in(self.request.GET)
        context = super().get_context_data(variants=engine.VARIANTS, sizes=engine.TABLE_SIZES, **kwargs)
        context |= {"seats": table.names(engine_language()), "kong_payers": self.layout.kong_payers}
        [described] = [
            each for each in engine.describe_rules(record_limits()).variants if each.id == self.layout.variant
        ]
        context["options"] = [rule for rule in described.house_rules if rule.type in ("integer", "boolean", "choice")]
        context["fixed_rules"] = [
            (rule, stated)
            for rule in described.house_rules
            if rule not in context["options"] and (stated := self.request.GET.get(address.RULE_PREFIX + rule.id))
        ]
        context["clubs"] = [(name, path) for name, path in self.club_addresses if path]
        context["has_stakes"] = "side_stakes" in self.request.GET
        context["shown"] = msgspec.json.encode(context.get("hand", {})).decode()
        context["kong_payments"] = msgspec.json.encode(address.kongs_in(self.request.GET)).decode()
        return context


@require_safe
def spell_tiles(request: HttpRequest) -> JsonResponse:
    """The canonical names of what someone typed, in the order typed."""
    text, layout = request.GET.get("text", ""), engine.layout_of(address.variant_in(request.GET))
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
