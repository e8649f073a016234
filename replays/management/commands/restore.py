from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection

from games.common.database_lock import sole_use
from replays.restore.swap import BadBackup, Restored, checked_copy, put_in_place

CHECKLIST = """\
Whatever was withdrawn after the backup may be back. Ask each club's owner to check, and to do it again:
  Members        who was removed or given a lower role, and invitations that were withdrawn or used
  Tokens         any that were revoked
  Webhooks       any that were deleted, moved or switched off
  Share links    any that were revoked, on the page of their game or meet
  Settings       whether the club is public
  Players        anyone who was erased; and on disputes, any photo that was removed
  Passwords      any that were changed or reset: the old one works again"""

ON_POSTGRESQL = f"""\
This restores the embedded database, and DATABASE_URL names PostgreSQL. Use its own tool, into an empty database:
  pg_restore --no-owner --dbname="$DATABASE_URL" zongyang.dump
{CHECKLIST}"""


class Command(BaseCommand):
    help = "Put a backup in place of the embedded database. What was revoked or erased since stays so."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", metavar="FILE", type=Path, help="a file made by `backup`, or a daily backup")
        parser.add_argument(
            "--noinput", "--no-input", action="store_false", dest="interactive", help="do not ask first"
        )

    def handle(self, *args: Any, backup: Path, interactive: bool, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError(ON_POSTGRESQL)
        database = Path(connection.settings_dict["NAME"]).resolve()
        if not backup.is_file():
            raise CommandError(f"There is no file {backup}.")
        if backup.resolve() == database:
            raise CommandError(f"{backup} is the database itself.")
        try:
            with sole_use(database), checked_copy(backup, database) as copy:
                if interactive and not _confirmed(backup, database):
                    raise CommandError("Nothing was restored. Answer yes, or give --noinput.")
                restored = put_in_place(copy, database)
        except BadBackup as error:
            raise CommandError(f"{backup} cannot be restored: {error}.") from error
        except (OSError, DatabaseError) as error:
            raise CommandError(f"Nothing was restored: {error}") from error
        self.stdout.write("\n".join([f"Restored {backup}. Start the service again.", *_report(restored)]))


def _confirmed(backup: Path, database: Path) -> bool:
    try:
        return input(f"Replace {database} with {backup}? Type yes to go on: ").strip().lower() in ("yes", "y")
    except EOFError:
        return False


def _report(restored: Restored) -> Iterator[str]:
    if restored.kept:
        yield f"The database that it replaced, with any newer games, is now {restored.kept}"
    if counts := [f"{name}: {count}" for name, count in restored.carried.counts.items() if count]:
        yield f"Changed since the backup, and kept as they are now: {', '.join(counts)}."
    for slug in restored.ownerless_clubs:
        yield f"The club {slug} has no owner left. To invite one: zongyang createclub {slug} --existing"
    if unread := restored.carried.unread:
        yield f"These could not be read from the newer database: {', '.join(unread)}.\n{CHECKLIST}"
    elif restored.unknown_clubs:
        yield f"The newer database did not have these clubs: {', '.join(restored.unknown_clubs)}.\n{CHECKLIST}"
    elif restored.predates_removals:
        yield "An earlier release made the backup. Check for members, links and webhooks removed before the upgrade."
