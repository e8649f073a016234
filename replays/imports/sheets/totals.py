"""What would count twice as games: a table's totals and starting figures, and a file's summaries and copies."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import count_in, figure_in, fold, is_error, written
from replays.imports.sheets.figures import SAMPLE_ROWS, Figures, balances, stack_of, steps_of
from replays.imports.sheets.grid import cell_at
from replays.imports.sheets.headings import line_role, says
from replays.imports.sheets.mapping import PLAYERS, SEATS, Answer, LineRole, Question
from replays.imports.sheets.rows import RowNote, RowReader, SheetRow

_TOO_MANY_FOR_CHANCE, _MOST_DIFFERENCES, _LONGEST_LABEL = 6, 8, 24
Tables = dict[RowReader, list[SheetRow]]


class Sums:
    """Each player's column in some games: its sum, how many figures it has, and the last of them."""

    def __init__(self, rows: Iterable[SheetRow] = ()) -> None:
        self.games, self.sums = list[SheetRow](), defaultdict[str, Decimal](Decimal)
        self.counts, self.last = Counter[str](), dict[str, Decimal]()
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


def find_other_lines(reader: RowReader) -> dict[int, LineRole]:
    """The lines that are no games, by their numbers."""
    rows, header = reader.rows(), list(map(fold, reader.grid.cells_of(reader.table.header)))
    for row in rows:
        is_repeat = row.fault and list(map(fold, row.cells)) == header
        is_struck = "struck" in reader.grid.marks and 0 < len(row.scores) == len(reader.marked(row, "struck"))
        row.role = "unused" if is_repeat or is_struck or _is_spare(reader, row) else _role_by_label(reader, row)
    if reader.is_long:
        _mark_standings(reader, rows)
    else:
        bare = {row.number for row in rows if row.role == "game" and not _is_labelled(reader, row)}
        _mark_evenings(rows)
        _mark_margins(reader, rows, bare)
        _mark_sums(rows, bare)
    return {row.number: row.role for row in rows if row.role != "game"}


def _is_labelled(reader: RowReader, row: SheetRow) -> bool:
    """Whether it has a date, a number or names of its own, as games do."""
    if reader.calendar.has_own_date(row.number) or row.counts or _cells(row, reader.name_columns):
        return True
    is_numbered = any(says(cell, "numbered") for cell in _cells(row, reader.having("date", "game", "hand", "number")))
    return is_numbered or is_error(cell_at(row.cells, reader.calendar.column))


def _cells(row: SheetRow, indexes: Iterable[int]) -> list[str]:
    return [cell for index in indexes if (cell := cell_at(row.cells, index))]


def _is_spare(reader: RowReader, row: SheetRow) -> bool:
    """A form's unused line, whose formulas show zeros or, beside no names, 0 less the stack."""
    if reader.hands or reader.settings.running or reader.is_long:
        return False
    if reader.name_columns and not _cells(row, reader.name_columns):
        figures = {figure_in(cell_at(row.cells, index)) for index in reader.figure_columns}
        return len(figures) == 1 and (figures.pop() or 0) <= 0
    is_drawn = PLAYERS.start <= len(row.scores) <= SEATS and reader.calendar.has_own_date(row.number)
    return not (is_drawn or row.fault or row.is_played)


def _role_by_label(reader: RowReader, row: SheetRow) -> LineRole:
    names, places = _cells(row, reader.name_columns), reader.numbering
    if not (is_dated := reader.calendar.has_own_date(row.number)) and not row.counts:
        others = [index for index in reader.columns if index not in (*reader.figure_columns, *reader.name_columns)]
        places = [index for index in others if index < reader.figure_columns[0]] or others
    labels = {cell_at(row.cells, at): reader.columns[at].role in ("title", "remark") for at in places}
    # A label may stand in a name's place, but Max and Best are names too.
    if "results" in reader.at and row.scores:
        labels[cell_at(row.cells, reader.at["results"]).partition(row.scores[0].name)[0]] = False
    elif len(names) == 1 and (not names[0].isascii() or fold(names[0]).rstrip("s:") == "total"):
        labels[names[0]] = False
    for label, is_prose in labels.items():
        is_word = 0 < len(label) <= _LONGEST_LABEL and count_in(label) is None
        is_round = is_dated and fold(label) == "final"  # The last round of a tournament is a game.
        if is_word and not is_round and (role := line_role(label, is_prose=is_prose)) != "game":
            return role
    return "game"


