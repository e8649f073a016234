"""What members do in a dispute: open it, comment, withdraw, reopen and refresh it."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.contents import Content, content_of
from games.archive.edit import require_revision
from games.archive.live import add_late_hands, takes_late_hands
from games.archive.storage import lock_game, require_state
from games.clubs.access import Actor
from games.clubs.changes import lock_club
from games.common.images import Photo
from games.common.problems import BadRequest, Conflict, Forbidden
from games.common.text import clean_text
from games.disputes.assessments import Assessment, Correction, assess, check_place, disputable_hands, hand_verdicts
from games.disputes.history import EventContent, Kind, add_event, current_assessment, lock_dispute
from games.disputes.photos import find_photo, photos_in
from games.models import Dispute, DisputeEvent, Game, Role


def preview_dispute(
    game: Game,
    *,
    hand: int,
    move: int | None = None,
    correction: Correction | None = None,
    added: Sequence[engine.Hand] = (),
    base_revision: int | None = None,
) -> Assessment:
    """The assessment that a dispute would have. `base_revision` is the revision that the member was looking at."""
    require_disputable(game)
    require_revision(game, base_revision)
    return assess(content_of(game), hand, move, correction, added)


def open_dispute(game: Game, actor: Actor, statement: str, photos: Sequence[Photo] = (), **about: Any) -> Dispute:
    """`about` is what `preview_dispute` takes."""
    actor.require(Role.VIEWER)
    statement = clean_text(statement, "/statement")
    # Assessed before the lock is taken. If the game is corrected in between, the dispute opens as outdated.
    assessment = preview_dispute(game, **about)
    dispute = Dispute(club=game.club, game=game, statement=statement, author=actor.name, opener=actor.key)
    with transaction.atomic():
        lock_club(game.club)
        add_event(dispute, actor, EventContent(DisputeEvent.Kind.OPENED, statement, assessment, photos=photos))
    return dispute


@transaction.atomic
def open_once(game: Game, actor: Actor, **about: Any) -> Dispute:
    """As `open_dispute`, but a form that is sent twice returns the dispute that it opened the first time."""
    lock_club(game.club)
    last = game.disputes.filter(opener=actor.key, state=Dispute.State.OPEN).order_by("pk").last()
    dispute = open_dispute(game, actor, **about)
    if last and _content_of(last.events.earliest("pk")) == _content_of(dispute.events.get()):
        transaction.set_rollback(True)
        return last
    return dispute


@transaction.atomic
def hand_in(game: Game, hands: Sequence[engine.Hand], actor: Actor, *, version: int | None = None) -> Content | Dispute:
    """Add hands that waited on a device, if a recorder still may. Otherwise propose them in a dispute."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    if takes_late_hands(game):
        return add_late_hands(game, hands, actor)
    statement = _("These hands were saved offline, and arrived after the game was finished. Please add them.")
    return open_once(game, actor, hand=max(game.hand_count - 1, 0), statement=statement, added=hands)


def require_disputable(game: Game) -> None:
    if game.state == Game.State.OPEN:
        detail = _(
            "This game is still being played. Fix the hand on the score sheet, or finish the game and dispute it then."
        )
        raise Conflict("game_open", detail)
    require_state(game, Game.State.FINISHED)


def can_steer(dispute: Dispute, actor: Actor) -> bool:
    """Whether the actor may withdraw, reopen and refresh it."""
    return actor.can(Role.REFEREE) or (actor.is_member and actor.key == dispute.opener)


@transaction.atomic
def comment(
    dispute: Dispute, actor: Actor, text: str, photos: Sequence[Photo] = (), log: engine.Hand | None = None
) -> DisputeEvent:
    """A closed dispute takes comments too: it is how the others at the table ask for it to be reopened.

    A `log` of the disputed hand is stored as the proposal of an assessment, and so with its verdict.
    """
    actor.require(Role.VIEWER)
    text = clean_text(text, "/text", required=not (photos or log))
    if log and log.moves is None:
        raise BadRequest("not_a_log", _("This hand has no moves, so it is not a move log."), pointer="/log")
    lock_dispute(dispute, Kind.COMMENTED)
    found = assess(content_of(dispute.game, dispute.revision_number), dispute.hand, correction=log) if log else None
    return add_event(dispute, actor, EventContent(Kind.COMMENTED, text, found, photos=photos))


@transaction.atomic
def remove_photo(dispute: Dispute, actor: Actor, photo_id: str) -> None:
    """The picture is deleted, and a comment says so, since it may have been evidence."""
    actor.require(Role.REFEREE)
    lock_club(dispute.club)
    photo = find_photo(dispute, photo_id)
    photo.delete()
    comment(dispute, actor, _("Removed a photo that %(name)s had attached.") % {"name": photo.event.author})


@transaction.atomic
def comment_once(dispute: Dispute, actor: Actor, **content: Any) -> None:
    """As `comment`, but a form that is sent twice in a row adds one comment."""
    lock_club(dispute.club)
    last = dispute.events.latest("pk")
    if _content_of(last) == _content_of(comment(dispute, actor, **content)):
        transaction.set_rollback(True)


