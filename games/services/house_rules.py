"""The house rules of a club or a season, as {variant: {rule: value}}."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from games import engine
from games.problems import BadRequest

HouseRules = Mapping[str, Mapping[str, Any]]


def amend_house_rules(current: HouseRules, given: HouseRules) -> dict[str, dict[str, Any]]:
    """Replace the rules of each variant that is given, and keep the others'. An empty object clears a variant's."""
    amended = {variant: dict(rules) for variant, rules in current.items()}
    for variant, rules in given.items():
        if variant not in engine.VARIANTS:
            detail = _("House rules go under the name of their variant (%(variants)s), as in %(example)s.")
            values = {"variants": ", ".join(engine.VARIANTS), "example": '{"zongyang": {"max_pungs": 2}}'}
            raise BadRequest("unknown_variant", detail % values, pointer="/house_rules")
        try:
            amended[variant] = engine.read_rules(rules, variant)
        except engine.Unreadable as error:
            raise error.under(f"/house_rules/{variant}") from None
    return {variant: rules for variant, rules in amended.items() if rules}
