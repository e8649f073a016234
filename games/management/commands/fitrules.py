from typing import Any

from django.utils.translation import gettext as _

from games import engine
from games.management.entries import ALL_WELL, UNREADABLE, EntryCommand
from games.management.reports import Printout


class Command(EntryCommand[engine.Record, engine.RuleFit]):
    help = (
        "Find the house rules that explain the most claims in these games with the fewest changes. "
        "Exits 0, or 2 if any entry is unreadable; the others are still used."
    )

    def answer_all(self, options: dict[str, Any], report: Printout | None, language: str) -> int:
        places, records, status = [], [], ALL_WELL
        for place, question in self.questions(options):
            if isinstance(question, engine.Unreadable):
                self.warn_unreadable(place, question, language)
                status = UNREADABLE
            else:
                places.append(place)
                records.append(question)
        fit = engine.fit_rules(records)
        if report:
            _show(report, fit, places)
        else:
            self.print_answer(fit, language)
        return status

    def read(self, data: bytes, limits: engine.Limits) -> engine.Record:
        return engine.read_record(data, limits)


def _show(report: Printout, fit: engine.RuleFit, places: list[str]) -> None:
    report.line(fit.message, "bold")
    for change in fit.changes:
        example = {"place": places[change.example.game], "number": change.example.hand + 1}
        report.line(change.message)
        report.line("  " + _("For example: %(place)s, hand %(number)s") % example, "dim")
    if fit.changes:
        report.line(engine.to_json(fit.rules).decode())
    if fit.hands and fit.undecided:
        report.line(engine.Message("fit.undecided", parts=[setting.name for setting in fit.undecided]))
