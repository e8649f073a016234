from typing import Any

from django.core.management.base import CommandParser

from games import engine
from games.management.entries import EntryCommand
from games.management.hand_options import add_hand_options, hand_from_options
from games.management.reports import Printout


class Command(EntryCommand[engine.HintsRequest, engine.Hints]):
    help = "List what hands wait for. Exits 0, or 1 if any hand is impossible, or 2 if any is unreadable."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_hand_options(parser, seating=False)

    def entry_from_options(self, options: dict[str, Any]) -> bytes | None:
        return hand_from_options(options)

    def read(self, data: bytes, limits: engine.Limits) -> engine.HintsRequest:
        return engine.read_hints_request(data, limits)

    def answer(self, question: engine.HintsRequest) -> engine.Hints:
        return engine.hints(question)

    def is_well(self, answer: engine.Hints) -> bool:
        return answer.valid

    def show(self, report: Printout, question: engine.HintsRequest, answer: engine.Hints) -> None:
        report.hints(answer)
