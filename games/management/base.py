from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection

from games.common.problems import Problem
from games.models import Club


class ServiceCommand(BaseCommand):
    """A command that calls services. Their refusals become one line on stderr and exit status 1."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            # The command may come before the first `serve`. Upgrades are left to that, or to `migrate`.
            if Club._meta.db_table not in connection.introspection.table_names():
                call_command("migrate", verbosity=0)
            return super().execute(*args, **options)
        except Problem as problem:
            raise CommandError(problem.detail) from problem
        except OperationalError as error:
            raise CommandError(f"The database is unavailable: {error}") from error


def club_named(slug: str, returncode: int = 1) -> Club:
    if club := Club.objects.filter(slug=slug).first():
        return club
    raise CommandError(f"There is no club “{slug}”.", returncode=returncode)
