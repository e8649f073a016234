"""Finding the tables in a grid: each header with the rows under it, and what kind of cells each column holds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, zip_longest

from replays.imports.sheets.cells import figure_in, fold, is_absent, is_error, plain
from replays.imports.sheets.dates import date_in, time_in
from replays.imports.sheets.grids import MAX_COLUMNS, Grid
from replays.imports.sheets.headings import Topic, is_numbered_game, is_seat, says_exhausted, topic_of

Line = tuple[int, list[str]]

# How far below a header its first figures may be, and how many rows a guess about the layout looks at.
_LOOKAHEAD, SAMPLE_ROWS = 8, 500
_MOST_SIDE_BY_SIDE = 12
_UNNAMED = re.compile(r"unnamed: \d+|(?:column|列) ?\d+")


class Kind(Enum):
    EMPTY = auto()
    FIGURE = auto()
    DATE = auto()
    TIME = auto()
    TEXT = auto()


@dataclass(frozen=True, eq=False)
class Column:
    """Under a header of two rows, `heading` joins both and `label` is the lower."""

    index: int
    heading: str
    label: str
    topic: Topic | None
    kind: Kind
    values: Counter[str]

    def cell(self, cells: Sequence[str]) -> str:
        return cells[self.index] if self.index < len(cells) else ""


@dataclass(frozen=True)
class Table:
    """`title` is the text above the header."""

    grid: Grid
    title: str
    header_row: int
    columns: list[Column]
    lines: list[Line]

    @property
    def has_dates(self) -> bool:
        return any(column.kind is Kind.DATE for column in self.columns)

    def heading_cell(self, column: Column) -> str:
        return self.grid.cell_name(self.header_row, column.index)


def upright(grid: Grid) -> Grid:
    """A sheet with a row for each player and a column for each date or game is turned, to be read as a wide one."""
    for place, (_number, cells) in enumerate(grid.rows[:_LOOKAHEAD]):
        games = [index for index, cell in enumerate(cells) if date_in(cell) or is_numbered_game(cell)]
        if _count_figures(cells):
            break
        below = [cells for _number, cells in grid.rows[place + 1 : place + 1 + _LOOKAHEAD]]
        has_figures = any(map(_count_figures, below)) and not any(date_in(cell) for row in below for cell in row)
        if len(games) > 1 and has_figures and any(map(_is_name, below[0][: games[0]])):
            return _turned(grid, place, games[0])
    return grid


def find_tables(grid: Grid) -> Iterator[Table]:
    """A sheet may have a table for each month, one under another. A header that is only repeated starts none."""
    rows = list(_dates_above_names(grid.rows))
    starts: list[int] = []
    repeats = set()
    for place, (_number, cells) in enumerate(rows):
        if starts and list(map(fold, cells)) == list(map(fold, rows[starts[-1]][1])):
            repeats.add(place)
        elif _is_header(rows, place) and (not starts or _starts_another(rows, place, starts[-1])):
            starts.append(place)
    if not starts:
        yield _table(grid, "", 1, [], [], rows)
        return
    tops = [_top(rows, start, floor) for floor, start in pairwise([-1, *starts])]
    if len(above := rows[: tops[0]]) > 1 and all(_count_figures(cells) > 2 for _number, cells in above):
        yield _table(grid, "", 1, [], [], above)
    for top, start, end in zip(tops, starts, [*tops[1:], len(rows)], strict=True):
        titles = rows[top:start] if top != tops[0] else rows[:start]
        labels = [plain(cell) for cell in rows[start][1]]
        headings = _joined(titles[-1][1], labels) if titles else labels
        title = "\n".join(" ".join(cells) for _number, cells in titles[-_LOOKAHEAD:])
        lines = [rows[place] for place in range(start + 1, end) if place not in repeats]
        for left, right in _side_by_side(headings, lines):
            own = [(number, _between(cells, left, right)) for number, cells in lines] if right else lines
            names = [_between(each, left, right) if right else each for each in (headings, labels)]
            yield _table(grid, title, rows[start][0], names[0], names[1], own)


def _dates_above_names(rows: Sequence[Line]) -> Iterator[Line]:
    """An evening's table may have its date in the corner, beside the names. It is read as a title."""
    for (number, cells), (_next, below) in pairwise([*rows, (0, [])]):
        if not _count_figures(cells) and (day := next(filter(None, cells), "")) and date_in(day):
            names = ["" if cell is day else cell for cell in cells]
            over = [name for name, cell in zip(names, below, strict=False) if name and figure_in(cell) is not None]
            if len(set(over)) > 2 and _is_words(names) and not any(map(date_in, below)):
                yield from ((number, [day]), (number, names))
                continue
        yield number, cells


def _side_by_side(headings: Sequence[str], lines: Sequence[Line]) -> list[tuple[int, int]]:
    """The columns of each table under one header, which has its own dates. (0, 0) if there is only one."""
    first = next((heading for heading in headings if topic_of(heading) is Topic.DATE), None)
    lefts = [index for index, heading in enumerate(headings) if heading == first]
    spans = list(pairwise([*lefts, len(headings)]))
    if not 1 < len(spans) <= _MOST_SIDE_BY_SIDE or any(right - left < 3 for left, right in spans):
        return [(0, 0)]
    dates = [[cells[left] for left in lefts if left < len(cells) and date_in(cells[left])] for _row, cells in lines]
    return spans if any(dates) and all(len(set(row)) == len(row) for row in dates) else [(0, 0)]


def _between(cells: Sequence[str], left: int, right: int) -> list[str]:
    return [""] * left + list(cells[left:right])


