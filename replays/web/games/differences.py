"""What an edit changed, in a player's words."""

import json
from typing import Any, NamedTuple

import msgspec
from django.utils.html import strip_tags
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from games import engine
from games.common.diffs import Operation, diff_values
from replays.web.templatetags.dates import stated_time
from replays.web.templatetags.mahjong import signed
from replays.web.words import (
    MELD_NAMES,
    SEAT_NAMES,
    describe,
    item_name,
    say,
    tile_name,
    value_in_words,
    variant_name,
)

LONGEST_VALUE = 200

Names = list[str]

# Labels for the parts of a JSON pointer. Hands and moves are labelled with their number instead.
_PARTS = {
    "hands": "",
    "moves": "",
    "players": gettext_lazy("Players"),
    "played_at": gettext_lazy("Played"),
    "title": gettext_lazy("Title"),
    "external_id": gettext_lazy("External id"),
    "first_dealer": gettext_lazy("First dealer"),
    "first_streak": gettext_lazy("First streak"),
    "metadata": gettext_lazy("Metadata"),
    "dealer": gettext_lazy("Dealer"),
    "streak": gettext_lazy("Streak"),
    "dice": gettext_lazy("Dice"),
    "wall": gettext_lazy("Wall"),
    "indicator": gettext_lazy("Indicator"),
    "wild": gettext_lazy("Wild"),
    "declared": gettext_lazy("The club's own items"),
    "side_stakes": gettext_lazy("Side stakes"),
    "abandoned": pgettext_lazy("hand", "Abandoned"),
    "deal": gettext_lazy("Tiles dealt"),
    "shown": gettext_lazy("Tiles laid down"),
    "horses": gettext_lazy("Horses"),
    "showdown": gettext_lazy("The winner's hand"),
    "exhausted": gettext_lazy("Exhausted"),
    "kong_payments": gettext_lazy("Kong payments"),
    "winner": gettext_lazy("Winner"),
    "claim": gettext_lazy("The table's figure"),
    "points": gettext_lazy("Points"),
    "deltas": gettext_lazy("Payments"),
    "items": gettext_lazy("Scoring items"),
    "seat": gettext_lazy("Seat"),
    "from": gettext_lazy("Paid by"),
    "type": gettext_lazy("Kind"),
    "tile": gettext_lazy("Tile"),
    "tiles": gettext_lazy("Tiles"),
    "melds": gettext_lazy("Melds"),
    "winning_tile": gettext_lazy("Winning tile"),
    "bonus_tiles": gettext_lazy("Bonus tiles"),
    "chain": gettext_lazy("Replacements in the winning turn"),
    "wild_run": gettext_lazy("Wilds thrown"),
    "heavenly": gettext_lazy("Heavenly hand"),
}
_SEATS = {"seat", "from", "dealer", "first_dealer", "winner"}
_HAND_OUTLINE = ["winner", "exhausted", "abandoned", "claim", "moves"]
_LISTED_BY_SEAT = {"deltas", "deal", "side_stakes"}
_TILES = {"tile", "tiles", "winning_tile", "indicator", "wild", "wall", "deal", "horses", "shown"}


class ChangedField(NamedTuple):
    """`old` is empty for something added, and `new` for something removed."""

    place: str
    old: str
    new: str


def differences(change: engine.RecordChange, before: Names, after: Names, *, with_metadata: bool) -> list[ChangedField]:
    """`before` and `after` are the names in the seats. Hands and moves count from 1."""
    # Totals have a table of their own, which follows each player to any seat.
    details = {name: sides for name, sides in change.details.items() if name not in ("rules", "totals")}
    if (dealers := details.get("first_dealer")) and _name(before, dealers[0]) == _name(after, dealers[1]):
        del details["first_dealer"]  # The same player, in another seat.
    old, new = ({name: sides[side] for name, sides in details.items() if sides[side] is not None} for side in (0, 1))
    steps = diff_values(_plain(old, with_metadata), _plain(new, with_metadata))
    found = [_difference(step, before, after) for step in steps]
    for hand in change.hands:
        index = str((change.ids_after if hand.after else change.ids_before).index(hand.id))
        if hand.is_sealed:
            was, now = (_("A sealed hand") if side else "" for side in (hand.before, hand.after))
            found.append(ChangedField(_part("hands", index, after), was, now))
            continue
        old_hand, new_hand = (side.as_recorded if side else None for side in (hand.before, hand.after))
        names = before
        if old_hand and change.new_seats:
            # A result that only went along with its player has not changed.
            old_hand, names = engine.moved_hand(old_hand, change.new_seats), after
        sides = (_plain({"hands": {index: side} if side else {}}, with_metadata) for side in (old_hand, new_hand))
        found += [_difference(step, names, after) for step in diff_values(*sides)]
    if change.reorders:
        order = [str(change.ids_before.index(key) + 1) for key in change.ids_after if key in change.ids_before]
        found.append(ChangedField(_("The order of the hands"), " ".join(sorted(order, key=int)), " ".join(order)))
    return found + (_rule_differences(*change.details["rules"]) if "rules" in change.details else [])