def _mark_standings(reader: RowReader, rows: Sequence[SheetRow]) -> None:
    """Under a long table, an undated line for each player with their sum."""
    names, end = set[str](), len(rows)
    while end and not reader.calendar.has_own_date(rows[end - 1].number) and names.isdisjoint(rows[end - 1].figures):
        end -= 1
        names.update(rows[end].figures)
    sums = Sums(rows[:end])
    # After a single game, the same figures again are as likely to be a second one.
    if sums.counts.total() > len(names) > 1 and all(sums.equal(row) for row in rows[end:] if row.is_played):
        for row in rows[end:]:
            row.role = "totals"


def _mark_evenings(rows: Sequence[SheetRow]) -> None:
    """A dated line that sums the evening, and says so in a remark or in place of its number."""
    start = 0
    for place, row in enumerate(rows):
        start = place if row.when.day != rows[start].when.day else start
        is_said = any(says(cell, "totals", "evening") for cell in row.cells if cell and figure_in(cell) is None)
        if row.role == "totals" or (is_said and Sums(rows[start:place]).equal(row)):
            row.role, start = "totals", min(place + 1, len(rows) - 1)


def _mark_margins(reader: RowReader, rows: Sequence[SheetRow], bare: set[int]) -> None:
    """Where every game has a date or a number, the lines around them are totals, and places, money and such."""
    places = [place for place, row in enumerate(rows) if row.role == "game" and row.number not in bare]
    games = rows[places[0] : places[-1] + 1] if places else []
    if len(places) < 2 or any(row.number in bare and row.role == "game" for row in games):
        return
    for margin in (rows[: places[0]], rows[places[-1] + 1 :]):
        has_ended = False
        for row in margin:
            if row.role == "game":
                is_worded = _cells(row, reader.having("date", "game", "hand", "number"))
                is_odd = not balances(row.values, reader.start) and not any(map(is_error, row.cells))
                is_aside = (is_worded and reader.grid.direction == "across") or not row.figures
                otherwise: LineRole = "unused" if is_odd and is_aside and not reader.hands else "game"
                row.role = "unused" if has_ended else _role_by_sums(row, games) or otherwise
            has_ended |= row.role == "totals"


def _role_by_sums(row: SheetRow, games: Sequence[SheetRow]) -> LineRole | None:
    """Totals go stale: a formula stops short of the latest games, or one figure was typed."""
    sums, figures = Sums(games[:1]), {name: figure for name, figure in row.figures.items() if figure}
    for game in games[1:]:
        sums.add(game)
        if len(set(figures.values())) > 2 and sums.equal(row):
            return "totals"
    same = sum(sums.sums.get(name) == figure for name, figure in figures.items())
    if sums.equal(row) or same > max(2, len(figures) / 2):
        return "totals"
    # The sums at so much a point balance too, as a game does.
    rates = {figures.get(name, 0) / total for name, total in sums.sums.items() if total}
    return "unused" if len(set(sums.sums.values()) - {0}) > 2 and len(rates) == 1 and all(rates) else None


def _mark_sums(rows: Sequence[SheetRow], bare: set[int]) -> None:
    """A bare line may equal the games above it by chance. It is their sum if all bare lines are, or it stands out."""
    whole, section, found, is_evident = Sums(), Sums(), [], False
    for place, row in enumerate(rows if bare else ()):
        above = next((sums.games for sums in (whole, section) if row.number in bare and sums.equal(row)), [])
        leaders = {max(game.figures, key=game.figures.__getitem__) for game in above[:_TOO_MANY_FOR_CHANCE]}
        stands_out = len(above) >= _TOO_MANY_FOR_CHANCE or (len(above) > 1 and row.number > rows[place - 1].number + 1)
        if stands_out or (row is rows[-1] and len(set(row.values)) > 2 and len(leaders) > 1):
            row.role = "totals"
        elif above:
            found.append(row)
            is_evident |= len(whole.games) > 1 and row.figures != rows[place - 1].figures
        if above or row.role == "totals":
            section = Sums()
        else:
            whole.add(row)
            section.add(row)
    roles = Counter(row.role for row in rows if row.number in bare)
    for row in found if (is_evident or roles["totals"]) and len(found) == roles["game"] else ():
        row.role = "totals"


