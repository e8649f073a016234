from games import engine
from games.management.entries import EntryCommand
from games.management.reports import Report


class Command(EntryCommand[engine.Record, engine.Verdict]):
    help = (
        "Replay games and check each win and its score. Exits 0 if all are verified, 1 if not, 2 if any is unreadable."
    )

    def read(self, data: bytes, limits: engine.Limits) -> engine.Record:
        return engine.read_record(data, limits)

    def answer(self, question: engine.Record) -> engine.Verdict:
        return engine.verify(question)

    def is_well(self, answer: engine.Verdict) -> bool:
        return answer.status == "verified"

    def show(self, report: Report, question: engine.Record, answer: engine.Verdict) -> None:
        report.verdict(question, answer)
