"""Invitation links: the only way into a club, and the only way to get an account."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.clubs.accounts import new_user, save_new_user
from games.clubs.changes import lock_club
from games.clubs.credentials import clean_expiry, hash_secret, new_secret, revoke
from games.clubs.members import add_member
from games.common.problems import BadRequest, Gone, NotFound
from games.common.text import clean_name
from games.models import Club, Invitation, Membership, Role, User

MOST_USES = 1000


def invite(
    club: Club, actor: Actor, role: str, *, note: str = "", expires_at: datetime | None = None, max_uses: int = 1
) -> tuple[Invitation, str]:
    """Returns the invitation and the secret of its link."""
    actor.require(Role.OWNER)
    if not 1 <= max_uses <= MOST_USES:
        detail = _("Give a number from %(low)d to %(high)d.") % {"low": 1, "high": MOST_USES}
        raise BadRequest("out_of_range", detail, pointer="/max_uses")
    secret = new_secret("")
    invitation = Invitation.objects.create(
        club=club,
        role=Role(role),
        inviter=club.memberships.filter(user=actor.user).first() if actor.user else None,
        note=clean_name(note, "/note", required=False),
        max_uses=max_uses,
        secret_hash=hash_secret(secret),
        created_by=actor.name,
        expires_at=clean_expiry(club, expires_at) or timezone.now() + timedelta(days=settings.INVITATION_DAYS),
    )
    return invitation, secret


def invitation_path(secret: str) -> str:
    """The page that accepts an invitation."""
    return f"/join/{secret}/"


def revoke_invitation(invitation: Invitation, actor: Actor) -> None:
    actor.require(Role.OWNER)
    revoke(invitation)


def find_invitation(secret: str) -> Invitation:
    """The invitation with this secret, if it can still be used."""
    return _usable(_find(secret))


@transaction.atomic
def accept_invitation(secret: str, user: User) -> Membership:
    """A member who has the role already, perhaps from a second tap on the link, uses nothing up."""
    invitation = _find(secret)
    lock_club(invitation.club)
    held = invitation.club.memberships.filter(user=user).first()
    if held and Role(held.role).includes(invitation.role):
        return held
    invitation.refresh_from_db(fields=["uses", "revoked_at"])
    _usable(invitation).uses += 1
    invitation.save(update_fields=["uses"])
    return add_member(invitation.club, user, invitation.role)


def join_as_new_user(secret: str, username: str, password: str, display_name: str = "") -> Membership:
    find_invitation(secret)
    user = new_user(username, password, display_name)
    with transaction.atomic():
        save_new_user(user)
        return accept_invitation(secret, user)


def _find(secret: str) -> Invitation:
    try:
        return Invitation.objects.select_related("club").get(secret_hash=hash_secret(secret))
    except Invitation.DoesNotExist:
        raise NotFound("unknown_invitation", _("There is no such invitation. Check that the link is whole.")) from None


def _usable(invitation: Invitation) -> Invitation:
    if not invitation.is_active:
        raise Gone("invitation_over", _("This invitation is used up, expired or withdrawn. Ask for a new one."))
    return invitation
