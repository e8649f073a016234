"""A referee's ruling, stored in one transaction with its effects."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.adjustments import make_adjustment
from games.archive.contents import Content, content_of
from games.archive.decisions import void_game
from games.archive.edit import edit_game
from games.archive.storage import require_state
from games.clubs.access import Actor
from games.common.limits import record_limits
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_text
from games.disputes import consequences
from games.disputes.assessments import Correction, Proposal, follow_hand, propose, with_hand
from games.disputes.history import Kind, Ruling, Step, add_event, current_assessment, lock_dispute
from games.models import Adjustment, Dispute, DisputeEvent, Game, Role

Outcome = Dispute.Outcome


class _Corrected(NamedTuple):
    record: engine.Record
    hand: int
    added: Sequence[engine.Hand]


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
    keep_deals: bool = False,
    replaces_earlier: bool = False,
    version: int | None = None,
) -> DisputeEvent:
    """A correction is the referee's own hand or whole `record`, or else the proposal. `points` are by seat.

    With `replaces_earlier`, the penalties, corrections and voiding of this dispute's earlier rulings are undone first.
    A whole `record` is stored as it is, unless `keep_deals` is set.
    """
    actor.require(Role.REFEREE)
    reason = clean_text(reason, "/reason")
    _refuse_unused_fields(outcome, correction, record, points, keep_deals)
    lock_dispute(dispute, Kind.RULED, version)
    _require_current(dispute)
    game = dispute.game
    before = content_of(game)
    base = consequences.uncorrected_record(dispute) if replaces_earlier else before.record
    if replaces_earlier:
        consequences.cancel_adjustments(dispute, actor, _("Replaced by a later ruling."))
        if outcome != Outcome.VOIDED or base != before.record:
            consequences.undo_voiding(dispute, actor, reason)
    if outcome != Outcome.VOIDED:
        require_state(game, Game.State.FINISHED)

    ruling, adjustments = (
        Ruling(outcome=outcome, revision=dispute.revision_number, replaces_earlier=replaces_earlier),
        [],
    )
    if outcome == Outcome.CORRECTED:
        if record is None:
            record = _corrected(dispute, before, base, correction, keep_deals).record
        elif keep_deals:
            record = _with_deals_kept(before.record, record)
        _revise(before, record, actor, reason, ruling)
    elif base != before.record:
        _revise(before, engine.read_record(engine.canonical_json(base), record_limits()), actor, reason, ruling)
    if outcome == Outcome.ADJUSTED:
        ruling.points = list(points or ())
        adjustments = _adjust(dispute, actor, ruling.points)
    elif outcome == Outcome.VOIDED and game.state != Game.State.VOID:  # Another dispute may have voided it.
        void_game(game, actor, reason=reason)
    event = add_event(dispute, actor, Step(Kind.RULED, reason, ruling=ruling))
    event.adjustments.add(*adjustments)
    return event


def preview_correction(
    dispute: Dispute, correction: Correction | None, *, keep_deals: bool = False, replaces_earlier: bool = False
) -> Proposal:
    """What the ruling `corrected` would do with these terms. Nothing is stored."""
    _require_current(dispute)
    before = content_of(dispute.game)
    base = consequences.uncorrected_record(dispute) if replaces_earlier else before.record
    return propose(before, *_corrected(dispute, before, base, correction, keep_deals))


def _require_current(dispute: Dispute) -> None:
    if dispute.is_outdated:
        number = dispute.game.revision_number
        detail = _("The game has been corrected since. Bring the dispute up to revision %(number)d, then rule.")
        raise Conflict("outdated_revision", detail % {"number": number}, revision=number)


def _refuse_unused_fields(
    outcome: Dispute.Outcome, correction: object, record: object, points: object, keep_deals: bool
) -> None:
    """A figure that was sent and ignored would let a referee believe that it had been applied."""
    for name, value, belongs_to in (
        ("correction", correction, Outcome.CORRECTED),
        ("record", record, Outcome.CORRECTED),
        ("keep_deals", keep_deals or None, Outcome.CORRECTED),
        ("points", points, Outcome.ADJUSTED),
    ):
        if value is not None and outcome != belongs_to:
            detail = _("“%(name)s” only goes with the outcome “%(outcome)s”.")
            raise BadRequest("not_for_outcome", detail % {"name": name, "outcome": belongs_to}, pointer=f"/{name}")
    if correction is not None and record is not None:
        raise BadRequest("two_corrections", _("Give one hand or the whole record, not both."), pointer="/record")


def _corrected(
    dispute: Dispute, before: Content, base: engine.Record, correction: Correction | None, keep_deals: bool
) -> _Corrected:
    """`base` is the record to correct: the current one, or that without this dispute's earlier corrections."""
    index, added = dispute.hand, []
    if correction is None:
        proposal = current_assessment(dispute).proposal
        if proposal is None:
            raise BadRequest(
                "correction_required", _("No correction was proposed, so give one."), pointer="/correction"
            )
        correction, added = proposal.correction, proposal.added_hands
    if base != before.record and isinstance(correction, engine.Hand):
        # Which figure the referee changed can only be told from the hand that they were shown.
        correction = with_hand(before.record, index, correction).hands[index]
        index = follow_hand(before.record.hands, base.hands, index)
    record = with_hand(base, index, correction, added, keep_deals=keep_deals)
    if base != before.record and record == before.record:
        detail = _("An earlier ruling made this same correction. To uphold it, let the record stand and undo nothing.")
        raise Conflict("nothing_changed", detail, revision=dispute.revision_number)
    return _Corrected(record, index, added)


def _with_deals_kept(before: engine.Record, after: engine.Record) -> engine.Record:
    """The deal passes by the game's own rules, which a whole record may leave out."""
    if after.variant == before.variant:
        after = engine.with_rules(after, before.rules)
    return engine.keep_later_deals(before, after, every_hand=True)


def _revise(before: Content, record: engine.Record, actor: Actor, reason: str, ruling: Ruling) -> None:
    """Add a revision, and note it in the ruling."""
    if len(record.players) != len(before.record.players):
        detail = _("A ruling cannot change the number of players. Correct the game itself instead.")
        raise BadRequest("other_players", detail, pointer="/record/players")
    after = edit_game(before.game, [engine.ReplaceRecord(record)], actor, reason=reason).after
    assert after.revision
    ruling.new_revision, ruling.new_digest = after.revision.number, after.revision.digest
    ruling.effect = engine.effect_of(before.verdict, after.verdict)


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
