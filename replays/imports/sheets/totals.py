"""The lines of a table that are not games: finding its totals and starting figures, and checking the totals."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _

from replays.imports.sheets import headings
from replays.imports.sheets.cells import count_in, figure_in, fold, is_error, written
from replays.imports.sheets.figures import balances, figures_in
from replays.imports.sheets.grid import cell_at
from replays.imports.sheets.mapping import MIN_PLAYERS, SEATS, ColumnRole, LineRole
from replays.imports.sheets.rows import Note, Row, RowReader

_TOO_MANY_FOR_CHANCE = 6
_MOST_DIFFERENCES = 8
_LONGEST_LABEL = 24


class Sums:
    """Each player's column in some games: its sum, how many figures it has, and the last of them."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.games: list[Row] = []
        self.sums: defaultdict[str, Decimal] = defaultdict(Decimal)
        self.counts: Counter[str] = Counter()
        self.last: dict[str, Decimal] = {}
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> None:
        if row.is_played:
            self.games.append(row)
            for name, figure in row.figures.items():
                self.sums[name] += figure
                self.counts[name] += bool(figure)
                self.last[name] = figure

    def equal(self, row: Row) -> bool:
        return row.is_played and all(self.sums.get(name, 0) == figure for name, figure in row.figures.items())

    def totals(self, reader: RowReader) -> list[dict[str, Decimal]]:
        """As written, and less the starting stacks."""
        start = reader.start or 0
        if reader.is_running:
            return [self.last, {name: last - start for name, last in self.last.items()}]
        return [self.sums, {name: total - start * self.counts[name] for name, total in self.sums.items()}]


def find_other_lines(reader: RowReader) -> dict[int, LineRole]:
    """Taken for games, totals would count everything twice."""
    rows = [] if reader.is_ours else reader.rows()
    header = [
        list(map(fold, cells)) for _number, cells in reader.grid.between(reader.table.header, reader.table.header)
    ]
    for row in rows:
        is_repeat = row.fault is not None and [list(map(fold, row.cells))] == header
        row.role = LineRole.UNUSED if is_repeat or _is_spare(reader, row) else _role_by_label(reader, row)
    if reader.is_long:
        _mark_standings(reader, rows)
    else:
        bare = {row.number for row in rows if row.role is LineRole.GAME and not _is_labelled(reader, row)}
        _mark_evenings(reader, rows)
        _mark_margins(reader, rows, bare)
        _mark_sums(rows, bare)
    return {row.number: row.role for row in rows if row.role is not LineRole.GAME}


def _is_labelled(reader: RowReader, row: Row) -> bool:
    """Whether it has a date, a number or names of its own, as games do."""
    if reader.calendar.has_own_date(row.number) or row.counts or is_error(cell_at(row.cells, reader.calendar.column)):
        return True
    return any(cell_at(row.cells, index) for index in reader.name_columns) or any(
        headings.is_numbered(cell_at(row.cells, index))
        for index in reader.having(ColumnRole.DATE, ColumnRole.GAME, ColumnRole.HAND, ColumnRole.NUMBER)
    )


def _is_spare(reader: RowReader, row: Row) -> bool:
    """A form's unused line, whose formulas show zeros or, beside no names, 0 less the stack."""
    if reader.hands or reader.is_running or reader.is_long:
        return False
    if reader.name_columns and not any(cell_at(row.cells, index) for index in reader.name_columns):
        figures = {figure_in(cell_at(row.cells, index)) for index in reader.figure_columns}
        return len(figures) == 1 and (figures.pop() or 0) <= 0
    if row.fault or row.is_played:
        return False
    return not (MIN_PLAYERS <= len(row.scores) <= SEATS and reader.calendar.has_own_date(row.number))


