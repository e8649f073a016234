"""What the pages call the engine's codes."""

from django.utils.functional import lazy
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games import engine
from games.limits import engine_language

SEAT_NAMES = (
    pgettext_lazy("seat", "East"),
    pgettext_lazy("seat", "South"),
    pgettext_lazy("seat", "West"),
    pgettext_lazy("seat", "North"),
)
SEAT_INITIALS = (
    pgettext_lazy("seat", "E"),
    pgettext_lazy("seat", "S"),
    pgettext_lazy("seat", "W"),
    pgettext_lazy("seat", "N"),
)
EVIDENCE_NAMES = {
    "wall": pgettext_lazy("evidence", "Wall and moves"),
    "moves": pgettext_lazy("evidence", "Every move"),
    "showdown": pgettext_lazy("evidence", "Winning tiles"),
    "reported": pgettext_lazy("evidence", "Points only"),
}
MELD_NAMES = {
    "pung": _("Pung"),
    "claimed_kong": _("Claimed kong"),
    "added_kong": _("Added kong"),
    "concealed_kong": _("Concealed kong"),
}
GROUP_NAMES = {
    "run": pgettext_lazy("tiles", "Run"),
    "triplet": _("Triplet"),
    "pair": _("Pair"),
    "loose": "",
} | MELD_NAMES

_SUITS = {"m": _("%(rank)s characters"), "p": _("%(rank)s dots"), "s": _("%(rank)s bamboo")}
_HONOURS = {
    "E": _("East wind"),
    "S": _("South wind"),
    "W": _("West wind"),
    "N": _("North wind"),
    "C": _("Red dragon"),
    "F": _("Green dragon"),
    "P": _("White dragon"),
    "back": _("Hidden tile"),
}


def say(message: engine.Message) -> str:
    return message.text(engine_language())


def variant_name(variant: str) -> str:
    return say(engine.Message(f"variant.{variant}"))


def status_name(status: str) -> str:
    return str(capfirst(say(engine.Message(f"status.{status}"))))


STATUS_NAMES: dict[str, str] = {status: lazy(status_name, str)(status) for status in engine.STATUSES}


def tile_name(tile: str) -> str:
    if tile in _HONOURS:
        return str(_HONOURS[tile])
    rank, suit = tile[0], tile[1]
    return _SUITS[suit] % {"rank": "一二三四五六七八九"[int(rank) - 1] if engine_language() == "zh" else rank}


def short_tile_name(tile: str) -> str:
    """Short enough to stand under a tile."""
    return tile_name(tile) if engine_language() == "zh" else tile
