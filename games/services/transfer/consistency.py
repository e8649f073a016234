"""Reading a whole club as it stood at one moment, while others go on writing to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import QuerySet

from games.models import Game

BATCH_GAMES = 200
BATCH_HANDS = 1000


@contextmanager
def one_moment() -> Iterator[None]:
    """A transaction that only reads, sees no later commit, and holds up no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would take the write lock, as the settings tell it to.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.rollback()
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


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
