"""Sending task messages, and the embedded broker that carries them when there is no Redis.

A message only announces work that is in the database, where a sweep finds it if the message is lost. So nobody waits
for the broker, and the embedded one's SQLite file is not synced, and is replaced if it is damaged.
"""

import fcntl
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from queue import Empty, Full, Queue
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from django.db import transaction
from kombu.transport import virtual
from kombu.utils import json

from replays.celery import app

logger = logging.getLogger(__name__)

Argument = str | int
Message = tuple[str, tuple[Argument, ...]]
OUTBOX_SIZE = 1000
# Messages that arrive during this pause after a delivery are merged, so a burst of changes costs the workers little.
PAUSE_SECONDS = 1

# The embedded broker's address is this and the quoted path of its file.
PREFIX = "embedded://"
SCHEMA = """
    PRAGMA journal_mode=WAL;
    PRAGMA synchronous=NORMAL;
    CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY, queue TEXT NOT NULL, payload TEXT NOT NULL);
"""
TAKE_OLDEST = "DELETE FROM message WHERE id = (SELECT min(id) FROM message WHERE queue = ?) RETURNING payload"


def enqueue(task: str, *args: Argument) -> None:
    """Send the named task once the current transaction commits."""

    def post() -> None:
        with suppress(Full):
            _outbox(os.getpid()).put_nowait((task, args))

    transaction.on_commit(post)


def send(task: str, *args: Argument, expires: float | None = None) -> None:
    """Send the named task now, and only log a failure."""
    try:
        with app.connection_for_write(settings.CELERY_BROKER_URL) as connection:
            connection.ensure_connection(max_retries=0)
            queue = settings.CELERY_TASK_DEFAULT_QUEUE
            app.send_task(
                task, args, connection=connection, queue=queue, expires=expires, retry=False, ignore_result=True
            )
    except Exception as error:
        logger.warning("The broker did not take %s, so that work will be done later: %s", task, error)


@cache
def _outbox(process_id: int) -> Queue[Message]:
    """Each process has its own, because a thread does not survive a fork."""
    outbox: Queue[Message] = Queue(OUTBOX_SIZE)
    threading.Thread(target=_deliver, args=[outbox], name=f"outbox-{process_id}", daemon=True).start()
    return outbox


def _deliver(outbox: Queue[Message]) -> None:
    while True:
        waiting = [outbox.get()]
        waiting += [outbox.get() for _ in range(outbox.qsize())]
        for task, args in dict.fromkeys(waiting):
            send(task, *args)
        time.sleep(PAUSE_SECONDS)


class Channel(virtual.Channel):
    """`_put`, `_get`, `_size` and `_purge` are the methods that Kombu asks of every virtual transport."""

    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)
        self._path = _path_in(connection.client.hostname)
        if _file_at(self._path) is None:
            _repair(self._path)
        with _replaced_if_damaged(self._path):
            self._database = _open(self._path)
        self._file = _file_at(self._path)

    def _put(self, queue: str, message: Any, **options: Any) -> None:
        self._execute("INSERT INTO message (queue, payload) VALUES (?, ?)", queue, json.dumps(message))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        if not (taken := self._execute(TAKE_OLDEST, queue)):
            raise Empty
        return json.loads(taken[0][0])

    def _size(self, queue: str) -> int:
        return int(self._execute("SELECT count(*) FROM message WHERE queue = ?", queue)[0][0])

    def _purge(self, queue: str) -> int:
        return len(self._execute("DELETE FROM message WHERE queue = ? RETURNING id", queue))

    def _execute(self, statement: str, *values: str) -> list[Any]:
        # Otherwise a worker would go on polling a deleted file, which nobody else can open.
        if _file_at(self._path) != self._file:
            raise sqlite3.OperationalError("The broker's file has been deleted, emptied or replaced.")
        with _replaced_if_damaged(self._path):
            return self._database.execute(statement, values).fetchall()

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
    """Create the file, or check all of it."""
    if settings.CELERY_BROKER_URL.startswith(PREFIX):
        _repair(_path_in(settings.CELERY_BROKER_URL))


def _path_in(url: str) -> Path:
    return Path(unquote(url.removeprefix(PREFIX)))


@contextmanager
def _replaced_if_damaged(path: Path) -> Iterator[None]:
    """The block still fails, and the next connection finds a new file."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):
            _repair(path)
        raise


def _repair(path: Path) -> None:
    """Make a new file unless there is a sound one."""
    with _alone_in(path.parent):
        if _file_at(path) is not None:
            if not (damage := _damage(path)):
                return
            logger.warning("Replacing the damaged broker file %s (%s). No work is lost.", path, damage)
        for suffix in ("-wal", "-shm", ""):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        _open(path).close()


def _damage(path: Path) -> str | None:
    try:
        with closing(_open(path)) as database:
            [finding] = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError:  # Locked, full or out of reach, which is not damage.
        raise
    except sqlite3.DatabaseError as error:
        return str(error)
    return None if finding == "ok" else finding


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Processes that find the damage together must not delete each other's new file."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def _file_at(path: Path) -> int | None:
    """Its inode, or None if it has been deleted or emptied."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino if status.st_size else None


def _open(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
    try:
        database.executescript(SCHEMA)
    except sqlite3.Error:
        database.close()
        raise
    return database
