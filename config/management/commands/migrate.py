from typing import Any

from django.core.management.commands import migrate
from django.db import connections, transaction

# Any number will do, as long as nothing else that uses the database takes the same lock.
MIGRATION_LOCK = 0x7A6F6E67


class Command(migrate.Command):
    """Django commits a migration and then records it, so a kill in between leaves a database that cannot be migrated.

    Here the whole run is one transaction, and a second run waits for it.
    """

    help = "Create the database, or upgrade it to this release. All of it is done, or none."

    def handle(self, *args: Any, **options: Any) -> None:
        self._connection = connection = connections[options["database"]]
        # SQLite can alter tables only with foreign keys off, and they cannot be turned off inside a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic(using=connection.alias):
            if connection.vendor == "postgresql":
                connection.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
            super().handle(*args, **options)

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        if action in ("apply_success", "unapply_success") and self._connection.vendor == "postgresql":
            # PostgreSQL cannot alter a table whose deferred checks are still pending.
            self._connection.check_constraints()
        super().migration_progress_callback(action, migration, fake)
