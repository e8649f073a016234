"""Who is in a club. A club that has an owner always keeps one."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.clubs.changes import lock_club
from games.common.problems import Conflict, NotFound
from games.models import Club, Membership, Role, User


def add_member(club: Club, user: User, role: str) -> Membership:
    """Someone who is a member already keeps the higher of the two roles."""
    membership, _created = Membership.objects.get_or_create(club=club, user=user, defaults={"role": role})
    if not Role(membership.role).includes(role):
        membership.role = role
        membership.save(update_fields=["role"])
    return membership


@transaction.atomic
def change_role(membership: Membership, actor: Actor, role: str) -> Membership:
    actor.require(Role.OWNER)
    _lock(membership)
    if role != Role.OWNER:
        _end_ownership(membership)
    membership.role = Role(role)
    membership.save(update_fields=["role"])
    return membership


@transaction.atomic
def remove_member(membership: Membership, actor: Actor) -> None:
    """An owner removes anyone, and a member who is signed in may leave. Their tokens go with them."""
    if actor.token or actor.user != membership.user:
        actor.require(Role.OWNER)
    _lock(membership)
    _end_ownership(membership)
    membership.delete()


def _lock(membership: Membership) -> None:
    """Two owners who remove each other at once take turns, so the second is refused."""
    lock_club(membership.club)
    try:
        membership.refresh_from_db(fields=["role"])
    except Membership.DoesNotExist:
        raise NotFound() from None


def _end_ownership(membership: Membership) -> None:
    if membership.role != Role.OWNER:
        return
    if not membership.club.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
        raise Conflict("last_owner", _("This is the club's only owner. Make someone else an owner first."))
    # Or they could let themselves back in.
    membership.invitations.filter(revoked_at=None).update(revoked_at=timezone.now())
