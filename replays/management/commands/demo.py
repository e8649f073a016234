from argparse import ArgumentParser
from typing import Any

from games.clubs.access import Actor
from games.management.base import ServiceCommand
from games.models import Club
from replays.demo.club import load_demo, remove_demo


class Command(ServiceCommand):
    help = "Load the demo club of simulated games, or remove it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", action="store_true", help="delete it, with any game that was added to it")

    def handle(self, *args: Any, remove: bool, **options: Any) -> None:
        if not remove:
            self.stdout.write(f"The demo club is at /clubs/{load_demo().slug}/")
        elif club := Club.objects.filter(is_demo=True).first():
            remove_demo(club, Actor.operator())
            self.stdout.write("The demo club is removed. It will not come back by itself.")
        else:
            self.stdout.write("There is no demo club.")
