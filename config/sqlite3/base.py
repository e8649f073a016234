"""A writer that finds SQLite locked sleeps for up to a tenth of a second, and newcomers overtake it meanwhile.

So transactions wait here first: a process's threads in line, and the first of each process at a lock on a file.
Whoever waits for that holds a second lock, so that a job's next batch cannot overtake a table that is waiting.
"""

import fcntl
import os
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

RETRY_SECONDS = 0.001
# As SQLite says it.
LOCKED = "database is locked"


class WriteTurns:
    def __init__(self, database: str) -> None:
        self._line = threading.Lock()
        self._next, self._writer = (
            os.open(f"{database}.{name}", os.O_RDONLY | os.O_CREAT, 0o644) for name in ("next", "writer")
        )

    def take(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        if not self._line.acquire(timeout=seconds):
            raise OperationalError(LOCKED)
        try:
            _lock(self._next, deadline)
            try:
                _lock(self._writer, deadline)
            finally:
                fcntl.flock(self._next, fcntl.LOCK_UN)
        except BaseException:
            self._line.release()
            raise

    def give_up(self) -> None:
        fcntl.flock(self._writer, fcntl.LOCK_UN)
        self._line.release()


def _lock(file: int, deadline: float) -> None:
    """A blocking call would have no time limit. The system releases the lock if this process is killed."""
    while time.monotonic() <= deadline:
        with suppress(BlockingIOError):
            return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(RETRY_SECONDS)
    raise OperationalError(LOCKED)


@cache
def _turns(database: str, _process_id: int) -> WriteTurns:
    return WriteTurns(database)


class Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        """Django's regular expression takes longer than SQLite does to find a row."""
        if param_names is not None:
            return query % {name: f":{name}" for name in param_names}
        return "%".join(part.replace("%s", "?") for part in query.split("%%"))


class DatabaseWrapper(base.DatabaseWrapper):
    _held: WriteTurns | None = None

    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=Cursor)

    def set_autocommit(self, autocommit: bool, *args: Any, **options: Any) -> None:
        """`atomic` turns it off to begin a transaction, and on again after the commit or the rollback."""
        if not autocommit and not self._held and not self.is_in_memory_db():
            self.ensure_connection()  # Connecting calls this method too.
            turns = _turns(str(self.settings_dict["NAME"]), os.getpid())
            turns.take(float(self.settings_dict["OPTIONS"]["timeout"]))
            self._held = turns
        try:
            super().set_autocommit(autocommit, *args, **options)
        finally:
            if self.autocommit:
                self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if held := self._held:
            self._held = None
            held.give_up()
