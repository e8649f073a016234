from typing import Any

from games.clubs.change_marks import read_mark, write_mark
from games.management.base import ServiceCommand
from games.models import Club

# More changes than a club makes between two backups.
MAYBE_LOST = 1_000_000


class Command(ServiceCommand):
    help = "After restoring a backup into a new data directory, keep the lost change numbers from being used again."

    def handle(self, *args: Any, **options: Any) -> None:
        clubs = Club.objects.all()
        for club in clubs:
            write_mark(club, max(read_mark(club), club.last_change + MAYBE_LOST))
        self.stdout.write(f"Clubs marked as restored: {len(clubs)}")
