from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from games.management.base import ServiceCommand
from games.models import Club
from replays.management.progress import run_with_progress_bar
from replays.models.jobs import Job
from replays.standings.upkeep import bring_up_to_date, start_rebuild


class Command(ServiceCommand):
    help = "Count leaderboards and player statistics again from the stored verdicts. The service can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="*", metavar="SLUG", help="clubs to rebuild; all of them if left out")

    def handle(self, *args: Any, slugs: list[str], **options: Any) -> None:
        clubs = Club.objects.in_bulk(slugs or None, field_name="slug")
        if unknown := [slug for slug in slugs if slug not in clubs]:
            raise CommandError(f"There is no club called {', '.join(unknown)}.")
        for slug, club in clubs.items():
            job = run_with_progress_bar(start_rebuild(club, here=True), slug)
            if job.status != Job.Status.DONE:
                raise CommandError(f"{slug}: {job.error or 'Stopped.'} A worker will go on from here.")
            bring_up_to_date(club)  # The job may have been a worker's, and about to end.
            self.stdout.write(f"{slug}: rebuilt from {club.games.count()} games.")
