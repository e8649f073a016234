from typing import Any

from django.core.management.base import CommandParser

from games import engine
from games.management.entries import EntryCommand


class Command(EntryCommand[engine.Record, engine.Record]):
    help = (
        "Write records as text notation or as JSON Lines. "
        "Exits 0, or 2 if any is unreadable; the others are still written."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--to", choices=("text", "json"), help="default: text, or json with --json")

    def handle(self, *args: Any, **options: Any) -> None:
        self.to_text = options["to"] == "text" or not (options["to"] or options["json"])
        self.written = 0
        # Output is UTF-8 whatever the terminal's encoding, as with --json, because it is meant for a file.
        super().handle(*args, **options | {"json": True})

    def read(self, data: bytes, limits: engine.Limits) -> engine.Record:
        return engine.read_record(data, limits)

    def answer(self, question: engine.Record) -> engine.Record:
        return question

    def is_well(self, answer: engine.Record) -> bool:
        return True

    def print_answer(self, answer: object, language: str) -> None:
        if self.to_text and isinstance(answer, engine.Record):
            self.stdout.write("\n" * bool(self.written) + engine.write_text(answer, language))
            self.written += 1
        else:
            super().print_answer(answer, language)

    def print_unreadable(self, place: str, unreadable: engine.Unreadable, language: str) -> None:
        """JSON Lines keep one line for each entry. Text has no form for a fault, so that goes to stderr alone."""
        self.warn_unreadable(place, unreadable, language)
        if not self.to_text:
            super().print_unreadable(place, unreadable, language)
