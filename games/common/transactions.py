"""What the two databases do differently around a transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import connection, transaction


@contextmanager
def snapshot_transaction() -> Iterator[None]:
    """A read-only transaction that sees no later commit and blocks no writer."""
    connection.ensure_connection()
    if connection.in_atomic_block or (connection.vendor == "sqlite" and connection.connection.in_transaction):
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


def overwrite_old_pages() -> None:
    """SQLite's file and log keep what a commit replaced until the next checkpoint."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # On a connection that waits one second: writers are held up meanwhile, and an export may read for minutes.
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1, uri=True)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
