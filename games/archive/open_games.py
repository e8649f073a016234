"""A game in progress: its hands arrive one at a time, under the rules that were fixed when it opened."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import msgspec
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games import engine
from games.archive.contents import Content, content_of
from games.archive.drafts import require_whole, unsealed_content, write_draft
from games.archive.editing import add_revision, derive, lock_game, require_state, save_game, seat_again
from games.archive.hand_edits import (
    HandEdit,
    Preview,
    Seating,
    edited,
    extended,
    preview_of,
    reseated,
    seating_preview_of,
)
from games.archive.submit import Judged, judge
from games.clubs.access import Actor
from games.common.problems import Conflict, PreconditionRequired
from games.models import Draft, Game, GameEvent, Role

# How long after a game is finished a recorder may still add hands that waited on another device.
LATE_HANDS_WINDOW = timedelta(days=1)
_EDIT_ACTIONS = {"replace": "hand_replaced", "insert": "hand_inserted", "remove": "hand_removed"}


def preview_hand(game: Game, hand: engine.Hand, actor: Actor) -> Content:
    """The game as it would be with one more hand. Nothing is stored."""
    before = _open_content(game, actor)
    judged = judge(extended(before.record, [hand]))
    return Content(game, None, judged.canonical, judged.verdict, before.player_ids)


@transaction.atomic
def add_hand(
    game: Game, hand: engine.Hand, actor: Actor, *, version: int | None = None, may_repeat: bool = True
) -> Content:
    """Two hands can be alike. `may_repeat` is False for a caller with no other way to tell that from a retry."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    before = _content_to_change(game, actor)
    judged = judge(extended(before.record, [hand]))
    if not may_repeat and engine.load_record(judged.canonical).hands[-1] in before.record.hands:
        detail = _(
            "The game already has a hand like this. If it is a new one, "
            "send the game's ETag in If-Match, or an Idempotency-Key."
        )
        raise PreconditionRequired("precondition_required", detail, etag=game.etag)
    return _save_draft(before, judged, "hand_added", actor)


@transaction.atomic
def take_back_hand(game: Game, actor: Actor, *, index: int | None = None, version: int | None = None) -> Content:
    """Remove the last hand. Naming its `index` makes a retry harmless, since that hand is then no longer there."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    before = _content_to_change(game, actor)
    hands = before.record.hands
    if not hands or index not in (None, len(hands) - 1):
        detail = _("Only the last hand can be taken back. To remove an earlier one, POST to its remove/ path.")
        raise Conflict("not_the_last_hand", detail, hand_count=len(hands))
    judged = judge(msgspec.structs.replace(before.record, hands=hands[:-1]))
    return _save_draft(before, judged, "hand_taken_back", actor)


def preview_edit(game: Game, edit: HandEdit, actor: Actor) -> Preview:
    before = _open_content(game, actor)
    return preview_of(before.record, before.verdict, edit)


@transaction.atomic
def edit_hand(game: Game, edit: HandEdit, actor: Actor, *, version: int | None = None) -> Content:
    """Replace, insert or remove any hand. Later hands are scored again."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    before = _content_to_change(game, actor)
    judged = judge(edited(before.record, edit))
    if judged.canonical == before.canonical:
        return before
    return _save_draft(before, judged, _EDIT_ACTIONS[edit.action], actor)


def preview_seating(game: Game, seating: Seating, actor: Actor) -> Preview:
    before = _open_content(game, actor)
    return seating_preview_of(before.record, before.verdict, seating)


@transaction.atomic
def reseat(game: Game, seating: Seating, actor: Actor, *, version: int | None = None) -> Content:
    actor.require(Role.RECORDER)
    lock_game(game, version)
    before = _content_to_change(game, actor)
    judged = judge(reseated(before.record, seating))
    players, new_players = seat_again(before, judged.record.players, seating.player_ids, actor.name)
    seated = replace(before, player_ids=[player.pk for player in players], new_players=new_players)
    if (judged.canonical, seated.player_ids) == (before.canonical, before.player_ids):
        return before
    return _save_draft(seated, judged, "reseated", actor)


@transaction.atomic
def discard_game(game: Game, actor: Actor, *, version: int | None = None) -> Content:
    """Void a game that has no hands. It is not deleted, since another device may still hold hands for it."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    if _is_discarded(game):
        return content_of(game)
    draft = _open_content(game, actor)
    if draft.record.hands:
        raise Conflict("has_hands", _("This game has hands. Finish it, or ask a referee to void it."))
    game.state = Game.State.VOID
    game.events.create(kind=GameEvent.Kind.VOIDED, reason=_("Discarded before any hand was played."), author=actor.name)
    save_game(game, "discarded", actor.name)
    return draft


@transaction.atomic
def finish_game(game: Game, actor: Actor, *, version: int | None = None) -> Content:
    """Write revision 1. Any recorder may, so that an abandoned game is not lost; finishing twice does no harm."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    if game.state == Game.State.FINISHED:
        return content_of(game)
    require_state(game, Game.State.OPEN)
    draft = unsealed_content(game) if actor.can(Role.REFEREE) else _content_to_change(game, actor)
    if not draft.record.hands:
        raise Conflict("no_hands", _("A game needs at least one hand. One that was never played can be discarded."))
    content = add_revision(game, judge(draft.record), draft.players, actor.name, sent=draft.record)
    Draft.objects.filter(game=game).delete()
    game.state = Game.State.FINISHED
    derive(content)
    save_game(game, "finished", actor.name)
    return content


def takes_late_hands(game: Game) -> bool:
    """Whether a recorder may add hands without a referee. A game that arrived whole was never open to them."""
    if game.state == Game.State.FINISHED:
        return game.changes.filter(action="finished", created_at__gt=timezone.now() - LATE_HANDS_WINDOW).exists()
    return game.state == Game.State.OPEN or _is_discarded(game)


def add_late_hands(game: Game, hands: Sequence[engine.Hand], actor: Actor) -> Content:
    """Append hands that waited on a device. The caller holds the game's lock, and has asked `takes_late_hands`."""
    before = content_of(game, reader=actor)
    judged, reason = judge(extended(before.record, hands)), _("Added hands that were saved offline.")
    if before.revision is None:
        if game.state == Game.State.VOID:
            game.state = Game.State.OPEN
            game.events.create(kind=GameEvent.Kind.RESTORED, reason=reason, author=actor.name)
        return _save_draft(before, judged, "hand_added", actor)
    previous = before.revision.digest
    content = add_revision(
        game, judged, before.players, actor.name, sent=judged.record, previous_digest=previous, reason=reason
    )
    derive(content)
    save_game(game, "corrected", actor.name)
    return content


def _is_discarded(game: Game) -> bool:
    """Void by a recorder's discarding, not by a referee's decision."""
    voidings = game.changes.filter(action__in=["discarded", "voided"]).order_by("number")
    return game.state == Game.State.VOID and voidings.values_list("action", flat=True).last() == "discarded"


def _open_content(game: Game, actor: Actor) -> Content:
    require_state(game, Game.State.OPEN)
    return content_of(game, reader=actor)


def _content_to_change(game: Game, actor: Actor) -> Content:
    content = _open_content(game, actor)
    require_whole(content)
    return content


def _save_draft(before: Content, judged: Judged, action: str, actor: Actor) -> Content:
    content = write_draft(before, judged)
    derive(content)
    save_game(before.game, action, actor.name)
    return content