def _role_by_label(reader: RowReader, row: Row) -> LineRole:
    numbering = reader.having(ColumnRole.NUMBER, ColumnRole.GAME, ColumnRole.HAND)
    if reader.calendar.has_own_date(row.number):
        # The last round of a tournament is a game.
        labels = [cell for index in numbering if fold(cell := cell_at(row.cells, index)) != "final"]
    else:
        others = [index for index in reader.columns if index not in (*reader.figure_columns, *reader.name_columns)]
        others = numbering if row.counts else [at for at in others if at < reader.figure_columns[0]] or others
        # A title or a remark may only mention a total.
        prose = [
            at
            for at in reader.having(ColumnRole.TITLE, ColumnRole.REMARK)
            if not headings.is_whole_label(cell_at(row.cells, at))
        ]
        labels = [cell_at(row.cells, index) for index in others if index not in prose]
    # A label may stand in a name's place, but Max and Best are names too.
    names = [name for index in reader.name_columns if (name := cell_at(row.cells, index))]
    if ColumnRole.RESULTS in reader.at and row.scores:
        labels += [cell_at(row.cells, reader.at[ColumnRole.RESULTS]).partition(row.scores[0].name)[0]]
    elif len(names) == 1 and (not names[0].isascii() or fold(names[0]).rstrip("s:") == "total"):
        labels += names
    for label in labels:
        if label and len(label) <= _LONGEST_LABEL and count_in(label) is None:
            if headings.is_start_label(label):
                return LineRole.START
            if headings.is_statistics_label(label):
                return LineRole.UNUSED
            if headings.is_totals_label(label):
                return LineRole.TOTALS
    return LineRole.GAME


def _mark_standings(reader: RowReader, rows: Sequence[Row]) -> None:
    """Under a long table, an undated line for each player with their sum."""
    names: set[str] = set()
    end = len(rows)
    while end and not reader.calendar.has_own_date(rows[end - 1].number) and names.isdisjoint(rows[end - 1].figures):
        end -= 1
        names.update(rows[end].figures)
    sums, standings = Sums(rows[:end]), [row for row in rows[end:] if row.is_played]
    # After a single game, the same figures again are as likely to be a second one.
    if sums.counts.total() > len(names) > 1 and all(map(sums.equal, standings)):
        for row in rows[end:]:
            row.role = LineRole.TOTALS


def _mark_evenings(reader: RowReader, rows: Sequence[Row]) -> None:
    """A dated line that sums the evening, and says so in a remark or in place of its number."""
    evening, day = Sums(), None
    for row in rows:
        if row.role is LineRole.TOTALS or row.when.day != day:
            evening, day = Sums(), row.when.day
        words = (cell for index, cell in enumerate(row.cells) if index not in reader.figure_columns)
        if evening.games and evening.equal(row) and any(map(headings.may_be_subtotal, words)):
            row.role, evening = LineRole.TOTALS, Sums()
        evening.add(row)


def _mark_margins(reader: RowReader, rows: Sequence[Row], bare: Collection[int]) -> None:
    """Where every game has a date or a number, the lines around them are totals, and places, money and such."""
    places = [place for place, row in enumerate(rows) if row.role is LineRole.GAME and row.number not in bare]
    games = rows[places[0] : places[-1] + 1] if places else []
    if len(places) < 2 or any(row.number in bare and row.role is LineRole.GAME for row in games):
        return
    for margin in (rows[: places[0]], rows[places[-1] + 1 :]):
        has_ended = False
        for row in margin:
            if row.role is LineRole.GAME:
                is_worded = any(cell_at(row.cells, at) for at in (*reader.counters, reader.calendar.column))
                is_odd = not balances(figures_in(row), reader.start or 0) and not any(map(is_error, row.cells))
                is_aside = (is_worded and reader.grid.is_turned) or not row.figures
                if not has_ended and _nearly_sums(row, games):
                    row.role = LineRole.TOTALS
                elif has_ended or _is_money(row, games) or (is_odd and is_aside and not reader.hands):
                    row.role = LineRole.UNUSED
            has_ended |= row.role is LineRole.TOTALS


def _nearly_sums(row: Row, games: Sequence[Row]) -> bool:
    """Totals go stale: a formula stops short of the latest games, or one figure was typed."""
    sums, figures = Sums(games[:1]), {name: figure for name, figure in row.figures.items() if figure}
    for game in games[1:]:
        sums.add(game)
        if len(set(figures.values())) > 2 and sums.equal(row):
            return True
    same = sum(sums.sums.get(name) == figure for name, figure in figures.items())
    return sums.equal(row) or same > max(2, len(figures) / 2)


