"""What a member should be told: disputes that wait for a referee, and events that they have not read."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from games.archive.players import name_key
from games.clubs.access import Actor
from games.models import Dispute, DisputeEvent, PlayerName, Role, User


class Notices(NamedTuple):
    waiting: int = 0
    unread: int = 0

    @property
    def total(self) -> int:
        return self.waiting + self.unread


def notify(event: DisputeEvent, actor: Actor) -> None:
    """Only an event on a closed dispute is news, since referees are shown every open one."""
    dispute = event.dispute
    if dispute.state == Dispute.State.OPEN:
        return
    members = [Actor(Role(each.role), "", each.user) for each in dispute.club.memberships.select_related("user")]
    if event.kind == DisputeEvent.Kind.COMMENTED:
        told = [member for member in members if member.can(Role.REFEREE)]
    else:
        at_table = _names_at_table(dispute) if event.kind == DisputeEvent.Kind.RULED else set()
        told = [member for member in members if member.key == dispute.opener or _names_of(member) & at_table]
    event.unread_by.add(*(member.user for member in told if member.user and member.user != actor.user))


def _names_at_table(dispute: Dispute) -> set[str]:
    """A player has no account, so a member is known by any name or alias of a seated player."""
    seated = dispute.game.seats.values("player")
    names = PlayerName.objects.filter(Q(player__in=seated) | Q(player__counts_as__in=seated), club=dispute.club_id)
    return set(names.values_list("key", flat=True))


def _names_of(member: Actor) -> set[str]:
    return {name_key(member.user.name), name_key(member.user.username)} if member.user else set()


def notices_for(user: User | None, roles: Iterable[tuple[int, Role]]) -> dict[int, Notices]:
    """By the club's primary key, in one query. `roles` pairs each club with the user's role in it."""
    clubs = dict(roles)
    refereed = [club for club, role in clubs.items() if role.includes(Role.REFEREE)]
    waiting = Q(club__in=refereed, state=Dispute.State.OPEN)
    unread = Q(club__in=clubs, pk__in=unread_disputes(user))
    rows = Dispute.objects.filter(waiting | unread).values_list("club")
    counted = rows.annotate(waiting=Count("pk", filter=waiting), unread=Count("pk", filter=~waiting))
    return {club: Notices(*counts) for club, *counts in counted}


def unread_disputes(user: User | None) -> QuerySet[Dispute]:
    return Dispute.objects.filter(events__unread_by=user).distinct() if user else Dispute.objects.none()


def mark_read(user: User | None, shown: Sequence[DisputeEvent]) -> None:
    if user and (unread := list(user.unread_dispute_events.filter(pk__in=[event.pk for event in shown]))):
        user.unread_dispute_events.remove(*unread)
