"""A game in progress: its hands arrive one at a time, under the rules that were fixed when it opened."""

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.contents import Content, content_of
from games.archive.editing import add_revision, derive, lock_game, require_state, save_game
from games.archive.submission import Judged, judge
from games.clubs.access import Actor
from games.common.limits import record_limits
from games.common.problems import Conflict, PreconditionRequired, TooLarge
from games.models import Draft, Game, Role


def preview_hand(game: Game, hand: engine.Hand) -> Content:
    """The game as it would be with one more hand. Nothing is stored."""
    before = _open_content(game)
    judged = _with_hand(before.record, hand)
    return Content(game, None, judged.canonical, judged.verdict, before.player_ids)


@transaction.atomic
def add_hand(
    game: Game, hand: engine.Hand, actor: Actor, *, version: int | None = None, may_repeat: bool = True
) -> Content:
    """Two hands can be alike. `may_repeat` is False for a caller with no other way to tell that from a retry."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    before = _open_content(game)
    judged = _with_hand(before.record, hand)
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
    before = _open_content(game)
    hands = before.record.hands
    if not hands or index not in (None, len(hands) - 1):
        raise Conflict("not_the_last_hand", _("Only the last hand can be taken back."), hand_count=len(hands))
    judged = judge(msgspec.structs.replace(before.record, hands=hands[:-1]))
    return _save_draft(before, judged, "hand_taken_back", actor)


@transaction.atomic
def finish_game(game: Game, actor: Actor, *, version: int | None = None) -> Content:
    """Write revision 1. Any recorder may, so that an abandoned game is not lost; finishing twice does no harm."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    if game.state == Game.State.FINISHED:
        return content_of(game)
    draft = _open_content(game)
    if not draft.record.hands:
        raise Conflict("no_hands", _("A game needs at least one hand. A referee can void one that was never played."))
    content = add_revision(game, judge(draft.record), draft.players, actor.name, sent=draft.record)
    Draft.objects.filter(game=game).delete()
    game.state = Game.State.FINISHED
    derive(content)
    save_game(game, "finished", actor.name)
    return content


def _open_content(game: Game) -> Content:
    require_state(game, Game.State.OPEN)
    return content_of(game)


def _with_hand(record: engine.Record, hand: engine.Hand) -> Judged:
    limits = record_limits()
    if len(record.hands) >= limits.hands:
        detail = _("The limit is %(limit)d hands a game. Finish this one and open another.") % {"limit": limits.hands}
        raise Conflict("too_many_hands", detail, limit=limits.hands)
    judged = judge(msgspec.structs.replace(record, hands=[*record.hands, hand]))
    if len(judged.canonical) > limits.record_bytes:
        detail = _("The limit is %(limit)d bytes a record. Finish this game and open another.")
        raise TooLarge("too_large", detail % {"limit": limits.record_bytes}, limit=limits.record_bytes)
    return judged


def _save_draft(before: Content, judged: Judged, action: str, actor: Actor) -> Content:
    game = before.game
    Draft.objects.filter(game=game).update(data=judged.data, verdict_data=judged.verdict_data)
    content = Content(game, None, judged.canonical, judged.verdict, before.player_ids)
    derive(content)
    save_game(game, action, actor.name)
    return content
