from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from games.actors import Actor
from games.management.base import ServiceCommand
from games.models import Club
from games.services.reindexing import reindex_club


class Command(ServiceCommand):
    help = "Work out again, from the stored records and verdicts, all that a club's games are listed and found by."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the club's name in addresses")

    def handle(self, *args: Any, **options: Any) -> None:
        club = Club.objects.filter(slug=options["slug"]).first()
        if club is None:
            raise CommandError(f"There is no club “{options['slug']}”.")
        self.stdout.write(f"Games reindexed: {reindex_club(club, Actor.operator().name)}")
