"""The embedded broker: a Kombu transport on an SQLite file, at an address such as `sqla+sqlite:///data/broker.sqlite3`.

It stands in for Kombu's SQLAlchemy transport, which never deletes a message and adds 50 MB to `serve`. The file holds
only wake-ups, which the sweep sends again if they are lost, so it is not synced and is replaced if it is damaged.
"""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual
from kombu.utils import json

from replays.celery import EMBEDDED_BROKER_PREFIX

logger = logging.getLogger(__name__)

SCHEMA = """
    PRAGMA journal_mode=WAL;
    PRAGMA synchronous=NORMAL;
    CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY, queue TEXT NOT NULL, payload TEXT NOT NULL);
"""
TAKE_OLDEST = "DELETE FROM message WHERE id = (SELECT min(id) FROM message WHERE queue = ?) RETURNING payload"


class Channel(virtual.Channel):
    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)
        self._database = _open(connection.client.hostname.removeprefix("sqlite:///"))

    def _put(self, queue: str, message: Any, **options: Any) -> None:
        self._database.execute("INSERT INTO message (queue, payload) VALUES (?, ?)", [queue, json.dumps(message)])

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        if not (taken := self._database.execute(TAKE_OLDEST, [queue]).fetchall()):
            raise Empty
        return json.loads(taken[0][0])

    def _size(self, queue: str) -> int:
        return int(self._database.execute("SELECT count(*) FROM message WHERE queue = ?", [queue]).fetchone()[0])

    def _purge(self, queue: str) -> int:
        return self._database.execute("DELETE FROM message WHERE queue = ?", [queue]).rowcount

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._database.close()


class Transport(virtual.Transport):
    Channel = Channel
    can_parse_url = True
    driver_type = "sql"
    driver_name = "sqlite"
    polling_interval = 0.1
    # After one of these a worker connects again.
    connection_errors = (*virtual.Transport.connection_errors, sqlite3.Error)


def prepare_broker() -> None:
    """Call before starting several processes, which would race to replace a damaged file."""
    if not settings.CELERY_BROKER_URL.startswith(EMBEDDED_BROKER_PREFIX):
        return
    path = settings.CELERY_BROKER_URL.removeprefix(EMBEDDED_BROKER_PREFIX)
    try:
        with closing(_open(path)) as database:
            [finding] = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError:  # Locked, full or out of reach, which is not damage.
        raise
    except sqlite3.DatabaseError as error:
        finding = str(error)
    if finding != "ok":
        logger.warning("Replacing the damaged broker file %s (%s). No work is lost.", path, finding)
        for suffix in ("-wal", "-shm", ""):
            Path(path + suffix).unlink(missing_ok=True)
        _open(path).close()


def _open(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
    database.executescript(SCHEMA)
    return database
