"""The controls for entering a hand. Their behaviour is in static/js/editor/."""

from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import msgspec
from django import template

from games import engine
from replays.web.ranking import uses_side_stakes
from replays.web.words import MELD_NAMES

register = template.Library()
# What a player's button shows on a small phone, in Latin letters. A Chinese character takes two.
_BUTTON_WIDTH = 7


@register.filter
def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


@register.filter
def told_apart(name: str, names: Sequence[str]) -> str:
    """A button cuts a long name short, so names that start alike lose their middle instead."""
    shared = 0
    for other in set(names) - {name}:
        while shared < len(name) and other.startswith(name[: shared + 1]):
            shared += 1
    is_hidden = _width(name) > _BUTTON_WIDTH and _width(name[: shared + 1]) > _BUTTON_WIDTH - 2
    rest = name[len(name[:shared].removesuffix("(")) :]  # A namesake's number keeps its brackets.
    return f"{name[0]}…{rest.strip()}" if is_hidden and rest else name


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(2 if east_asian_width(letter) in ("W", "F") else 1 for letter in text)


@register.inclusion_tag("editor/palette.html")
def tile_palette(variant: str, can_clear: bool = False) -> dict[str, Any]:
    layout = engine.layout_of(variant)
    keys = [(tile, wild, layout.bonus_tiles.get(tile)) for tile, wild in layout.wilds.items()]
    return {"layout": layout, "keys": keys, "can_clear": can_clear}


@register.inclusion_tag("editor/tiles.html")
def tile_editor(variant: str, name: str = "hand", peek: bool = False) -> dict[str, Any]:
    """One player's tiles and circumstances. `peek` makes room for the calculator's result under the palette."""
    layout = engine.layout_of(variant)
    return {"layout": layout, "name": name, "peek": peek, "melds": MELD_NAMES, "hand_size": engine.HAND_SIZE}


@register.inclusion_tag("editor/kongs.html")
def kong_list(payers: dict[str, str], names: Sequence[str]) -> dict[str, Any]:
    return {"names": names, "payers": as_json(payers)}


@register.inclusion_tag("editor/entry.html", takes_context=True)
def hand_entry(
    context: template.Context,
    record: engine.Record,
    names: Sequence[str],
    hand: engine.Hand | str | None = None,
    name: str = "hand",
) -> dict[str, Any]:
    """One hand of a record, kept as JSON in the hidden field `name`, which is empty while the hand is unfinished."""
    value = as_json(hand) if isinstance(hand, engine.Hand) else hand or ""
    layout, has_stakes = engine.layout_of(record.variant, record.rules), uses_side_stakes(context["club"], record)
    return {"layout": layout, "names": names, "name": name, "value": value, "has_stakes": has_stakes}


@register.inclusion_tag("editor/entry.html", takes_context=True)
def sheet_entry(
    context: template.Context, record: engine.Record, names: Sequence[str], points_count: bool
) -> dict[str, Any]:
    """The same controls fitted to one screen. They start on points only, if such hands count on the leaderboard."""
    return hand_entry(context, record, names) | {"on_sheet": True, "points_count": points_count}
