"""Decisions about a game: voiding, restoring, ranking, accepting a newer verdict, and passing on its seal."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games import engine
from games.archive.adjustments import detach_adjustments
from games.archive.contents import content_of
from games.archive.policy import Policy
from games.archive.storage import derive, lock_game, require_state, save_game
from games.clubs.access import Actor, actor_in
from games.clubs.credentials import live
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_text
from games.models import Club, Draft, Game, GameEvent, Revision, Role, StoredVerdict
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


def undo_restoring(game: Game, actor: Actor, reason: str) -> None:
    """The voiding that had been lifted holds again. The caller has the game's lock."""
    game.state = Game.State.VOID
    _log_decision(game, GameEvent.Kind.RESTORING_UNDONE, "voided", actor, reason)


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
def accept_verdict(revision: Revision, verdict: engine.Verdict, author: str) -> StoredVerdict:
    """Accept a newer engine's verdict of a stored record. The one that it replaces is kept."""
    game = revision.game
    lock_game(game)
    StoredVerdict.objects.filter(revision=revision, accepted=True).update(accepted=False)
    data = pack(engine.dump_verdict(verdict))
    accepted = StoredVerdict.objects.create(revision=revision, data=data, engine=verdict.engine, author=author)
    if revision.number == game.revision_number:
        derive(content_of(game))
    save_game(game, "verdict_accepted", author)
    return accepted


def possible_openers(club: Club) -> dict[str, Actor]:
    """The members and live tokens that can record, by their ids."""
    members = club.memberships.exclude(role=Role.VIEWER).select_related("user")
    tokens = live(club.tokens.select_related("membership__user"))
    found = {member.public_id: Actor(Role(member.role), member.user.name, member.user) for member in members}
    found |= {token.public_id: actor_in(club, None, token) for token in tokens}
    return {key: actor for key, actor in found.items() if actor.can(Role.RECORDER)}


def opener_label(opener: Actor) -> str:
    return _("Token “%(name)s”") % {"name": opener.token.name} if opener.token else opener.name


@transaction.atomic
def pass_game(game: Game, opener_id: str, actor: Actor, *, reason: str = "", version: int | None = None) -> None:
    """For an opener who is revoked, gone or unknown. The new one can read the hand, so the history says who it is."""
    actor.require(Role.OWNER)
    reason = clean_text(reason, "/reason", required=False)
    lock_game(game, version)
    require_state(game, Game.State.OPEN)
    draft = Draft.objects.get(game=game)
    if not draft.sealed_by:
        raise Conflict("not_sealed", _("This game is not sealed, so any recorder can carry it on."))
    if (opener := possible_openers(game.club).get(opener_id)) is None:
        raise BadRequest("invalid_opener", _("Choose a live token, or a member, with at least the recorder's role."))
    draft.sealed_by, draft.live_data = opener.credential, draft.live and replace(draft.live, dealt_by="").pack()
    draft.save(update_fields=["sealed_by", "live_data"])
    said = " · ".join(filter(None, [opener_label(opener), reason]))
    _log_decision(game, GameEvent.Kind.SEAL_PASSED, "seal_passed", actor, said)
