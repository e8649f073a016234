from typing import Any

from django.core.management.base import CommandParser

from games import engine
from games.management.entries import EntryCommand
from games.management.reports import Printout


class Command(EntryCommand[engine.Record, engine.GameReview]):
    help = "Compare each discard with the fastest, and list missed wins and luck. Exits 2 if any game is unreadable."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seat", type=int, choices=range(4), help="0 for East; default: all")

    def handle(self, *args: Any, **options: Any) -> None:
        self.seat: int | None = options["seat"]
        super().handle(*args, **options)

    def read(self, data: bytes, limits: engine.Limits) -> engine.Record:
        record = engine.read_record(data, limits)
        engine.require_seat(self.seat, record.seating, "/seat")
        return record

    def answer(self, question: engine.Record) -> engine.GameReview:
        return engine.review_game(question, self.seat)

    def is_well(self, answer: engine.GameReview) -> bool:
        return True

    def show(self, report: Printout, question: engine.Record, answer: engine.GameReview) -> None:
        report.review(question.players, answer)
