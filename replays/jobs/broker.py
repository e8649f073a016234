"""The embedded broker is Kombu's SQLAlchemy transport on an SQLite file. Every workaround that it needs is here."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings

from replays.celery import app

logger = logging.getLogger(__name__)

URL_PREFIX = "sqla+sqlite:///"
POLL_SECONDS = 0.2
# Small pages and no indexes keep a message to a few kB of writes. The queue is always short.
FILE_FORMAT = "PRAGMA page_size=1024; PRAGMA journal_mode=WAL"
# Kombu only hides a delivered message, so without the trigger its file would grow for ever.
SCHEMA_CHANGES = """
    DROP INDEX IF EXISTS ix_kombu_message_timestamp;
    DROP INDEX IF EXISTS ix_kombu_message_timestamp_id;
    DROP INDEX IF EXISTS ix_kombu_message_visible;
    CREATE TRIGGER IF NOT EXISTS delete_delivered AFTER UPDATE OF visible ON kombu_message WHEN NOT NEW.visible
    BEGIN DELETE FROM kombu_message WHERE id = NEW.id; END
"""


def prepare_broker() -> None:
    """Call before starting several workers, which would race to create the tables. Other brokers need nothing."""
    if not settings.CELERY_BROKER_URL.startswith(URL_PREFIX):
        return
    path = settings.CELERY_BROKER_URL.removeprefix(URL_PREFIX)
    _discard_if_damaged(path)
    with closing(sqlite3.connect(path, timeout=30)) as database:
        database.executescript(FILE_FORMAT)
        with app.connection_for_write(settings.CELERY_BROKER_URL) as connection:
            channel: Any = connection.default_channel
            # As a transport option this would be passed on to SQLAlchemy, which refuses it.
            type(channel.connection).polling_interval = POLL_SECONDS
            channel.queue_declare(settings.CELERY_TASK_DEFAULT_QUEUE)
            channel.session.close()
        database.executescript(SCHEMA_CHANGES)


def _discard_if_damaged(path: str) -> None:
    """The file holds only wake-up messages, and the sweep sends again those that are still needed."""
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            [finding] = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError:  # Locked or out of reach, which is not damage.
        raise
    except sqlite3.DatabaseError as error:
        finding = str(error)
    if finding != "ok":
        logger.warning("Replacing the damaged broker file %s (%s). No work is lost.", path, finding)
        for suffix in ("-wal", "-shm", ""):
            Path(path + suffix).unlink(missing_ok=True)
