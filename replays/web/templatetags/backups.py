"""What an owner is told about the server's daily backups."""

from typing import Any

from django import template
from django.db import connection

from games.models import Club
from games.transfer import backups

register = template.Library()


@register.inclusion_tag("settings/backups.html")
def backup_status(club: Club) -> dict[str, Any]:
    return {
        "zone": club.zone,
        "is_embedded": connection.vendor == "sqlite",
        "is_on": backups.daily_backups_are_on(),
        "latest": max(backups.daily_backups().values(), default=None),
        "is_late": not backups.has_backup_within(2 * backups.DAY),
    }
