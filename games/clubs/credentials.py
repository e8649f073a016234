"""What tokens, invitations and reset links share: a secret that is shown once, an end date, and revoking."""

import hashlib
import secrets
from datetime import UTC, datetime
from typing import TypeVar

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.access import Actor, actor_in
from games.clubs.changes import lock_club
from games.common.problems import BadRequest, Unauthenticated
from games.models import Club, Role, Token
from games.models.people import IssuedSecret

Issued = TypeVar("Issued", bound=IssuedSecret)


@transaction.atomic
def issue(issued: IssuedSecret, secret: str, club: Club, actor: Actor, least: Role) -> None:
    """Save it with its makers."""
    lock_as(club, actor, least)
    issued.secret_hash, issued.created_by = hash_secret(secret), actor.name
    issued.save()
    issued.makers.add(*makers_of(actor))


def lock_as(club: Club, actor: Actor, least: Role) -> None:
    """Take the club's lock and check the actor again, so that nothing slips past their removal."""
    lock_club(club)
    token = actor.token and live(Token.objects.filter(pk=actor.token.pk)).first()
    if actor.token and not token:
        raise Unauthenticated("token_revoked", _("This token has been revoked."))
    if actor.user or token:
        actor_in(club, actor.user, token, least=least)


def makers_of(actor: Actor) -> set[int]:
    """The primary keys of the users who may be behind this actor."""
    makers = set(actor.token.makers.values_list("pk", flat=True)) if actor.token else set()
    return makers | {actor.user.pk} if actor.user else makers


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


def revoke(credential: IssuedSecret) -> None:
    if credential.revoked_at is None:
        credential.revoked_at = timezone.now()
        credential.save(update_fields=["revoked_at"])


def revoke_all(issued: QuerySet[Issued]) -> None:
    live(issued).update(revoked_at=timezone.now())


def live(issued: QuerySet[Issued]) -> QuerySet[Issued]:
    return issued.filter(_is_live())


def ended(issued: QuerySet[Issued]) -> QuerySet[Issued]:
    return issued.exclude(_is_live())


def _is_live() -> Q:
    return Q(Q(expires_at=None) | Q(expires_at__gt=timezone.now()), revoked_at=None)