def check_totals(reader: RowReader, rows: Sequence[SheetRow]) -> set[int]:
    """Gives each line of totals a note, and returns the lines of the games that agreeing totals cover.

    It may sum its own section, all the lines above it, or the whole table. Those of a long table stand together.
    """
    rows = rows if any(row.role == "totals" for row in rows) else []
    whole, above, section, covered, figures = Sums(rows), Sums(), Sums(), set[int](), dict[str, Decimal]()
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        above.add(row)
        section.add(row)
        figures |= row.figures if row.role == "totals" else {}
        if row.role != "totals" or (reader.is_long and following and following.role == "totals"):
            continue
        rivals = [(sums, totals) for sums in (section, above, whole) if sums.games for totals in sums.totals(reader)]
        sums, totals = min(rivals, key=lambda rival: len(_differences(figures, rival[1])), default=(section, {}))
        # Totals that balance only with a column that is not read do not vouch for the players that are.
        has_unread = not reader.start and any(map(figure_in, _cells(row, reader.having("unused"))))
        is_partial = any(map(totals.get, totals.keys() - figures)) or (has_unread and sum(figures.values()) != 0)
        if figures.keys() & totals.keys() and (differences := _differences(figures, totals)):
            message = _("This row of totals differs from the rows that were read: %(differences)s.")
            row.notes.append(RowNote("totals_differ", message % {"differences": _(", ").join(differences)}))
        elif totals and not is_partial and not row.fault:
            row.notes.append(RowNote("totals_agree", _("This row of totals agrees with the rows that were read.")))
            covered.update(game.number for game in sums.games)
        section, figures = Sums(), {}
    return covered


def _differences(stated: Figures, found: Figures) -> list[str]:
    message = _("%(name)s has %(stated)s here and %(found)s by the rows")
    names = [name for name, figure in stated.items() if found.get(name, 0) != figure][:_MOST_DIFFERENCES]
    return [message % {"name": n, "stated": written(stated[n]), "found": written(found.get(n, 0))} for n in names]


def leave_out_extras(readers: Sequence[RowReader], *, are_chosen: bool, is_fixed: bool) -> Iterator[Question]:
    """Skips such tables, unless the mapping `is_fixed`. Asks about an overlap, unless the sheets `are_chosen`."""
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
    plain, others = list[SheetRow](), {}
    for reader, rows in tables.items():
        games = [list(filter(None, row.values)) for row in rows[:SAMPLE_ROWS]]
        stacked = stack_of(games)[1] if len(games) > 1 or reader.start else 0
        is_ample = len(games) > 1 or _is_dated(rows)
        if 2 * max(sum(map(balances, games)), stacked) > len(games) and is_ample:
            plain += rows
        elif games or not any(row.fault for row in reader.rows()):
            others[reader] = rows, games, is_ample
    players = set(_sums(plain))
    for reader, (rows, games, is_ample) in others.items() if plain else ():
        # Strangers' games would have winners and losers.
        is_played = is_ample and 2 * sum(min(each) < 0 < max(each) for each in games) > len(games)
        is_level = all(len(set(each)) == 1 for each in games) and any(len(each) > 1 for each in games)
        is_places = all(min(each) == 1 and max(each) <= len(each) for each in games)
        are_single = len(games) <= len(players) and len(_sums(rows)) == sum(len(row.scores) for row in rows)
        is_roster = reader.is_long and are_single and all(min(each) > 0 for each in games)
        if not is_played if players.isdisjoint(_sums(rows)) else (is_level or is_places or is_roster):
            yield reader


