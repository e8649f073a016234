"""Each player's sum in some games, and checking a sheet's own totals against that."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import zip_longest

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import figure_in, written
from replays.imports.sheets.figures import Figures
from replays.imports.sheets.rows import RowNote, RowReader, SheetRow

_MOST_DIFFERENCES = 8


class Sums:
    """Each player's column in some games: its sum, how many figures it has, and the last of them."""

    def __init__(self, rows: Iterable[SheetRow] = ()) -> None:
        self.games: list[SheetRow] = []
        self.sums: defaultdict[str, Decimal] = defaultdict(Decimal)
        self.counts: Counter[str] = Counter()
        self.last: dict[str, Decimal] = {}
        for row in rows:
            self.add(row)

    def add(self, row: SheetRow) -> None:
        if row.is_played:
            self.games.append(row)
            for name, figure in row.figures.items():
                self.sums[name] += figure
                self.counts[name] += bool(figure)
                self.last[name] = figure

    def equal(self, row: SheetRow) -> bool:
        return row.is_played and all(self.sums.get(name, 0) == figure for name, figure in row.figures.items())

    def totals(self, reader: RowReader) -> list[Figures]:
        """As written, and less the starting stacks."""
        if reader.settings.running:
            return [self.last, {name: last - reader.start for name, last in self.last.items()}]
        return [self.sums, {name: total - reader.start * self.counts[name] for name, total in self.sums.items()}]


def check_totals(reader: RowReader, rows: Sequence[SheetRow]) -> set[int]:
    """Gives each line of totals a note, and returns the lines of the games that agreeing totals cover."""
    covered: set[int] = set()
    if not any(row.role == "totals" for row in rows):
        return covered
    section, above, whole = Sums(), Sums(), Sums(rows)
    stated: dict[str, Decimal] = {}
    for row, following in zip_longest(rows, rows[1:]):
        if row.role != "totals":
            section.add(row)
            above.add(row)
            continue
        stated |= row.figures
        if reader.is_long and following and following.role == "totals":
            continue  # Each player's total has a line of its own.
        covered.update(game.number for game in _check(reader, row, stated, (section, above, whole)))
        section, stated = Sums(), {}
    return covered


def _check(reader: RowReader, row: SheetRow, stated: Figures, spans: Sequence[Sums]) -> list[SheetRow]:
    """Compares the totals with the span of games that comes nearest, and returns those games if all agree."""
    rivals = [(span.games, found) for span in spans if span.games for found in span.totals(reader)]
    if not rivals:
        return []
    games, found = min(rivals, key=lambda rival: len(_differences(stated, rival[1])))
    differences = _differences(stated, found)
    if differences and stated.keys() & found.keys():
        message = _("This row of totals differs from the rows that were read: %(differences)s.")
        row.notes.append(RowNote("totals_differ", message % {"differences": _(", ").join(differences)}))
        return []
    lacks_a_player = any(found[name] for name in found if name not in stated)
    # Totals that balance only with a column that is not read do not vouch for the players that are.
    has_unread = any(map(figure_in, row.cells_at(reader.having("unused"))))
    if row.fault or lacks_a_player or (has_unread and sum(stated.values()) and not reader.start):
        return []
    row.notes.append(RowNote("totals_agree", _("This row of totals agrees with the rows that were read.")))
    return games


def _differences(stated: Figures, found: Figures) -> list[str]:
    message = _("%(name)s has %(stated)s here and %(found)s by the rows")
    return [
        message % {"name": name, "stated": written(figure), "found": written(found.get(name, 0))}
        for name, figure in stated.items()
        if figure != found.get(name, 0)
    ][:_MOST_DIFFERENCES]
