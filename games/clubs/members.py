"""Who is in a club. A club that has an owner always keeps one: two who remove each other at once take turns.

Removing or demoting a member also closes the ways back in: older invitations, and the secrets that they made.
"""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs.access import Actor, lock_row
from games.clubs.credentials import live, makers_of, revoke_all
from games.common.problems import Conflict, Forbidden
from games.models import Club, Demotion, Membership, PasswordReset, Player, Role, Token, User

# Sent with `membership`, in the transaction that removes an owner or lowers their role.
owner_leaving = Signal()


def add_member(club: Club, user: User, role: str) -> Membership:
    """Someone who is a member already keeps the higher of the two roles."""
    membership, _created = Membership.objects.get_or_create(club=club, user=user, defaults={"role": role})
    if not Role(membership.role).includes(role):
        membership.role = role
        membership.save(update_fields=["role"])
    return membership


@transaction.atomic
def change_role(membership: Membership, actor: Actor, role: str, *, keep_tokens: bool = False) -> Membership:
    """A lower role revokes the tokens that the member made and could no longer make, unless `keep_tokens`."""
    actor.require(Role.OWNER)
    lock_row(membership)
    if not Role(role).includes(membership.role):
        _take_rights(membership, actor, Role(role), keep_tokens)
        _block_older_invitations(membership)
    membership.role = Role(role)
    membership.save(update_fields=["role"])
    return membership


@transaction.atomic
def remove_member(membership: Membership, actor: Actor, *, keep_tokens: bool = False) -> None:
    """An owner removes anyone, and a member who is signed in may leave.

    Tokens that act as the member always end. So do the others that they made, unless `keep_tokens`.
    """
    is_leaving = not actor.token and actor.user == membership.user
    if not is_leaving:
        actor.require(Role.OWNER)
    lock_row(membership)
    _take_rights(membership, actor, None, keep_tokens)
    if not is_leaving:
        _block_older_invitations(membership)
    membership.delete()


@transaction.atomic
def set_player(membership: Membership, player: Player | None, actor: Actor) -> Membership:
    """A member says who they are, and an owner says it of anyone. None undoes it."""
    if actor.token or actor.user != membership.user:
        actor.require(Role.OWNER)
    lock_row(membership)
    if player and player.main.is_erased:
        raise Conflict("player_erased", _("This player has been erased."), pointer="/player")
    if player and (other := members_playing_as(player).exclude(pk=membership.pk).first()):
        detail = _("%(name)s has already said that this is them. An owner can undo that.") % {"name": other.user.name}
        raise Conflict("player_taken", detail, pointer="/player")
    membership.player = player
    membership.save(update_fields=["player"])
    return membership


def members_playing_as(player: Player) -> QuerySet[Membership]:
    """At most one, unless two members' players were merged."""
    return Membership.objects.filter(Q(player=player.main_id) | Q(player__counts_as=player.main_id))


def memberships_of(user: User) -> list[Membership]:
    return list(user.memberships.select_related("club", "player__counts_as").order_by("club__is_demo", "pk"))


def tokens_made_by(membership: Membership) -> QuerySet[Token]:
    """The live tokens whose secrets the member has seen, apart from those that act as the member."""
    made = live(membership.club.tokens.filter(makers=membership.user_id))
    return made.exclude(membership=membership).select_related("membership__user").order_by("pk")


def _take_rights(membership: Membership, actor: Actor, new_role: Role | None, keep_tokens: bool) -> None:
    club = membership.club
    owners = club.memberships.filter(role=Role.OWNER)
    if membership.role == Role.OWNER and not owners.exclude(pk=membership.pk).exists():
        raise Conflict("last_owner", _("This is the club's only owner. Make someone else an owner first."))
    if keep_tokens and membership.user_id in makers_of(actor):
        raise Forbidden("own_tokens", _("Only another owner can keep the tokens that you made."))
    revoke_all(club.invitations.filter(makers=membership.user_id))
    revoke_all(PasswordReset.objects.filter(membership__club=club, makers=membership.user_id))
    if membership.role == Role.OWNER:
        owner_leaving.send(Membership, membership=membership)
    if not keep_tokens:
        still_allowed = [role for role in Role if new_role and new_role.includes(role)]
        revoke_all(tokens_made_by(membership).exclude(Q(role__in=still_allowed, membership=None)))


def _block_older_invitations(membership: Membership) -> None:
    Demotion.objects.update_or_create(club=membership.club, user=membership.user, defaults={"time": timezone.now()})