@transaction.atomic
def withdraw(dispute: Dispute, actor: Actor, reason: str = "", *, version: int | None = None) -> DisputeEvent:
    _require_steering(dispute, actor)
    reason = clean_text(reason, "/reason", required=False)
    lock_dispute(dispute, Kind.WITHDRAWN, version)
    return add_event(dispute, actor, EventContent(Kind.WITHDRAWN, reason))


@transaction.atomic
def reopen(
    dispute: Dispute,
    actor: Actor,
    reason: str,
    *,
    hand: int | None = None,
    correction: Correction | None = None,
    version: int | None = None,
) -> DisputeEvent:
    """Open it again, at the game's current revision. What an earlier ruling did stays, until a ruling replaces it."""
    _require_steering(dispute, actor)
    reason = clean_text(reason, "/reason")
    lock_dispute(dispute, Kind.REOPENED, version)
    return add_event(dispute, actor, EventContent(Kind.REOPENED, reason, _assess_again(dispute, hand, correction)))


@transaction.atomic
def refresh(
    dispute: Dispute,
    actor: Actor,
    *,
    hand: int | None = None,
    correction: Correction | None = None,
    version: int | None = None,
) -> DisputeEvent:
    """Move an outdated dispute to the game's current revision, so that it can be ruled on."""
    _require_steering(dispute, actor)
    lock_dispute(dispute, Kind.REFRESHED, version)
    if not dispute.is_outdated:
        raise Conflict("not_outdated", _("This dispute is already about the game's current revision."))
    return add_event(dispute, actor, EventContent(Kind.REFRESHED, "", _assess_again(dispute, hand, correction)))


def _content_of(event: DisputeEvent) -> tuple[object, ...]:
    return event.kind, event.author, event.text, bytes(event.data), photos_in(event)


def _require_steering(dispute: Dispute, actor: Actor) -> None:
    if not can_steer(dispute, actor):
        raise Forbidden("not_your_dispute", _("Only a referee, or whoever opened this dispute, can do that."))


def _assess_again(dispute: Dispute, hand: int | None, correction: Correction | None) -> Assessment:
    then, now = content_of(dispute.game, dispute.revision_number), content_of(dispute.game)
    hand = _place_now(then, now, dispute.hand) if hand is None else hand
    check_place(now.record, hand, None)
    old, new = disputable_hands(then.record)[dispute.hand], disputable_hands(now.record)[hand]
    proposal = current_assessment(dispute).proposal if then.record.variant == now.record.variant else None
    # A proposal made against another result would silently undo the correction that replaced it.
    is_unchanged = _with_deal(old, new) == new and then.record.totals == now.record.totals
    is_unchanged |= _result(then, dispute.hand) == _result(now, hand)
    if correction is None and proposal and is_unchanged and proposal.correction != old:
        correction = _brought_forward(proposal.correction, old, new)
    added = proposal.added_hands if proposal and not now.record.totals else []
    arrived = [
        each for hand_id, each in zip(now.hand_ids, now.record.hands, strict=True) if hand_id not in then.hand_ids
    ]
    if all(any(_with_deal(each, other) == other for other in arrived) for each in added):
        added = []
    move = dispute.move
    if move is not None and (old.moves or [])[: move + 1] != (new.moves or [])[: move + 1]:
        move = None
    return assess(now, hand, move, correction, added)


def _result(content: Content, hand: int) -> tuple[object, ...]:
    """Apart from what the deal adds to the payments."""
    verdict = hand_verdicts(content.verdict)[hand]
    return verdict.winner, verdict.points, None if verdict.points else verdict.deltas


def _brought_forward(proposed: Correction, old: engine.Hand, new: engine.Hand) -> Correction | None:
    """What the proposal left alone is taken from the hand as it is now. None if that leaves nothing to propose."""
    if not isinstance(proposed, engine.Hand):
        return proposed
    # Fields of different kinds of hand cannot be mixed.
    is_one_kind = len({(each.evidence, each.exhausted, each.is_payment) for each in (proposed, old, new)}) == 1
    if proposed == _with_deal(proposed, old):
        proposed = _with_deal(proposed, new)
    names = set(engine.Hand.__struct_fields__) - {"dealer", "streak"} if is_one_kind else {"metadata"}
    left_alone = {name: getattr(new, name) for name in names if getattr(proposed, name) == getattr(old, name)}
    proposed = replace(proposed, **left_alone)
    return None if proposed == new else proposed


def _place_now(then: Content, now: Content, hand: int) -> int:
    if then.record.totals and now.record.totals:
        return 0
    if then.record.totals or then.hand_ids[hand] not in now.hand_ids:
        detail = _("The disputed hand has been removed. Say which hand this dispute is about now.")
        raise Conflict("hand_required", detail, pointer="/hand", hand_count=len(now.hand_ids))
    return now.place_of(then.hand_ids[hand])


def _with_deal(hand: engine.Hand, like: engine.Hand) -> engine.Hand:
    return replace(hand, dealer=like.dealer, streak=like.streak)
