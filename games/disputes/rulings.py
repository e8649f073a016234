"""A referee's ruling, stored in one transaction with its effects."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.adjustments import make_adjustment
from games.archive.contents import content_of
from games.archive.corrections import correct_game, void_game
from games.archive.editing import require_state
from games.archive.effects import effect_of
from games.clubs.access import Actor
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_text
from games.disputes.assessments import Correction, with_hand
from games.disputes.history import Kind, Ruling, Step, add_event, current_assessment, lock_dispute
from games.models import Adjustment, Dispute, DisputeEvent, Game, Role

Outcome = Dispute.Outcome


@transaction.atomic
def rule(
    dispute: Dispute,
    actor: Actor,
    outcome: Dispute.Outcome,
    *,
    reason: str,
    correction: Correction | None = None,
    record: engine.Record | None = None,
    points: Sequence[int] | None = None,
    version: int | None = None,
) -> DisputeEvent:
    """A correction is the referee's own hand or whole `record`, or else the proposal. `points` are by seat."""
    actor.require(Role.REFEREE)
    reason = clean_text(reason, "/reason")
    _refuse_unused_fields(outcome, correction, record, points)
    lock_dispute(dispute, Kind.RULED, version)
    game = dispute.game
    if dispute.is_outdated:
        detail = _("The game has been corrected since. Bring the dispute up to revision %(number)d, then rule.")
        raise Conflict("outdated_revision", detail % {"number": game.revision_number}, revision=game.revision_number)
    if outcome != Outcome.VOIDED:
        require_state(game, Game.State.FINISHED)

    ruling, adjustments = Ruling(outcome=outcome, revision=dispute.revision_number), []
    if outcome == Outcome.CORRECTED:
        ruling = _correct(dispute, actor, reason, correction, record)
    elif outcome == Outcome.ADJUSTED:
        ruling.points = list(points or ())
        adjustments = _adjust(dispute, actor, ruling.points)
    elif outcome == Outcome.VOIDED and game.state != Game.State.VOID:  # Another dispute may have voided it.
        void_game(game, actor, reason=reason)
    event = add_event(dispute, actor, Step(Kind.RULED, reason, ruling=ruling))
    event.adjustments.add(*adjustments)
    return event


def _refuse_unused_fields(outcome: Dispute.Outcome, correction: object, record: object, points: object) -> None:
    """A figure that was sent and ignored would let a referee believe that it had been applied."""
    for name, value, belongs_to in (
        ("correction", correction, Outcome.CORRECTED),
        ("record", record, Outcome.CORRECTED),
        ("points", points, Outcome.ADJUSTED),
    ):
        if value is not None and outcome != belongs_to:
            detail = _("“%(name)s” only goes with the outcome “%(outcome)s”.")
            raise BadRequest("not_for_outcome", detail % {"name": name, "outcome": belongs_to}, pointer=f"/{name}")
    if correction is not None and record is not None:
        raise BadRequest("two_corrections", _("Give one hand or the whole record, not both."), pointer="/record")


def _correct(
    dispute: Dispute, actor: Actor, reason: str, correction: Correction | None, record: engine.Record | None
) -> Ruling:
    before = content_of(dispute.game)
    if record is None:
        record = _as_corrected(dispute, before.record, correction)
    if len(record.players) != len(before.record.players):
        detail = _("A ruling cannot change the number of players. Correct the game itself instead.")
        raise BadRequest("other_players", detail, pointer="/record/players")
    after = correct_game(dispute.game, record, actor, reason=reason, base_revision=dispute.revision_number)
    assert after.revision
    return Ruling(
        outcome=Outcome.CORRECTED,
        revision=dispute.revision_number,
        new_revision=after.revision.number,
        new_digest=after.revision.digest,
        effect=effect_of(before.verdict, after.verdict),
    )


def _as_corrected(dispute: Dispute, record: engine.Record, correction: Correction | None) -> engine.Record:
    if correction is not None:
        return with_hand(record, dispute.hand, correction)
    if proposal := current_assessment(dispute).proposal:
        return with_hand(record, dispute.hand, proposal.correction, proposal.added_hands)
    raise BadRequest("correction_required", _("No correction was proposed, so give one."), pointer="/correction")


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
