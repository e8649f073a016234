"""What `verify`, `score`, `hints` and `explain` share: their input, one answer for each entry, and the exit status."""

import io
import json
import os
import sys
from argparse import ArgumentTypeError
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any, Generic, TypeVar, cast

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation
from django.utils.translation import gettext as _

from games import engine
from games.common.files import read_entries
from games.common.limits import record_limits
from games.common.unpacking import unpacked
from games.management.reports import Report

# One hand given on the command line instead of in a file.


_MELDS = ("pung", "added_kong", "claimed_kong", "concealed_kong")
_FIELDS = ("tiles", "indicator", "winning_tile", "bonus_tiles", "chain", "wild_run", "heavenly", "horses")
_SEATING = ("seat", "dealer", "streak")


def add_hand_options(parser: CommandParser, *, seating: bool) -> None:
    hand = parser.add_argument_group("one hand as options")
    hand.add_argument("--tiles", help='the concealed tiles, such as "123567m 234678p EE"')
    hand.add_argument("--indicator", metavar="TILE", help="the tile that was turned up")
    hand.add_argument("--winning-tile", metavar="TILE")
    for meld in _MELDS:
        hand.add_argument(f"--{meld.replace('_', '-')}", action="append", metavar="TILE", help="may be repeated")
    hand.add_argument("--bonus-tiles", type=int, metavar="N", help="bonus tiles set aside")
    hand.add_argument("--chain", type=int, metavar="N", help="replacements drawn in the winning turn")
    hand.add_argument("--wild-run", type=int, metavar="N", help="wilds thrown in a row")
    hand.add_argument("--heavenly", action="store_const", const=True, help="the dealer won before any discard")
    hand.add_argument("--horses", metavar="TILES", help="the horses turned, in Hongzhong")
    hand.add_argument("--rule", action="append", type=_rule, metavar="NAME=VALUE", help="such as variant=hongzhong")
    if seating:
        hand.add_argument("--seat", type=int, help="the winner's seat, 0 to 3, to show the payments")
        hand.add_argument("--dealer", type=int, metavar="SEAT")
        hand.add_argument("--streak", type=int, metavar="N", help="hands that the dealer has already dealt in a row")


def hand_from_options(options: dict[str, Any], **further: object) -> bytes | None:
    request = {name: options[name] for name in (*_FIELDS, *_SEATING) if options.get(name) is not None}
    if melds := [{"type": meld, "tile": tile} for meld in _MELDS for tile in options[meld] or ()]:
        request["melds"] = melds
    if options["rule"]:
        request["rules"] = dict(options["rule"])
    request |= {name: value for name, value in further.items() if value}
    if request and options["files"]:
        raise CommandError(_("Give either files or one hand as options, not both."), returncode=2)
    return json.dumps(request).encode() if request else None


def _rule(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise ArgumentTypeError("expected NAME=VALUE, such as max_pungs=2")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


# What `verify`, `score`, `hints` and `explain` share: files in, one answer for each entry out, and the exit status.


Question = TypeVar("Question")
Answer = TypeVar("Answer")

ALL_WELL, NOT_ALL_WELL, UNREADABLE = 0, 1, 2


class EntryCommand(BaseCommand, Generic[Question, Answer]):
    """Needs no database or server."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath", "--traceback"}

    def split(
        self, stream: io.BufferedReader, limits: engine.Limits
    ) -> Iterable[tuple[int, bytes | engine.Unreadable | Question]]:
        """A file's entries with their line numbers. A question that spans the file comes already read."""
        return read_entries(stream, limits)

    def read(self, data: bytes, limits: engine.Limits) -> Question:
        raise NotImplementedError

    def answer(self, question: Question) -> Answer:
        raise NotImplementedError

    def is_well(self, answer: Answer) -> bool:
        raise NotImplementedError

    def show(self, report: Report, question: Question, answer: Answer) -> None:
        raise NotImplementedError

    def entry_from_options(self, options: dict[str, Any]) -> bytes | None:
        return None

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", metavar="FILE", help="JSON or JSON Lines, or a gzip; - is stdin")
        parser.add_argument("--json", action="store_true", help="print one JSON answer a line")
        parser.add_argument("--language", choices=engine.LANGUAGES, help="default: that of the locale")

    def handle(self, *args: Any, **options: Any) -> None:
        language = options["language"] or _locale_language()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8" if options["json"] else None, errors="replace")
        report = None if options["json"] else Report(self.stdout, language, colour=not options["no_color"])
        try:
            with translation.override("zh-hans" if language == "zh" else "en"):
                status = self._answer_all(options, report, language)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = NOT_ALL_WELL
        if status:
            sys.exit(status)

    def _answer_all(self, options: dict[str, Any], report: Report | None, language: str) -> int:
        limits, status = record_limits(), ALL_WELL
        for place, data in self._entries(options, limits):
            if report and place:
                report.heading(place)
            try:
                if isinstance(data, engine.Unreadable):
                    raise data
                question = self.read(data, limits) if isinstance(data, bytes) else data
            except engine.Unreadable as unreadable:
                status = UNREADABLE
                if report:
                    report.unreadable(unreadable)
                else:
                    self._print({"status": "unreadable", "valid": False, "errors": unreadable.faults}, language)
                continue
            answer = self.answer(question)
            status = max(status, ALL_WELL if self.is_well(answer) else NOT_ALL_WELL)
            if report:
                self.show(report, question, answer)
            else:
                self._print(answer, language)
        return status

    def _print(self, answer: object, language: str) -> None:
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
                    for line, data in self.split(stream, limits):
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
