import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import msgspec
from django.core.management import CommandError
from django.utils.translation import gettext as _

from games.clubs.access import Actor
from games.common.encodings import text_encoding
from games.common.problems import Problem
from games.management.base import ServiceCommand, club_named
from games.models import Club
from replays.api.imports import ImportResultOut
from replays.imports.lifecycle import import_here
from replays.imports.results import counts_of
from replays.management.progress import run_with_progress_bar
from replays.models.jobs import Job


class Command(ServiceCommand):
    help = (
        "Import JSON Lines, a JSON array, a gzip or zip of those, or an export. "
        "Exits 0 if every entry was taken, 1 if any was refused, 2 if a whole file was."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the club")
        parser.add_argument("files", nargs="+", metavar="FILE", help="- reads standard input")
        parser.add_argument("--dry-run", action="store_true", help="give every result, and store nothing")
        parser.add_argument("--encoding", type=text_encoding, help="such as gbk; default: detected")
        parser.add_argument("--json", action="store_true", help="print each entry's result as a line of JSON")

    def handle(self, *args: Any, slug: str, files: list[str], **options: Any) -> None:
        club = club_named(slug, returncode=2)
        if status := max([self.import_file(club, name, options) for name in files]):
            sys.exit(status)

    def import_file(self, club: Club, name: str, options: dict[str, Any]) -> int:
        try:
            with _on_disk(name) as path:
                job = import_here(
                    club,
                    Actor.operator(),
                    path,
                    name=Path(name).name,
                    dry_run=options["dry_run"],
                    encoding=options["encoding"] or "",
                )
                run_with_progress_bar(job, _("Importing"))
        except (Problem, OSError) as error:
            self.stderr.write(f"{name}: {getattr(error, 'strerror', None) or error}")
            return 2
        if options["json"]:
            for result in job.import_results.order_by("number").iterator():
                self.stdout.write(msgspec.json.encode(ImportResultOut.of(result)).decode())
        else:
            self.report(name, job)
        if job.status == Job.Status.CANCELLED:
            raise CommandError(_("Stopped. What was stored stays, and importing again adds the rest."))
        if job.error:
            self.stderr.write(f"{name}: {_(job.error)}")
        return int(bool(job.error or counts_of(job).refused))

    def report(self, name: str, job: Job) -> None:
        for result in job.import_results.exclude(code="").order_by("number").iterator():
            place = ":".join(str(step) for step in (name, result.file, result.line) if step)
            faults = [f"{fault['pointer']} {fault['message']}".strip() for fault in result.errors]
            for message in faults or [result.detail]:
                self.stdout.write(f"{place}: {result.get_status_display()}: {message}")
        counts = _("%(created)d added, %(existing)d already there, %(refused)d refused, %(skipped)d skipped.")
        self.stdout.write(f"{name}: {counts % msgspec.structs.asdict(counts_of(job))}")
        if job.params["dry_run"]:
            self.stdout.write(_("This was a dry run: nothing was stored."))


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
