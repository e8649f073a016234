"""Checking a sheet's own totals against the rows that were read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import written
from replays.imports.sheets.options import SheetOptions
from replays.imports.sheets.rows import Note, Role, Row

_MOST_DIFFERENCES = 8


class Sums:
    """Each player's column: as written, less the starting stacks, and its last figure."""

    def __init__(self, rows: Iterable[Row] = (), start: int = 0) -> None:
        self.start = start
        self.written: defaultdict[str, Decimal] = defaultdict(Decimal)
        self.net: defaultdict[str, Decimal] = defaultdict(Decimal)
        self.last: defaultdict[str, Decimal] = defaultdict(Decimal)
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> None:
        if row.role is Role.RESULT and not row.fault:
            for name, figure in row.figures.items():
                self.written[name] += figure
                self.net[name] += figure - self.start
                self.last[name] = figure

    def readings(self, running: bool) -> list[defaultdict[str, Decimal]]:
        if running:
            return [self.last, defaultdict(Decimal, {name: last - self.start for name, last in self.last.items()})]
        return [self.written, self.net]


def check_totals(rows: Sequence[Row], options: SheetOptions) -> None:
    """Gives each row of totals a note. It may sum its own section, all the rows above it, or the whole table."""
    start = options.start or 0
    whole, above, section = Sums(rows, start), Sums(start=start), Sums(start=start)
    for row in rows:
        if row.role is Role.TOTALS:
            readings = [
                each for sums in (section, above, whole) if sums.last for each in sums.readings(bool(options.running))
            ]
            row.notes.append(_compared(row, readings))
            section = Sums(start=start)
        above.add(row)
        section.add(row)


def _compared(row: Row, readings: Sequence[defaultdict[str, Decimal]]) -> Note:
    figures = row.figures
    if not readings or not any(name in reading for reading in readings for name in figures):
        return Note("totals_unchecked", _("This row of totals is not a game."))
    nearest = min(readings, key=lambda sums: sum(sums.get(name, 0) != figure for name, figure in figures.items()))
    if agrees(row, nearest):
        return Note("totals_agree", _("This row of totals agrees with the rows that were read."))
    difference = _("%(name)s has %(stated)s here and %(found)s by the rows")
    differences = [
        difference % {"name": name, "stated": written(figure), "found": written(nearest.get(name, 0))}
        for name, figure in figures.items()
        if nearest.get(name, 0) != figure
    ]
    message = _("This row of totals differs from the rows that were read: %(differences)s.")
    return Note("totals_differ", message % {"differences": _(", ").join(differences[:_MOST_DIFFERENCES])})


def agrees(row: Row, sums: defaultdict[str, Decimal]) -> bool:
    return all(sums.get(name, 0) == figure for name, figure in row.figures.items())
