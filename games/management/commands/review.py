from django.core.management.base import CommandParser

from games import engine
from games.management.entries import EntryCommand


class Command(EntryCommand):
    help = "Compare each discard with the fastest, and list missed wins and luck. Exits 2 if any game is unreadable."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seat", type=int, choices=engine.Seating().seats, help="0 for East; default: all")

    def answer(self, data: bytes) -> bool:
        record = engine.read_record(data, self.limits)
        engine.require_seat(self.options["seat"], record.seating, "/seat")
        review = engine.review_game(record, self.options["seat"])
        self.show(review, lambda report: report.review(record.players, review))
        return True
