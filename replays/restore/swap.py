"""Checking a backup, preparing it beside the database, and changing the two over."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.core.management import call_command
from django.db import connection, connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from games.models import Club, Role
from replays.models.installation import Withdrawal
from replays.restore.withdrawals import CarriedWithdrawals, carry_over, has_table

NEWER = "newer"
# A database is these files together. A log left beside another database would damage it.
SUFFIXES = ("", "-wal", "-shm", "-journal")


class BadBackup(Exception):
    pass


@dataclass
class Restored:
    carried: CarriedWithdrawals
    # Where the database that was replaced is now.
    kept: Path | None
    # Clubs that the replaced database did not have, so that it could say nothing about them.
    unknown_clubs: list[str]
    ownerless_clubs: list[str]
    # A backup from before removals were recorded may hold some that nothing remembers.
    predates_removals: bool


@contextmanager
def checked_copy(backup: Path, database: Path) -> Iterator[Path]:
    """A sound copy of the backup, on the database's own disk. The backup is only read."""
    with tempfile.TemporaryDirectory(dir=database.parent, prefix="restoring-") as folder:
        copy = Path(folder, database.name)
        copy.touch(mode=0o600)
        try:
            with (
                closing(sqlite3.connect(_read_only(backup), uri=True)) as source,
                closing(sqlite3.connect(copy)) as target,
            ):
                source.backup(target)
                _check(target)
        except sqlite3.DatabaseError as error:
            raise BadBackup(f"it is damaged, or is no database ({error})") from error
        yield copy


def put_in_place(copy: Path, database: Path) -> Restored:
    """Call with sole use of the database. Until the last step, a failure leaves that as it was."""
    with _default_database(copy), _newer_database(database):
        predates_removals = not has_table(connection.alias, Withdrawal)
        call_command("migrate", interactive=False, verbosity=0)
        had_owners = _clubs_with_owners()
        carried = carry_over(NEWER)
        ownerless = sorted(had_owners - _clubs_with_owners())
        unknown = [] if carried.unread else _unknown_clubs()
    if os.geteuid() == 0:
        os.chown(copy, database.parent.stat().st_uid, database.parent.stat().st_gid)
    kept = _move_aside(database)
    copy.rename(database)
    os.sync()
    return Restored(carried, kept, unknown, ownerless, predates_removals)


def _check(database: sqlite3.Connection) -> None:
    [finding] = database.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        raise sqlite3.DatabaseError(finding)
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [Club._meta.db_table]).fetchone():
        raise BadBackup("it is not a database of Zongyang Records")
    applied = set(database.execute("SELECT app, name FROM django_migrations WHERE app IN ('games', 'replays')"))
    if not applied <= MigrationLoader(None).disk_migrations.keys():
        raise BadBackup("a later release made it; install that release first")


def _clubs_with_owners() -> set[str]:
    return set(Club.objects.filter(memberships__role=Role.OWNER).values_list("slug", flat=True))


def _unknown_clubs() -> list[str]:
    known = set(Club.objects.using(NEWER).values_list("created_at", flat=True))
    return [club.slug for club in Club.objects.filter(is_demo=False).order_by("slug") if club.created_at not in known]


def _move_aside(database: Path) -> Path | None:
    present = [path for suffix in SUFFIXES if (path := Path(f"{database}{suffix}")).exists()]
    if not present:
        return None
    folder = Path(tempfile.mkdtemp(dir=database.parent, prefix=f"replaced-{timezone.now():%Y%m%dT%H%M%SZ}-"))
    for path in present:
        path.rename(folder / path.name)
    return folder / database.name


@contextmanager
def _default_database(path: Path) -> Iterator[None]:
    name = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = str(path)
    try:
        yield
    finally:
        # Closing the last connection folds the log into the file.
        connection.close()
        connection.settings_dict["NAME"] = name


@contextmanager
def _newer_database(path: Path) -> Iterator[None]:
    connections[NEWER] = DatabaseWrapper(connection.settings_dict | {"NAME": _read_only(path), "OPTIONS": {}}, NEWER)
    try:
        yield
    finally:
        connections[NEWER].close()
        del connections[NEWER]


def _read_only(path: Path) -> str:
    return f"{path.resolve().as_uri()}?mode=ro"
