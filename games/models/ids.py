"""The ids that clients see. Primary keys never leave the database."""

import base64
import secrets
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _CharField = models.CharField[str, str]
else:
    _CharField = models.CharField


def new_public_id() -> str:
    """80 random bits as 16 lower-case letters and digits."""
    return base64.b32encode(secrets.token_bytes(10)).decode().lower()


class PublicIdField(_CharField):
    def __init__(self, **options: Any) -> None:
        defaults: dict[str, Any] = {"max_length": 16, "unique": True, "editable": False, "default": new_public_id}
        super().__init__(**defaults | options)
