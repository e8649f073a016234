"""Noticing running totals. Those that start from zero balance in every row, just as results do."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from math import log

from django.utils.translation import gettext as _

from replays.imports.sheets.headings import says_running
from replays.imports.sheets.options import Answer, Question, SheetOptions
from replays.imports.sheets.rows import Role, Row
from replays.imports.sheets.tables import SAMPLE_ROWS, Table

Figures = Mapping[str, Decimal]

# Log odds. At the first, a run of ordinary results is seldom questioned; at the second, hardly ever.
_LIKELY, _NEAR_CERTAIN = 3, 7
# A strong player's results also differ from row to row by less than their size, but not by this much less.
_LEAST_RATIO = 1.25
_FEWEST_ROWS, _MANY_ROWS, _VARIED = 5, 12, 20


def running_question(
    table: Table, played: Sequence[Row], others: Sequence[Row], options: SheetOptions
) -> Question | None:
    """`played` is in the order of play, and `others` has the rows of totals, already checked."""
    rows = [row for row in played if row.role is Role.RESULT and row.figures and not row.fault]
    is_summed = any(note.code == "totals_agree" for row in others for note in row.notes)
    if options.running is not None or len(rows) < 2 or is_summed:
        return None
    start = options.start or 0
    figures = [{name: figure - start for name, figure in row.figures.items()} for row in rows[:SAMPLE_ROWS]]
    ratio = _size_over_change(figures)
    odds = log(ratio) * sum(len(row) - 1 for row in figures)
    is_repeated = any(row.role is Role.TOTALS and row.figures == rows[-1].figures for row in others)
    is_evident = (
        (odds > _NEAR_CERTAIN and ratio > _LEAST_RATIO and len(rows) >= _FEWEST_ROWS)
        or (odds > 0 and says_running(f"{table.grid.name} {table.title}"))
        or (options.rows == "hands" and _only_steps_are_hands(figures))
    )
    if is_repeated:
        message = _("The totals repeat the last result, at %(cell)s. Are the figures running totals?")
    elif is_evident or (odds > _LIKELY and len(rows) >= _FEWEST_ROWS) or (odds > 0 and len(rows) >= _MANY_ROWS):
        message = _("Each row seems to carry on from the one before, as at %(cell)s. Are the figures running totals?")
    else:
        return None
    cell = table.grid.cell_name(rows[-1].scores[0].row, rows[-1].scores[0].column)
    choices = [Answer("true", _("Yes, they are totals so far")), Answer("false", _("No, each row stands alone"))]
    return Question("running", message % {"cell": cell}, choices, required=is_repeated or is_evident)


def steps_of(figures: Sequence[Figures]) -> Iterator[Figures]:
    """Each row's changes, if the rows are running totals from zero."""
    standing: dict[str, Decimal] = {}
    for row in figures:
        yield {name: figure - standing.get(name, 0) for name, figure in row.items()}
        standing |= row


def _size_over_change(figures: Sequence[Figures]) -> float:
    """Results differ from row to row by more than their size, and running totals by less. 1 says nothing."""
    # A row that repeats the last is a second game or an exhausted hand, which is no evidence either way.
    figures = [row for before, row in pairwise([{}, *figures]) if row != before]
    steps = list(steps_of(figures))
    size, change = (sum(abs(figure) for row in rows for figure in row.values()) for rows in (figures, steps))
    # Real results vary, and their changes balance as they do.
    is_varied = len({tuple(step.values()) for step in steps}) >= min(len(steps), _VARIED) * 0.75
    if not is_varied or 2 * sum(not sum(step.values()) for step in steps) <= len(steps) or not (size and change):
        return 1
    return float(size / change)


def _only_steps_are_hands(figures: Sequence[Figures]) -> bool:
    """A hand has one winner."""
    written, stepped = (
        sum(sum(figure > 0 for figure in row.values()) > 1 for row in rows) for rows in (figures, steps_of(figures))
    )
    return not stepped and 3 * written >= len(figures)
