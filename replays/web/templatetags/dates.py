"""Dates in the reader's language, which never break across lines. Every template has these without loading them."""

from datetime import date, datetime

from django import template
from django.utils.formats import date_format
from django.utils.html import format_html

register = template.Library()


@register.filter(expects_localtime=True)
def day(value: date | None) -> str:
    if not value:
        return ""
    return format_html('<time datetime="{}">{}</time>', date_format(value, "Y-m-d"), date_format(value))


@register.filter(expects_localtime=True)
def moment(value: datetime | None) -> str:
    if not value:
        return ""
    shown = f"{date_format(value)} {value:%H:%M}"
    return format_html('<time datetime="{}">{}</time>', value.isoformat(timespec="minutes"), shown)


@register.filter(expects_localtime=True)
def when(value: datetime) -> str:
    """Midnight stands for a day with no time."""
    return moment(value) if value.hour or value.minute else day(value)


@register.filter
def stated_time(text: str) -> str:
    """A record's own `played_at`: a day, or a time as its writer's clock showed it. Anything else stays as it is."""
    try:
        value = datetime.fromisoformat(text)
    except ValueError:
        return text
    return when(value)
