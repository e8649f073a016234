"""Following what a person chose for an earlier version of a file, in which columns and lines may have moved."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from replays.imports.sheets.cells import fold
from replays.imports.sheets.grid import SAMPLE_ROWS, Grid, digest_of
from replays.imports.sheets.mapping import LineMapping, LineRole, SheetMapping, TableMapping
from replays.imports.sheets.rows import RowReader
from replays.imports.sheets.tables import ColumnRoles, SheetTable


def still_of_use(remembered: SheetMapping | None, grids: Sequence[Grid]) -> SheetMapping:
    """Another file may come under the name of an earlier one."""
    if remembered and any(_header_like(grid, table) for table in remembered.tables for grid in grids):
        return replace(remembered, default_date=None, as_written=None)  # These were said of one month's rows.
    return SheetMapping()


def headers_in(grid: Grid, earlier: Sequence[TableMapping]) -> list[int]:
    return [_header_like(grid, table) for table in earlier if table.header and table.direction == grid.direction]


def _header_like(grid: Grid, earlier: TableMapping) -> int:
    """The line that has most of an earlier table's headings, or 0. A column may have had none, or one in two rows."""
    headings = [fold(each.heading) for each in (earlier.columns or {}).values()]
    for number, cells in grid.facing(earlier.direction).lines[:SAMPLE_ROWS]:
        found = {"", *map(fold, cells)}
        if sum(each in found or each.split()[-1] in found for each in headings) > len(headings) / 2:
            return number
    return 0


def roles_in(table: SheetTable, earlier: Sequence[TableMapping]) -> ColumnRoles:
    """From the first earlier table that has mostly these columns. One with no heading is known by its letter."""
    names = _told_apart(fold(column.heading) or column.key for column in table.columns)
    by_name = dict(zip(names, table.columns, strict=True))
    for old in earlier:
        if old.skipped or not old.columns or old.direction != table.grid.direction:
            continue
        names = _told_apart(fold(column.heading) or key for key, column in old.columns.items())
        moved = {key: by_name[name] for key, name in zip(old.columns, names, strict=True) if name in by_name}
        if len(moved) > len(old.columns) / 2:
            roles = {}
            for key, column in moved.items():
                owner = moved.get(old.columns[key].of or "")
                roles[column] = replace(old.columns[key], of=owner.key if owner else None)
            return roles
    return {}


def mark_lines(reader: RowReader, roles: dict[int, LineRole], earlier: Sequence[TableMapping]) -> None:
    """Puts the roles in the mapping. A line that a person marked before is known by its cells, and keeps its role."""
    marked = {line.digest: line.role for table in earlier for line in (table.lines or {}).values()}
    digests = {}
    if roles or marked:
        lines = dict(reader.grid.between(reader.table.first, reader.table.last))
        digests = dict(zip(lines, _told_apart(map(digest_of, lines.values())), strict=True))
    roles |= {number: marked[digest] for number, digest in digests.items() if digest in marked}
    reader.table.lines = {number: LineMapping(roles[number], digests.get(number, "")) for number in sorted(roles)}


def _told_apart(values: Iterable[str]) -> Iterator[str]:
    """Each with how often it came before."""
    seen = Counter[str]()
    for value in values:
        yield f"{value}-{seen[value]}"
        seen[value] += 1
