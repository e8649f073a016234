"""A referee's ruling, stored in one transaction with its effects, and the rulings that are in force on a hand.

What is in force is read from the game as it is now, because a referee can also cancel, undo or restore directly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.adjustments import cancel_adjustment, make_adjustment
from games.archive.contents import Content, content_of
from games.archive.decisions import restore_game, void_game
from games.archive.edit import Edited, edit_game, preview_edits
from games.archive.storage import require_state
from games.archive.undo import edits_in_force, note_side_effects, undoable, undone_numbers
from games.clubs.access import Actor
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_text
from games.disputes.assessments import Correction, edits_for
from games.disputes.history import EventContent, Kind, Ruling, add_event, current_assessment, lock_dispute, rulings_of
from games.models import Adjustment, Dispute, DisputeEvent, Game, GameEdit, GameEvent, Role
from games.models.revisions import SideEffects

Outcome = Dispute.Outcome


@dataclass(frozen=True)
class Terms:
    """A correction is the referee's own hand or whole `record`, or else the proposal. `points` are by seat.

    The hand's rulings in force are undone first, unless `replaces_earlier` is False.
    """

    outcome: Dispute.Outcome
    correction: Correction | None = None
    record: engine.ReplaceRecord | None = None
    points: Sequence[int] | None = None
    keep_deals: bool = False
    replaces_earlier: bool | None = None

    def __post_init__(self) -> None:
        """A figure that was sent and ignored would let a referee believe that it had been applied."""
        for name in ("correction", "record", "keep_deals", "points"):
            belongs_to = Outcome.ADJUSTED if name == "points" else Outcome.CORRECTED
            if getattr(self, name) and self.outcome != belongs_to:
                detail = _("“%(name)s” only goes with the outcome “%(outcome)s”.")
                raise BadRequest("not_for_outcome", detail % {"name": name, "outcome": belongs_to}, pointer=f"/{name}")
        if self.correction and self.record:
            raise BadRequest("two_corrections", _("Give one hand or the whole record, not both."), pointer="/record")


@dataclass(frozen=True)
class RulingInForce:
    """A ruling with what remains of its effects. `edits` are newest first."""

    event: DisputeEvent
    ruling: Ruling
    adjustments: list[Adjustment]
    edits: list[GameEdit]
    voids_game: bool


@transaction.atomic
def rule(
    dispute: Dispute, actor: Actor, outcome: Dispute.Outcome, *, reason: str, version: int | None = None, **more: Any
) -> DisputeEvent:
    """`more` are the other `Terms`."""
    actor.require(Role.REFEREE)
    reason, terms = clean_text(reason, "/reason"), Terms(outcome, **more)
    lock_dispute(dispute, Kind.RULED, version)
    game, replaced = dispute.game, _replaced(dispute, terms)
    undo, edits, preview = _plan(dispute, terms, replaced)
    ruling = Ruling(outcome=outcome, revision=game.revision_number, replaces_earlier=bool(replaced))

    state_before = game.state
    lifted = [adjustment for earlier in replaced for adjustment in earlier.adjustments]
    for adjustment in lifted:
        cancel_adjustment(adjustment, actor, reason=_("Replaced by a later ruling."))
    if (outcome != Outcome.VOIDED or preview.changed) and _only_these_void(game, replaced):
        restore_game(game, actor, reason=reason)
    if outcome != Outcome.VOIDED:
        require_state(game, Game.State.FINISHED)
    if edits or preview.changed:
        source = f"ruling:{dispute.public_id}"
        edited = edit_game(game, edits, actor, undo=undo, keep_deals=terms.keep_deals, reason=reason, source=source)
        assert edited.after.revision
        ruling.new_revision, ruling.new_digest = game.revision_number, edited.after.revision.digest
        ruling.effect = edited.effect

    adjustments = []
    if outcome == Outcome.ADJUSTED:
        ruling.points = list(terms.points or ())
        adjustments = _adjust(dispute, actor, ruling.points)
    elif outcome == Outcome.VOIDED:
        ruling.voided_game = game.state != Game.State.VOID
        if ruling.voided_game:
            void_game(game, actor, reason=reason)
    if ruling.new_revision:
        cancelled, added = [each.public_id for each in lifted], [each.public_id for each in adjustments]
        state: Any = None if game.state == state_before else game.state
        note_side_effects(game, SideEffects(cancelled, added, state))
    event = add_event(dispute, actor, EventContent(Kind.RULED, reason, ruling=ruling))
    event.adjustments.add(*adjustments)
    return event


def preview_ruling(dispute: Dispute, terms: Terms) -> Edited:
    """What the ruling would do to the game's record. Nothing is stored."""
    return _plan(dispute, terms, _replaced(dispute, terms))[2]


def rulings_in_force(dispute: Dispute) -> list[RulingInForce]:
    """Those of every dispute on the same hand, oldest first. That the record stands has no effect to be in force."""
    game = dispute.game
    rulings = rulings_of(_disputes_on_hand(dispute))
    corrections = {ruling.new_revision for _event, ruling in rulings if ruling.outcome == Outcome.CORRECTED}
    edits = [edit for edit in edits_in_force(game) if edit.revision_number in corrections] if corrections else []
    edits = undoable(content_of(game), edits[::-1]) if edits else []
    undone = set(game.edits.filter(number__in=undone_numbers(game)).values_list("revision_number", flat=True))
    found: list[RulingInForce] = []
    is_replaced = False
    for event, ruling in reversed(rulings):
        adjustments = [adjustment for adjustment in event.adjustments.all() if not adjustment.is_cancelled]
        own = [edit for edit in edits if edit.revision_number == ruling.new_revision]
        voids_game = ruling.outcome == Outcome.VOIDED and not is_replaced and _is_void_since(game, event)
        if own and is_replaced and found and found[-1].edits:
            # A revision that came without its edits has the undoing and the new correction as one edit.
            found[-1].edits.extend(own)
        elif adjustments or own or voids_game:
            found.append(RulingInForce(event, ruling, adjustments, own, voids_game))
        is_replaced |= ruling.replaces_earlier and ruling.new_revision not in undone
    return found[::-1]


