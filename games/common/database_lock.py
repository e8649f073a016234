"""Keeps a restore from replacing the embedded database under a process that uses it.

A process shares the lock from its first connection until it ends, whichever server or worker it is.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper


def mark_in_use(connection: BaseDatabaseWrapper, **_signal: object) -> None:
    """Receives `connection_created`."""
    if connection.alias != DEFAULT_DB_ALIAS or not isinstance(connection, DatabaseWrapper):
        return
    if not connection.is_in_memory_db() and not _lock(Path(connection.settings_dict["NAME"]), fcntl.LOCK_SH):
        connection.close()
        raise OperationalError("A backup is being restored.")


@contextmanager
def sole_use(database: Path) -> Iterator[None]:
    if not _lock(database, fcntl.LOCK_EX):
        raise OperationalError(f"{database} is in use. Stop the service and its workers first.")
    try:
        yield
    finally:
        _lock(database, fcntl.LOCK_UN)


def _lock(database: Path, operation: int) -> bool:
    try:
        fcntl.flock(_lock_file(database), operation | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@cache
def _lock_file(database: Path) -> int:
    return os.open(f"{database.resolve()}.lock", os.O_RDONLY | os.O_CREAT, 0o644)
