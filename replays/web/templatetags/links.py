"""Links to downloads, and links in what members write."""

import re
from collections.abc import Mapping
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from replays.web.middleware import SIGN_IN_FIRST

register = template.Library()

# Django's urlize splits at spaces, which Chinese does not put after an address. This stops at the first character
# that an address cannot hold, and leaves out a sentence's closing punctuation and any unpaired bracket.
_PART = r"[\w\-.~:/?#@!$&*+,;=%\[\]]"
_ADDRESS = re.compile(rf"(https?://[\w\[](?:{_PART}|\({_PART}*\))*(?<![.,;:!?]))", re.ASCII | re.IGNORECASE)
_LONGEST_QUERY = 100


@register.simple_tag(takes_context=True)
def download(
    context: template.Context, route: str, *args: str, query: Mapping[str, Any] | None = None, **more: Any
) -> str:
    """The address of one of the API's downloads. Include wechat.html beside it."""
    given = {SIGN_IN_FIRST: 1 if context["actor"].is_member else None, **dict((query or {}).items()), **more}
    return reverse(
        f"api:{route}", args=args, query={name: value for name, value in given.items() if value not in (None, "")}
    )


@register.filter
def linked(text: str) -> SafeString:
    """The text escaped, with each http or https address as a link."""
    parts = _ADDRESS.split(text)
    link = '<a href="{0}" rel="nofollow noopener noreferrer ugc" target="_blank">{1}</a>'
    drawn = (format_html(link, part, _label(part)) if n % 2 else escape(part) for n, part in enumerate(parts))
    return SafeString("".join(drawn))


def _label(address: str) -> str:
    """A link that carries a move log would fill the screen. Only the query is cut, so the host always shows."""
    return address.partition("?")[0] + "?…" if len(address.partition("?")[2]) > _LONGEST_QUERY else address
