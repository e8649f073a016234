"""Links in what members write."""

import re

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

register = template.Library()

# Django's urlize splits at spaces, which Chinese does not put after an address. This stops at the first character
# that an address cannot hold, and leaves out a sentence's closing punctuation and any unpaired bracket.
_PART = r"[\w\-.~:/?#@!$&*+,;=%\[\]]"
_ADDRESS = re.compile(rf"(https?://[\w\[](?:{_PART}|\({_PART}*\))*(?<![.,;:!?]))", re.ASCII | re.IGNORECASE)
_LONGEST_QUERY = 100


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