def _plain(value: object, with_metadata: bool) -> Any:
    def public(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: public(each) for key, each in value.items() if key != "metadata"}
        return list(map(public, value)) if isinstance(value, list) else value

    return msgspec.to_builtins(value) if with_metadata else public(msgspec.to_builtins(value))


def _rule_differences(before: dict[str, Any], after: dict[str, Any]) -> list[ChangedField]:
    if before["variant"] != after["variant"]:
        return [ChangedField(_("Variant"), variant_name(before["variant"]), variant_name(after["variant"]))]
    found = []
    for option in describe(after["variant"]).house_rules:
        old, new = (rules.get(option.id, option.default) for rules in (before, after))
        if old != new:
            found.append(ChangedField(say(option.name), value_in_words(option, old), value_in_words(option, new)))
    return found


def _difference(step: Operation, before: Names, after: Names) -> ChangedField:
    path = step["path"].split("/")[1:]
    # Below "metadata" the keys belong to the client, and are never translated.
    known = path[: path.index("metadata") + 1] if "metadata" in path else path
    names = after if "value" in step else before
    place = [_part(parent, part, names) for parent, part in zip(["", *known], known, strict=False)]
    key = next(part for part in reversed(known) if not part.isdigit())
    old, new = (
        Truncator(_value(key, step[side], names) or _("None")).chars(LONGEST_VALUE) if side in step else ""
        for side, names in (("old", before), ("value", after))
    )
    return ChangedField(" · ".join(filter(None, place + path[len(known) :])), old, new)


def _part(parent: str, part: str, names: Names) -> str:
    if parent == "items":
        return item_name(part)
    if not part.isdigit():
        return str(_PARTS.get(part, part))
    if parent in _LISTED_BY_SEAT:
        return _name(names, int(part))
    if parent == "players" and len(names) in engine.TABLE_SIZES and int(part) < len(names):
        return str(SEAT_NAMES[engine.Seating(len(names)).wind(int(part))])
    counted = {"hands": _("Hand %(number)s"), "moves": _("Move %(number)s")}.get(parent, _("No. %(number)s"))
    return counted % {"number": int(part) + 1}


def _name(names: Names, seat: int) -> str:
    """The change may have added or removed the seat, and a game of totals may name any first dealer."""
    return names[seat] if seat < len(names) else str(SEAT_NAMES[seat])


def _value(key: str, value: Any, names: Names) -> str:
    if key == "metadata":
        return json.dumps(value, ensure_ascii=False)
    if key == "played_at":
        return strip_tags(stated_time(value))
    if isinstance(value, list):
        return _list(key, value, names)
    if isinstance(value, dict):
        return _object(key, value, names)
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if key == "deltas":
        return strip_tags(signed(value))
    if key in _SEATS:
        return _name(names, int(value))
    if key in _TILES:
        return " ".join(map(tile_name, engine.names_of(engine.parse_tiles(value, unseen=True))))
    if key == "type":
        return str(MELD_NAMES[value]) if value in MELD_NAMES else say(engine.Message(f"action.{value}"))
    return str(value)


def _list(key: str, values: list[Any], names: Names) -> str:
    if key == "deltas":
        pairs = zip(names, values, strict=False)
        return " · ".join(f"{name}\N{NO-BREAK SPACE}{_value(key, each, names)}" for name, each in pairs)
    # A whole log is read in the replay of its revision.
    if key == "moves":
        return ngettext("A log of %(count)d move", "A log of %(count)d moves", len(values)) % {"count": len(values)}
    if key == "deal" and all(isinstance(each, list) for each in values):
        return _("Every hand as dealt")
    return (" " if key in _TILES else " / ").join(_value(key, each, names) for each in values)


def _object(key: str, value: dict[str, Any], names: Names) -> str:
    if key in ("moves", "melds"):
        return " ".join(_value(name, value[name], names) for name in ("seat", "type", "tile") if name in value)
    if key == "hands":
        hand = {"winner": value["showdown"]["seat"], **value} if "showdown" in value else value
        return _object("", {name: hand[name] for name in _HAND_OUTLINE if name in hand}, names)
    parts = (f"{_part(key, name, names)} {_value(name, each, names)}" for name, each in value.items())
    return " · ".join(part.strip() for part in parts)
