"""A referee's decisions about whether a game counts. Each is kept, with its reason; no game is ever deleted."""

from django.db import transaction
from django.utils.translation import gettext as _

from games.actors import Actor
from games.models import Game, GameEvent, Role
from games.problems import Conflict
from games.services.editing import lock_game, save_game
from games.services.policy import Policy
from games.text import clean_text

_RANKING_EVENTS = {True: GameEvent.Kind.RANKED, False: GameEvent.Kind.UNRANKED, None: GameEvent.Kind.RANKING_CLEARED}


@transaction.atomic
def void_game(game: Game, actor: Actor, *, reason: str, version: int | None = None) -> Game:
    reason = _begin(game, actor, reason, version)
    if game.state == Game.State.VOID:
        raise Conflict("game_void", _("This game is already void."))
    game.state = Game.State.VOID
    return _record(game, GameEvent.Kind.VOIDED, "voided", actor, reason)


@transaction.atomic
def restore_game(game: Game, actor: Actor, *, reason: str, version: int | None = None) -> Game:
    reason = _begin(game, actor, reason, version)
    if game.state != Game.State.VOID:
        raise Conflict("game_not_void", _("This game is not void, so there is nothing to restore."))
    game.state = Game.State.FINISHED if game.revision_number else Game.State.OPEN
    return _record(game, GameEvent.Kind.RESTORED, "restored", actor, reason)


@transaction.atomic
def set_ranked(game: Game, ranked: bool | None, actor: Actor, *, reason: str, version: int | None = None) -> Game:
    """Rank a game or leave it out, whatever its rules. None lets its rules decide again."""
    reason = _begin(game, actor, reason, version)
    if game.ranked_override == ranked:
        return game
    game.ranked_override = ranked
    Policy.of(game.club).place(game)
    return _record(game, _RANKING_EVENTS[ranked], "ranking_set", actor, reason)


def _begin(game: Game, actor: Actor, reason: str, version: int | None) -> str:
    actor.require(Role.REFEREE)
    reason = clean_text(reason, "/reason")
    lock_game(game, version)
    return reason


def _record(game: Game, kind: GameEvent.Kind, action: str, actor: Actor, reason: str) -> Game:
    GameEvent.objects.create(game=game, kind=kind, reason=reason, author=actor.name)
    save_game(game, action, actor.name)
    return game
