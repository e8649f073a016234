"""A form has no `Idempotency-Key`, and nothing here can be erased. So what is sent twice in a row is stored once."""

from typing import Any

from django.db import transaction

from games.actors import Actor
from games.models import Dispute, Game
from games.services.changes import lock_club
from games.services.disputes.discussion import comment
from games.services.disputes.history import Kind, current_assessment
from games.services.disputes.opening import open_dispute


@transaction.atomic
def open_once(game: Game, actor: Actor, **about: Any) -> Dispute:
    """As `open_dispute`, unless the actor's last dispute of this game is the very same and still open."""
    lock_club(game.club)
    last = game.disputes.filter(opener=actor.key, state=Dispute.State.OPEN).order_by("pk").last()
    dispute = open_dispute(game, actor, **about)
    if last and last.statement == dispute.statement and current_assessment(last) == current_assessment(dispute):
        transaction.set_rollback(True)
        return last
    return dispute


@transaction.atomic
def comment_once(dispute: Dispute, actor: Actor, text: str) -> None:
    lock_club(dispute.club)
    if dispute.events.values_list("kind", "author", "text").latest("pk") != (Kind.COMMENTED, actor.name, text.strip()):
        comment(dispute, actor, text)
