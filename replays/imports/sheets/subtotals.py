"""Finding the rows of totals that no label gives away. Taken for games, they would count everything twice."""

from collections.abc import Sequence
from itertools import takewhile

from django.utils.translation import gettext as _

from replays.imports.sheets.headings import may_be_subtotal
from replays.imports.sheets.rows import Role, Row, RowReader
from replays.imports.sheets.totals import Sums, agrees

_TOO_MANY_FOR_CHANCE = 6


def mark_totals(rows: Sequence[Row], reader: RowReader) -> None:
    if reader.layout.kind == "long":
        _mark_standings(rows, reader)
        return
    _mark_evenings(rows, reader)
    _mark_footer(rows, reader)
    _mark_bare_sums(rows, reader)
    _mark_last(rows, reader)


def _mark_standings(rows: Sequence[Row], reader: RowReader) -> None:
    """Under a long table, an undated row for each player with their sum."""
    names: set[str] = set()
    end = len(rows)
    while end and not reader.calendar.has_own_date(rows[end - 1].cells) and names.isdisjoint(rows[end - 1].figures):
        end -= 1
        names.update(rows[end].figures)
    sums, standings = Sums(rows[:end]), [row for row in rows[end:] if row.figures]
    # After a single game, the same figures again are as likely to be a second one.
    if end > len(names) > 1 and all(agrees(row, sums.written) for row in standings):
        for row in standings:
            row.role = Role.TOTALS


def _mark_evenings(rows: Sequence[Row], reader: RowReader) -> None:
    """A dated row that sums the evening, and says so in a remark or in place of its number."""
    evening, day = Sums(), None
    for row in rows:
        if row.role is Role.TOTALS or row.when.day != day:
            evening, day = Sums(), row.when.day
        words = (column.cell(row.cells) for column in reader.layout.others)
        if row.role is Role.RESULT and _sums(row, evening) and any(map(may_be_subtotal, words)):
            row.role, evening = Role.TOTALS, Sums()
        evening.add(row)


def _mark_footer(rows: Sequence[Row], reader: RowReader) -> None:
    """Where every game has a date or a number, the rows under the last are totals, and then places, money and such."""
    results = _results(rows)
    games = list(takewhile(lambda row: not reader.is_unlabelled(row), results))
    if len(games) < 2 or not all(map(reader.is_unlabelled, results[len(games) :])):
        return
    has_ended = False
    for row in (row for row in rows if row.number > games[-1].number):
        if row.role is Role.RESULT and has_ended:
            row.role = Role.IGNORED
        elif row.role is Role.RESULT and _nearly_sums(row, games):
            row.role = Role.TOTALS
        elif row.role is not Role.TOTALS and row.role is not Role.IGNORED:
            if row.when.day and not row.when.note and len(games) > 2:
                row.when = row.when._replace(note=_("It has no date, so it takes that of the row above."))
            return
        has_ended = True


def _mark_bare_sums(rows: Sequence[Row], reader: RowReader) -> None:
    """Rows with no date or number, if every one of them sums other rows. Else a game could do so by chance."""
    whole, section, count = Sums(), Sums(), 0
    found, is_evident = [], False
    for place, row in enumerate(rows):
        if row.role is Role.RESULT and reader.is_unlabelled(row):
            if place == 0 and len(rows) > 2 and agrees(row, Sums(rows[1:]).written):
                is_evident = True
            elif _sums(row, whole) or _sums(row, section):
                is_evident |= count > 1 and row.figures != rows[place - 1].figures
            else:
                return
            found.append(row)
            section = Sums()
        elif row.role is Role.TOTALS:
            section = Sums()
        elif row.role is Role.RESULT:
            whole.add(row)
            section.add(row)
            count += not row.fault and any(row.figures.values())
    for row in found if is_evident else ():
        row.role = Role.TOTALS


def _mark_last(rows: Sequence[Row], reader: RowReader) -> None:
    """Where games too may lack a date, only the last row can be one of totals, and only if chance is ruled out."""
    if len(rows) < 2 or (row := rows[-1]).role is not Role.RESULT:
        return
    is_bare = reader.is_unlabelled(row)
    if not is_bare and (row.counts or reader.calendar.has_own_date(row.cells)):
        return
    games = [each for each in _results(rows[:-1]) if not each.fault and any(each.figures.values())]
    section = takewhile(lambda each: each.role is not Role.TOTALS, reversed(rows[:-1]))
    is_sum = len(games) > 1 and (_sums(row, Sums(games)) or _sums(row, Sums(section)))
    is_varied = len(set(row.figures.values())) > 2 and len({_leader(each) for each in games}) > 1
    stands_out = len(games) >= _TOO_MANY_FOR_CHANCE or row.number > rows[-2].number + 1 or is_varied
    if (is_sum and stands_out) or (is_bare and row.fault and not row.scores):
        row.role = Role.TOTALS


def _nearly_sums(row: Row, games: Sequence[Row]) -> bool:
    """Totals go stale: a formula stops short of the latest games, or one figure was typed."""
    sums, figures = Sums(games[:1]), {name: figure for name, figure in row.figures.items() if figure}
    for game in games[1:]:
        sums.add(game)
        if len(set(figures.values())) > 2 and agrees(row, sums.written):
            return True
    return sum(sums.written[name] == figure for name, figure in figures.items()) > max(2, len(figures) / 2)


def _sums(row: Row, sums: Sums) -> bool:
    return any(row.figures.values()) and agrees(row, sums.written)


def _leader(row: Row) -> str:
    return max(row.figures, key=row.figures.__getitem__)


def _results(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.role is Role.RESULT]
