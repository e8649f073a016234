"""What the commands that read records and hands share: their input, one answer for each entry, and the exit status."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from typing import Any, cast

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation
from django.utils.translation import gettext as _

from games import engine
from games.common.encodings import text_encoding
from games.common.files import read_entries
from games.common.limits import record_limits
from games.common.unpacking import unpacked
from games.management.reports import Printout

ALL_WELL, NOT_ALL_WELL, UNREADABLE = 0, 1, 2


class EntryCommand(BaseCommand):
    """Needs no database or server."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath", "--traceback"}

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", metavar="FILE", help="JSON, JSON Lines, text or a gzip; - is stdin")
        parser.add_argument("--encoding", type=text_encoding, help="such as gbk; default: detected")
        parser.add_argument("--json", action="store_true", help="print one JSON answer a line")
        parser.add_argument("--language", choices=engine.LANGUAGES, help="default: that of the locale")

    def handle(self, *args: Any, **options: Any) -> None:
        self.options, self.limits, self.language = options, record_limits(), options["language"] or _locale_language()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8" if options["json"] else None, errors="replace")
        self.report = None if options["json"] else Printout(self.stdout, self.language, colour=not options["no_color"])
        try:
            with translation.override("zh-hans" if self.language == "zh" else "en"):
                status = self.answer_all()
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = NOT_ALL_WELL
        if status:
            sys.exit(status)

    def answer_all(self) -> int:
        status = ALL_WELL
        for place, entry in self.entries():
            if self.report and place:
                self.report.heading(place)
            try:
                status = max(status, ALL_WELL if self.answer(readable(entry)) else NOT_ALL_WELL)
            except engine.Unreadable as unreadable:
                self.refuse(place, unreadable)
                status = UNREADABLE
        return status

    def answer(self, data: bytes) -> bool:
        """Shows the answer to one entry, and returns whether all is well with it. May raise `Unreadable`."""
        raise NotImplementedError

    def show(self, answer: object, in_words: Callable[[Printout], None] | None = None) -> None:
        if self.report and in_words:
            in_words(self.report)
        else:
            # Some readers take U+2028 and its like for line ends.
            line = engine.to_json(answer, self.language).decode()
            self.stdout.write(line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085"))

    def refuse(self, place: str, unreadable: engine.Unreadable) -> None:
        answer = {"status": "unreadable", "valid": False, "errors": unreadable.faults}
        self.show(answer, lambda report: report.unreadable(unreadable))

    def warn(self, place: str, unreadable: engine.Unreadable) -> None:
        report = Printout(self.stderr, self.language, colour=False)
        report.heading(place)
        report.unreadable(unreadable)

    def entries(self) -> Iterator[tuple[str, bytes | engine.Unreadable]]:
        """Each entry, with its file and line."""
        if not self.options["files"]:
            raise CommandError(_("Name a file to read, or - for standard input."), returncode=UNREADABLE)
        for path in self.options["files"]:
            name, empty = path.encode(errors="replace").decode(), True
            try:
                with (
                    nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file,
                    unpacked(cast(io.BufferedReader, file)) as stream,
                ):
                    for line, entry in self.split(stream, self.options["encoding"] or ""):
                        empty = False
                        yield f"{name}:{line}", entry
            except OSError as error:
                yield name, engine.Unreadable.because("unreadable_file", name=name, detail=error.strerror or str(error))
            else:
                if empty:
                    yield name, engine.Unreadable.because("invalid_json.empty")

    def split(self, stream: io.BufferedReader, encoding: str) -> Iterable[tuple[int, Any]]:
        """A file's entries, as `answer` takes them, with their line numbers."""
        return read_entries(stream, self.limits, encoding)


def readable(entry: bytes | engine.Unreadable) -> bytes:
    if isinstance(entry, engine.Unreadable):
        raise entry
    return entry


def _locale_language() -> str:
    locale = next(
        (os.environ[name] for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG") if os.environ.get(name)), ""
    )
    return "zh" if locale.startswith("zh") else "en"
