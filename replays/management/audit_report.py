"""An audit as a report for people."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from replays.api.audits.shapes import AuditOut
from replays.models.audits import Finding
from replays.models.jobs import Job
from replays.services.audits.findings import findings_of
from replays.services.audits.wording import message_of

FINDINGS_SHOWN = 50


def print_report(job: Job, out: Any) -> None:
    # Players' names are text, whatever brackets they hold.
    console = Console(file=out, markup=False, highlight=False, emoji=False)
    audit = AuditOut.in_full(job)
    count = sum(audit.findings.values())
    for finding in findings_of(job)[:FINDINGS_SHOWN]:
        console.print(f"{_place(finding)}: {finding.get_kind_display()}. {message_of(finding)}", soft_wrap=True)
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
