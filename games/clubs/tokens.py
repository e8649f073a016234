"""Tokens let a program act in one club, for a member or under an app's own name."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.clubs.credentials import clean_expiry, hash_secret, issue, new_secret, revoke
from games.common.problems import BadRequest, Forbidden, Unauthenticated
from games.common.rows import Lookup
from games.common.text import clean_name
from games.models import Club, Membership, Role, Token

_BY_SECRET = Lookup(Token, "secret_hash", ["club", "membership", "membership__user"])


def issue_token(
    club: Club,
    actor: Actor,
    *,
    name: str,
    role: str,
    membership: Membership | None = None,
    expires_at: datetime | None = None,
) -> tuple[Token, str]:
    """Returns the token and its secret. Owners issue any token; other members only their own, while signed in."""
    actor.require(Role(role))
    if not actor.can(Role.OWNER):
        # Otherwise a token could escape its own expiry or revocation by making another.
        if actor.token or not actor.user:
            actor.require(Role.OWNER)
        membership = membership or club.memberships.get(user=actor.user)
        if membership.user_id != actor.user.pk:  # type: ignore[union-attr]
            raise Forbidden("not_your_token", _("Only an owner manages other people's tokens."))
    if membership and not Role(membership.role).includes(role):
        raise BadRequest("token_outranks_member", _("A token cannot outrank its member."), pointer="/role")
    secret = new_secret("zy_")
    token = Token(
        club=club,
        membership=membership,
        name=clean_name(name, "/name"),
        role=role,
        expires_at=clean_expiry(club, expires_at),
    )
    is_own = not actor.token and membership is not None and membership.user == actor.user
    issue(token, secret, club, actor, Role(role) if is_own else Role.OWNER)
    return token, secret


def visible_tokens(club: Club, actor: Actor) -> QuerySet[Token]:
    """Owners see all. Other members see their own, and a lesser token only itself."""
    tokens = club.tokens.select_related("membership__user")
    if actor.can(Role.OWNER):
        return tokens
    if actor.token:
        return tokens.filter(pk=actor.token.pk)
    return tokens.filter(membership__user=actor.user) if actor.user else tokens.none()


def revoke_token(token: Token, actor: Actor) -> None:
    if not visible_tokens(token.club, actor).filter(pk=token.pk).exists():
        raise Forbidden("not_your_token", _("Only an owner manages other people's tokens."))
    revoke(token)


def find_token(secret: str) -> Token:
    """The live token with this secret, with its club and member, in one query."""
    if (token := _BY_SECRET.find(hash_secret(secret))) is None:
        raise Unauthenticated("invalid_token", _("This token is not known here."))
    if token.revoked_at or (token.user and not token.user.is_active):
        raise Unauthenticated("token_revoked", _("This token has been revoked."))
    if not token.is_active:
        raise Unauthenticated("token_expired", _("This token has expired."))
    return token
