"""Finding the tables in a grid: each header with the lines under it, and what kind of cells each column holds."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile, zip_longest
from typing import Literal, get_args

from replays.imports.sheets.cells import count_in, figure_in, fold, is_absent, is_error, name_in, plain
from replays.imports.sheets.chats import message_in
from replays.imports.sheets.dates import date_in, time_in
from replays.imports.sheets.grid import SAMPLE_ROWS, Grid, Line, cell_at
from replays.imports.sheets.headings import Topic, is_seat, says, side_of, topic_of
from replays.imports.sheets.mapping import ColumnMapping

# How far below a header its first figures may be, and how far above it its title.
_REACH = 8
_UNNAMED = re.compile(r"unnamed: \d+|(?:column|列) ?\d+")
_LABELS = ("date", "name", "number", "game", "hand")

CellKind = Literal["empty", "figure", "date", "time", "results", "text"]


@dataclass(frozen=True, eq=False)
class Column:
    """`key` is its letter. Under a header of two rows, `heading` joins both and `label` is the lower."""

    index: int
    key: str
    heading: str
    label: str
    topic: Topic | None
    kind: CellKind
    values: Counter[str]

    @property
    def has_losses(self) -> bool:
        return any((figure_in(cell) or 0) < 0 for cell in self.values)


ColumnRoles = dict[Column, ColumnMapping]


@dataclass(frozen=True, eq=False)
class SheetTable:
    """`header` is 0 if it has none. `titles` are the texts above it, nearest first, and then the sheet's name."""

    grid: Grid
    titles: list[str]
    header: int
    columns: list[Column]
    lines: list[Line]

    @property
    def sample(self) -> list[Line]:
        return self.lines[:SAMPLE_ROWS]

    def having(self, *kinds: CellKind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    def named(self, name: str) -> list[Column]:
        """The column that a user means, by its heading or its letter."""
        headed = [column for column in self.columns if fold(name) in (fold(column.heading), fold(column.label))]
        return (headed or [column for column in self.columns if fold(name) == fold(column.key)])[:1]

    def cell_name(self, column: Column) -> str:
        return self.grid.cell_name(self.header or self.lines[0][0], column.index)


def tables_in(grid: Grid, headers: Collection[int]) -> list[SheetTable]:
    """`headers` are lines that are known to be such."""
    find = _tables_across if grid.direction == "across" else _tables_down
    return [table for table in find(grid, headers) if table.lines]


def _tables_down(grid: Grid, headers: Collection[int]) -> Iterator[SheetTable]:
    """A sheet may have a table for each month, one under another. A header that is only repeated starts none."""
    lines = grid.lines
    starts: list[int] = []
    for place, (number, cells) in enumerate(lines):
        previous = lines[starts[-1]][1] if starts else []
        if number in headers or (_is_header(lines, place, previous) and [*map(fold, cells)] != [*map(fold, previous)]):
            starts.append(place)
    tops = [_top(lines, start, floor) for floor, start in pairwise([-1, *starts])] + [len(lines)]
    # Games may stand above the first header, or there may be none.
    above = lines[: tops[0]]
    if above and (not starts or (len(above) > 1 and all(_count_figures(cells) > 2 for _number, cells in above))):
        yield table_at(grid, 0, above[-1][0])
    for start, end in zip(starts, tops[1:], strict=True):
        table = table_at(grid, lines[start][0], lines[end - 1][0])
        dates = [column for column in table.columns if column.topic == "date"]
        lefts = [column.index for column in dates if column.heading == dates[0].heading and column.kind == "date"]
        yield from _side_by_side(table, lefts)


def _tables_across(grid: Grid, headers: Collection[int]) -> Iterator[SheetTable]:
    """Players down the side, with dates or games along the top."""

    def likeness_to_names(line: Line) -> tuple[bool, bool, int]:
        words = {cell for cell in line[1] if _is_word(cell)}
        return line[0] in headers, any(topic_of(word) == "name" for word in words), len(words)

    header = max(grid.lines[:_REACH], key=likeness_to_names, default=None)
    if header and likeness_to_names(header)[2] > 1 and header is not grid.lines[-1]:
        corners = [index for index, cell in enumerate(header[1]) if topic_of(cell) == "name"]
        yield from map(_with_labels, _side_by_side(table_at(grid, header[0], None), corners))


def table_at(grid: Grid, header: int, last: int | None) -> SheetTable:
    lines = grid.between(header + 1, last)
    above = [cells for _number, cells in reversed(grid.between(header - _REACH, header - 1))]
    labels = list(map(plain, grid.cells_of(header)))
    headings = _joined(above[0], labels) if above and grid.direction == "down" else labels
    titles = [" ".join(cells) for cells in takewhile(lambda cells: _count_figures(cells) < 2, above)]
    if not header and lines and _count_filled(lines[0][1]) == 1:
        titles.append(" ".join(lines[0][1]))
    # An evening's table may have its date in the corner, beside the names.
    corner = next(filter(None, labels), "")
    if date_in(corner):
        titles.insert(0, corner)
        headings = ["" if label == corner else label for label in labels]
    columns: list[Column] = []
    turned = zip_longest(headings, *(cells for _number, cells in lines), fillvalue="")
    for index, (heading, *cells) in enumerate(turned):
        heading = "" if _UNNAMED.fullmatch(fold(heading)) else heading
        values = Counter({cell: count for cell, count in Counter(cells).items() if not is_absent(cell)})
        topic = topic_of(heading) or ("number" if _counts_lines(values, columns) else None)
        label = heading and (cell_at(labels, index) or heading)
        columns.append(Column(index, grid.label(index), heading, label, topic, _kind(values, heading), values))
    return SheetTable(grid, [*titles, grid.name], header, columns, lines)


def _with_labels(table: SheetTable) -> SheetTable:
    """The row along the top holds dates or numbers, whatever its corner says. Rows above it are titles."""
    filled = [each for each in table.columns if each.values]
    dates = [each for each in table.having("date") if len(each.values) > 1]
    full = [each for each in table.columns if each.values.total() > len(table.lines) / 2 or each.topic in _LABELS]
    top = next(iter(dates + full), None)
    if top is None or top.has_losses or (top.heading and not top.topic and top.kind == "figure"):
        return replace(table, columns=filled)
    if sum(bool(date_in(cell, expected=True)) for cell in top.values) >= len(top.values) / 2:
        top = replace(top, topic="date", kind="date")
    else:
        top = replace(top, topic="game", kind="text")
    above = [cell for _number, cells in table.grid.lines for cell in cells[: top.index][-2:] if figure_in(cell) is None]
    columns = [top, *(each for each in filled if each.index > top.index)]
    return replace(table, columns=columns, titles=[top.heading, *reversed(above), *table.titles])


def _side_by_side(table: SheetTable, lefts: Sequence[int]) -> list[SheetTable]:
    """Tables under one header, each with its own dates."""
    spans = list(pairwise([*lefts, len(table.columns)]))
    if len(spans) < 2 or any(right - left < 3 for left, right in spans):
        return [table]
    for _number, cells in table.lines:
        dates = [cell_at(cells, left) for left in lefts if date_in(cell_at(cells, left))]
        if len(set(dates)) < len(dates):
            return [table]
    tables = []
    for left, right in spans:
        # Where games run across, each table's title stands in the row above its corner.
        if table.grid.direction == "across" and left and not table.columns[left - 1].values:
            left -= 1
        tables.append(replace(table, columns=table.columns[left:right]))
    return tables


def _is_header(lines: Sequence[Line], place: int, previous: Sequence[str]) -> bool:
    """Words that stand over results, and are no remark in the table whose header is `previous`."""
    number, cells = lines[place]
    if not _is_words(cells):
        return False
    if previous:
        words, before = _words_in(cells), _words_in(previous)
        is_set_apart = number > lines[place - 1][0] + 1 or _count_filled(lines[place - 1][1]) == 1
        if len(words) < 3 or not (words & before or is_set_apart or len(words) > len(before)):
            return False
    for _number, below in lines[place + 1 : place + 1 + _REACH]:
        if _is_words(below) and not _count_figures(below) and _count_filled(below) > _count_filled(cells) / 2:
            # That is the header, unless it is a dated line with no figures.
            return any(map(date_in, below)) and not any(date_in(cell) or is_seat(cell) for cell in cells)
        if any(map(_is_figure, below)):
            return _heads_figures(cells, below)
        if any(message_in(cell).scores for cell in below) and any(map(topic_of, cells)):
            return True
    return False


def _heads_figures(cells: Sequence[str], below: Sequence[str]) -> bool:
    over = [cell_at(cells, index) for index, cell in enumerate(below) if _is_figure(cell)]
    named = list(filter(_is_word, over))
    if any(map(date_in, cells)):  # An evening's date, and its players.
        return len(set(named)) > 2 and not any(map(date_in, below))
    if numbers := _count_figures(cells):  # Players and games may go by numbers.
        return len(named) >= numbers or any(topic_of(cell) in (*_LABELS, "points") for cell in cells)
    heads_names = sum(map(is_seat, cells)) > 2 and _count_filled(below) > len(over) + 2
    return heads_names or len(named) >= len(over) / 2


def _words_in(cells: Sequence[str]) -> set[str]:
    return {fold(cell) for cell in cells if _is_word(cell)}


def _is_words(cells: Sequence[str]) -> bool:
    """Whether it could be a header: words or plain numbers, and no date unless it comes first."""
    if any(cell and figure_in(cell) is not None and not name_in(cell).isdigit() for cell in cells):
        return False
    filled = [cell for cell in cells if not is_absent(cell) and not says(cell, "exhausted")]
    are_words = any(map(_is_word, filled)) and sum(map(is_error, filled)) < len(filled) / 2
    return len(filled) > 1 and are_words and not any(map(date_in, filled[1:]))


def _top(lines: Sequence[Line], start: int, floor: int) -> int:
    """Where the titles directly above a header begin."""
    for _number, cells in reversed(lines[floor + 1 : start]):
        if any(map(_is_figure, cells)) or not (_count_filled(cells) == 1 or _is_words(cells)):
            break
        start -= 1
    return start


def _joined(upper: Sequence[str], lower: list[str]) -> list[str]:
    """The headings, with the row above if that is part of the header: a name merged over its place and score."""
    if not _is_words(upper) or any(map(date_in, upper)):
        return lower
    pairs = [(plain(above), below) for above, below in zip_longest(upper, lower, fillvalue="")]
    if any(map(is_seat, lower)) and all(up and is_seat(down) for up, down in pairs if down and not topic_of(down)):
        return [above or below for above, below in pairs]
    repeated = {label for label, count in Counter(lower).items() if label and count > 1}
    joined, group = [], ""
    for above, below in pairs:
        group = above or group
        joined.append(f"{group} {below}".strip() if below in repeated else below or above)
    return joined


def _counts_lines(values: Counter[str], before: Sequence[Column]) -> bool:
    """Whether the first column of figures is 1, 2, 3, or a column of text is 第一局, 第二局."""
    if len(values) < 3 or any(column.kind == "figure" for column in before):
        return False
    counts = sorted(count for cell in values.elements() if (count := count_in(cell)) is not None)
    is_worded = sum(cell.startswith("第") and says(cell, "numbered") for cell in values) > len(values) / 2
    return is_worded or (len(counts) > 2 and counts == list(range(1, len(counts) + 1)))


def _kind(values: Counter[str], heading: str) -> CellKind:
    kinds = Counter[CellKind]()
    are_dates = topic_of(heading) == "date"
    # Names such as P1 are no results. A sign may come from the heading, or from a line such as 赢: above.
    has_sides = side_of(heading) or any(message_in(cell).side for cell in islice(values, SAMPLE_ROWS) if len(cell) > 1)
    for cell, count in values.most_common(SAMPLE_ROWS):
        if date_in(cell, expected=are_dates):
            kinds["date"] += count
        elif figure_in(cell) is not None:
            kinds["figure"] += count
        elif time_in(cell):
            kinds["time"] += count
        elif not says(cell, "exhausted") and not is_error(cell):
            is_signed = re.search("[-+－＋输赢负輸贏負]| won | lost ", cell) or (has_sides and not cell.isascii())
            kinds["results" if is_signed and message_in(cell).scores else "text"] += count
    if are_dates and kinds["date"]:
        return "date"
    # A chat has more talk than results.
    return "results" if 10 * kinds["results"] > kinds.total() else max(get_args(CellKind), key=kinds.__getitem__)


def _is_word(cell: str) -> bool:
    return (cell.isalpha() or not is_absent(cell)) and not _is_figure(cell) and not date_in(cell)


def _is_figure(cell: str) -> bool:
    return is_error(cell) or (figure_in(cell) is not None and not date_in(cell))


def _count_filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _count_figures(cells: Sequence[str]) -> int:
    return sum(figure_in(cell) is not None for cell in cells)
