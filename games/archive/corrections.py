"""A referee's changes to a stored game. Each is kept with its reason, and nothing is ever deleted."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.contents import Content, content_of
from games.archive.editing import add_revision, derive, lock_game, require_state, save_game, seat_again
from games.archive.players import PlayerIds
from games.archive.policy import Policy
from games.archive.submit import Judged, judge
from games.clubs.access import Actor
from games.common.problems import Conflict
from games.common.text import clean_text
from games.models import Game, Role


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
    players, new_players = seat_again(before, record.players, player_ids, actor.name)
    if judged.digest == before.revision.digest and [player.pk for player in players] == before.player_ids:
        raise Conflict("nothing_changed", _("This is the same as the current revision."), revision=game.revision_number)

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
