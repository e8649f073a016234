"""Suggesting a mapping by evidence: of a sheet's few possible readings, the one under which its games balance."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from msgspec.structs import replace

from replays.imports.sheets import extras, precedents
from replays.imports.sheets.candidates import Candidate, best_candidate
from replays.imports.sheets.cells import fold, quoted
from replays.imports.sheets.dates import date_in
from replays.imports.sheets.grid import MAX_COLUMNS, Grid, digest_of, grid_named
from replays.imports.sheets.headings import says
from replays.imports.sheets.lines import find_other_lines
from replays.imports.sheets.mapping import FIGURES, Answer, Question, SheetMapping, SheetOptions, TableMapping
from replays.imports.sheets.rows import RowReader
from replays.imports.sheets.tables import table_at, tables_in


def suggest(
    grids: Sequence[Grid], options: SheetOptions, given: SheetMapping | None, remembered: SheetMapping | None
) -> tuple[SheetMapping, list[Question]]:
    """A `given` mapping for this very file stands, and is only completed. One for another file goes by headings."""
    earlier = given or precedents.still_of_use(remembered, grids)
    mapping = replace(earlier, digest=digest_of([(grid.name, grid.lines) for grid in grids]), **options.stated())
    options = replace(options, **mapping.stated())

    is_fixed = bool(given and given.tables and given.digest in ("", mapping.digest))
    if is_fixed:
        by_hand = []
        found = [_completed(grid_named(grids, table.sheet), table, options) for table in earlier.tables]
    else:
        by_hand = [table for table in earlier.tables if table.by_hand or given]
        found = [each for grid in grids for each in _candidates_in(grid, options, by_hand)]
    mapping.tables = [each.mapping for each in found]
    questions = _choose_sheets(grids, found, options.sheet)

    found = [each for each in found if not each.mapping.skipped]
    if not mapping.losses and any(each.is_red for each in found):
        mapping.losses = "red"
    readers = [RowReader(each.table.grid, each.mapping, mapping) for each in found]
    for reader in readers:
        precedents.mark_lines(reader, find_other_lines(reader), by_hand)
    if len(readers) > 1:
        tables = [extras.TableGames(reader) for reader in readers]
        if not is_fixed:
            tables = extras.leave_out(tables)
        if not options.sheet:
            questions += extras.about_overlaps(tables) or extras.about_samples(tables)

    for each in found:
        if each.mapping.skipped:
            each.mapping.by_hand = False
        else:
            each.mapping.by_hand |= is_fixed or options.names_columns
            questions += each.questions
    return mapping, questions


def _completed(sheet: Grid, given: TableMapping, options: SheetOptions) -> Candidate:
    grid = sheet.facing(given.direction)
    table = table_at(grid, given.header, given.last)
    if given.columns is None:
        # Where the table begins, or which of its rows labels the games, may be left to us too.
        if (given.header and given.direction == "across") or not (given.header or given.first):
            found = tables_in(grid, [given.header])
            table = next((each for each in found if given.header in (0, each.header)), table)
        if table.lines:
            best = best_candidate(table, options, {})
            first = max(given.first, best.mapping.first)
            best.mapping = replace(best.mapping, first=first, last=given.last, lines=given.lines, skipped=given.skipped)
            return best
    headings = {column.key: column.heading for column in table.columns}
    columns = {}
    for key, column in (given.columns or {}).items():
        columns[key] = replace(column, heading=column.heading or headings.get(key, ""))
    return Candidate(table, replace(given, columns=columns))


def _candidates_in(sheet: Grid, options: SheetOptions, by_hand: Sequence[TableMapping]) -> list[Candidate]:
    """The sheet's tables, whichever way its games run."""
    own = [each for each in by_hand if each.sheet == sheet.name]

    def candidates(grid: Grid) -> list[Candidate]:
        tables = tables_in(grid, precedents.headers_in(grid, own))
        return [best_candidate(table, options, precedents.roles_in(table, [*own, *by_hand])) for table in tables]

    found = candidates(sheet)
    if not sheet.between(MAX_COLUMNS + 1, None):
        across = candidates(sheet.facing("across"))
        if _runs_across(found, across):
            found = across
    found = found or [Candidate(table_at(sheet, 0, None), TableMapping(sheet=sheet.name, columns={}))]
    found[-1].mapping.last = None

    for each in found:
        roles = {column.role for column in (each.mapping.columns or {}).values()}
        if own and all(table.skipped for table in own):
            each.mapping.skipped = _("It was left out last time.")
            each.mapping.by_hand = True
        elif sheet.is_hidden and not own:
            each.mapping.skipped = _("The sheet is hidden. To import it, choose it.")
        elif roles.isdisjoint((*FIGURES, "results")) and not each.questions:
            each.mapping.skipped = _("No players with figures were found.")
    return found


def _runs_across(down: Sequence[Candidate], across: Sequence[Candidate]) -> bool:
    def weight(way: Sequence[Candidate]) -> tuple[bool, int, int]:
        is_chosen = any(each.mapping.by_hand for each in way)
        return is_chosen, sum(each.balanced for each in way), sum(each.plausible for each in way)

    tops = [each.table.columns[0] for each in across if each.table.columns]
    labels = [cell for top in tops if top.topic for cell in top.values]
    like_games = [cell for cell in labels if date_in(cell) or says(cell, "numbered")]
    are_games = bool(labels) and len(like_games) >= len(labels) / 2
    if weight(across) == weight(down):
        return are_games and not any(each.table.having("date") for each in down)
    # A player or two may come out even by chance.
    is_likely = are_games or sum(each.games for each in across) > 2 or any(each.mapping.by_hand for each in across)
    return is_likely and weight(across) > weight(down)


def _choose_sheets(grids: Sequence[Grid], found: Sequence[Candidate], wanted: str) -> list[Question]:
    names = [grid.name for grid in grids]
    if not wanted or not any(names):
        return []
    spellings = {fold(name): name for name in names}
    parts = [wanted] if wanted in names or wanted in spellings else wanted.split("/")
    chosen = {part if part in names else spellings.get(fold(part)) for part in parts}
    if None in chosen:
        message = _("The workbook has no sheet named “%(name)s”. Which sheet should be read?")
        return [Question("sheet", message % {"name": quoted(wanted)}, [Answer(name, name) for name in names])]
    for each in found:
        if each.mapping.sheet not in chosen:
            each.mapping.skipped, each.mapping.by_hand = _("Another sheet was chosen."), True
        elif each.layout.roles:
            each.mapping.skipped, each.mapping.by_hand = "", True
    return []
