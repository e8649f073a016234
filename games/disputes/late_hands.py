"""Hands that waited on a device while the game went on without them."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.contents import Content
from games.archive.live import add_late_hands, takes_late_hands
from games.archive.storage import lock_game
from games.clubs.access import Actor
from games.disputes.discussion import open_once
from games.models import Dispute, Game, Role


@transaction.atomic
def hand_in(game: Game, hands: Sequence[engine.Hand], actor: Actor, *, version: int | None = None) -> Content | Dispute:
    """Add the hands if a recorder still may. Otherwise propose them to a referee, in a dispute on the last hand."""
    actor.require(Role.RECORDER)
    lock_game(game, version)
    if takes_late_hands(game):
        return add_late_hands(game, hands, actor)
    statement = _("These hands were saved offline, and arrived after the game was finished. Please add them.")
    return open_once(game, actor, hand=max(game.hand_count - 1, 0), statement=statement, added=hands)
