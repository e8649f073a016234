"""Putting a game's disputes back from their snapshots. What their rulings did is restored with the game itself."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from games.models import Adjustment, Change, Dispute, DisputeEvent, Game
from games.services.changes import lock_club, log_change
from games.services.disputes.checks import CheckedDispute, check_disputes
from games.services.disputes.history import advance, event_for
from games.services.disputes.snapshots import DisputeSnapshot
from games.services.snapshot_checks import check_snapshot
from games.services.snapshots import take_snapshots


def restore_disputes(
    game: Game, snapshots: Sequence[DisputeSnapshot], author: str, adjustments: Mapping[str, Adjustment] | None = None
) -> list[Dispute]:
    """For a game that has just been restored. `adjustments` gives this club's row for each id in the snapshots."""
    if not snapshots:
        return []
    checked = check_disputes(snapshots, check_snapshot(take_snapshots([game])[0]))
    with transaction.atomic():
        lock_club(game.club)
        return [_restore(game, each, author, adjustments or {}) for each in checked]


def _restore(game: Game, checked: CheckedDispute, author: str, adjustments: Mapping[str, Adjustment]) -> Dispute:
    opened = checked.snapshot.events[0]
    dispute = Dispute(
        club=game.club, game=game, statement=checked.events[0].text, author=opened.author, created_at=opened.created_at
    )
    events = []
    for saved, step in zip(checked.snapshot.events, checked.events, strict=True):
        advance(dispute, step)
        events.append(event_for(dispute, step, saved.author, saved.created_at))
    dispute.save()
    for event, saved in zip(DisputeEvent.objects.bulk_create(events), checked.snapshot.events, strict=True):
        event.adjustments.add(*(adjustments[each] for each in saved.adjustments if each in adjustments))
    log_change(game.club, Change.Kind.DISPUTE, "imported", dispute.public_id, author=author)
    return dispute
