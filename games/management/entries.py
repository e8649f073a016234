"""What the commands that read records and hands share: their input, one answer for each entry, and the exit status."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any, Generic, TypeVar, cast

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation
from django.utils.translation import gettext as _

from games import engine
from games.common.encodings import text_encoding
from games.common.files import read_entries
from games.common.limits import record_limits
from games.common.unpacking import unpacked
from games.management.reports import Printout

Question = TypeVar("Question")
Answer = TypeVar("Answer")

ALL_WELL, NOT_ALL_WELL, UNREADABLE = 0, 1, 2


class EntryCommand(BaseCommand, Generic[Question, Answer]):
    """Needs no database or server."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath", "--traceback"}

    def split(
        self, stream: io.BufferedReader, limits: engine.Limits, encoding: str
    ) -> Iterable[tuple[int, bytes | engine.Unreadable | Question]]:
        """A file's entries with their line numbers. A question that spans the whole file is returned parsed."""
        return read_entries(stream, limits, encoding)

    def read(self, data: bytes, limits: engine.Limits) -> Question:
        raise NotImplementedError

    def answer(self, question: Question) -> Answer:
        raise NotImplementedError

    def is_well(self, answer: Answer) -> bool:
        raise NotImplementedError

    def show(self, report: Printout, question: Question, answer: Answer) -> None:
        raise NotImplementedError

    def entry_from_options(self, options: dict[str, Any]) -> bytes | None:
        return None

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", metavar="FILE", help="JSON, JSON Lines, text or a gzip; - is stdin")
        parser.add_argument("--encoding", type=text_encoding, help="such as gbk; default: detected")
        parser.add_argument("--json", action="store_true", help="print one JSON answer a line")
        parser.add_argument("--language", choices=engine.LANGUAGES, help="default: that of the locale")

    def handle(self, *args: Any, **options: Any) -> None:
        language = options["language"] or _locale_language()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8" if options["json"] else None, errors="replace")
        report = None if options["json"] else Printout(self.stdout, language, colour=not options["no_color"])
        try:
            with translation.override("zh-hans" if language == "zh" else "en"):
                status = self.answer_all(options, report, language)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = NOT_ALL_WELL
        if status:
            sys.exit(status)

    def answer_all(self, options: dict[str, Any], report: Printout | None, language: str) -> int:
        status = ALL_WELL
        for place, question in self.questions(options):
            if report and place:
                report.heading(place)
            if isinstance(question, engine.Unreadable):
                status = UNREADABLE
                if report:
                    report.unreadable(question)
                else:
                    self.print_unreadable(place, question, language)
                continue
            answer = self.answer(question)
            status = max(status, ALL_WELL if self.is_well(answer) else NOT_ALL_WELL)
            if report:
                self.show(report, question, answer)
            else:
                self.print_answer(answer, language)
        return status

    def questions(self, options: dict[str, Any]) -> Iterator[tuple[str, Question | engine.Unreadable]]:
        """Each entry as read, with its file and line."""
        limits = record_limits()
        for place, data in self._entries(options, limits):
            try:
                yield place, self.read(data, limits) if isinstance(data, bytes) else data
            except engine.Unreadable as unreadable:
                yield place, unreadable

    def warn_unreadable(self, place: str, unreadable: engine.Unreadable, language: str) -> None:
        report = Printout(self.stderr, language, colour=False)
        report.heading(place)
        report.unreadable(unreadable)

    def print_unreadable(self, place: str, unreadable: engine.Unreadable, language: str) -> None:
        self.print_answer({"status": "unreadable", "valid": False, "errors": unreadable.faults}, language)

    def print_answer(self, answer: object, language: str) -> None:
        # Some readers take U+2028 and its like for line ends.
        line = engine.to_json(answer, language).decode()
        self.stdout.write(line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085"))

    def _entries(
        self, options: dict[str, Any], limits: engine.Limits
    ) -> Iterator[tuple[str, bytes | engine.Unreadable | Question]]:
        if entry := self.entry_from_options(options):
            yield "", entry
        elif not options["files"]:
            raise CommandError(_("Name a file to read, or - for standard input."), returncode=UNREADABLE)
        for path in options["files"]:
            name, empty = path.encode(errors="replace").decode(), True
            try:
                with (
                    nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file,
                    unpacked(cast(io.BufferedReader, file)) as stream,
                ):
                    for line, data in self.split(stream, limits, options["encoding"] or ""):
                        empty = False
                        yield f"{name}:{line}", data
            except OSError as error:
                yield name, engine.Unreadable.because("unreadable_file", name=name, detail=error.strerror or str(error))
            else:
                if empty:
                    yield name, engine.Unreadable.because("invalid_json.empty")


def _locale_language() -> str:
    locale = next(
        (os.environ[name] for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG") if os.environ.get(name)), ""
    )
    return "zh" if locale.startswith("zh") else "en"
