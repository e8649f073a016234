"""The `audit` command and its report."""

import os
from argparse import ArgumentParser
from datetime import date
from itertools import islice
from typing import Any

from django.core.management import CommandError
from django.db.models import Q
from django.utils.translation import gettext

from games import engine
from games.archive.players import name_key
from games.archive.seasons import find_season
from games.clubs.access import Actor
from games.management.base import ServiceCommand, club_named
from games.management.reports import Printout
from games.models import Club, Player
from replays.api.audits import AuditOut, FindingOut
from replays.audits.findings import ROWS_PER_QUERY, findings_of, with_messages
from replays.audits.schedule import start_audit
from replays.audits.scope import AuditScope
from replays.management.progress import run_with_progress_bar
from replays.models.audits import Finding
from replays.models.jobs import Job

FINDINGS_SHOWN = 50
FOUND_SOMETHING, NOT_FINISHED = 1, 2


def print_report(job: Job, report: Printout) -> None:
    audit = AuditOut.in_full(job)
    count = sum(audit.findings.values())
    for finding, message in with_messages(findings_of(job)[:FINDINGS_SHOWN]):
        report.line(f"{_place(finding)}: {finding.get_kind_display()}. {message}")
    if count > FINDINGS_SHOWN:
        report.line(f"… and {count - FINDINGS_SHOWN} more; --json prints them all.")
    if audit.payments:
        payments = [(row.player.name, row.hands, row.overpaid, row.underpaid, row.net) for row in audit.payments]
        report.table(["Player", "Hands", "Overpaid", "Underpaid", "Net"], payments)
    if audit.standings:
        standings = [
            (row.player.name, row.points_before, row.points_after, row.rank_before or "-", row.rank_after or "-")
            for row in audit.standings
        ]
        report.table(["Player", "Points now", "Would be", "Rank now", "Would be"], standings)
    if audit.hands_not_rescored or audit.games_not_rescored:
        missed = f"hands {audit.hands_not_rescored}, games of totals {audit.games_not_rescored}"
        report.line(f"Recorded in too little detail to rescore in full: {missed}.")
    if audit.fairness:
        report.line(audit.fairness.message)
    totals = f"games {audit.games_checked}, hands {audit.hands_checked}, findings {count}"
    report.line(f"Audit {audit.id} ({audit.status}): {totals}.")


def _place(finding: Finding) -> str:
    numbers = {"hand": finding.hand, "move": finding.move}
    places = [f"{name} {number + 1}" for name, number in numbers.items() if number is not None]
    return ", ".join([f"Game {finding.game.public_id}", *places])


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
            print_report(audit, Printout(self.stdout, "en", colour=False))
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
