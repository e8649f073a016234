"""Games that stand on several sheets of a workbook: in a backup, a list of the whole year, or a chart's totals."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import fold
from replays.imports.sheets.options import Answer, Question
from replays.imports.sheets.rows import Note, Role, Row
from replays.imports.sheets.running import Figures, steps_of

# A sheet's name, and the rows of one of its tables in the order of play.
Played = tuple[str, Sequence[Row]]


def find_copies(tables: Sequence[Played]) -> set[int]:
    """The places of the tables whose games are all on other sheets. Any other game that is repeated gets a note."""
    if len({sheet for sheet, _rows in tables}) < 2:
        return set()
    rows = [[row for row in played if _is_game(row)] for _sheet, played in tables]
    games = [Counter(_keys(each, [row.figures for row in each])) for each in rows]
    everywhere, copies = Counter[Hashable](), set()
    for each in games:
        everywhere.update(each)
    # A list of the whole year goes rather than its months. Of two sheets that are alike, the later goes.
    for place in sorted(range(len(tables)), key=lambda place: (len(rows[place]), place), reverse=True):
        own = games[place]
        stepped = Counter(_keys(rows[place], list(steps_of([row.figures for row in rows[place]]))))
        is_repeated = any(all(everywhere[key] - own[key] >= form[key] for key in form) for form in (own, stepped))
        # One result may come twice by chance.
        if is_repeated and len(own) > 1 and all(row.when.day and not row.when.is_default for row in rows[place]):
            copies.add(place)
            everywhere.subtract(own)
    _note_repeats([(tables[place][0], each) for place, each in enumerate(rows) if place not in copies])
    return copies


def ask_about_multiples(tables: Sequence[Played]) -> Question | None:
    """One sheet may have the points, and another the same games in money."""
    seen: dict[Hashable, str] = {}
    for sheet, played in tables if len(tables) > 1 else ():
        rows = [row for row in played if _is_game(row) and row.when.day and not row.when.is_default]
        most = max((abs(figure) for row in rows for figure in row.figures.values()), default=1)
        shape = frozenset(_keys(rows, [{name: each / most for name, each in row.figures.items()} for row in rows]))
        if len(shape) > 1 and (other := seen.setdefault(shape, sheet)) != sheet:
            message = _("“%(one)s” and “%(other)s” have the same games in different units. Which sheet should be read?")
            choices = [Answer(name, name) for name in (other, sheet)]
            return Question("sheet", message % {"one": other, "other": sheet}, choices)
    return None


def _note_repeats(tables: Sequence[Played]) -> None:
    first: dict[Hashable, tuple[str, int]] = {}
    for sheet, rows in tables:
        for row, key in zip(rows, _keys(rows, [row.figures for row in rows]), strict=True):
            other, number = first.setdefault(key, (sheet, row.number))
            if other != sheet and row.when.day and not row.when.is_default:
                message = _("Row %(row)d of the sheet “%(sheet)s” has the same date and result. Both count.")
                row.notes.append(Note("repeated", message % {"row": number, "sheet": other}))


def _is_game(row: Row) -> bool:
    return row.role is Role.RESULT and any(row.figures.values())


def _keys(rows: Sequence[Row], figures: Sequence[Figures]) -> Iterator[Hashable]:
    for row, each in zip(rows, figures, strict=True):
        yield row.when.day, frozenset((fold(name), figure) for name, figure in each.items() if figure)
