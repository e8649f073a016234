"""Case files need Django's models, which take longer to load than a game takes to verify, so they load on demand."""

from collections.abc import Iterable
from io import BufferedReader
from typing import TYPE_CHECKING, TypeAlias

from django.apps import apps
from django.conf import settings

from games import engine
from games.common.files import is_envelope
from games.common.unpacking import HEAD_BYTES
from games.management.entries import EntryCommand
from games.management.reports import Printout

if TYPE_CHECKING:
    from games.transfer.case_files import Case

Question: TypeAlias = "engine.Log | Case"
Answer: TypeAlias = "engine.Verdict | Case"


class Command(EntryCommand[Question, Answer]):
    help = (
        "Replay games and check each win and its score, or check a case file or an export. "
        "Exits 0 if all are verified or intact, 1 if not, 2 if any is unreadable."
    )

    def split(
        self, stream: BufferedReader, limits: engine.Limits, encoding: str
    ) -> Iterable[tuple[int, "bytes | engine.Unreadable | Question"]]:
        if not is_envelope(stream.peek(HEAD_BYTES)[:HEAD_BYTES]):
            return super().split(stream, limits, encoding)
        if not apps.is_installed("games"):
            apps.set_installed_apps(settings.INSTALLED_APPS)
        from games.management.cases import read_case

        return [(1, read_case(stream, limits, encoding))]

    def read(self, data: bytes, limits: engine.Limits) -> engine.Log:
        return engine.read_log(data, limits)

    def answer(self, question: Question) -> Answer:
        return question.with_lines(engine.verify(question.record)) if isinstance(question, engine.Log) else question

    def is_well(self, answer: Answer) -> bool:
        return answer.status in ("verified", "intact")

    def show(self, report: Printout, question: Question, answer: Answer) -> None:
        if not isinstance(answer, engine.Verdict):
            from games.management.cases import show_case

            show_case(report, answer)
        elif isinstance(question, engine.Log):
            report.verdict(question.record, answer)
