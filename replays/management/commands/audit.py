"""The `audit` command and its report."""

import os
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import islice
from typing import Any

from django.core.management import CommandError
from django.db.models import Q
from django.utils.translation import gettext
from rich import box
from rich.console import Console
from rich.table import Table

from games import engine
from games.archive.players import name_key
from games.archive.seasons import find_season
from games.clubs.access import Actor
from games.management.base import ServiceCommand, club_named
from games.models import Club, Player
from replays.api.audits import AuditOut, FindingOut
from replays.audits.findings import ROWS_PER_QUERY, findings_of, with_messages
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.management.progress import run_with_progress_bar
from replays.models.audits import Finding
from replays.models.jobs import Job

FINDINGS_SHOWN = 50


def print_report(job: Job, out: Any) -> None:
    # Players' names are text, whatever brackets they hold.
    console = Console(file=out, markup=False, highlight=False, emoji=False)
    audit = AuditOut.in_full(job)
    count = sum(audit.findings.values())
    for finding, message in with_messages(findings_of(job)[:FINDINGS_SHOWN]):
        console.print(f"{_place(finding)}: {finding.get_kind_display()}. {message}", soft_wrap=True)
    if count > FINDINGS_SHOWN:
        console.print(f"… and {count - FINDINGS_SHOWN} more; --json prints them all.")
    if audit.payments:
        payments = ((row.player.name, row.hands, row.overpaid, row.underpaid, row.net) for row in audit.payments)
        console.print(_table(["Player", "Hands", "Overpaid", "Underpaid", "Net"], payments))
    if audit.standings:
        standings = (
            (row.player.name, row.points_before, row.points_after, row.rank_before, row.rank_after)
            for row in audit.standings
        )
        console.print(_table(["Player", "Points now", "Would be", "Rank now", "Would be"], standings))
    if audit.hands_not_rescored or audit.games_not_rescored:
        missed = f"hands {audit.hands_not_rescored}, games of totals {audit.games_not_rescored}"
        console.print(f"Recorded in too little detail to rescore in full: {missed}.", soft_wrap=True)
    if audit.fairness:
        console.print(audit.fairness.message, soft_wrap=True)
    totals = f"games {audit.games_checked}, hands {audit.hands_checked}, findings {count}"
    console.print(f"Audit {audit.id} ({audit.status}): {totals}.", soft_wrap=True)


def _place(finding: Finding) -> str:
    numbers = {"hand": finding.hand, "move": finding.move}
    places = [f"{name} {number + 1}" for name, number in numbers.items() if number is not None]
    return ", ".join([f"Game {finding.game.public_id}", *places])


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(headings[0], box=box.SIMPLE_HEAD)
    for heading in headings[1:]:
        table.add_column(heading, justify="right")
    for row in rows:
        table.add_row(*("-" if cell is None else str(cell) for cell in row))
    return table


FOUND_SOMETHING, NOT_FINISHED = 1, 2


class Command(ServiceCommand):
    help = "Replay a club's games. Exits with 0 if nothing is found, 1 if something is, and 2 if it cannot finish."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the club")
        parser.add_argument("--season", help="a season's name or id")
        parser.add_argument("--date-from", type=date.fromisoformat, metavar="YYYY-MM-DD")
        parser.add_argument("--date-to", type=date.fromisoformat, metavar="YYYY-MM-DD")
        parser.add_argument("--player", help="a player's name or id")
        parser.add_argument("--variant", choices=engine.VARIANTS)
        parser.add_argument("--rules", metavar="JSON", help='a what-if audit under these, such as {"base_points": 2}')
        parser.add_argument("--workers", action="store_true", help="let the running workers do it, and wait for them")
        parser.add_argument("--json", action="store_true", help="print the audit, then each finding, as JSON Lines")

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except engine.Unreadable as error:
            raise CommandError(error, returncode=NOT_FINISHED) from error
        except CommandError as error:
            error.returncode = NOT_FINISHED
            raise

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        club = club_named(slug)
        audit = start_audit(club, Actor.operator(), _scope(club, options), here=not options["workers"])
        run_with_progress_bar(audit, "Auditing")
        if options["json"]:
            self.stdout.write(engine.to_json(AuditOut.in_full(audit)).decode())
            findings = findings_of(audit).iterator()
            while batch := FindingOut.all_of(islice(findings, ROWS_PER_QUERY)):
                self.stdout.write("\n".join(engine.to_json(finding).decode() for finding in batch))
        else:
            self.stdout.ending = ""
            print_report(audit, self.stdout)
        if audit.status != Job.Status.DONE:
            raise CommandError(gettext(audit.error) if audit.error else "The audit was cancelled.")
        if audit.findings.exists():
            raise SystemExit(FOUND_SOMETHING)


def _scope(club: Club, options: dict[str, Any]) -> AuditScope:
    scope = AuditScope(date_from=options["date_from"], date_to=options["date_to"], variant=options["variant"])
    if options["season"] is not None:
        scope.season = find_season(club, options["season"]).public_id
    if options["player"] is not None:
        scope.player = _player(club, options["player"]).public_id
    if options["rules"] is not None:
        scope.rules = engine.read_as(os.fsencode(options["rules"]), dict[str, Any])
    return scope


def _player(club: Club, name: str) -> Player:
    named = club.players.filter(Q(public_id=name) | Q(names__key=name_key(name)))
    players = {player.main for player in named}
    if not players:
        raise CommandError(f"The club has no player “{name}”.")
    if len(players) > 1:
        ids = ", ".join(sorted(player.public_id for player in players))
        raise CommandError(f"Several players are called “{name}”. Give one of these ids: {ids}.")
    return players.pop()
