"""Finding a club's disputes."""

from typing import Annotated

from django.db.models import QuerySet
from msgspec import Meta, Struct

from games.models import Club, Dispute
from games.problems import NotFound

# Newest first. An imported dispute keeps the time that it was opened.
ORDER = ("-created_at", "-pk")


class DisputeQuery(Struct):
    state: Dispute.State | None = None
    game: Annotated[str, Meta(description="A game's id.")] | None = None


def find_disputes(club: Club, query: DisputeQuery) -> QuerySet[Dispute]:
    disputes = club.disputes.select_related("game")
    if query.state:
        disputes = disputes.filter(state=query.state)
    if query.game:
        disputes = disputes.filter(game__public_id=query.game)
    return disputes


def find_dispute(public_id: str) -> Dispute:
    try:
        dispute = Dispute.objects.select_related("game__club").get(public_id=public_id)
    except Dispute.DoesNotExist:
        raise NotFound() from None
    dispute.club = dispute.game.club
    return dispute
