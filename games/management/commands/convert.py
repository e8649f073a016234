from typing import Any

from django.core.management.base import CommandParser

from games import engine
from games.management.entries import EntryCommand


class Command(EntryCommand):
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

    def answer(self, data: bytes) -> bool:
        record = engine.read_record(data, self.limits)
        if self.to_text:
            self.stdout.write("\n" * bool(self.written) + engine.write_text(record, self.language))
            self.written += 1
        else:
            self.show(record)
        return True

    def refuse(self, place: str, unreadable: engine.Unreadable) -> None:
        """JSON Lines keep one line for each entry. Text has no form for a fault, so that goes to stderr alone."""
        self.warn(place, unreadable)
        if not self.to_text:
            super().refuse(place, unreadable)
