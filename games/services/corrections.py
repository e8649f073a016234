"""Correcting a finished game, which adds a revision and leaves the earlier ones as they were."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.actors import Actor
from games.models import Game, Role
from games.problems import Conflict
from games.services.changes import log_changes
from games.services.contents import Content, content_of
from games.services.editing import add_revision, derive, lock_game, require_state, save_game
from games.services.players import name_key, player_change
from games.services.policy import Policy
from games.services.preparation import Judged, PlayerIds, judge
from games.services.roster import BY_NAME, Roster
from games.text import clean_text


@transaction.atomic
def correct_game(
    game: Game,
    record: engine.Record,
    actor: Actor,
    *,
    reason: str,
    player_ids: PlayerIds | None = None,
    base_revision: int | None = None,
    version: int | None = None,
) -> Content:
    """`base_revision` is the revision that the correction was made from."""
    actor.require(Role.REFEREE)
    reason = clean_text(reason, "/reason")
    lock_game(game, version)
    require_state(game, Game.State.FINISHED)
    if base_revision not in (None, game.revision_number):
        detail = _("This game has been corrected since. Read revision %(number)d first.")
        raise Conflict("outdated_revision", detail % {"number": game.revision_number}, revision=game.revision_number)

    before = content_of(game)
    assert before.revision
    judged = _judge_correction(before, record)
    player_ids = _keep_bindings(before, record, player_ids)
    roster = Roster(game.club, [(record.players, player_ids)])
    players, new_players = roster.seat(record.players, player_ids)
    if judged.digest == before.revision.digest and [player.pk for player in players] == before.player_ids:
        raise Conflict("nothing_changed", _("This is the same as the current revision."), revision=game.revision_number)

    roster.save()
    log_changes(game.club, [player_change(player, "created", actor.name) for player in roster.new_players])
    content = add_revision(
        game, judged, players, actor.name, sent=record, previous_digest=before.revision.digest, reason=reason
    )
    derive(content)
    save_game(game, "corrected", actor.name)
    return replace(content, new_players=new_players)


def _judge_correction(before: Content, record: engine.Record) -> Judged:
    """Rules that the correction leaves out stay as the game was played, whatever the club's are now."""
    if record.variant == before.record.variant:
        return judge(engine.with_rules(record, before.record.rules))
    return judge(Policy.of(before.game.club).fill_rules(record, before.game.created_at))


def _keep_bindings(before: Content, record: engine.Record, player_ids: PlayerIds | None) -> PlayerIds:
    """A name that the game already has is not looked up again: it may mean someone else by now."""
    seated = list(zip(before.record.players, before.players, strict=True))
    exact = {name: player.public_id for name, player in seated}
    alike = {name_key(name): player.public_id for name, player in seated}
    return [
        given or exact.get(name) or alike.get(name_key(name))
        for name, given in zip(record.players, player_ids or BY_NAME, strict=True)
    ]
