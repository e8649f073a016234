import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from games.clubs.accounts import find_user, reset_password
from games.management.base import ServiceCommand


class Command(ServiceCommand):
    help = "Give a user a new random password, print it, and end their sessions and tokens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, **options: Any) -> None:
        user = find_user(options["username"])
        if user is None:
            raise CommandError(f"There is no user “{options['username']}”. A club's member list shows usernames.")
        password = "-".join(secrets.token_hex(2) for _ in range(4))
        reset_password(user, password)
        self.stdout.write(password)
