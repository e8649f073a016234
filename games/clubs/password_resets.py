"""One-time links with which an owner lets a member choose a new password.

Whoever holds a link can sign in as the member, and the owner who made it holds it. A link therefore works only for an
account that reaches nothing beyond that owner's club. This is checked when it is made, and again when it is used.
"""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.clubs.accounts import set_new_password
from games.clubs.changes import lock_club
from games.clubs.credentials import hash_secret, issue, new_secret, revoke_all
from games.common.problems import Conflict, Gone, NotFound
from games.models import Membership, PasswordReset, Role, User

RESET_HOURS = 24


@transaction.atomic
def make_reset(membership: Membership, actor: Actor) -> tuple[PasswordReset, str]:
    """Returns the reset and the secret of its link. Any earlier link for this member stops working."""
    actor.require(Role.OWNER)
    lock_club(membership.club)
    if not Membership.objects.filter(pk=membership.pk).exists():
        raise NotFound()
    if actor.user == membership.user:
        raise Conflict("own_password", _("Change your own password under “Account”."))
    _require_confined(membership)
    revoke_all(membership.password_resets.all())
    secret = new_secret("")
    reset = PasswordReset(membership=membership, expires_at=timezone.now() + timedelta(hours=RESET_HOURS))
    issue(reset, secret, membership.club, actor, Role.OWNER)
    return reset, secret


def reset_path(secret: str) -> str:
    """The page that takes the new password."""
    return f"/reset/{secret}/"


def find_reset(secret: str) -> PasswordReset:
    """The reset with this secret, if it can still be used."""
    resets = PasswordReset.objects.select_related("membership__user", "membership__club")
    reset = resets.filter(secret_hash=hash_secret(secret)).first()
    if reset is None:
        raise NotFound("unknown_reset", _("There is no such link. Check that it is whole."))
    if not reset.is_active:
        raise Gone("reset_over", _("This link has been used, has expired or was withdrawn. Ask for a new one."))
    _require_confined(reset.membership)
    return reset


def use_reset(secret: str, password: str) -> User:
    """Sets the password, which signs the member out everywhere. A refused password leaves the link unused."""
    membership = find_reset(secret).membership
    user = membership.user
    set_new_password(user, password, "/new_password")  # Hashing is slow, so it comes before the lock.
    with transaction.atomic():
        lock_club(membership.club)
        # A membership of another club cannot be committed while the user's row is locked.
        User.objects.select_for_update().get(pk=user.pk)
        find_reset(secret)
        user.save(update_fields=["password"])
        revoke_all(membership.password_resets.all())
    return user


def _require_confined(membership: Membership) -> None:
    """One refusal for every cause, so that it does not reveal who administers the server."""
    ordinary = User.objects.filter(pk=membership.user_id, is_active=True, is_superuser=False, is_staff=False)
    elsewhere = Membership.objects.filter(user=membership.user_id).exclude(club=membership.club_id)
    if elsewhere.exists() or not ordinary.exists():
        detail = _("This account has access beyond this club, so only whoever runs the server can reset its password.")
        raise Conflict("account_reaches_further", detail)
