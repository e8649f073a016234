"""Finding the tables in a grid: each header with the lines under it, and what kind of cells each column holds."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise, zip_longest

from replays.imports.sheets.cells import count_in, figure_in, fold, is_absent, is_error, message_in, plain
from replays.imports.sheets.dates import date_in, time_in
from replays.imports.sheets.figures import SAMPLE_ROWS
from replays.imports.sheets.grid import MAX_COLUMNS, Grid, Line, cell_at
from replays.imports.sheets.headings import Topic, is_numbered, is_seat, says_exhausted, topic_of

# How far below a header its first figures may be, and how far above it its title.
_REACH = 8
_UNNAMED = re.compile(r"unnamed: \d+|(?:column|列) ?\d+")
_LABELS = (Topic.DATE, Topic.NAME, Topic.INDEX, Topic.GAME, Topic.HAND)


class CellKind(Enum):
    EMPTY = auto()
    FIGURE = auto()
    DATE = auto()
    TIME = auto()
    RESULTS = auto()
    TEXT = auto()


@dataclass(frozen=True, eq=False)
class Column:
    """Under a header of two rows, `heading` joins both and `label` is the lower."""

    index: int
    heading: str
    label: str
    topic: Topic | None
    kind: CellKind
    values: Counter[str]

    @property
    def has_losses(self) -> bool:
        return any((figure_in(cell) or 0) < 0 for cell in self.values)


@dataclass(frozen=True, eq=False)
class Table:
    """`header` is 0 if it has none. `titles` are the texts above it, nearest first, and then the sheet's name."""

    grid: Grid
    titles: list[str]
    header: int
    columns: list[Column]
    lines: list[Line]

    def having(self, *kinds: CellKind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    def cell_name(self, column: Column) -> str:
        return self.grid.cell_name(self.header or self.lines[0][0], column.index)


def tables_down(grid: Grid, headers: Collection[int] = ()) -> Iterator[Table]:
    """A sheet may have a table for each month, one under another. A header that is only repeated starts none."""
    lines, starts = grid.lines, list[int]()
    for place, (number, cells) in enumerate(lines):
        is_repeat = bool(starts) and list(map(fold, cells)) == list(map(fold, lines[starts[-1]][1]))
        if number in headers or (not is_repeat and _is_header(lines, place, starts[-1] if starts else None)):
            starts.append(place)
    tops = [_top(lines, start, floor) for floor, start in pairwise([-1, *starts])]
    above = lines[: tops[0]] if starts else lines
    if above and (not starts or (len(above) > 1 and all(_count_figures(cells) > 2 for _number, cells in above))):
        yield table_at(grid, 0, above[-1][0])
    for start, end in zip(starts, [*tops[1:], len(lines)], strict=False):
        table = table_at(grid, lines[start][0], lines[end - 1][0])
        dates = [column for column in table.columns if column.topic is Topic.DATE]
        lefts = [
            column.index for column in dates if column.heading == dates[0].heading and column.kind is CellKind.DATE
        ]
        yield from _side_by_side(table, lefts)


def tables_across(sheet: Grid, headers: Collection[int] = ()) -> Iterator[Table]:
    """Players down the side, with dates or games along the top."""
    if not sheet.lines or sheet.lines[-1][0] > MAX_COLUMNS:
        return
    grid = sheet.facing("across")

    def likeness_to_names(line: Line) -> tuple[bool, bool, int]:
        words = {cell for cell in line[1] if _is_word(cell)}
        return line[0] in headers, any(topic_of(word) is Topic.NAME for word in words), len(words)

    header = max(grid.lines[:_REACH], key=likeness_to_names)
    if likeness_to_names(header)[2] > 1 and header is not grid.lines[-1]:
        corners = [index for index, cell in enumerate(header[1]) if topic_of(cell) is Topic.NAME]
        yield from map(_with_labels, _side_by_side(table_at(grid, header[0], None), corners))


def table_at(grid: Grid, header: int, last: int | None) -> Table:
    lines, above = grid.between(header + 1, last), grid.between(header - _REACH, header - 1)
    labels = [plain(cell) for _number, cells in grid.between(header, header) for cell in cells]
    headings = _joined(above[-1][1], labels) if above and not grid.is_turned else labels
    titles = [] if header else [" ".join(cells) for _number, cells in lines[:1] if _count_filled(cells) == 1]
    for _number, cells in reversed(above):
        if _count_figures(cells) > 1:
            break
        titles.append(" ".join(cells))
    # An evening's table may have its date in the corner, beside the names.
    if (corner := next(filter(None, labels), "")) and date_in(corner):
        titles, headings = [corner, *titles], ["" if label == corner else label for label in labels]
    counts = [Counter(cells) for cells in zip_longest(*(cells for _number, cells in lines), fillvalue="")]
    columns: list[Column] = []
    for index in range(max(len(counts), len(headings))):
        heading = "" if _UNNAMED.fullmatch(fold(cell_at(headings, index))) else cell_at(headings, index)
        found = counts[index] if index < len(counts) else Counter()
        values = Counter({cell: count for cell, count in found.items() if not is_absent(cell)})
        topic = topic_of(heading) or (Topic.INDEX if _counts_lines(values, columns) else None)
        label = heading and (cell_at(labels, index) or heading)
        columns.append(Column(index, heading, label, topic, _kind(values, topic), values))
    return Table(grid, [*titles, grid.name], header, columns, lines)


def _with_labels(table: Table) -> Table:
    """The row along the top holds dates or numbers, whatever its corner says. Rows above it are titles."""
    full = (each for each in table.columns if 2 * each.values.total() > len(table.lines) or each.topic in _LABELS)
    top = next(full, None)
    if top is None or top.has_losses or (top.heading and not top.topic and top.kind is CellKind.FIGURE):
        return replace(table, columns=[each for each in table.columns if each.values])
    dates = sum(bool(date_in(cell, expected=True)) for cell in top.values)
    topic, kind = (Topic.DATE, CellKind.DATE) if 2 * dates >= len(top.values) else (Topic.GAME, CellKind.TEXT)
    above = [cell for _number, cells in table.grid.lines for cell in cells[: top.index][-2:] if figure_in(cell) is None]
    below = [each for each in table.columns if each.index > top.index and each.values]
    columns = [replace(top, topic=topic, kind=kind), *below]
    return replace(table, columns=columns, titles=[top.heading, *reversed(above), *table.titles])


def _side_by_side(table: Table, lefts: Sequence[int]) -> Iterator[Table]:
    """Tables under one header, each with its own dates."""
    spans = list(pairwise([*lefts, len(table.columns)]))
    dates = ([cell for left in lefts if date_in(cell := cell_at(cells, left))] for _number, cells in table.lines)
    if (
        len(spans) < 2
        or any(right - left < 3 for left, right in spans)
        or any(len(set(row)) < len(row) for row in dates)
    ):
        yield table
        return
    for left, right in spans:
        # Where games run across, each table's title stands in the row above its corner.
        is_titled = table.grid.is_turned and left and not table.columns[left - 1].values
        yield replace(table, columns=table.columns[left - is_titled : right])


def _is_header(lines: Sequence[Line], place: int, previous: int | None) -> bool:
    """Words that stand over the figures of the next line, and are no remark in the table above."""
    cells = lines[place][1]
    if not _is_words(cells):
        return False
    if previous is not None:
        words, before = ({fold(cell) for cell in lines[each][1] if _is_word(cell)} for each in (place, previous))
        is_set_apart = lines[place][0] > lines[place - 1][0] + 1 or _count_filled(lines[place - 1][1]) == 1
        if len(words) < 3 or not (words & before or is_set_apart or len(words) > len(before)):
            return False
    is_dated = any(map(date_in, cells))
    for _number, below in lines[place + 1 : place + 1 + _REACH]:
        if _is_words(below) and not _count_figures(below) and 2 * _count_filled(below) > _count_filled(cells):
            return any(map(date_in, below)) and not is_dated and not any(map(is_seat, cells))
        if over := [cell_at(cells, index) for index, cell in enumerate(below) if _is_figure(cell)]:
            named = list(filter(_is_word, over))
            if is_dated:
                return len(set(named)) > 2 and not any(map(date_in, below))
            if numbers := _count_figures(cells):  # Players and games may go by numbers.
                return len(named) >= numbers or any(topic_of(cell) in (*_LABELS, Topic.POINTS) for cell in cells)
            has_names = sum(map(is_seat, cells)) > 2 and _count_filled(below) > len(over) + 2
            return has_names or 2 * len(named) >= len(over)
        if any(message_in(cell).scores for cell in below) and any(map(topic_of, cells)):
            return True
    return False


def _is_words(cells: Sequence[str]) -> bool:
    """Whether it could be a header: words or plain numbers, and no date unless it comes first."""
    filled = [cell for cell in cells if not is_absent(cell) and not says_exhausted(cell)]
    if any(figure_in(cell) is not None and not cell.isdigit() for cell in filled) or any(map(date_in, filled[1:])):
        return False
    return len(filled) > 1 and any(map(_is_word, filled)) and 2 * sum(map(is_error, filled)) < len(filled)


def _top(lines: Sequence[Line], start: int, floor: int) -> int:
    """Where the titles directly above a header begin."""
    while (
        start - 1 > floor
        and not any(map(_is_figure, cells := lines[start - 1][1]))
        and (_count_filled(cells) == 1 or _is_words(cells))
    ):
        start -= 1
    return start


def _joined(upper: Sequence[str], lower: list[str]) -> list[str]:
    """The headings, with the row above if that is part of the header: a name merged over its place and score."""
    if not _is_words(upper) or any(map(date_in, upper)):
        return lower
    pairs = [(plain(above), below) for above, below in zip_longest(upper, lower, fillvalue="")]
    labels = [label for label in lower if label]
    if any(map(is_seat, labels)) and all(
        above and is_seat(below) for above, below in pairs if below and not topic_of(below)
    ):
        return [above or below for above, below in pairs]
    joined, group, repeated = [], "", {label for label, count in Counter(labels).items() if count > 1}
    for above, below in pairs:
        group = above or group
        joined.append(f"{group} {below}".strip() if below in repeated else below or above)
    return joined


def _counts_lines(values: Counter[str], before: Sequence[Column]) -> bool:
    """Whether the first column of figures is 1, 2, 3, or a column of text is 第一局, 第二局."""
    if len(values) < 3 or any(column.kind is CellKind.FIGURE for column in before):
        return False
    counts = sorted(count for cell in values.elements() if (count := count_in(cell)) is not None)
    is_worded = 2 * sum(cell.startswith("第") and is_numbered(cell) for cell in values) > len(values)
    return is_worded or (len(counts) > 2 and counts == list(range(1, len(counts) + 1)))


def _kind(values: Counter[str], topic: Topic | None) -> CellKind:
    kinds: Counter[CellKind] = Counter()
    for cell, count in values.most_common(SAMPLE_ROWS):
        if date_in(cell, expected=topic is Topic.DATE):
            kinds[CellKind.DATE] += count
        elif figure_in(cell) is not None:
            kinds[CellKind.FIGURE] += count
        elif time_in(cell):
            kinds[CellKind.TIME] += count
        elif not says_exhausted(cell) and not is_error(cell):
            kinds[
                CellKind.RESULTS if re.search("[-+－＋输赢负]", cell) and message_in(cell).scores else CellKind.TEXT
            ] += count
    if topic is Topic.DATE and kinds[CellKind.DATE]:
        return CellKind.DATE
    # A chat has more talk than results.
    return (
        CellKind.RESULTS
        if 10 * kinds[CellKind.RESULTS] > kinds.total()
        else max(CellKind, key=lambda kind: kinds[kind])
    )


def _is_word(cell: str) -> bool:
    return (cell.isalpha() or not is_absent(cell)) and not _is_figure(cell) and not date_in(cell)


def _is_figure(cell: str) -> bool:
    return is_error(cell) or (figure_in(cell) is not None and not date_in(cell))


def _count_filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _count_figures(cells: Sequence[str]) -> int:
    return sum(figure_in(cell) is not None for cell in cells)
