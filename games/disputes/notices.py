"""What a member should be told: disputes that wait for a referee, and their own that someone else has closed."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from games.clubs.access import Actor
from games.models import Club, Dispute, Role


class Notices(NamedTuple):
    waiting: int = 0
    unread: int = 0

    @property
    def total(self) -> int:
        return self.waiting + self.unread


def notices_for(memberships: Iterable[tuple[int, Actor]]) -> dict[int, Notices]:
    """By the club's primary key, in one query. Each pair is a club and the member as an actor in it."""
    wanted = Q(pk__in=[])
    for club_id, actor in memberships:
        wanted |= Q(club=club_id, unread_by_opener=True, opener=actor.key)
        if actor.can(Role.REFEREE):
            wanted |= Q(club=club_id, state=Dispute.State.OPEN)
    is_open = Q(state=Dispute.State.OPEN)
    rows = Dispute.objects.filter(wanted).values_list("club")
    counted = rows.annotate(waiting=Count("pk", filter=is_open), unread=Count("pk", filter=~is_open))
    return {club_id: Notices(waiting, unread) for club_id, waiting, unread in counted}


def unread_disputes(club: Club, actor: Actor) -> QuerySet[Dispute]:
    return club.disputes.filter(unread_by_opener=True, opener=actor.key).select_related("game").order_by("pk")


def mark_read(dispute: Dispute, actor: Actor) -> None:
    """Only the version that was shown counts as read."""
    if dispute.unread_by_opener and dispute.opener == actor.key:
        Dispute.objects.filter(pk=dispute.pk, version=dispute.version).update(unread_by_opener=False)