def _is_name(cell: str) -> bool:
    return not is_absent(cell) and figure_in(cell) is None


def _turned(grid: Grid, header: int, first_game: int) -> Grid:
    """Keeps every row and column in its place, so that cells are still named as the user sees them."""
    top, rows = grid.rows[header][0], dict(grid.rows[header:])
    if max(rows) > MAX_COLUMNS:
        return grid
    names = max(index for index in range(first_game) if _is_name((grid.rows[header + 1][1] + [""] * first_game)[index]))
    columns = zip_longest(*(rows.get(number, ()) for number in range(1, max(rows) + 1)), fillvalue="")
    turned = [(index + 1, list(cells)) for index, cells in enumerate(columns) if index == names or index >= first_game]
    turned[0][1][top - 1] = "date" if date_in(rows[top][first_game]) else "game"
    title = [(0, [" ".join(cell for _number, cells in grid.rows[:header] for cell in cells)])]
    return Grid(grid.name, [line for line in title + turned if any(line[1])], is_turned=True)


def _is_header(rows: Sequence[Line], place: int) -> bool:
    """A row of words that stands over the figures of the next row."""
    cells = rows[place][1]
    if not _is_words(cells):
        return False
    for _number, below in rows[place + 1 : place + 1 + _LOOKAHEAD]:
        if _is_words(below) and 2 * _count_filled(below) > _count_filled(cells):
            return False
        if figures := [index for index, cell in enumerate(below) if figure_in(cell) is not None]:
            covered = sum(index < len(cells) and bool(cells[index]) for index in figures)
            has_names = sum(map(is_seat, cells)) > 2 and _count_filled(below) > len(figures) + 2
            return has_names or (covered > 0 and 2 * covered >= len(figures))
    return False


def _is_words(cells: Sequence[str]) -> bool:
    figures = [cell for cell in cells if figure_in(cell) is not None]
    # Places may be headed 1, 2, 3, 4.
    if figures and not (set(figures) == set("1234") and any(topic_of(cell) for cell in cells)):
        return False
    words = [cell for cell in cells if not is_absent(cell) and not says_exhausted(cell)]
    return len(words) > 1 and 2 * sum(map(is_error, words)) < len(words) and not any(date_in(cell) for cell in words)


def _starts_another(rows: Sequence[Line], place: int, previous: int) -> bool:
    """As opposed to a remark, or a row that has words where its figures should be."""
    words, before = ({fold(cell) for cell in rows[each][1] if cell} for each in (place, previous))
    is_set_apart = rows[place][0] > rows[place - 1][0] + 1 or _count_filled(rows[place - 1][1]) == 1
    return len(words) > 2 and (bool(words & before) or is_set_apart or len(words) > len(before))


def _top(rows: Sequence[Line], start: int, floor: int) -> int:
    """Where the titles directly above a header begin."""
    while start - 1 > floor and (_count_filled(rows[start - 1][1]) == 1 or _is_words(rows[start - 1][1])):
        start -= 1
    return start


def _joined(upper: Sequence[str], lower: list[str]) -> list[str]:
    """The headings, with the row above if that is part of the header: a name merged over its place and score."""
    if _count_filled(upper) < 2 or not _is_words(upper):
        return lower
    pairs = [(plain(above), below) for above, below in zip_longest(upper, lower, fillvalue="")]
    labels = [label for label in lower if label]
    if all(above and is_seat(below) for above, below in pairs if below and not topic_of(below)) and any(
        map(is_seat, labels)
    ):
        return [above or below for above, below in pairs]
    if len(set(labels)) == len(labels):
        return [below or above for above, below in pairs]
    joined, group, repeated = [], "", {label for label, count in Counter(labels).items() if count > 1}
    for above, below in pairs:
        group = above or group
        joined.append(f"{group} {below}".strip() if below in repeated else below or above)
    return joined


def _table(grid: Grid, title: str, row: int, headings: list[str], labels: list[str], lines: list[Line]) -> Table:
    counts = [Counter(cells) for cells in zip_longest(*(cells for _number, cells in lines), fillvalue="")]
    columns = []
    for index in range(max(len(counts), len(headings))):
        heading = headings[index] if index < len(headings) and not _UNNAMED.fullmatch(fold(headings[index])) else ""
        label = labels[index] if heading and index < len(labels) and labels[index] else heading
        cells = counts[index] if index < len(counts) else Counter()
        values = Counter({cell: count for cell, count in cells.items() if not is_absent(cell)})
        topic = topic_of(heading)
        columns.append(Column(index, heading, label, topic, _kind(values, topic), values))
    return Table(grid, title, row, columns, lines)


def _kind(values: Counter[str], topic: Topic | None) -> Kind:
    kinds: Counter[Kind] = Counter()
    for cell, count in values.most_common(SAMPLE_ROWS):
        if topic is Topic.DATE and date_in(cell, expected=True):
            kinds[Kind.DATE] += count
        elif figure_in(cell) is not None:
            kinds[Kind.FIGURE] += count
        elif is_error(cell):
            continue
        elif not says_exhausted(cell):
            kinds[Kind.DATE if date_in(cell) else Kind.TIME if time_in(cell) else Kind.TEXT] += count
    if topic is Topic.DATE and kinds[Kind.DATE]:
        return Kind.DATE
    return max(Kind, key=lambda kind: kinds[kind])


def _count_filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _count_figures(cells: Sequence[str]) -> int:
    return sum(figure_in(cell) is not None for cell in cells)
