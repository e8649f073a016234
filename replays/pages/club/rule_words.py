"""House rules in words, from the engine's own descriptions."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from games import engine
from games.engine.catalogue import OptionDescription, VariantDescription
from games.limits import record_limits
from games.problems import NotFound
from replays.pages.words import say


def describe(variant: str) -> VariantDescription:
    for description in engine.describe_rules(record_limits()).variants:
        if description.id == variant:
            return description
    raise NotFound()


def item_name(item: str) -> str:
    return say(engine.Message(f"item.{item}"))


def rules_in_words(rules: Mapping[str, Any], variant: str = "", *, defaults_too: bool = False) -> list[tuple[str, str]]:
    """The name and value of each rule that is stated and is not the default."""
    options = describe(variant or rules.get("variant", engine.DEFAULT_VARIANT)).house_rules
    return [
        (say(option.name), value_in_words(option, rules[option.id]))
        for option in options
        if option.id in rules and (defaults_too or engine.to_builtins(rules[option.id]) != option.default)
    ]


def value_in_words(option: OptionDescription, value: Any) -> str:
    if value is None or value == {}:
        return _("None")
    match option.type:
        case "boolean":
            return _("Yes") if value else _("No")
        case "choice":
            return next(say(choice.name) for choice in option.choices if choice.value == value)
        case "integers":
            return " / ".join(map(str, value))
        case "item_points":
            return " · ".join(f"{item_name(item)} {points}" for item, points in value.items())
        case "item_lists":
            return " · ".join(
                _("%(item)s drops %(other)s") % {"item": item_name(item), "other": item_name(other)}
                for item, others in value.items()
                for other in others
            )
    return str(value)
