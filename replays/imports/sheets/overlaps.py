"""The tables of a file that must not be read beside the others: its other lists, its summaries and its copies."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import fold
from replays.imports.sheets.figures import SAMPLE_ROWS, Figures, balances, figures_in, first_cell, stack_of, steps_of
from replays.imports.sheets.headings import is_summary_title
from replays.imports.sheets.mapping import Answer, Question
from replays.imports.sheets.rows import Row, RowReader

Tables = dict[RowReader, list[Row]]


def leave_out_extras(readers: Sequence[RowReader], *, are_chosen: bool, is_fixed: bool) -> Iterator[Question]:
    """Marks them as skipped, unless the mapping `is_fixed`. Asks about an overlap, unless the sheets `are_chosen`."""
    tables: Tables = {}
    for reader in readers:
        reader.calendar.settle_order(())
        tables[reader] = [row for row in reader.games(reader.rows()) if row.is_played]
    for find, reason in (
        (_other_lists, _("Its figures do not look like wins and losses. To import it, choose that sheet alone.")),
        (_summaries, _("It looks like a summary of other results. To import it, choose that sheet alone.")),
        (_copies, _("All its games are on other sheets too, so they would count twice.")),
    ):
        for reader in [] if is_fixed else list(find(tables)):
            reader.table.skipped = reason
            del tables[reader]
    yield from () if are_chosen else _about_overlaps(tables)


def _other_lists(tables: Tables) -> Iterator[RowReader]:
    """Dues, attendance, places and accounts. There are none unless another table plainly holds games."""
    samples = {
        reader: [list(filter(None, figures_in(row))) for row in rows[:SAMPLE_ROWS]] for reader, rows in tables.items()
    }
    plain = [
        reader
        for reader, games in samples.items()
        if 2 * max(sum(map(balances, games)), stack_of(games)[1] * (len(games) > 1 or bool(reader.start))) > len(games)
        and (len(games) > 1 or _is_dated(tables[reader]))
    ]
    players = {name for reader in plain for name in _sums(tables[reader])}
    for reader, games in samples.items():
        if (
            not plain
            or reader in plain
            or (reader.figure_columns and not games and any(row.fault for row in reader.rows()))
        ):
            continue
        if players.isdisjoint(_sums(tables[reader])):
            # Strangers' games would have winners and losers.
            is_played = 2 * sum(min(each) < 0 < max(each) for each in games) > len(games)
            is_other = not is_played or (len(games) == 1 and not _is_dated(tables[reader]))
        else:
            is_level = all(len(set(each)) == 1 for each in games) and any(len(each) > 1 for each in games)
            is_places = all(min(each) == 1 and max(each) <= len(each) for each in games)
            is_roster = (
                reader.is_long
                and len(games) <= len(players)
                and min(map(min, games)) > 0
                and _are_single(tables[reader])
            )
            is_other = is_level or is_places or is_roster
        if is_other:
            yield reader


def _summaries(tables: Tables) -> Iterator[RowReader]:
    """A summary has at least two marks, and one of them may be that it sums the plain tables or all the others."""
    has_dates = any(map(_is_dated, tables.values()))
    has_plain_title = not all(is_summary_title(reader.grid.name) for reader in tables)
    marks = {
        reader: (has_plain_title and is_summary_title(reader.grid.name))
        + (has_dates and not _is_dated(rows))
        + (reader.is_long and len(rows) == 1 and not _is_dated(rows))
        for reader, rows in tables.items()
    }
    everything = _sums(row for rows in tables.values() for row in rows)
    plain = _sums(row for reader, rows in tables.items() if not marks[reader] for row in rows)
    found = [
        reader
        for reader, rows in tables.items()
        if marks[reader] > 1 or (marks[reader] and (_sums(rows) == plain or _sums(rows * 2) == everything))
    ]
    yield from found if len(found) < len(tables) else ()


def _copies(tables: Tables) -> Iterator[RowReader]:
    """A table that has exactly the games of some others, such as a backup or the whole year, adds nothing."""
    games = {reader: Counter(_keys(rows, [row.figures for row in rows])) for reader, rows in tables.items()}
    holders: dict[Hashable, list[RowReader]] = {}
    for reader, keys in games.items():
        for key in keys:
            holders.setdefault(key, []).append(reader)
    gone: set[RowReader] = set()
    # Of two that are alike, the later goes.
    for reader in sorted(tables, key=lambda each: len(tables[each]))[::-1]:
        rows = tables[reader]
        for own in (games[reader], Counter(_keys(rows, list(steps_of([row.figures for row in rows]))))):
            others = {other for key in own for other in holders.get(key, ()) if other.grid.name != reader.grid.name}
            theirs = Counter(key for other in others - gone for key in games[other].elements())
            if own.total() == len(rows) > 1 and theirs.keys() == own.keys() and theirs >= own and reader not in gone:
                gone.add(reader)
                yield reader


def _about_overlaps(tables: Tables) -> Iterator[Question]:
    """Two sheets may share some games, or have the same ones in points and in money."""
    seen: dict[Hashable, tuple[RowReader, Row]] = {}
    names = list(dict.fromkeys(reader.grid.name for reader in tables))
    for reader, rows in tables.items() if len(names) > 1 else ():
        rows = [row for row in rows if row.when.day and row.when.written]
        units = [max(map(abs, row.figures.values())) for row in rows]
        shapes = [
            {name: each / unit for name, each in row.figures.items()} for row, unit in zip(rows, units, strict=True)
        ]
        repeats = []
        for row, key in zip(rows, _keys(rows, shapes), strict=True):
            other, twin = seen.setdefault(key, (reader, row))
            if other.grid.name != reader.grid.name:
                repeats.append((other, twin, row))
        # One game may have the shape of another by chance.
        if len(repeats) > 1 or any(twin.figures == row.figures for _other, twin, row in repeats):
            other, twin, row = repeats[0]
            message = _("The game at %(one)s is also at %(other)s. Which sheet should be read?")
            message %= {"one": first_cell(twin, other.grid), "other": first_cell(row, reader.grid)}
            pair = (other.grid.name, reader.grid.name)
            choices = [
                Answer("/".join(name for name in names if name != drop), keep) for keep, drop in (pair, pair[::-1])
            ]
            yield Question("sheet", message, [*choices, Answer("/".join(names), _("Both, and count such games twice"))])
            return


def _is_dated(rows: Sequence[Row]) -> bool:
    return any(row.when.written for row in rows)


def _are_single(rows: Sequence[Row]) -> bool:
    return len(_sums(rows)) == sum(len(row.scores) for row in rows)


def _sums(rows: Iterable[Row]) -> dict[str, Decimal]:
    sums: dict[str, Decimal] = {}
    for row in rows:
        for name, figure in row.figures.items():
            sums[fold(name)] = sums.get(fold(name), Decimal()) + figure
    return {name: total for name, total in sums.items() if total}


def _keys(rows: Sequence[Row], figures: Sequence[Figures]) -> Iterator[Hashable]:
    for row, each in zip(rows, figures, strict=True):
        if row.when.written:
            yield row.when.day, frozenset((fold(name), figure) for name, figure in each.items() if figure)
