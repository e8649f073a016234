from typing import Any

from django.core.management.base import CommandParser

from games import engine
from games.management.entries import EntryCommand
from games.management.hand_options import add_hand_options, hand_from_options
from games.management.reports import Printout


class Command(EntryCommand[engine.ScoreRequest, engine.Score]):
    help = "Score hands, item by item. Exits 0 if all win, 1 if not, 2 if any is unreadable."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_hand_options(parser, seating=True)

    def entry_from_options(self, options: dict[str, Any]) -> bytes | None:
        return hand_from_options(options)

    def read(self, data: bytes, limits: engine.Limits) -> engine.ScoreRequest:
        return engine.read_score_request(data, limits)

    def answer(self, question: engine.ScoreRequest) -> engine.Score:
        return engine.score(question)

    def is_well(self, answer: engine.Score) -> bool:
        return answer.valid

    def show(self, report: Printout, question: engine.ScoreRequest, answer: engine.Score) -> None:
        report.score(answer)
