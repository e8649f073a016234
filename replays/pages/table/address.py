"""A hand as the calculator's address holds it, such as `?indicator=3s&tiles=123m456m789m4s5p&melds=pung:1p`."""

import re
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from games import engine
from games.problems import BadRequest

RULE_PREFIX = "rule_"
_TILE_FIELDS = ("indicator", "winning_tile", "horses")
_PLAIN_FIELDS = ("bonus_tiles", "chain", "wild_run", "heavenly")
_WORDS = {"true": True, "false": False}


def variant_in(query: Mapping[str, Any]) -> str:
    variant = query.get("variant") or engine.DEFAULT_VARIANT
    if variant not in engine.VARIANTS:
        raise BadRequest("unknown_variant", _("The address names a kind of mahjong that is not known here."))
    return str(variant)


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
    return {field: _value(query.get(field) or "0") for field in ("seat", "dealer", "streak")}


def claim_in(query: Mapping[str, Any]) -> dict[str, Any] | None:
    return {"points": _value(query["claim"])} if query.get("claim") else None


def _value(text: str) -> object:
    return int(text) if re.fullmatch(r"-?[0-9]{1,15}", text) else _WORDS.get(text, text)
