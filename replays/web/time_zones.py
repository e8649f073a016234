"""Time zones in words. The API takes any zone; the pages offer those where clubs are likely to play."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.translation import gettext_lazy as _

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
