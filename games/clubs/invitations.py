"""Invitation links: the only way into a club, and the only way to get an account."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.clubs.accounts import new_user, save_new_user
from games.clubs.changes import lock_club
from games.clubs.credentials import clean_expiry, hash_secret, issue, live, new_secret, revoke
from games.clubs.members import add_member
from games.common.problems import BadRequest, Gone, NotFound
from games.common.text import clean_name
from games.models import Club, Demotion, Invitation, Membership, Role, User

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
    invitation = Invitation(
        club=club,
        role=Role(role),
        note=clean_name(note, "/note", required=False),
        max_uses=max_uses,
        expires_at=clean_expiry(club, expires_at) or timezone.now() + timedelta(days=settings.INVITATION_DAYS),
    )
    issue(invitation, secret, club, actor, Role.OWNER)
    return invitation, secret


def invitation_path(secret: str) -> str:
    """The page that accepts an invitation."""
    return f"/join/{secret}/"


def revoke_invitation(invitation: Invitation, actor: Actor) -> None:
    actor.require(Role.OWNER)
    revoke(invitation)


def live_invitations(club: Club) -> QuerySet[Invitation]:
    return live(club.invitations.filter(uses__lt=F("max_uses"))).order_by("pk")


def find_invitation(secret: str, user: User | None = None) -> Invitation:
    """The invitation with this secret, if it can still be used, by `user` or for a new account."""
    return _usable(_find(secret), user)


def joined_already(secret: str, user: User) -> Membership | None:
    """The user's membership of the invitation's club, if the invitation has nothing more to give them."""
    invitation = _find(secret)
    held = invitation.club.memberships.filter(user=user).first()
    if held is None or Role(held.role).includes(invitation.role):
        return held
    return None if invitation.is_active and not _is_blocked(invitation, user) else held


@transaction.atomic
def accept_invitation(secret: str, user: User) -> Membership:
    """A member who has the role already, perhaps from a second tap on the link, uses nothing up."""
    invitation = _find(secret)
    lock_club(invitation.club)
    held = invitation.club.memberships.filter(user=user).first()
    if held and Role(held.role).includes(invitation.role):
        return held
    invitation.refresh_from_db(fields=["uses", "revoked_at"])
    _usable(invitation, user).uses += 1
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


def _usable(invitation: Invitation, user: User | None) -> Invitation:
    if not invitation.is_active:
        raise Gone("invitation_over", _("This invitation is used up, expired or withdrawn. Ask for a new one."))
    if user and _is_blocked(invitation, user):
        detail = _("An owner removed you or changed your role after this invitation was made. Ask for a new one.")
        raise Gone("invitation_outdated", detail)
    return invitation


def _is_blocked(invitation: Invitation, user: User) -> bool:
    return Demotion.objects.filter(club=invitation.club, user=user, time__gte=invitation.created_at).exists()
