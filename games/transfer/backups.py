"""A consistent copy of the embedded database, made while the service goes on writing to it."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from django.db import connection


def back_up(target: Path) -> None:
    """`target` appears only once the copy is whole, checked and on the disk. Only its owner can read it."""
    handle, partial = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name}.", suffix=".partial")
    try:
        connection.ensure_connection()
        with closing(sqlite3.connect(partial)) as copy:
            # In one step, which reads a single moment. A copy in several steps starts again after every write.
            connection.connection.backup(copy)
            # One file, with no log beside it to be left behind.
            copy.execute("PRAGMA journal_mode=DELETE")
            [finding] = copy.execute("PRAGMA quick_check(1)").fetchone()
        if finding != "ok":
            raise sqlite3.DatabaseError(finding)
        os.fsync(handle)
        os.replace(partial, target)
    finally:
        os.close(handle)
        Path(partial).unlink(missing_ok=True)
