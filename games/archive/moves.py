"""Adding moves to the last hand of an open game as they are played, and watching them."""

from typing import Annotated, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from games import engine
from games.archive.contents import content_of
from games.archive.drafts import game_sealed, last_log, write_draft
from games.archive.editing import derive, lock_game, require_state, save_game
from games.archive.submit import judge
from games.clubs.access import Actor
from games.common.limits import engine_language, record_limits
from games.common.problems import Conflict, TooLarge, Unprocessable
from games.models import Draft, Game, Role
from games.models.revisions import LiveHand

_ENDING = ("shown", "horses", "claim")


class MovesIn(Struct, forbid_unknown_fields=True, kw_only=True):
    """Moves for a hand. `shown`, `horses` and `claim` set those fields of the hand, and usually come with its win."""

    after: Annotated[int, Meta(ge=0, description="How many moves the hand has before these.")]
    moves: list[engine.Move]
    record_anyway: Annotated[bool, Meta(description="Store an illegal move instead of refusing it.")] = False
    shown: str | list[str] | None = None
    horses: str | list[str] | None = None
    claim: engine.Claim | None = None


class Played(NamedTuple):
    hand: engine.Hand
    position: engine.Position
    is_new: bool


@transaction.atomic
def add_moves(game: Game, index: int, sent: MovesIn, actor: Actor, *, version: int | None = None) -> Played:
    """All of the moves are stored or none. While the hand goes on, no other hand is read."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    require_state(game, Game.State.OPEN)
    if index != game.hand_count - 1:
        detail = _("Moves can be added only to the last hand. Add a hand with its deal first.")
        raise Conflict("not_the_last_hand", detail, hand_count=game.hand_count)
    before = _last_hand(game, actor)
    hand = _with_moves(before.log.hand, sent, game.variant)
    log = replace(before.log, hand=hand)
    position = engine.position(log)
    if hand == before.log.hand:
        return Played(hand, position, is_new=False)
    if not sent.record_anyway and _place(position.error) != _place(before.verdict.error):
        _refuse_fault(position.error, sent.after)
    _check_size(before.other_bytes + len(engine.dump(hand)))

    if engine.is_in_progress(hand, position) and position.verdict == before.verdict:
        Draft.objects.filter(game=game).update(live_data=replace(before, log=log).pack())
        game.version += 1
        game.save(update_fields=["version"])
    else:
        _save_hand(game, hand, _feed_action(before, hand, position), actor)
    return Played(hand, position, is_new=True)


def watched_frame(game: Game) -> engine.Frame | None:
    """The last hand as an onlooker sees it, sealed or not. None if it has no move log."""
    draft = Draft.objects.only("live_data").filter(game=game).first()
    log = draft.live.log if draft and draft.live else last_log(content_of(game).record)
    return engine.onlooker_frame(log) if log else None


def _last_hand(game: Game, actor: Actor) -> LiveHand:
    draft = Draft.objects.only("live_data", "sealed_by").get(game=game)
    if draft.is_concealed_from(actor.credential):
        raise game_sealed()
    if draft.live:
        return draft.live
    content = content_of(game)
    log = last_log(content.record)
    if log is None:
        raise Conflict("no_move_log", _("This hand has no deal or wall, so it takes no moves."))
    other_bytes = len(content.canonical) - len(engine.dump(log.hand))
    return LiveHand(log, content.verdict.hands[-1], other_bytes)


def _with_moves(hand: engine.Hand, sent: MovesIn, variant: str) -> engine.Hand:
    """Moves that the hand already has may be sent again, if they are the same."""
    stored = hand.moves or []
    if sent.after > len(stored):
        detail = _("The hand has %(count)d moves, so some are missing before these.") % {"count": len(stored)}
        raise Conflict("move_gap", detail, pointer="/after", move_count=len(stored))
    ending = {name: value for name in _ENDING if (value := getattr(sent, name)) is not None}
    moves = [*stored[: sent.after], *sent.moves, *stored[sent.after + len(sent.moves) :]]
    try:
        hand = engine.read_hand(engine.dump(replace(hand, moves=moves, **ending)), variant, record_limits())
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


def _refuse_fault(fault: engine.Fault | None, after: int) -> None:
    if fault:
        pointer = "/moves" if fault.move is None or fault.move < after else f"/moves/{fault.move - after}"
        raise Unprocessable("illegal_move", fault.message.text(engine_language()), pointer=pointer, fault=fault)


def _check_size(record_bytes: int) -> None:
    if record_bytes > (limit := record_limits().record_bytes):
        detail = _("The limit is %(limit)d bytes a record. Finish this game and open another.") % {"limit": limit}
        raise TooLarge("too_large", detail, limit=limit)


def _feed_action(before: LiveHand, hand: engine.Hand, position: engine.Position) -> str | None:
    """The feed hears of a hand's end, of a change to its result after that, and of a fault."""
    if engine.is_in_progress(hand, position):
        return "hand_faulted" if position.verdict.status != before.verdict.status else None
    was = engine.position(before.log)
    return "hand_ended" if engine.is_in_progress(before.log.hand, was) or position.verdict != was.verdict else None


def _save_hand(game: Game, hand: engine.Hand, action: str | None, actor: Actor) -> None:
    """Verify the whole game again, since its verdict has changed."""
    before = content_of(game, reader=actor)
    judged = judge(replace(before.record, hands=[*before.record.hands[:-1], hand]))
    derive(write_draft(before, judged))
    if action:
        save_game(game, action, actor.name)
    else:
        game.version += 1
        game.save()
