from collections.abc import Iterable
from io import BufferedReader

from games import engine
from games.common.files import read_entries
from games.common.problems import Problem
from games.common.unpacking import HEAD_BYTES
from games.management.entries import EntryCommand
from games.management.reports import Report, show_case
from games.transfer.case_files import Case, check_case
from games.transfer.envelope import is_envelope, line_limits

Question = engine.Log | Case
Answer = engine.Verdict | Case


class Command(EntryCommand[Question, Answer]):
    help = (
        "Replay games and check each win and its score, or check a case file or an export. "
        "Exits 0 if all are verified or intact, 1 if not, 2 if any is unreadable."
    )

    def split(
        self, stream: BufferedReader, limits: engine.Limits, encoding: str
    ) -> Iterable[tuple[int, bytes | engine.Unreadable | Question]]:
        if not is_envelope(stream.peek(HEAD_BYTES)[:HEAD_BYTES]):
            return super().split(stream, limits, encoding)
        try:
            return [(1, check_case(read_entries(stream, line_limits(limits), encoding), limits))]
        except Problem as problem:
            message = engine.Message("invalid_json.value", detail=problem.detail)
            return [(1, engine.Unreadable([engine.ReadFault("", problem.code, message)]))]

    def read(self, data: bytes, limits: engine.Limits) -> engine.Log:
        return engine.read_log(data, limits)

    def answer(self, question: Question) -> Answer:
        return question if isinstance(question, Case) else question.with_lines(engine.verify(question.record))

    def is_well(self, answer: Answer) -> bool:
        return answer.status in ("verified", "intact")

    def show(self, report: Report, question: Question, answer: Answer) -> None:
        if isinstance(answer, Case):
            show_case(report, answer)
        elif isinstance(question, engine.Log):
            report.verdict(question.record, answer)
