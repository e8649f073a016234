"""Which of a dispute's rulings still have an effect on the game or the leaderboard, and undoing them.

This is worked out from the game as it is now, because a referee can also cancel, correct or restore directly.
"""

from dataclasses import dataclass

from django.db.models import QuerySet

from games import engine
from games.archive.adjustments import cancel_adjustment
from games.archive.contents import content_of
from games.archive.decisions import restore_game
from games.archive.reversals import reverted
from games.clubs.access import Actor
from games.disputes.history import Kind, Ruling, history_of, ruling_in
from games.models import Adjustment, Dispute, DisputeEvent, Game, GameEvent

Outcome = Dispute.Outcome


@dataclass(frozen=True, slots=True)
class Consequence:
    """A ruling that is still in force, with those of its adjustments that have not been cancelled."""

    event: DisputeEvent
    ruling: Ruling
    adjustments: list[Adjustment]


def in_force(dispute: Dispute) -> list[Consequence]:
    """Oldest first. A ruling that the record stands does nothing, and so is never among them."""
    rulings = _rulings(dispute)
    if not rulings:
        return []
    _record, correcting = _undo_corrections(dispute, rulings)
    found, is_replaced = [], False
    for event, ruling in reversed(rulings):
        standing = [adjustment for adjustment in event.adjustments.all() if not adjustment.is_cancelled]
        changes_game = event in correcting or (ruling.outcome == Outcome.VOIDED and _is_void_since(dispute.game, event))
        if standing or (changes_game and not is_replaced):
            found.append(Consequence(event, ruling, standing))
        is_replaced |= ruling.replaces_earlier
    return found[::-1]


def uncorrected_record(dispute: Dispute) -> engine.Record:
    """The game's current record without the corrections that this dispute's rulings made."""
    return _undo_corrections(dispute, _rulings(dispute))[0]


def cancel_adjustments(dispute: Dispute, actor: Actor, reason: str) -> None:
    for consequence in in_force(dispute):
        for adjustment in consequence.adjustments:
            cancel_adjustment(adjustment, actor, reason=reason)


def undo_voiding(dispute: Dispute, actor: Actor, reason: str) -> None:
    """A game stays void if a referee voided it directly, or if another dispute's ruling also voids it."""
    game = dispute.game
    if game.state != Game.State.VOID:
        return
    voiding = _game_events(game, GameEvent.Kind.VOIDED).latest("pk")
    later = dispute.events.filter(created_at__gte=voiding.created_at).exclude(kind=Kind.COMMENTED).order_by("pk")
    # A ruling is stored just after the voiding that it makes, with the same author and reason.
    if later.values_list("kind", "author", "text").first() != (Kind.RULED, voiding.author, voiding.reason):
        return
    others = [each.ruling.outcome for other in game.disputes.exclude(pk=dispute.pk) for each in in_force(other)]
    if Outcome.VOIDED not in others:
        restore_game(game, actor, reason=reason)


def _rulings(dispute: Dispute) -> list[tuple[DisputeEvent, Ruling]]:
    events = history_of(dispute).filter(kind=Kind.RULED, version__lte=dispute.version)
    return [(event, ruling) for event in events if (ruling := ruling_in(event))]


def _undo_corrections(
    dispute: Dispute, rulings: list[tuple[DisputeEvent, Ruling]]
) -> tuple[engine.Record, list[DisputeEvent]]:
    """The record with each correction taken out, newest first, and the rulings for which that changed anything."""
    game = dispute.game
    record, undone = content_of(game).record, []
    for event, ruling in reversed(rulings):
        if ruling.outcome == Outcome.CORRECTED:
            before, after = (content_of(game, number).record for number in (ruling.revision, ruling.new_revision))
            if (without := reverted(record, before, after)) != record:
                # If it replaced an earlier correction, that one is back now, and the loop takes it out too.
                record = without
                undone.append(event)
                continue
        if ruling.replaces_earlier:
            break
    return record, undone


def _is_void_since(game: Game, event: DisputeEvent) -> bool:
    restored = _game_events(game, GameEvent.Kind.RESTORED).filter(created_at__gt=event.created_at)
    return game.state == Game.State.VOID and not restored.exists()


def _game_events(game: Game, kind: str) -> QuerySet[GameEvent]:
    return GameEvent.objects.filter(game=game, kind=kind)
