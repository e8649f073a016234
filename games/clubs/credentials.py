"""What tokens and invitations share: a secret that is shown once, an end date, and revoking."""

import hashlib
import secrets
from datetime import UTC, datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from games.common.problems import BadRequest
from games.models import Club, Invitation, Token


def new_secret(prefix: str) -> str:
    return prefix + secrets.token_hex(20)


def hash_secret(secret: str) -> str:
    """160 random bits cannot be guessed, so a slow hash would add nothing but delay to every request."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def clean_expiry(club: Club, expires_at: datetime | None) -> datetime | None:
    if expires_at is None:
        return None
    if timezone.is_naive(expires_at):
        expires_at = expires_at.replace(tzinfo=club.zone)
    # The last year is left out because it overflows in some zones.
    if expires_at <= timezone.now() or expires_at.year == datetime.max.year:
        raise BadRequest("invalid_expiry", _("Give a time in the future, before the year 9999."), pointer="/expires_at")
    return expires_at.astimezone(UTC)


def revoke(credential: Token | Invitation) -> None:
    if credential.revoked_at is None:
        credential.revoked_at = timezone.now()
        credential.save(update_fields=["revoked_at"])
