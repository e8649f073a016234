from django.utils.translation import gettext as _

from games import engine
from games.management.entries import ALL_WELL, UNREADABLE, EntryCommand, readable
from games.management.reports import Printout


class Command(EntryCommand):
    help = (
        "Find the house rules that explain the most claims in these games with the fewest changes. "
        "Exits 0, or 2 if any entry is unreadable; the others are still used."
    )

    def answer_all(self) -> int:
        places, records, status = [], [], ALL_WELL
        for place, entry in self.entries():
            try:
                records.append(engine.read_record(readable(entry), self.limits))
                places.append(place)
            except engine.Unreadable as unreadable:
                self.warn(place, unreadable)
                status = UNREADABLE
        fit = engine.fit_rules(records)
        self.show(fit, lambda report: _show(report, fit, places))
        return status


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
