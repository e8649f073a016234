"""The rules page. Its texts come from the engine, which also scores the examples."""

from typing import Any

from django.utils.translation import gettext as _

from games import engine
from replays.web.base import SitePage
from replays.web.table.address import example_address, example_hand
from replays.web.words import say


class Rules(SitePage):
    template_name = "rules/page.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        rules = engine.describe_rules()
        variants = {variant.id: _describe(variant) for variant in rules.variants}
        return super().get_context_data(
            chapters=rules.chapters, items_reading=engine.Message("reading.items"), **variants, **kwargs
        )


def _describe(variant: engine.VariantDescription) -> dict[str, Any]:
    items = []
    for item in variant.items:
        hand = example_hand(variant.id, item.id)
        example = {"hand": hand, "score": engine.score(hand), "address": example_address(variant.id, item.id)}
        items.append({"item": item, **example})
    return {"name": variant.name, "items": items, "options": [(rule, _default(rule)) for rule in variant.house_rules]}


def _default(option: engine.OptionDescription) -> str:
    match option.type:
        case "boolean":
            return _("Yes") if option.default else _("No")
        case "choice":
            return next(say(choice.name) for choice in option.choices if choice.value == option.default)
        case "integers":
            return " / ".join(map(str, option.default))
        case "integer" if option.default is not None:
            return str(option.default)
    return _("Not set")
