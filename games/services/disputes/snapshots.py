"""A game's disputes with their whole history, as plain data that names no row: for exports and case files."""

from collections.abc import Iterable
from typing import Annotated

import msgspec

from games.models import DisputeEvent, Game
from games.models.blobs import unpack
from games.services.disputes.history import ASSESSED
from games.services.snapshots import Time

NULL = msgspec.Raw(b"null")


class DisputeEventSnapshot(msgspec.Struct):
    kind: DisputeEvent.Kind
    text: str
    author: str
    created_at: Time
    assessment: msgspec.Raw = NULL
    ruling: msgspec.Raw = NULL
    adjustments: list[str] = []


class DisputeSnapshot(msgspec.Struct):
    """Its state is not written down, since the events decide it."""

    id: str
    events: Annotated[list[DisputeEventSnapshot], msgspec.Meta(min_length=1)]


def take_dispute_snapshots(games: Iterable[Game]) -> dict[int, list[DisputeSnapshot]]:
    """By each game's primary key, oldest first, with the same number of queries for any number of games."""
    found: dict[int, dict[str, DisputeSnapshot]] = {game.pk: {} for game in games}
    events = DisputeEvent.objects.filter(dispute__game__in=list(found)).select_related("dispute")
    for event in events.prefetch_related("adjustments").order_by("dispute_id", "pk"):
        public_id = event.dispute.public_id
        snapshot = found[event.dispute.game_id].setdefault(public_id, DisputeSnapshot(public_id, []))
        snapshot.events.append(_snapshot_of(event))
    return {game_id: list(disputes.values()) for game_id, disputes in found.items()}


def _snapshot_of(event: DisputeEvent) -> DisputeEventSnapshot:
    data = msgspec.Raw(unpack(event.data)) if event.data else NULL
    return DisputeEventSnapshot(
        kind=DisputeEvent.Kind(event.kind),
        text=event.text,
        author=event.author,
        created_at=event.created_at,
        assessment=data if event.kind in ASSESSED else NULL,
        ruling=data if event.kind == DisputeEvent.Kind.RULED else NULL,
        adjustments=sorted(adjustment.public_id for adjustment in event.adjustments.all()),
    )