def _disputes_on_hand(dispute: Dispute) -> list[Dispute]:
    disputes = list(dispute.game.disputes.all())
    if len(disputes) == 1:
        return disputes
    hand_ids = cache(lambda revision: content_of(dispute.game, revision).hand_ids or [-1])  # Totals have no hands.
    hand_id = hand_ids(dispute.revision_number)[dispute.hand]
    return [each for each in disputes if hand_ids(each.revision_number)[each.hand] == hand_id]


def _replaced(dispute: Dispute, terms: Terms) -> list[RulingInForce]:
    if dispute.is_outdated:
        number = dispute.game.revision_number
        detail = _("The game has been corrected since. Bring the dispute up to revision %(number)d, then rule.")
        raise Conflict("outdated_revision", detail % {"number": number}, revision=number)
    earlier = [] if terms.replaces_earlier is False else rulings_in_force(dispute)
    others = sorted({each.event.dispute.public_id for each in earlier} - {dispute.public_id})
    if others and terms.replaces_earlier is None:
        detail = _("Another dispute's ruling on this hand is in force. Say whether yours replaces it or adds to it.")
        raise Conflict("ruling_in_force", detail, pointer="/replaces_earlier", disputes=others)
    return earlier


def _plan(
    dispute: Dispute, terms: Terms, replaced: Sequence[RulingInForce]
) -> tuple[list[GameEdit], list[engine.Edit], Edited]:
    """The stored edits to undo, the edits to make, and what the two would do."""
    before = content_of(dispute.game)
    undo = [edit for earlier in reversed(replaced) for edit in earlier.edits]
    edits = _corrections(dispute, terms, before) if terms.outcome == Outcome.CORRECTED else []
    reverts = [engine.Revert(edit.change) for edit in undo]
    preview = preview_edits(before, [*reverts, *edits], keep_deals=terms.keep_deals)
    if undo and edits and not preview.changed:
        detail = _("An earlier ruling made this same correction. To uphold it, let the record stand and undo nothing.")
        raise Conflict("nothing_changed", detail, revision=dispute.revision_number)
    return undo, edits, preview


def _corrections(dispute: Dispute, terms: Terms, before: Content) -> list[engine.Edit]:
    if terms.record:
        if len(terms.record.record.players) != len(before.record.players):
            detail = _("A ruling cannot change the number of players. Correct the game itself instead.")
            raise BadRequest("other_players", detail, pointer="/record/players")
        return [terms.record]
    if isinstance(hand := terms.correction, engine.Hand):
        # Which figure the referee changed is told from the hand that they saw, before any correction is undone.
        seen = preview_edits(before, edits_for(before.tracked, dispute.hand, hand)).after
        return edits_for(before.tracked, dispute.hand, replace(hand, claim=seen.record.hands[dispute.hand].claim))
    if terms.correction:
        return edits_for(before.tracked, dispute.hand, terms.correction)
    if proposal := current_assessment(dispute).proposal:
        return edits_for(before.tracked, dispute.hand, proposal.correction, proposal.added_hands)
    raise BadRequest("correction_required", _("No correction was proposed, so give one."), pointer="/correction")


def _is_void_since(game: Game, event: DisputeEvent) -> bool:
    since = list(game.events.filter(created_at__gt=event.created_at).values_list("kind", flat=True))
    is_restored = since.count(GameEvent.Kind.RESTORED) > since.count(GameEvent.Kind.RESTORING_UNDONE)
    return game.state == Game.State.VOID and not is_restored


def _only_these_void(game: Game, replaced: Sequence[RulingInForce]) -> bool:
    """Whether the game is void by a ruling, and by none that will still be in force."""
    lifted = {each.event for each in replaced if each.voids_game}
    if not lifted:
        return False
    disputes = list(game.disputes.all())
    if {each.event for dispute in disputes for each in rulings_in_force(dispute) if each.voids_game} - lifted:
        return False
    voiding = game.events.filter(kind=GameEvent.Kind.VOIDED).latest("pk")
    return any(
        ruling.voided_game is not False and (event.author, event.text) == (voiding.author, voiding.reason)
        for event, ruling in rulings_of(disputes)
        if ruling.outcome == Outcome.VOIDED and event.created_at >= voiding.created_at
    )


def _adjust(dispute: Dispute, actor: Actor, points: Sequence[int]) -> list[Adjustment]:
    players = content_of(dispute.game).players
    if not any(points):
        raise BadRequest("points_required", _("Give at least one seat a bonus or a penalty."), pointer="/points")
    if len(points) != len(players):
        detail = _("Give a figure for each of the %(count)d players.") % {"count": len(players)}
        raise BadRequest("points_required", detail, pointer="/points")
    # A public club shows its adjustments to everyone, so the ruling's own words stay in the dispute.
    game, reason = dispute.game, _("A referee's decision about hand %(number)d.") % {"number": dispute.hand + 1}
    if game.evidence == "totals":
        reason = _("A referee's decision about the game's totals.")
    return [
        make_adjustment(game.club, actor, player=player, points=figure, reason=reason, game=game)
        for player, figure in zip(players, points, strict=True)
        if figure
    ]
