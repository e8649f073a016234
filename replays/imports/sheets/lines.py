"""Finding the lines of a table that are no games: first by their labels, and then by their sums."""

from collections.abc import Sequence

from replays.imports.sheets.cells import figure_in, fold, is_error
from replays.imports.sheets.figures import balances
from replays.imports.sheets.grid import cell_at
from replays.imports.sheets.headings import line_role, says
from replays.imports.sheets.mapping import PLAYERS, SEATS, LineRole
from replays.imports.sheets.rows import RowReader, SheetRow
from replays.imports.sheets.totals import Sums

_TOO_MANY_FOR_CHANCE, _LONGEST_LABEL = 6, 24


def find_other_lines(reader: RowReader) -> dict[int, LineRole]:
    """By their numbers. A mapping that lists them already stands."""
    if reader.table.lines is not None or reader.is_ours or not reader.figure_columns:
        return {number: line.role for number, line in (reader.table.lines or {}).items()}
    rows = reader.rows()
    header = list(map(fold, reader.grid.cells_of(reader.table.header)))
    for row in rows:
        is_header = row.fault and list(map(fold, row.cells)) == header
        is_struck = "struck" in reader.grid.marks and 0 < len(row.scores) == len(reader.marked(row, "struck"))
        row.role = "unused" if is_header or is_struck or _is_spare(reader, row) else _role_by_label(reader, row)
    if reader.is_long:
        _mark_standings(rows)
    else:
        bare = {row.number for row in rows if row.role == "game" and _is_bare(reader, row)}
        _mark_evenings(rows)
        _mark_margins(reader, rows, bare)
        _mark_sums(rows, bare)
    return {row.number: row.role for row in rows if row.role != "game"}


def _is_spare(reader: RowReader, row: SheetRow) -> bool:
    """A form's unused line, whose formulas show zeros or, beside no names, 0 less the stack."""
    if reader.hands or reader.settings.running or reader.is_long:
        return False
    if reader.name_columns and not row.cells_at(reader.name_columns):
        figures = {figure_in(cell_at(row.cells, index)) for index in reader.figure_columns}
        return len(figures) == 1 and (figures.pop() or 0) <= 0
    is_drawn = PLAYERS.start <= len(row.scores) <= SEATS and row.has_date
    return not (is_drawn or row.fault or row.is_played)


def _role_by_label(reader: RowReader, row: SheetRow) -> LineRole:
    for label, is_prose in _labels(reader, row).items():
        is_round = row.has_date and fold(label) == "final"  # The last round of a tournament is a game.
        if not label or len(label) > _LONGEST_LABEL or is_round:
            continue
        if (role := line_role(label, is_prose=is_prose)) != "game":
            return role
    return "game"


def _labels(reader: RowReader, row: SheetRow) -> dict[str, bool]:
    """The cells that could say what the line is, each with whether its column is for titles or remarks."""
    if row.has_date or row.counts:
        places = reader.numbering
    else:
        others = [at for at in reader.columns if at not in reader.figure_columns and at not in reader.name_columns]
        places = [at for at in others if at < reader.figure_columns[0]] or others
    labels = {cell_at(row.cells, at): reader.columns[at].role in ("title", "remark") for at in places}
    names = row.cells_at(reader.name_columns)
    if "results" in reader.at and row.scores:
        labels[cell_at(row.cells, reader.at["results"]).partition(row.scores[0].name)[0]] = False
    elif len(names) == 1 and (not names[0].isascii() or fold(names[0]).rstrip("s:") == "total"):
        labels[names[0]] = False  # A label may stand in a name's place, but Max and Best are names too.
    return labels


def _is_bare(reader: RowReader, row: SheetRow) -> bool:
    """Whether it lacks the date, number or names that games have."""
    if row.has_date or row.counts or row.cells_at(reader.name_columns):
        return False
    is_numbered = any(says(cell, "numbered") for cell in _identifiers(reader, row))
    return not is_numbered and not is_error(cell_at(row.cells, reader.calendar.column))


def _identifiers(reader: RowReader, row: SheetRow) -> list[str]:
    return row.cells_at(reader.having("date", "game", "hand", "number"))


