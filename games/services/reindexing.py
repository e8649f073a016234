"""Working out the games' summaries and seats again from what is stored."""

from django.db import transaction

from games.models import Change, Club, Game
from games.services.changes import log_change
from games.services.contents import content_of
from games.services.editing import derive, lock_game


def reindex_club(club: Club, author: str) -> int:
    """Returns the number of games. Each has its own transaction, so the club can go on writing meanwhile."""
    ids = list(club.games.order_by("pk").values_list("pk", flat=True))
    for game_id in ids:
        game = Game(pk=game_id, club=club)
        with transaction.atomic():
            lock_game(game)
            derive(content_of(game))
            game.save()
    with transaction.atomic():
        log_change(club, Change.Kind.CLUB, "reindexed", author=author)
    return len(ids)
