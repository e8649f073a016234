"""Tags for the club pages: figures, roles, QR codes and the state of the backups."""

from typing import Any

import segno
from django import template
from django.db import connection
from django.utils.html import format_html
from django.utils.translation import gettext as _

from games.archive.contents import seated_players
from games.archive.players import labels_of
from games.models import Club, Game
from games.transfer import backups
from replays.jobs.health import worker_is_alive
from replays.standings.leaderboard import Standing
from replays.web.templatetags.mahjong import signed
from replays.web.words import ROLE_POWERS

register = template.Library()
register.simple_tag(worker_is_alive)

NOTHING = "–"


@register.filter
def percent(ratio: float | None) -> str:
    return NOTHING if ratio is None else f"{ratio:.1%}"


@register.filter
def figure(standing: Standing, column: str) -> str:
    value = getattr(standing, column)
    if value is None:
        return NOTHING
    if column in ("net_points", "table_points", "adjustment_points"):
        return signed(value)
    if column == "rating":
        return format_html('{}<small class="margin">±{}</small>', _decimal(value), f"{standing.rating_uncertainty:.2f}")
    if column == "points_per_hand":
        return _decimal(value)
    if column == "win_rate":
        return percent(value)
    return format(value, {"mean_winning_points": ".1f", "mean_place": ".2f"}.get(column, "d"))


def _decimal(value: float) -> str:
    shown = round(value, 2)
    return f"{shown:+.2f}".replace("-", "−") if shown else "0.00"


@register.filter
def adjustment_note(points: int) -> str:
    return (_("incl. penalty %(points)s") if points < 0 else _("incl. bonus %(points)s")) % {"points": abs(points)}


@register.filter
def place_name(place: float) -> str:
    """Players who tie share the mean of their places, which may lie between two."""
    if place == int(place):
        return _("Place %(place)s") % {"place": int(place)}
    return _("Tied %(higher)s–%(lower)s") % {"higher": int(place), "lower": int(place) + 1}


@register.filter
def powers(role: str) -> str:
    return str(ROLE_POWERS[role])


@register.filter
def qr_code(text: str) -> str:
    """A data URI. The image is made locally, so a secret in the text reaches no other host."""
    return segno.make(text, micro=False).svg_data_uri(scale=6, light="white")


@register.filter
def seated_names(game: Game) -> list[str]:
    return labels_of(seated_players([game])[game.pk])


@register.inclusion_tag("settings/backups.html")
def backup_status(club: Club) -> dict[str, Any]:
    return {
        "zone": club.zone,
        "is_embedded": connection.vendor == "sqlite",
        "is_on": backups.daily_backups_are_on(),
        "latest": max(backups.daily_backups().values(), default=None),
        "is_late": not backups.has_backup_within(2 * backups.DAY),
    }
