"""Walking through any number of games in little memory."""

from collections.abc import Iterator

from django.db.models import QuerySet

from games.models import Game

BATCH_GAMES = 200
BATCH_HANDS = 1000


def in_batches(games: QuerySet[Game]) -> Iterator[list[Game]]:
    """Oldest first, with no more at a time than fit in a few megabytes."""
    batch: list[Game] = []
    hands = 0
    for game in games.order_by("played_at", "pk").iterator(BATCH_GAMES):
        batch.append(game)
        hands += game.hand_count * max(game.revision_number, 1)
        if len(batch) == BATCH_GAMES or hands >= BATCH_HANDS:
            yield batch
            batch, hands = [], 0
    if batch:
        yield batch
