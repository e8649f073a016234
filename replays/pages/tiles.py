"""Tiles as markup. A replay draws thousands, so this is not a template."""

from collections.abc import Iterable

from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games import engine
from replays.pages.words import tile_name

BACK = "back"


def draw_tile(name: str | None, wild: str | None = None) -> SafeString:
    """With no name, a tile lying face down."""
    name = name or BACK
    label = _("%(tile)s (wild)") % {"tile": tile_name(name)} if name == wild else tile_name(name)
    index = format_html(' data-index="{}"', name[0]) if name[-1] in "mESWN" else ""
    return format_html(
        '<span class="tile{}" role="img" aria-label="{}" data-tile="{}"{}><svg><use href="{}#{}"/></svg></span>',
        " wild" if name == wild else "",
        label,
        name,
        index,
        static("img/tiles.svg"),
        name,
    )


def draw_tiles(names: str | Iterable[str | None], wild: str | None = None) -> SafeString:
    if isinstance(names, str):
        names = engine.names_of(engine.parse_tiles(names))
    drawn = format_html_join("", "{}", ((draw_tile(name, wild),) for name in names))
    return format_html('<span class="tiles">{}</span>', drawn)
