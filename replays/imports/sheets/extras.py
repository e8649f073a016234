"""The tables of a file that must not count beside the others: other lists, summaries, copies and samples."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from itertools import combinations

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import fold
from replays.imports.sheets.figures import Figures, balances, stack_of, steps_of
from replays.imports.sheets.grid import SAMPLE_ROWS
from replays.imports.sheets.headings import says
from replays.imports.sheets.joining import played_games
from replays.imports.sheets.mapping import SEATS, Answer, Question
from replays.imports.sheets.rows import RowReader, SheetRow
from replays.imports.sheets.totals import Sums


class TableGames:
    def __init__(self, reader: RowReader) -> None:
        reader.calendar.settle_order(())
        self.reader = reader
        self.sheet = reader.grid.name
        self.rows = played_games(reader)
        self.sample = [list(filter(None, row.values)) for row in self.rows[:SAMPLE_ROWS]]
        self.is_dated = any(row.when.written for row in self.rows)
        # One undated line could be anything.
        self.is_ample = len(self.rows) > 1 or self.is_dated


def leave_out(tables: list[TableGames]) -> list[TableGames]:
    """Marks the extra tables as skipped, and returns the others."""
    for find, reason in (
        (_other_lists, _("Its figures do not look like wins and losses. To import it, choose that sheet alone.")),
        (_summaries, _("It looks like a summary of other results. To import it, choose that sheet alone.")),
        (_copies, _("All its games are on other sheets too, so they would count twice.")),
    ):
        for table in find(tables):
            table.reader.table.skipped = reason
        tables = [table for table in tables if not table.reader.table.skipped]
    return tables


def _other_lists(tables: Sequence[TableGames]) -> list[TableGames]:
    """Dues, attendance, places and accounts. There are none unless another table plainly holds games."""
    plain = [table for table in tables if _holds_games(table)]
    players = set(_sums(plain))
    return [table for table in tables if plain and table not in plain and _is_other_list(table, players)]


def _holds_games(table: TableGames) -> bool:
    games = table.sample
    stacked = stack_of(games)[1] if len(games) > 1 or table.reader.start else 0
    return table.is_ample and max(sum(map(balances, games)), stacked) > len(games) / 2


def _is_other_list(table: TableGames, players: set[str]) -> bool:
    games, names = table.sample, _sums([table])
    if not games:  # Unless its rows are faulty, which must be reported.
        return not any(row.fault for row in table.reader.rows())
    if players.isdisjoint(names):  # Strangers' games would have winners and losers.
        return not table.is_ample or sum(min(each) < 0 < max(each) for each in games) <= len(games) / 2
    are_dues = all(len(set(each)) == 1 for each in games) and any(len(each) > 1 for each in games)
    are_places = all(min(each) == 1 and max(each) <= len(each) for each in games)
    each_name_once = len(games) <= len(players) and len(names) == sum(len(row.scores) for row in table.rows)
    is_roster = table.reader.is_long and each_name_once and all(min(each) > 0 for each in games)
    return are_dues or are_places or is_roster


def _summaries(tables: Sequence[TableGames]) -> list[TableGames]:
    """A summary shows two signs of being one, or one sign and the sums of the unsuspected tables or of all others."""
    titled = [table for table in tables if says(table.sheet, "summary")]
    undated = [table for table in tables if not table.is_dated]
    signs = Counter(table for table in undated if table.reader.is_long and len(table.rows) == 1)
    for some in (titled, undated):
        if len(some) < len(tables):
            signs.update(some)
    plain = _sums(table for table in tables if not signs[table])
    half = {name: total / 2 for name, total in _sums(tables).items()}
    found = [table for table in signs if signs[table] > 1 or _sums([table]) in (plain, half)]
    return found if len(found) < len(tables) else []


def _sums(tables: Iterable[TableGames]) -> Figures:
    sums = Sums(row for table in tables for row in table.rows).sums
    return {fold(name): total for name, total in sums.items() if total}


def _copies(tables: Sequence[TableGames]) -> list[TableGames]:
    """A table that has exactly the games of some others, such as a backup or the whole year, adds nothing."""
    games = {table: _dated_games(table, as_running=False) for table in tables}
    holders: defaultdict[Hashable, set[TableGames]] = defaultdict(set)
    for table in tables:
        for game in games[table]:
            holders[game].add(table)
    found: list[TableGames] = []
    # The largest goes first, and of two that are alike the later.
    for table in sorted(tables, key=lambda each: len(each.rows))[::-1]:
        for own in (games[table], _dated_games(table, as_running=True)):
            theirs: Counter[Hashable] = Counter()
            for other in {other for game in own for other in holders[game]}:
                if other.sheet != table.sheet and other not in found:
                    theirs.update(games[other])
            if own.total() == len(table.rows) > 1 and theirs.keys() == own.keys() and theirs >= own:
                found.append(table)
                break
    return found


def _dated_games(table: TableGames, *, as_running: bool) -> Counter[Hashable]:
    figures = [row.figures for row in table.rows]
    pairs = zip(table.rows, steps_of(figures) if as_running else figures, strict=True)
    return Counter((row.when.day, *_results(each)) for row, each in pairs if row.when.written)


def _results(figures: Figures) -> list[tuple[str, Decimal]]:
    return sorted((fold(name), figure) for name, figure in figures.items() if figure)


def about_overlaps(tables: Sequence[TableGames]) -> list[Question]:
    """Two sheets may share some games, perhaps with a slip mended, or have the same ones in points and in money."""
    sheets = _sheets(tables)
    if len(sheets) < 2:
        return []
    seen: dict[Hashable, tuple[TableGames, SheetRow]] = {}
    for table in tables:
        same, shaped = [], []
        for place, row in enumerate(table.rows):
            shape, pairs = _likenesses(place, row)
            for key in (shape, *pairs):
                other, twin = seen.setdefault(key, (table, row))
                if other.sheet == table.sheet:
                    continue
                if key is shape:
                    shaped.append((other, twin, row))
                else:
                    same.append((other, twin, row))
        # One game may have the shape of another by chance, and without dates so may several.
        if len(shaped) > 1 and (table.is_dated or len(shaped) > len(table.rows) / 2):
            same += shaped
        if same:
            other, twin, row = same[0]
            message = _("The game at %(one)s is also at %(other)s. Which sheet should be read?")
            message %= {"one": other.reader.cell_of(twin), "other": table.reader.cell_of(row)}
            choices = [
                Answer(_without(sheets, table.sheet), other.sheet),
                Answer(_without(sheets, other.sheet), table.sheet),
                Answer(_without(sheets), _("Both, and count such games twice")),
            ]
            return [Question("sheet", message, choices)]
    return []


def _likenesses(place: int, row: SheetRow) -> tuple[Hashable, list[Hashable]]:
    """A game's shape, which is the same in any unit, and the pairs of its results, some of which outlive a slip."""
    results = _results(row.figures)
    if not row.when.written:  # It is known only by its place and its very figures.
        return (place, *results), []
    day = row.when.day or row.when.written
    unit = max(map(abs, row.values))
    shape = (day, *((name, figure / unit) for name, figure in results))
    return shape, [(day, pair) for pair in combinations(results[:SEATS], 2)]


def about_samples(tables: Sequence[TableGames]) -> list[Question]:
    """A form may come with a sheet that shows how to fill it in. Its games balance, so only its name gives it away."""
    sheets = _sheets(tables)
    samples = [table.sheet for table in tables if table.rows and says(table.sheet, "sample")]
    if not samples or set(samples) == set(sheets):
        return []
    message = _("The sheet “%(name)s” may be only an example. Should its games count?") % {"name": samples[0]}
    choices = [
        Answer(_without(sheets, *samples), _("No, leave it out")),
        Answer(_without(sheets), _("Yes, they were played")),
    ]
    return [Question("sheet", message, choices)]


def _sheets(tables: Sequence[TableGames]) -> list[str]:
    return list(dict.fromkeys(table.sheet for table in tables))


def _without(sheets: Sequence[str], *left_out: str) -> str:
    """As the option `sheet` names them."""
    return "/".join(sheet for sheet in sheets if sheet not in left_out)
