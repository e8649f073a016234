"""A game in progress: its hands and moves arrive one at a time, under the rules that were fixed when it opened."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Annotated, NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.archive.contents import Content, content_of, draft_content
from games.archive.edit import edit_game
from games.archive.policy import read_hand, summarise
from games.archive.storage import (
    add_revision,
    check_size,
    derive,
    game_sealed,
    last_hand,
    lock_game,
    require_state,
    require_version,
    require_whole,
    save_game,
    write_draft,
)
from games.clubs.access import Actor
from games.common.limits import engine_language
from games.common.problems import Conflict, PreconditionRequired, Problem, Unprocessable
from games.common.rows import Lookup, update_row
from games.models import Draft, Game, GameEvent, Role
from games.models.revisions import LiveHand

# How long after a game is finished a recorder may still add hands that waited on another device.
LATE_HANDS_WINDOW = timedelta(days=1)
_LIVE_DRAFT = Lookup(Draft, "game", without=["data", "verdict_data"])
_ENDING = ("shown", "horses", "declared", "claim", "abandoned")


@transaction.atomic
def add_hand(
    game: Game, hand: engine.Hand, actor: Actor, *, version: int | None = None, may_repeat: bool = True
) -> Content:
    """Two hands can be alike. `may_repeat` is False for a caller with no other way to tell that from a retry."""
    lock_game(game, version)
    if not may_repeat:
        require_state(game, Game.State.OPEN)
        if hand in (each.hand for each in engine.tracked_hands(content_of(game, reader=actor).tracked)):
            detail = _(
                "The game already has a hand like this. If it is a new one, "
                "send the game's ETag in If-Match, or an Idempotency-Key."
            )
            raise PreconditionRequired("precondition_required", detail, etag=game.etag)
    return edit_game(game, [engine.InsertHand(hand)], actor, state=Game.State.OPEN, is_locked=True).after


@transaction.atomic
def take_back_hand(game: Game, actor: Actor, *, index: int | None = None, version: int | None = None) -> Content:
    """Remove the last hand. Naming its `index` makes a retry harmless, since that hand is then no longer there."""
    lock_game(game, version)
    require_state(game, Game.State.OPEN)
    ids = content_of(game).hand_ids
    if not ids or index not in (None, len(ids) - 1):
        detail = _("Only the last hand can be taken back. To remove an earlier one, POST to its remove/ path.")
        raise Conflict("not_the_last_hand", detail, hand_count=len(ids))
    return edit_game(game, [engine.RemoveHand(ids[-1])], actor, action="hand_taken_back", is_locked=True).after


@transaction.atomic
def discard_game(game: Game, actor: Actor, *, version: int | None = None) -> Content:
    """Void a game that has no hands. It is not deleted, since another device may still hold hands for it."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    if _is_discarded(game):
        return content_of(game)
    require_state(game, Game.State.OPEN)
    draft = content_of(game)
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
    draft = Draft.objects.get(game=game)
    # Finishing ends the seal, so a referee may do it in mid-hand.
    content = draft_content(game, draft, draft.sealed_by if actor.can(Role.REFEREE) else actor.credential)
    require_whole(content)
    if not content.hand_ids:
        raise Conflict("no_hands", _("A game needs at least one hand. One that was never played can be discarded."))
    content = add_revision(content, actor.name)
    draft.delete()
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
    reason = _("Added hands that were saved offline.")
    if game.state == Game.State.VOID:
        game.state = Game.State.OPEN
        game.save(update_fields=["state"])
        game.events.create(kind=GameEvent.Kind.RESTORED, reason=reason, author=actor.name)
    edits = [engine.InsertHand(hand) for hand in hands]
    return edit_game(game, edits, actor, reason=reason, source="late_hands", role=Role.RECORDER).after


def _is_discarded(game: Game) -> bool:
    """Void by a recorder's discarding, not by a referee's decision."""
    voidings = game.changes.filter(action__in=["discarded", "voided"]).order_by("number")
    return game.state == Game.State.VOID and voidings.values_list("action", flat=True).last() == "discarded"


# Moves


class MovesIn(Struct, forbid_unknown_fields=True, kw_only=True):
    """Moves for a hand. The other fields that a hand also has are set on it, and usually come with its end."""

    after: Annotated[int, Meta(ge=0, description="How many moves the hand has before these.")]
    moves: list[engine.Move] = []
    record_anyway: Annotated[bool, Meta(description="Store an illegal move instead of refusing it.")] = False
    shown: str | list[str] | None = None
    horses: str | list[str] | None = None
    declared: list[str] | None = None
    claim: engine.Claim | None = None
    abandoned: bool | None = None


class Played(NamedTuple):
    """The last hand as it was stored, and with the moves."""

    before: LiveHand
    hand: engine.Hand
    position: engine.Position

    @property
    def is_new(self) -> bool:
        return self.hand != self.before.log.hand

    @property
    def is_routine(self) -> bool:
        """Whether it changes only the hand's log, and no verdict."""
        before, hand, position = self
        return self.is_new and engine.is_in_progress(hand, position) and position.verdict == before.verdict


def add_moves(game: Game, index: int, sent: MovesIn, actor: Actor, *, version: int | None = None) -> Played:
    """All of the moves are stored or none. While the hand goes on, no other hand is read.

    They are first tried on the game as the caller read it, so that a routine move locks only its own game.
    """
    actor.require(Role.RECORDER)
    with suppress(Problem, engine.Unreadable, Draft.DoesNotExist):
        require_version(game, version)
        if game.draft.live and (played := _try_moves(game, index, sent, actor)).is_routine and _save_log(game, played):
            return played
    with transaction.atomic():
        lock_game(game, version)
        played = _try_moves(game, index, sent, actor)
        if played.is_routine:
            _save_log(game, played)
        elif played.is_new:
            _save_hand(game, played.hand, _feed_action(*played), actor)
    return played


