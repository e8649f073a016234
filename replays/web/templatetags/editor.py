"""The controls for entering a hand. Their behaviour is in static/js/editor/."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django import template

from games import engine
from replays.web.words import MELD_NAMES

register = template.Library()


@register.inclusion_tag("editor/tiles.html")
def tile_editor(variant: str, name: str = "hand") -> dict[str, Any]:
    """One player's tiles and circumstances."""
    return {"layout": engine.layout_of(variant), "name": name, "melds": MELD_NAMES, "hand_size": engine.HAND_SIZE}


@register.inclusion_tag("editor/entry.html")
def hand_entry(
    variant: str, names: Sequence[str], hand: engine.Hand | str | None = None, name: str = "hand"
) -> dict[str, Any]:
    """One hand of a record, kept as JSON in the hidden field `name`, which is empty while the hand is unfinished."""
    value = msgspec.json.encode(hand).decode() if isinstance(hand, engine.Hand) else hand or ""
    return {"layout": engine.layout_of(variant), "names": names, "name": name, "value": value}
