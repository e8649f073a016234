from argparse import ArgumentParser
from typing import Any

from games.archive.storage import reindex_club
from games.clubs.access import Actor
from games.management.base import ServiceCommand, club_named


class Command(ServiceCommand):
    help = "Work out again, from the stored records and verdicts, all that a club's games are listed and found by."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the club's name in addresses")

    def handle(self, *args: Any, **options: Any) -> None:
        club = club_named(options["slug"])
        self.stdout.write(f"Games reindexed: {reindex_club(club, Actor.operator().name)}")
