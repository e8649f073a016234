from typing import Any, TypeAlias

from django.core.management.base import CommandParser

from games import engine
from games.management.entries import EntryCommand
from games.management.hand_options import add_hand_options, hand_from_options
from games.management.reports import Printout

Question: TypeAlias = engine.ExplainRequest | engine.Record | engine.Log
Answer: TypeAlias = engine.RequestExplanation | engine.RecordExplanation


class Command(EntryCommand[Question, Answer]):
    help = (
        "Say why a table's figures differ, and what may have been recorded wrongly in an illegal log. "
        "Exits 0 if nothing is wrong, 1 if something is, 2 if any entry is unreadable."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_hand_options(parser, seating=True)
        parser.add_argument("--claimed-points", type=int, metavar="N", help="what the table said the hand was worth")
        parser.add_argument("--claimed-deltas", type=int, nargs="+", metavar="N", help="what each seat gained or paid")

    def entry_from_options(self, options: dict[str, Any]) -> bytes | None:
        figures = {"points": options["claimed_points"], "deltas": options["claimed_deltas"]}
        return hand_from_options(options, claim={name: value for name, value in figures.items() if value is not None})

    def read(self, data: bytes, limits: engine.Limits) -> Question:
        return engine.read_log(data, limits) if engine.is_text(data) else engine.read_explain_request(data, limits)

    def answer(self, question: Question) -> Answer:
        if isinstance(question, engine.Log):
            return question.with_lines(engine.explain_record(question.record))
        return engine.explain(question)

    def is_well(self, answer: Answer) -> bool:
        if isinstance(answer, engine.RecordExplanation):
            return not answer.imbalance and not any(hand.disagrees for hand in answer.hands)
        return not answer.disagrees

    def show(self, report: Printout, question: Question, answer: Answer) -> None:
        if isinstance(answer, engine.RecordExplanation):
            if answer.message:
                report.line(answer.message)
            for number, hand in enumerate(answer.hands, 1):
                report.explanation(hand, number)
        else:
            if answer.score.valid:
                report.score(answer.score)
            report.explanation(answer)
