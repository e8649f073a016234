"""Checking a case file or an export for `verify`, and reporting on it."""

from io import BufferedReader

from django.utils.translation import gettext as _

from games import engine
from games.common.files import read_entries
from games.common.problems import Problem
from games.management.reports import Printout
from games.models import Game
from games.transfer.case_files import Case, CaseGame, check_case
from games.transfer.envelope import line_limits


def read_case(stream: BufferedReader, limits: engine.Limits, encoding: str) -> Case | engine.Unreadable:
    try:
        return check_case(read_entries(stream, line_limits(limits), encoding), limits)
    except Problem as problem:
        message = engine.Message("invalid_json.value", detail=problem.detail)
        return engine.Unreadable([engine.ReadFault("", problem.code, message)])


def show_case(report: Printout, case: Case) -> None:
    title = _("Case file from %(club)s") if case.kind == "case_file" else _("Export of %(club)s. Games: %(games)d")
    report.line(_plain(title % {"club": case.club, "games": case.games}), "bold")
    if case.redacted:
        report.line(_("This is a visitor's copy, without metadata, authors, reasons or disputes."))
    if case.game:
        _show_game(report, case.game)
    if case.status == "altered":
        report.line(_("Altered or damaged: this is not the file as it was written."), "bold red")
    elif case.status == "engine_differs":
        report.line(_("The checksums hold, but this version of the engine gives another verdict."), "bold yellow")
    else:
        report.line(_("Intact: every checksum holds, and replaying gives the same verdicts."), "bold green")
    for finding in case.findings:
        line = _("Line %(line)d") % {"line": finding.line} if finding.line else ""
        place = f"{line} {finding.pointer}".strip()
        report.line("  " + _plain(f"{place}: {finding.message}" if place else finding.message))
    if case.digest:
        report.line(_("File digest: %(digest)s") % {"digest": case.digest})
        report.line(_("Anyone can write a file that agrees with itself. Compare this digest with one that you trust."))


def _show_game(report: Printout, game: CaseGame) -> None:
    report.line(_("Game %(id)s") % {"id": game.id})
    if game.state != Game.State.FINISHED:
        report.line(_("This game was voided.") if game.state == Game.State.VOID else _("This game is not finished."))
    for revision in game.revisions:
        status = engine.Message(f"status.{revision.status}").text(report.language)
        report.line(_("Revision %(number)d: %(status)s") % {"number": revision.number, "status": status}, "bold")
        totals = ", ".join(f"{name} {total:+}" for name, total in zip(revision.players, revision.totals, strict=True))
        report.line(f"  {totals}")
        report.line("  " + _plain(f"{revision.created_at:%Y-%m-%d %H:%M %Z} {revision.author} {revision.reason}"))
        report.line(f"  {revision.digest}")
    for each in game.commitments:
        if each.state == "held":
            report.line(_("The commitment held: the wall did not change after the deal."), "green")
        elif each.hand is None:
            report.line(_("A hand was removed after its wall was committed."), "yellow")
        else:
            report.line(
                _("The wall of hand %(number)s was replaced after it was committed.") % {"number": each.hand + 1},
                "yellow",
            )
        place = "" if each.hand is None else _("Hand %(number)s") % {"number": each.hand + 1} + ": "
        report.line(f"  {place}{each.commitment}")
    for ruling in game.rulings:
        words = {"number": ruling.revision, "outcome": ruling.outcome.label}
        report.line(_("Ruling on revision %(number)d: %(outcome)s") % words, "bold")
        report.line("  " + _plain(f"{ruling.created_at:%Y-%m-%d %H:%M %Z} {ruling.author} {ruling.reason}"))
        if ruling.replaces_earlier:
            report.line("  " + _("This ruling replaces the earlier ones."))


def _plain(text: str) -> str:
    """On one line, so that nothing in a file can pass for a line of the report."""
    return "".join(sign if sign.isprintable() else " " for sign in text).strip()
