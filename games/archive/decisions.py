"""A referee's decisions about a game: voiding, restoring, ranking and accepting a newer verdict."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.adjustments import detach_adjustments
from games.archive.contents import content_of
from games.archive.policy import Policy
from games.archive.storage import derive, lock_game, save_game
from games.clubs.access import Actor
from games.common.problems import Conflict
from games.common.text import clean_text
from games.models import Game, GameEvent, Revision, Role, Verdict
from games.models.blobs import pack

_RANKING_EVENTS = {True: GameEvent.Kind.RANKED, False: GameEvent.Kind.UNRANKED, None: GameEvent.Kind.RANKING_CLEARED}


@transaction.atomic
def void_game(
    game: Game, actor: Actor, *, reason: str, keep_adjustments: Collection[str] = (), version: int | None = None
) -> Game:
    """The game's bonuses and penalties stop counting with it, except those whose ids are in `keep_adjustments`."""
    reason = _begin_decision(game, actor, reason, version)
    if game.state == Game.State.VOID:
        raise Conflict("game_void", _("This game is already void."))
    detach_adjustments(game, keep_adjustments, actor)
    game.state = Game.State.VOID
    return _log_decision(game, GameEvent.Kind.VOIDED, "voided", actor, reason)


@transaction.atomic
def restore_game(game: Game, actor: Actor, *, reason: str, version: int | None = None) -> Game:
    reason = _begin_decision(game, actor, reason, version)
    if game.state != Game.State.VOID:
        raise Conflict("game_not_void", _("This game is not void, so there is nothing to restore."))
    game.state = Game.State.FINISHED if game.revision_number else Game.State.OPEN
    return _log_decision(game, GameEvent.Kind.RESTORED, "restored", actor, reason)


@transaction.atomic
def set_ranked(game: Game, ranked: bool | None, actor: Actor, *, reason: str, version: int | None = None) -> Game:
    """Rank a game or leave it out, whatever its rules. None lets its rules decide again."""
    reason = _begin_decision(game, actor, reason, version)
    if game.ranked_override == ranked:
        return game
    game.ranked_override = ranked
    Policy.of(game.club).place(game)
    return _log_decision(game, _RANKING_EVENTS[ranked], "ranking_set", actor, reason)


def _begin_decision(game: Game, actor: Actor, reason: str, version: int | None) -> str:
    actor.require(Role.REFEREE)
    reason = clean_text(reason, "/reason")
    lock_game(game, version)
    return reason


def _log_decision(game: Game, kind: GameEvent.Kind, action: str, actor: Actor, reason: str) -> Game:
    GameEvent.objects.create(game=game, kind=kind, reason=reason, author=actor.name)
    save_game(game, action, actor.name)
    return game


@transaction.atomic
def accept_verdict(revision: Revision, verdict: engine.Verdict, author: str) -> Verdict:
    """Accept a newer engine's verdict of a stored record. The one that it replaces is kept."""
    game = revision.game
    lock_game(game)
    Verdict.objects.filter(revision=revision, accepted=True).update(accepted=False)
    data = pack(engine.dump_verdict(verdict))
    accepted = Verdict.objects.create(revision=revision, data=data, engine=verdict.engine, author=author)
    if revision.number == game.revision_number:
        derive(content_of(game))
    save_game(game, "verdict_accepted", author)
    return accepted
