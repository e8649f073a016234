import gc
import shlex
import shutil
import sys
import tempfile
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import msgspec
from django.core.management import CommandError
from django.utils.translation import gettext as _

from games import engine
from games.clubs.access import Actor
from games.common.encodings import text_encoding
from games.common.problems import Problem
from games.management.base import ServiceCommand, club_named
from games.models import Club
from replays.api.imports import ImportResultOut
from replays.imports.job import import_here
from replays.imports.matches import lookalikes, read_matches
from replays.imports.plan import ImportOptions, Plan, read_mapping
from replays.imports.results import agrees_with_sheets, counts_of, questions_of, ranking_warning, readings_of, totals_of
from replays.imports.sheets.dates import ORDERS
from replays.imports.sheets.mapping import Question
from replays.imports.sources import files_of
from replays.imports.undo import changes_by, left_behind
from replays.imports.wording import game_in, place_of, remarks_on
from replays.management.progress import run_with_progress_bar
from replays.models.imports import ImportResult
from replays.models.jobs import Job

FIRST_GAMES = 5
_MAPPING_FLAGS = "(--save-mapping FILE, --mapping FILE)"


class Command(ServiceCommand):
    help = (
        "Import a spreadsheet, JSON Lines, a JSON array, text logs, a gzip or zip of those, or an export. "
        "Exits 0 if every entry was taken, 1 if any was refused, 2 if a whole file was."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the club")
        parser.add_argument("files", nargs="+", metavar="FILE", help="- reads standard input")
        parser.add_argument("--dry-run", action="store_true", help="show a preview, and store nothing")
        parser.add_argument("--json", action="store_true", help="print each entry's result as a line of JSON")
        parser.add_argument("--encoding", type=text_encoding, help="such as gbk; default: detected")
        parser.add_argument("--match", action="append", metavar="NAME=PLAYER", help="a name means this player")
        sheets = parser.add_argument_group("spreadsheets")
        sheets.add_argument("--mapping", type=Path, metavar="FILE", help="read the sheet by this JSON mapping")
        sheets.add_argument("--save-mapping", type=Path, metavar="FILE", help="write the mapping that was used")
        sheets.add_argument("--points", metavar="PATTERN", help="the headings that hold the figures, such as 'Net-*'")
        sheets.add_argument("--name-column", metavar="NAME", help="the heading of the players' names")
        sheets.add_argument("--losses", choices=("signed", "red", "not_red"), help="how losses are marked")
        sheets.add_argument("--as-written", action="store_const", const=True, help="although few games balance")
        sheets.add_argument("--start", type=int, metavar="N", help="a starting stack, taken off each figure")
        sheets.add_argument("--running", action=BooleanOptionalAction, help="whether the figures are running totals")
        sheets.add_argument("--scale", type=int, metavar="N", help="multiply each figure, for decimals")
        sheets.add_argument("--rows", choices=("games", "hands"), help="what one row is; default: games")
        sheets.add_argument("--date-column", metavar="NAME", help="the heading of the dates of play")
        sheets.add_argument("--date-order", choices=ORDERS, help="how to read a date such as 3/4/2026")
        sheets.add_argument("--short-days", choices=("ones", "tens"), help="whether a 3.1 that is out of order is 3.10")
        sheets.add_argument("--default-date", metavar="DATE", help="for rows with no usable date")
        sheets.add_argument("--sheet", metavar="NAME", help="read only this sheet, or these, separated by /")
        again = parser.add_argument_group("uploading a spreadsheet again")
        again.add_argument("--source", metavar="NAME", help="the sheet's name in the club; default: the file's")
        again.add_argument("--changed", choices=("keep", "replace"), help="a changed row's game was changed too")
        again.add_argument("--gone", choices=("keep", "void"), help="games whose rows have gone")
        again.add_argument("--alike", choices=("same", "add"), help="a row matches a game entered some other way")

    def handle(self, *args: Any, slug: str, files: list[str], **options: Any) -> None:
        gc.set_threshold(50_000)  # An import makes millions of objects, and looking for cycles took a tenth of it.
        club = club_named(slug, returncode=2)
        plan = Plan("", options["dry_run"], _sheet_options(options), read_matches(club, options["match"] or ()))
        if status := max([self.import_file(club, name, plan, options) for name in files]):
            sys.exit(status)

    def import_file(self, club: Club, name: str, plan: Plan, options: dict[str, Any]) -> int:
        try:
            mapping = options["mapping"] and read_mapping(options["mapping"].read_bytes())
            plan = msgspec.structs.replace(plan, name="" if name == "-" else Path(name).name, mapping=mapping)
            with _on_disk(name) as path:
                job = import_here(club, Actor.operator(), path, plan)
                run_with_progress_bar(job, _("Importing"))
            if options["save_mapping"] and (files := files_of(job)):
                options["save_mapping"].write_bytes(msgspec.json.format(msgspec.json.encode(files[0].mapping)))
        except (Problem, OSError) as error:
            place, cause = getattr(error, "filename", None) or name, getattr(error, "strerror", None) or error
            self.stderr.write(f"{place}: {cause}")
            return 2
        whole_file = job.import_results.filter(number=0, type="file", file="", status="refused").first()
        if options["json"]:
            for result in job.import_results.order_by("number").iterator():
                self.stdout.write(msgspec.json.encode(ImportResultOut.of(result)).decode())
        else:
            self.report(name, job, whole_file)
        if job.status == Job.Status.CANCELLED:
            raise CommandError(_("Stopped. What was stored stays, and importing again adds the rest."))
        if job.error or whole_file:
            self.stderr.write(f"{name}: {_(job.error) if job.error else whole_file and whole_file.detail}")
        if whole_file and whole_file.code == "no_results":
            self.stderr.write(f"{name}: {_MAPPING_FLAGS}")
        for question in questions_of(job):
            self.stderr.write(f"{name}: {question.message} {_flags(question)}".rstrip())
        return 2 if whole_file else int(bool(job.error or counts_of(job).refused))

    def report(self, name: str, job: Job, whole_file: ImportResult | None) -> None:
        if job.params["dry_run"]:
            self.preview(job)
        for reading in readings_of(job):
            if reading.skipped:
                place = ":".join(filter(None, (name, reading.file, reading.sheet)))
                self.stdout.write(f"{place}: {ImportResult.Status.SKIPPED.label}: {reading.skipped}")
        if whole_file:
            return
        for result in job.import_results.exclude(code="").order_by("number").iterator():
            place = ":".join(str(step) for step in (name, result.file, result.sheet, result.line) if step)
            game = f" ({game})" if (game := game_in(result)) else ""
            for remark in remarks_on(result):
                self.stdout.write(f"{place}: {result.get_status_display()}: {remark}{game}")
        self.list_left_behind(name, job)
        lines = [
            ranking_warning(job),
            _("%(created)d added, %(existing)d already there, %(refused)d refused, %(skipped)d skipped."),
            _("%(corrected)d corrected, %(gone)d gone from the sheet.") if files_of(job) else "",
            _("The sheet's own totals agree.") if agrees_with_sheets(job) else "",
        ]
        for line in filter(None, lines):
            self.stdout.write(f"{name}: {line % msgspec.structs.asdict(counts_of(job))}")
        if job.params["dry_run"]:
            self.stdout.write(_("This was a dry run: nothing was stored."))
        elif changes_by(job).exists():
            self.stdout.write(_("To undo it: %(command)s") % {"command": f"voidimport {job.club.slug} {job.public_id}"})

    def list_left_behind(self, name: str, job: Job) -> None:
        results = list(left_behind(job))
        for old in results:
            message = _("Game %(id)s came from this file and is no longer in it, but still counts.")
            self.stdout.write(f"{name}: {message % {'id': old.game_id}} ({game_in(old)})")
        if results and not job.params["dry_run"]:
            command = f"voidimport {job.club.slug} {job.public_id} --left-behind"
            self.stdout.write(_("If their rows were fixed, void them: %(command)s") % {"command": command})

    def preview(self, job: Job) -> None:
        for reading in readings_of(job):
            if not reading.skipped:
                self.stdout.write(" ".join(filter(None, (reading.file, reading.sheet, reading.summary))))
                for column in reading.columns:
                    self.stdout.write(f"  {column.column} {column.heading}: {column.meaning}")
        if first := job.import_results.exclude(totals=[]).order_by("number")[:FIRST_GAMES]:
            self.stdout.write(_("The first games"))
            for result in first:
                self.stdout.write(f"  {place_of(result)}: {game_in(result)}")
        if totals := totals_of(job):
            self.stdout.write(_("Each player's total"))
        alike = lookalikes(job.club, [total.name for total in totals if total.is_new])
        for total in totals:
            remarks = [_("New name")] if total.is_new else []
            if total.after is not None:
                remarks.append(_("in the club: %(before)+d → %(after)+d") % msgspec.structs.asdict(total))
            remarks += [f"--match {shlex.quote(f'{total.name}={each.name}')} ?" for each in alike.get(total.name, ())]
            self.stdout.write("  ".join(["", f"{total.name} {total.points:+d}", *remarks]))


def _sheet_options(options: dict[str, Any]) -> ImportOptions:
    given = {name: options[name] for name in ImportOptions.__struct_fields__ if options[name] is not None}
    if "default_date" in given:
        given["default_date"] = (engine.iso_time(str(given["default_date"])) or "")[:10]
    try:
        return msgspec.convert(given, ImportOptions)
    except msgspec.ValidationError as error:
        raise CommandError(str(error).replace("$.", "--").replace("_", "-"), returncode=2) from error


def _flags(question: Question) -> str:
    """The options that would answer a question."""
    if question.option == "mapping":
        return _MAPPING_FLAGS
    flag = "--" + question.option.replace("_", "-")
    if question.option == "running":
        return "(--running | --no-running)" if question.choices else "(--running)"
    if question.option == "as_written":
        return f"({flag} | --mapping FILE)"
    values = [choice.value for choice in question.choices] or [question.suggestion]
    if values == [""]:
        values = [{"default_date": "YYYY-MM-DD", "points": "PATTERN", "date_column": "NAME"}.get(question.option, "N")]
    return f"({' | '.join(f'{flag} {shlex.quote(value)}' for value in values)})"


@contextmanager
def _on_disk(name: str) -> Iterator[Path]:
    """A file is read more than once, which a pipe cannot be."""
    if name != "-" and Path(name).is_file():
        yield Path(name)
        return
    with (
        tempfile.NamedTemporaryFile() as copy,
        nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as pipe,
    ):
        shutil.copyfileobj(pipe, copy)
        copy.flush()
        yield Path(copy.name)
