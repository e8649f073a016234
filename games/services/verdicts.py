"""Replacing the verdict that counts, when a newer engine judges a stored record differently."""

from django.db import transaction

from games import engine
from games.models import Revision, Verdict
from games.models.blobs import pack
from games.services.contents import content_of
from games.services.editing import derive, lock_game, save_game


@transaction.atomic
def accept_verdict(revision: Revision, verdict: engine.Verdict, author: str) -> Verdict:
    """Add a verdict and make it the accepted one. The one that it replaces is kept."""
    game = revision.game
    lock_game(game)
    Verdict.objects.filter(revision=revision, accepted=True).update(accepted=False)
    data = pack(engine.dump_verdict(verdict))
    accepted = Verdict.objects.create(revision=revision, data=data, engine=verdict.engine, author=author)
    if revision.number == game.revision_number:
        derive(content_of(game))
    save_game(game, "verdict_accepted", author)
    return accepted
