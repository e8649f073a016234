"""What a member should be told: disputes that wait for a referee, and events that they have not read."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from games.archive.players import name_key
from games.clubs.access import Actor
from games.models import Dispute, DisputeEvent, Game, Membership, PlayerName, Role, User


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
    members = dispute.club.memberships.select_related("user", "player")
    if event.kind == DisputeEvent.Kind.COMMENTED:
        told = [member for member in members if Role(member.role).includes(Role.REFEREE)]
    else:
        told = [member for member in members if Actor(None, "", member.user).key == dispute.opener]
        told += _at_table(dispute.game, members) if event.kind == DisputeEvent.Kind.RULED else []
    event.unread_by.add(*(member.user for member in told if member.user != actor.user))


def _at_table(game: Game, members: Iterable[Membership]) -> list[Membership]:
    """A member who has not said which player they are is known by any name or alias of a seated player."""
    seated = set(game.seats.values_list("player", flat=True))
    names = PlayerName.objects.filter(Q(player__in=seated) | Q(player__counts_as__in=seated), club=game.club_id)
    keys = set(names.values_list("key", flat=True))

    def is_seated(member: Membership) -> bool:
        if member.player:
            return member.player.main_id in seated
        return name_key(member.user.name) in keys or name_key(member.user.username) in keys

    return list(filter(is_seated, members))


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
