import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.utils import timezone

from games.transfer.backups import back_up

ON_POSTGRESQL = """\
This copies the embedded database, and DATABASE_URL names PostgreSQL. Its own tools are as safe while the service runs:
  pg_dump --format=custom --file=zongyang.dump "$DATABASE_URL"
To restore, into an empty database:
  pg_restore --no-owner --dbname="$DATABASE_URL" zongyang.dump"""

REPORT = """\
Backed up to {target}
To restore it, stop the service and run: zongyang restore {target}"""


class Command(BaseCommand):
    help = "Make a consistent copy of the embedded database. The service can go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("target", type=Path, help="the file to write, or a folder for a file named by the time")
        parser.add_argument("--force", action="store_true", help="replace the file if it exists")

    def handle(self, *args: Any, target: Path, force: bool, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError(ON_POSTGRESQL)
        database = Path(connection.settings_dict["NAME"]).resolve()
        if not database.exists():
            raise CommandError(f"There is no database at {database}. Is ZONGYANG_DATA_DIR set as for the service?")
        if target.is_dir():
            target /= f"zongyang-{timezone.now():%Y%m%dT%H%M%SZ}.sqlite3"
        if str(target.resolve()) in (str(database), f"{database}-wal", f"{database}-shm"):
            raise CommandError(f"{target} is the database itself.")
        if target.exists() and not force:
            raise CommandError(f"{target} exists. Give another name, or --force to replace it.")
        try:
            back_up(target)
        except (OSError, sqlite3.Error, DatabaseError) as error:
            raise CommandError(f"No backup was made: {error}") from error
        self.stdout.write(REPORT.format(target=target))
