from django.core.management.base import CommandParser

from games import engine
from games.management.hand_options import HandCommand


class Command(HandCommand):
    help = (
        "Say why a table's figures differ, and what may have been recorded wrongly in an illegal log. "
        "Exits 0 if nothing is wrong, 1 if something is, 2 if any entry is unreadable."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--claimed-points", type=int, metavar="N", help="what the table said the hand was worth")
        parser.add_argument("--claimed-deltas", type=int, nargs="+", metavar="N", help="what each seat gained or paid")

    def answer(self, data: bytes) -> bool:
        answer: engine.RequestExplanation | engine.RecordExplanation
        if engine.is_text(data):
            log = engine.read_log(data, self.limits)
            answer = log.with_lines(engine.explain_record(log.record))
        else:
            answer = engine.explain(engine.read_explain_request(data, self.limits))
        self.show(answer, lambda report: report.explanation(answer))
        return not answer.disagrees