def _mark_standings(rows: Sequence[SheetRow]) -> None:
    """Under a long table, an undated line for each player with their sum."""
    games, standings = list(rows), []
    names: set[str] = set()
    while games and not games[-1].has_date and names.isdisjoint(games[-1].figures):
        standings.append(games.pop())
        names.update(standings[-1].figures)
    sums = Sums(games)
    # After a single game, the same figures again are as likely to be a second one.
    if sums.counts.total() > len(names) > 1 and all(sums.equal(row) for row in standings if row.is_played):
        for row in standings:
            row.role = "totals"


def _mark_evenings(rows: Sequence[SheetRow]) -> None:
    """A dated line that sums the evening, and says so in a remark or in place of its number."""
    evening: list[SheetRow] = []
    for row in rows:
        if evening and evening[0].when.day != row.when.day:
            evening = []
        is_said = any(says(cell, "totals", "evening") for cell in row.cells if cell and figure_in(cell) is None)
        if row.role == "totals" or (is_said and Sums(evening).equal(row)):
            row.role = "totals"
            evening = []
        else:
            evening.append(row)


def _mark_margins(reader: RowReader, rows: Sequence[SheetRow], bare: set[int]) -> None:
    """Where no game is bare, the bare lines above and below may be totals, and then places, money and such."""
    places = [place for place, row in enumerate(rows) if row.role == "game" and row.number not in bare]
    if len(places) < 2:
        return
    first, end = places[0], places[-1] + 1
    games = rows[first:end]
    if any(row.number in bare and row.role == "game" for row in games):
        return
    for margin in (rows[:first], rows[end:]):
        has_ended = False
        for row in margin:
            if row.role == "game":
                row.role = "unused" if has_ended else _role_in_margin(reader, row, games)
            has_ended |= row.role == "totals"


def _role_in_margin(reader: RowReader, row: SheetRow, games: Sequence[SheetRow]) -> LineRole:
    figures = {name: figure for name, figure in row.figures.items() if figure}
    # Totals go stale: a formula stops short of the latest games, or one figure was typed.
    sums = Sums(games[:1])
    for game in games[1:]:
        sums.add(game)
        if len(set(figures.values())) > 2 and sums.equal(row):
            return "totals"
    same = sum(sums.sums.get(name) == figure for name, figure in figures.items())
    if sums.equal(row) or same > max(2, len(figures) / 2):
        return "totals"
    # The sums at so much a point balance too, as a game does.
    rates = {figures.get(name, 0) / total for name, total in sums.sums.items() if total}
    if len(rates) == 1 and all(rates) and len(set(sums.sums.values()) - {0}) > 2:
        return "unused"
    if reader.hands or balances(row.values, reader.start) or any(map(is_error, row.cells)):
        return "game"
    is_headed = reader.grid.direction == "across" and _identifiers(reader, row)
    return "unused" if is_headed or not row.figures else "game"


def _mark_sums(rows: Sequence[SheetRow], bare: set[int]) -> None:
    """A bare line may equal the games above it by chance. It is their sum if it stands out, or all bare lines do so."""
    if not bare:
        return
    whole, section = Sums(), Sums()
    doubtful, is_evident = [], False
    for place, row in enumerate(rows):
        summed = next((sums.games for sums in (whole, section) if row.number in bare and sums.equal(row)), [])
        if summed and _stands_out(rows, place, summed):
            row.role = "totals"
        elif summed:
            doubtful.append(row)
            is_evident |= len(whole.games) > 1 and row.figures != rows[place - 1].figures
        if summed or row.role == "totals":
            section = Sums()
        else:
            whole.add(row)
            section.add(row)
    roles = [row.role for row in rows if row.number in bare]
    if len(doubtful) == roles.count("game") and (is_evident or "totals" in roles):
        for row in doubtful:
            row.role = "totals"


def _stands_out(rows: Sequence[SheetRow], place: int, summed: Sequence[SheetRow]) -> bool:
    """It sums many games, or has an empty line above it, or ends the table and sums games of different winners."""
    row = rows[place]
    if len(summed) >= _TOO_MANY_FOR_CHANCE or (len(summed) > 1 and row.number > rows[place - 1].number + 1):
        return True
    winners = {max(game.figures, key=game.figures.__getitem__) for game in summed}
    return row is rows[-1] and len(set(row.values)) > 2 and len(winners) > 1