def _summaries(tables: Tables) -> Iterator[RowReader]:
    """A summary has at least two marks, and one of them may be that it sums the plain tables or all the others."""
    titled = [reader for reader in tables if says(reader.grid.name, "summary")]
    undated = [reader for reader, rows in tables.items() if not _is_dated(rows)]
    marks = Counter(reader for reader in undated if reader.is_long and len(tables[reader]) == 1)
    marks.update(reader for some in (titled, undated) if len(some) < len(tables) for reader in some)
    everything = _sums(row for rows in tables.values() for row in rows)
    plain = _sums(row for reader, rows in tables.items() if not marks[reader] for row in rows)
    summing = [each for each in marks if _sums(tables[each]) == plain or _sums(tables[each] * 2) == everything]
    found = [each for each in marks if marks[each] > 1 or each in summing]
    yield from found if len(found) < len(tables) else ()


def _copies(tables: Tables) -> Iterator[RowReader]:
    """A table that has exactly the games of some others, such as a backup or the whole year, adds nothing."""
    games = {reader: _keys(rows, [row.figures for row in rows]) for reader, rows in tables.items()}
    holders: defaultdict[Hashable, list[RowReader]] = defaultdict(list)
    for key, reader in ((key, reader) for reader, keys in games.items() for key in keys):
        holders[key].append(reader)
    # Of two that are alike, the later goes.
    for reader, rows in sorted(tables.items(), key=lambda each: len(each[1]))[::-1]:
        for own in (games[reader], _keys(rows, steps_of([row.figures for row in rows]))):
            others = {other for key in own for other in holders[key] if other.grid.name != reader.grid.name}
            theirs = Counter(key for other in others for key in games[other].elements())
            if own.total() == len(rows) > 1 and theirs.keys() == own.keys() and theirs >= own:
                games[reader] = Counter()
                yield reader
                break


def _about_overlaps(tables: Tables) -> Iterator[Question]:
    """Two sheets may share some games, perhaps with a slip mended, or have the same ones in points and in money."""
    seen: dict[Hashable, tuple[RowReader, SheetRow]] = {}
    names = list(dict.fromkeys(reader.grid.name for reader in tables))
    for reader, rows in tables.items() if len(names) > 1 else ():
        same, shaped = [], []
        for place, row in enumerate(rows):
            figures = sorted((fold(name), figure) for name, figure in row.figures.items() if figure)
            day = row.when.written and (row.when.day or row.when.written)
            # With no date, a game is known only by its place and its very figures.
            shape = (day, *((name, each / max(map(abs, row.values))) for name, each in figures))
            shaped.append((*seen.setdefault(shape if day else (place, *figures), (reader, row)), row))
            pairs = combinations(figures[:SEATS], 2) if day else ()
            same += [(*seen.setdefault((day, two), (reader, row)), row) for two in pairs]
        same, shaped = ([each for each in twins if each[0].grid.name != reader.grid.name] for twins in (same, shaped))
        # One game may have the shape of another by chance, and without dates so may several.
        is_often = len(shaped) > 1 and (_is_dated(rows) or 2 * len(shaped) > len(rows))
        if repeats := same + (shaped if is_often else []):
            other, twin, row = repeats[0]
            message = _("The game at %(one)s is also at %(other)s. Which sheet should be read?")
            orders = permutations((other.grid.name, reader.grid.name))
            choices = [Answer("/".join(name for name in names if name != drop), keep) for keep, drop in orders]
            choices.append(Answer("/".join(names), _("Both, and count such games twice")))
            yield Question("sheet", message % {"one": other.cell_of(twin), "other": reader.cell_of(row)}, choices)
            return


def _is_dated(rows: Sequence[SheetRow]) -> bool:
    return any(row.when.written for row in rows)


def _sums(rows: Iterable[SheetRow]) -> Figures:
    return {fold(name): total for name, total in Sums(rows).sums.items() if total}


def _keys(rows: Sequence[SheetRow], figures: Iterable[Figures]) -> Counter[Hashable]:
    dated = ((row.when.day, each) for row, each in zip(rows, figures, strict=True) if row.when.written)
    return Counter((day, frozenset((fold(name), each[name]) for name in each if each[name])) for day, each in dated)
