"""Who is acting, and what they may do in a club. The API and the pages both ask here."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.models import Session
from django.core.exceptions import ObjectDoesNotExist
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.changes import lock_club
from games.common.problems import Forbidden, NotFound, Unauthenticated
from games.models import Club, Meet, Membership, Role, Season, Token, User


@dataclass(frozen=True, slots=True)
class Actor:
    """Who is acting in one club. `name` is written into every change as its author.

    No role means someone from outside, looking at a public club.
    """

    role: Role | None
    name: str
    user: User | None = None
    token: Token | None = None

    @classmethod
    def operator(cls, name: str = "operator") -> Self:
        """Whoever runs a command on the server."""
        return cls(Role.OWNER, name)

    @property
    def is_member(self) -> bool:
        return self.role is not None

    @property
    def key(self) -> str:
        """The same for a member on any device and under any name."""
        if self.user:
            return f"user:{self.user.pk}"
        return f"token:{self.token.pk}" if self.token else f"name:{self.name}"

    @property
    def credential(self) -> str:
        """Unlike `key`, this tells a member's token from the member."""
        return f"token:{self.token.pk}" if self.token else self.key

    def can(self, least: Role) -> bool:
        return self.role is not None and Role(self.role).includes(least)

    def require(self, least: Role) -> None:
        if not self.can(least):
            detail = _("This needs at least the role “%(role)s” in the club.") % {"role": least.label}
            raise Forbidden("role_required", detail, required_role=least.value)


def find_club(slug: str) -> Club:
    try:
        return Club.objects.get(slug=slug)
    except Club.DoesNotExist:
        raise NotFound() from None


def lock_row(row: Meet | Membership | Season) -> None:
    """Take the lock of the row's club and read the row again, which may have been deleted meanwhile."""
    lock_club(row.club)
    try:
        row.refresh_from_db(fields=[field.name for field in row._meta.concrete_fields if not field.is_relation])
    except ObjectDoesNotExist:
        raise NotFound() from None


def actor_in(
    club: Club, user: User | AnonymousUser | None, token: Token | None = None, *, least: Role | None = None
) -> Actor:
    """The caller as this club sees them, if they hold `least`. With no `least`, a public club admits anyone."""
    actor = _identify(club, user if isinstance(user, User) else None, token)
    if not actor.is_member and not club.is_public:
        raise NotFound()
    if least is not None:
        if actor.user is None and actor.token is None:
            raise sign_in_required()
        actor.require(least)
    return actor


def members_among(session_keys: Collection[str], club: Club) -> set[str]:
    """The sessions in which a member is signed in, as `request.user` and `actor_in` would find one by one."""
    sessions = Session.objects.filter(pk__in=session_keys, expire_date__gt=timezone.now())
    contents = {session.pk: session.get_decoded() for session in sessions}
    claims = {key: (data.get(SESSION_KEY), data.get(HASH_SESSION_KEY)) for key, data in contents.items()}
    users = User.objects.filter(pk__in=[pk for pk, _hash in claims.values()], is_active=True, memberships__club=club)
    valid = {(str(user.pk), user.get_session_auth_hash()) for user in users.only("password")}
    return {key for key, claim in claims.items() if claim in valid}


def sign_in_required() -> Unauthenticated:
    return Unauthenticated("not_authenticated", _("Sign in, or send a token as “Authorization: Bearer TOKEN”."))


def _identify(club: Club, user: User | None, token: Token | None) -> Actor:
    if token:
        # A token opens its own club only, whatever other clubs its member is in.
        role = token.effective_role if token.club_id == club.pk else None
        return Actor(role, token.user.name if token.user else token.name, token.user, token)
    if user:
        held = Membership.objects.filter(club=club, user=user).values_list("role", flat=True).first()
        return Actor(Role(held) if held else None, user.name, user)
    return Actor(None, "")