def _try_moves(game: Game, index: int, sent: MovesIn, actor: Actor) -> Played:
    require_state(game, Game.State.OPEN)
    if index != game.hand_count - 1:
        detail = _("Moves can be added only to the last hand. Add a hand with its deal first.")
        raise Conflict("not_the_last_hand", detail, hand_count=game.hand_count)
    before = _last_hand(game, actor)
    hand = _with_moves(before.log.hand, sent, game)
    position = engine.position(replace(before.log, hand=hand), look_ahead=False)
    if (played := Played(before, hand, position)).is_new:
        fault = position.error
        if fault and not sent.record_anyway and _place(fault) != _place(before.verdict.error):
            pointer = "/moves" if fault.move is None or fault.move < sent.after else f"/moves/{fault.move - sent.after}"
            raise Unprocessable("illegal_move", fault.message.text(engine_language()), pointer=pointer, fault=fault)
        check_size(before.other_bytes + len(engine.dump(hand)))
    return played


def _save_log(game: Game, played: Played) -> bool:
    """False if the game has been written since it was read, and it must then be reloaded."""
    live = replace(played.before, log=replace(played.before.log, hand=played.hand))
    data, read = live.pack(), {"version": game.version, "nonce": game.nonce}
    game.advance()
    with transaction.atomic():
        is_saved = update_row(game, {"version": game.version, "nonce": game.nonce}, **read)
        if is_saved:
            update_row(game.draft, {"live_data": data})
        else:
            transaction.set_rollback(True)  # Frees the game's row, which must not be held while waiting for the club's.
    game.draft.live_data, game.draft.live = data, live
    return is_saved


def watched_frame(game: Game) -> engine.Frame | None:
    """The last hand as an onlooker sees it, sealed or not. None if it has no move log."""
    draft = _LIVE_DRAFT.find(game.pk)
    live = (draft and draft.live) or last_hand(content_of(game))
    return engine.onlooker_frame(live.log) if live else None


def _last_hand(game: Game, actor: Actor) -> LiveHand:
    draft = game.draft
    if draft.is_concealed_from(actor.credential):
        raise game_sealed()
    if draft.live:
        return draft.live
    if live := last_hand(content_of(game)):
        return live
    raise Conflict("no_move_log", _("This hand has no deal or wall, so it takes no moves."))


def _with_moves(hand: engine.Hand, sent: MovesIn, game: Game) -> engine.Hand:
    """Moves that the hand already has may be sent again, if they are the same."""
    stored = hand.moves or []
    if sent.after > len(stored):
        detail = _("The hand has %(count)d moves, so some are missing before these.") % {"count": len(stored)}
        raise Conflict("move_gap", detail, pointer="/after", move_count=len(stored))
    ending = {name: value for name in _ENDING if (value := getattr(sent, name)) is not None}
    moves = [*stored[: sent.after], *sent.moves, *stored[sent.after + len(sent.moves) :]]
    try:
        hand = read_hand(game, engine.dump(replace(hand, moves=moves, **ending)))
    except engine.Unreadable as error:
        raise engine.Unreadable([_in_request(fault, sent.after) for fault in error.faults]) from None
    moves = hand.moves or []
    for number, (old, new) in enumerate(zip(stored, moves, strict=False)):
        if (old.type, old.seat, old.tile) != (new.type, new.seat, new.tile):
            detail = _("The hand already has a different move at this place.")
            raise Conflict("move_differs", detail, pointer=f"/moves/{number - sent.after}", move_count=len(stored))
    return replace(hand, moves=[*stored, *moves[len(stored) :]])


def _in_request(fault: engine.ReadFault, after: int) -> engine.ReadFault:
    """Point at a move by its place in the request, and not in the hand."""
    match fault.pointer.split("/"):
        case ["", "moves", number, *rest]:
            place = [str(int(number) - after), *rest] if int(number) >= after else []
            return engine.ReadFault("/".join(["/moves", *place]), fault.code, fault.message)
    return fault


def _place(fault: engine.Fault | None) -> tuple[str, int | None] | None:
    return (fault.code, fault.move) if fault else None


def _feed_action(before: LiveHand, hand: engine.Hand, position: engine.Position) -> str | None:
    """The feed hears of a hand's end, of a change to its result after that, and of a fault."""
    if engine.is_in_progress(hand, position):
        return "hand_faulted" if position.verdict.status != before.verdict.status else None
    was = engine.position(before.log, look_ahead=False)
    return "hand_ended" if engine.is_in_progress(before.log.hand, was) or position.verdict != was.verdict else None


def _save_hand(game: Game, hand: engine.Hand, action: str | None, actor: Actor) -> None:
    """Verify the whole game again, since its verdict has changed."""
    before = content_of(game, reader=actor)
    record = replace(before.record, hands=[*before.record.hands[:-1], hand])
    after = dataclasses.replace(before, canonical=engine.canonical_json(record), verdict=engine.verify(record))
    write_draft(after)
    summarise(game, record, after.verdict)  # No move changes the seats, the day or the ranking.
    if action:
        save_game(game, action, actor.name)
    else:
        game.advance()
        game.save()
