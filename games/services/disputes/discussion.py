"""What happens to a dispute between its opening and a ruling, and after one."""

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.actors import Actor
from games.models import Dispute, DisputeEvent, Role
from games.problems import Conflict, Forbidden
from games.services.contents import content_of
from games.services.disputes.assessments import Assessment, assess, check_place
from games.services.disputes.history import Kind, Step, add_event, current_assessment, lock_dispute
from games.text import clean_text


def can_steer(dispute: Dispute, actor: Actor) -> bool:
    """Whether the actor may withdraw, reopen and refresh it."""
    return actor.can(Role.REFEREE) or (actor.is_member and actor.key == dispute.opener)


@transaction.atomic
def comment(dispute: Dispute, actor: Actor, text: str) -> DisputeEvent:
    """A closed dispute takes comments too: it is how the others at the table ask for it to be reopened."""
    actor.require(Role.VIEWER)
    text = clean_text(text, "/text")
    lock_dispute(dispute, Kind.COMMENTED)
    return add_event(dispute, actor, Step(Kind.COMMENTED, text))


@transaction.atomic
def withdraw(dispute: Dispute, actor: Actor, reason: str = "", *, version: int | None = None) -> DisputeEvent:
    _require_steering(dispute, actor)
    reason = clean_text(reason, "/reason", required=False)
    lock_dispute(dispute, Kind.WITHDRAWN, version)
    return add_event(dispute, actor, Step(Kind.WITHDRAWN, reason))


@transaction.atomic
def reopen(
    dispute: Dispute,
    actor: Actor,
    reason: str,
    *,
    hand: int | None = None,
    correction: engine.Hand | None = None,
    version: int | None = None,
) -> DisputeEvent:
    """Open it again, at the game's current revision. What an earlier ruling did stays done."""
    _require_steering(dispute, actor)
    reason = clean_text(reason, "/reason")
    lock_dispute(dispute, Kind.REOPENED, version)
    return add_event(dispute, actor, Step(Kind.REOPENED, reason, _assess_again(dispute, hand, correction)))


@transaction.atomic
def refresh(
    dispute: Dispute,
    actor: Actor,
    *,
    hand: int | None = None,
    correction: engine.Hand | None = None,
    version: int | None = None,
) -> DisputeEvent:
    """Move an outdated dispute to the game's current revision, so that it can be ruled on."""
    _require_steering(dispute, actor)
    lock_dispute(dispute, Kind.REFRESHED, version)
    if not dispute.is_outdated:
        raise Conflict("not_outdated", _("This dispute is already about the game's current revision."))
    return add_event(dispute, actor, Step(Kind.REFRESHED, "", _assess_again(dispute, hand, correction)))


def _require_steering(dispute: Dispute, actor: Actor) -> None:
    if not can_steer(dispute, actor):
        raise Forbidden("not_your_dispute", _("Only a referee, or whoever opened this dispute, can do that."))


def _assess_again(dispute: Dispute, hand: int | None, correction: engine.Hand | None) -> Assessment:
    then, now = content_of(dispute.game, dispute.revision_number).record, content_of(dispute.game)
    if hand is None:
        hand = _follow_hand(then, now.record, dispute.hand)
    check_place(now.record, hand, None)
    old, new = then.hands[dispute.hand], now.record.hands[hand]
    proposal = current_assessment(dispute).proposal
    # A proposal made for other tiles would silently undo the correction that replaced them.
    if correction is None and proposal and old == new and then.variant == now.record.variant:
        correction = proposal.hand
    move = dispute.move
    if move is not None and (old.moves or [])[: move + 1] != (new.moves or [])[: move + 1]:
        move = None
    return assess(now, hand, move, correction)


def _follow_hand(then: engine.Record, now: engine.Record, index: int) -> int:
    """Where the disputed hand is, after corrections that may have added, removed or reordered hands."""
    disputed = then.hands[index]
    if now.hands[: index + 1] == then.hands[: index + 1]:
        return index
    if then.hands.count(disputed) == now.hands.count(disputed) == 1:
        return now.hands.index(disputed)
    if len(now.hands) == len(then.hands):
        return index
    detail = _("Hands have been added or removed since. Say which one this dispute is about.")
    raise Conflict("hand_required", detail, pointer="/hand", hand_count=len(now.hands))
