"""Finding the same wall or deal twice among any number of hands, in bounded memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from struct import Struct

from games import engine
from games.models import Game
from replays.models.audits import Finding, FindingDetails
from replays.services.audits.stored import StoredGame

# Fingerprint, game, revision, hand. A chunk stores these as one blob: a row a hand would cost more than the replay.
DEAL = Struct("<16sqII")
BATCH = 500


def note_deals(game: StoredGame, record: engine.Record, verdict: engine.Verdict, deals: bytearray) -> None:
    for number, fingerprint in engine.deal_fingerprints(record, verdict):
        deals += DEAL.pack(fingerprint, game.pk, game.revision_number, number)


def repeated_deals(blobs: Iterable[bytes]) -> Iterator[list[Finding]]:
    """A finding for each repeat, naming the first hand that had the deal. Batches come in the same order every time."""
    # With no name, SQLite keeps a database in a temporary file, and it sorts on disk what does not fit its cache.
    with closing(sqlite3.connect("")) as scratch:
        scratch.execute("CREATE TABLE deal (fingerprint, game, revision, hand)")
        for blob in blobs:
            scratch.executemany("INSERT INTO deal VALUES (?, ?, ?, ?)", DEAL.iter_unpack(blob))
        scratch.execute("CREATE INDEX in_order ON deal (fingerprint, game, hand)")
        # A hand can repeat both a wall and a deal, and is reported once. SQLite takes the row that has the minimum.
        repeats = scratch.execute("""
            SELECT game, revision, hand, min(first_game), first_hand FROM (
                SELECT game, revision, hand,
                    first_value(game) OVER same AS first_game, first_value(hand) OVER same AS first_hand
                FROM deal WHERE fingerprint IN (SELECT fingerprint FROM deal GROUP BY fingerprint HAVING count(*) > 1)
                WINDOW same AS (PARTITION BY fingerprint ORDER BY game, hand)
            ) WHERE (game, hand) != (first_game, first_hand) GROUP BY game, hand ORDER BY game, hand
        """)
        while rows := repeats.fetchmany(BATCH):
            public_ids = dict(Game.objects.filter(pk__in={row[3] for row in rows}).values_list("pk", "public_id"))
            yield [
                Finding(
                    game_id=game,
                    revision=revision,
                    hand=hand,
                    kind=Finding.Kind.DUPLICATE_DEAL,
                    data=engine.dump(FindingDetails(other_game=public_ids[first_game], other_hand=first_hand)),
                )
                for game, revision, hand, first_game, first_hand in rows
            ]
