"""Consistent copies of the embedded database, made on request and every day while the service goes on writing."""

import errno
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

DAY = timedelta(days=1)
# Rotation deletes only files with this name, so the folder may hold other backups.
DAILY_NAME = "zongyang-daily-%Y%m%dT%H%M%SZ.sqlite3"
# Left free for the database itself: a lost game is worse than a missed backup.
SPARE_BYTES = 64 << 20
ABANDONED_AFTER_SECONDS = 600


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


def make_daily_backup() -> None:
    """Does nothing unless one is due. Old backups go only once the new one is whole."""
    if not daily_backup_is_due():
        return
    folder: Path = settings.BACKUP_DIR
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for partial in folder.glob("zongyang-daily-*.partial*"):
        if abs(timezone.now().timestamp() - partial.stat().st_mtime) > ABANDONED_AFTER_SECONDS:
            partial.unlink()
    if shutil.disk_usage(folder).free < os.path.getsize(connection.settings_dict["NAME"]) + SPARE_BYTES:
        raise OSError(errno.ENOSPC, "There is too little space for the daily backup", str(folder))
    older = sorted(daily_backups(), reverse=True)
    back_up(folder / timezone.now().strftime(DAILY_NAME))
    for path in older[settings.BACKUPS_KEPT - 1 :]:
        path.unlink(missing_ok=True)


def daily_backups_are_on() -> bool:
    return connection.vendor == "sqlite" and settings.BACKUPS_KEPT > 0


def daily_backup_is_due() -> bool:
    return daily_backups_are_on() and not has_backup_within(DAY)


def has_backup_within(time: timedelta) -> bool:
    """On either side of now, since the clock may have been set back."""
    return any(abs(timezone.now() - made) < time for made in daily_backups().values())


def daily_backups() -> dict[Path, datetime]:
    found = {}
    for path in settings.BACKUP_DIR.glob("*.sqlite3"):
        with suppress(ValueError):
            found[path] = datetime.strptime(path.name, DAILY_NAME).replace(tzinfo=UTC)
    return found
