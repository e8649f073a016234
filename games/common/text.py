"""Checks on the names and sentences that people type, wherever they typed them."""

import re

from django.conf import settings
from django.utils.translation import gettext as _

from games.common.problems import BadRequest

# Control characters, and the code points that neither UTF-8 nor a spreadsheet can hold.
_NOT_IN_A_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def clean_name(text: str, pointer: str, required: bool = True) -> str:
    """One line, such as the name of a club."""
    return _clean(text, pointer, required, settings.MAX_NAME_LENGTH, _NOT_IN_A_NAME)


def clean_text(text: str, pointer: str, required: bool = True) -> str:
    """Any number of lines, such as a reason or a comment."""
    return _clean(text, pointer, required, settings.MAX_TEXT_LENGTH, _NOT_IN_A_TEXT)


def _clean(text: str, pointer: str, required: bool, limit: int, refused: re.Pattern[str]) -> str:
    text = text.strip()
    if required and not text:
        raise BadRequest("blank", _("This cannot be blank."), pointer=pointer)
    if len(text) > limit:
        raise BadRequest("too_long", _("The limit is %(limit)d characters.") % {"limit": limit}, pointer=pointer)
    if refused.search(text):
        raise BadRequest("control_character", _("This cannot hold a control character."), pointer=pointer)
    return text