def _is_money(row: Row, games: Sequence[Row]) -> bool:
    """The sums at so much a point balance too, as a game does."""
    sums = {name: total for name, total in Sums(games).sums.items() if total}
    rates = {row.figures.get(name, 0) / total for name, total in sums.items()}
    return len(set(sums.values())) > 2 and len(rates) == 1 and all(rates)


def _mark_sums(rows: Sequence[Row], bare: Collection[int]) -> None:
    """A bare line may equal the games above it by chance. It is their sum if all bare lines are, or it stands out."""
    whole, section, found, is_evident = Sums(), Sums(), [], False
    for place, row in enumerate(rows if bare else ()):
        above = next((sums.games for sums in (whole, section) if row.number in bare and sums.equal(row)), [])
        is_last = place == len(rows) - 1
        stands_out = len(above) >= _TOO_MANY_FOR_CHANCE or (len(above) > 1 and row.number > rows[place - 1].number + 1)
        is_varied = is_last and len(set(row.figures.values())) > 2 and len(set(map(_leader, above))) > 1
        if stands_out or is_varied:
            row.role = LineRole.TOTALS
        elif above:
            found.append(row)
            is_evident |= len(whole.games) > 1 and row.figures != rows[place - 1].figures
        if above or row.role is LineRole.TOTALS:
            section = Sums()
        else:
            whole.add(row)
            section.add(row)
    is_evident |= any(row.number in bare and row.role is LineRole.TOTALS for row in rows)
    if is_evident and len(found) == sum(row.number in bare and row.role is LineRole.GAME for row in rows):
        for row in found:
            row.role = LineRole.TOTALS


def _leader(row: Row) -> str:
    return max(row.figures, key=row.figures.__getitem__)


def check_totals(reader: RowReader, rows: Sequence[Row]) -> set[int]:
    """Gives each line of totals a note, and returns the lines of the games that agreeing totals cover.

    It may sum its own section, all the lines above it, or the whole table. Those of a long table stand together.
    """
    stated = [row for row in rows if row.role is LineRole.TOTALS]
    whole, above, section, covered = Sums(rows if stated else ()), Sums(), Sums(), set[int]()
    figures: dict[str, Decimal] = {}
    for row, following in zip(rows if stated else (), [*rows[1:], None], strict=False):
        if row.role is not LineRole.TOTALS:
            above.add(row)
            section.add(row)
            continue
        figures |= row.figures
        if reader.is_long and following and following.role is LineRole.TOTALS:
            continue
        rivals = [(sums, totals) for sums in (section, above, whole) if sums.games for totals in sums.totals(reader)]
        sums, totals = min(rivals, key=lambda rival: len(_differences(figures, rival[1])), default=(section, {}))
        # Totals that balance only with a column that is not read do not vouch for the players that are.
        unread = any(figure_in(cell_at(row.cells, index)) for index in reader.having(ColumnRole.UNUSED))
        is_partial = not figures.keys() >= {name for name, total in totals.items() if total} or (
            unread and not reader.start and bool(sum(figures.values()))
        )
        if figures.keys() & totals.keys() and (differences := _differences(figures, totals)):
            message = _("This row of totals differs from the rows that were read: %(differences)s.")
            row.notes.append(Note("totals_differ", message % {"differences": _(", ").join(differences)}))
        elif totals and not is_partial and not row.fault:
            row.notes.append(Note("totals_agree", _("This row of totals agrees with the rows that were read.")))
            covered.update(game.number for game in sums.games)
        section, figures = Sums(), {}
    return covered


def _differences(stated: dict[str, Decimal], found: dict[str, Decimal]) -> list[str]:
    message = _("%(name)s has %(stated)s here and %(found)s by the rows")
    return [
        message % {"name": name, "stated": written(figure), "found": written(found.get(name, 0))}
        for name, figure in stated.items()
        if found.get(name, 0) != figure
    ][:_MOST_DIFFERENCES]
