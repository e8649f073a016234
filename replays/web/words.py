"""Display names for the codes of the engine and the archive, for time zones, and for house rules."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.functional import lazy
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games import engine
from games.archive.labels import EVIDENCE_NAMES as EVIDENCE_NAMES
from games.archive.labels import STATE_NAMES as STATE_NAMES
from games.archive.labels import status_name as status_name
from games.common.limits import engine_language, record_limits
from games.common.problems import NotFound
from games.models import GameEvent, Role


def _seat_words(words_for: Callable[[int, str], str]) -> tuple[str, ...]:
    """Lazy, so that each is in the language of the request that shows it."""
    in_request_language = lazy(lambda seat: words_for(seat, engine_language()), str)
    return tuple(map(in_request_language, range(4)))


SEAT_NAMES = _seat_words(engine.seat_name)
SEAT_INITIALS = _seat_words(engine.seat_initial)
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

ROLE_POWERS = {
    Role.VIEWER.value: _("Reads games and standings, and opens disputes."),
    Role.RECORDER.value: _("Also keeps score and uploads records."),
    Role.REFEREE.value: _("Also corrects and voids games, rules on disputes and runs audits."),
    Role.OWNER.value: _("Also manages members, seasons and house rules."),
}
EVENT_NAMES = {
    GameEvent.Kind.VOIDED.value: _("The game was voided"),
    GameEvent.Kind.RESTORED.value: _("The game was restored"),
    GameEvent.Kind.RESTORING_UNDONE.value: _("The game is void again, as the ruling that restored it was undone"),
    GameEvent.Kind.ERASED.value: _("A player was erased"),
    GameEvent.Kind.RANKED.value: _("Set to count on the leaderboard"),
    GameEvent.Kind.UNRANKED.value: _("Set not to count on the leaderboard"),
    GameEvent.Kind.RANKING_CLEARED.value: _("Set to count if its rules are the club's"),
    GameEvent.Kind.SEALED_HAND_REPLACED.value: _("A sealed hand was replaced while it was being played"),
    GameEvent.Kind.SEALED_HAND_REMOVED.value: _("A sealed hand was removed while it was being played"),
    GameEvent.Kind.SEAL_PASSED.value: _("The sealed game was passed to another opener"),
}


def say(message: engine.Message) -> str:
    return message.text(engine_language())


def explained(error: engine.Unreadable, separator: str = "\n") -> str:
    return separator.join(say(fault.message) for fault in error.faults)


def variant_name(variant: str) -> str:
    return say(engine.Message(f"variant.{variant}"))


STATUS_NAMES: dict[str, str] = {status: lazy(status_name, str)(status) for status in engine.STATUSES}


def tile_name(tile: str) -> str:
    return engine.tile_name(tile, engine_language()) if tile in engine.TILE_NAMES else gettext("Hidden tile")


def short_tile_name(tile: str) -> str:
    """Short enough to stand under a tile."""
    return tile_name(tile) if engine_language() == "zh" else tile


def describe(variant: str) -> engine.VariantDescription:
    for description in engine.describe_rules(record_limits()).variants:
        if description.id == variant:
            return description
    raise NotFound()


def item_name(item: str) -> str:
    """A club's own item has its name as its id."""
    return say(engine.Message(f"item.{item}")) if item in engine.ITEM_IDS else item


def rules_in_words(rules: Mapping[str, Any], variant: str = "", *, defaults_too: bool = False) -> list[tuple[str, str]]:
    """The name and value of each rule that is stated and is not the default."""
    options = describe(variant or rules.get("variant", engine.DEFAULT_VARIANT)).house_rules
    return [
        (say(option.name), value_in_words(option, rules[option.id]))
        for option in options
        if option.id in rules and (defaults_too or engine.to_builtins(rules[option.id]) != option.default)
    ]


def value_in_words(option: engine.OptionDescription, value: Any) -> str:
    if value is None or value == {}:
        return gettext("None")
    match option.type:
        case "boolean":
            return gettext("Yes") if value else gettext("No")
        case "choice":
            return next(say(choice.name) for choice in option.choices if choice.value == value)
        case "integers":
            return " / ".join(map(str, value))
        case "item_points":
            return " · ".join(f"{item_name(item)} {points}" for item, points in value.items())
        case "named_points":
            return " · ".join(f"{name} {points}" for name, points in value.items())
        case "item_lists":
            return " · ".join(
                gettext("%(item)s drops %(other)s") % {"item": item_name(item), "other": item_name(other)}
                for item, others in value.items()
                for other in others
            )
    return str(value)


# The API takes any zone. The pages offer those where clubs are likely to play.
PLACES = {
    "Asia/Shanghai": _("Beijing time"),
    "Asia/Urumqi": _("Xinjiang time"),
    "Asia/Hong_Kong": _("Hong Kong, Macao"),
    "Asia/Taipei": _("Taipei"),
    "Asia/Singapore": _("Singapore, Kuala Lumpur, Manila"),
    "Asia/Tokyo": _("Tokyo, Seoul"),
    "Asia/Bangkok": _("Bangkok, Hanoi, Jakarta"),
    "Asia/Kolkata": _("India"),
    "Asia/Dubai": _("Dubai"),
    "Australia/Perth": _("Perth"),
    "Australia/Adelaide": _("Adelaide"),
    "Australia/Brisbane": _("Brisbane"),
    "Australia/Sydney": _("Sydney, Melbourne"),
    "Pacific/Auckland": _("Auckland"),
    "Europe/Moscow": _("Moscow, Istanbul"),
    "Europe/Athens": _("Athens, Helsinki"),
    "Europe/Paris": _("Paris, Berlin, Rome, Madrid"),
    "Europe/London": _("London, Dublin, Lisbon"),
    "Africa/Nairobi": _("Nairobi"),
    "Africa/Johannesburg": _("Johannesburg"),
    "Africa/Lagos": _("Lagos"),
    "America/Sao_Paulo": _("São Paulo, Buenos Aires"),
    "America/Lima": _("Lima, Panama"),
    "America/Mexico_City": _("Mexico City"),
    "America/New_York": _("New York, Toronto"),
    "America/Chicago": _("Chicago, Houston"),
    "America/Denver": _("Denver"),
    "America/Los_Angeles": _("Los Angeles"),
    "America/Vancouver": _("Vancouver"),
    "Pacific/Honolulu": _("Honolulu"),
    "UTC": _("Universal time"),
}


def zone_name(zone: str) -> str:
    """Its places and its present offset, as in "Beijing time (UTC+08:00)"."""
    offset = datetime.now(ZoneInfo(zone)).strftime("%z").replace("-", "\N{MINUS SIGN}")
    place = PLACES.get(zone) or zone.rpartition("/")[2].replace("_", " ")
    return f"{place} (UTC{offset[:3]}:{offset[3:]})"


def zone_choices(current: str = "UTC") -> list[tuple[str, str]]:
    """A club's current zone stays on offer, even if it was set through the API."""
    return [(zone, zone_name(zone)) for zone in dict.fromkeys([*PLACES, current])]
