"""The ids that clients see. Primary keys never leave the database."""

import secrets
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _CharField = models.CharField[str, str]
else:
    _CharField = models.CharField

# A letter or digit for each value of a byte.
_BASE32 = b"abcdefghijklmnopqrstuvwxyz234567" * 8


def new_public_id() -> str:
    """80 random bits as 16 lower-case letters and digits."""
    return secrets.token_bytes(16).translate(_BASE32).decode()


class PublicIdField(_CharField):
    def __init__(self, **options: Any) -> None:
        defaults: dict[str, Any] = {"max_length": 16, "unique": True, "editable": False, "default": new_public_id}
        super().__init__(**defaults | options)
