"""A spreadsheet file as grids of text: one for delimited text, and one for each sheet of a workbook."""

import csv
import io
import re
import subprocess
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import islice, zip_longest
from typing import IO

import msgspec
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from xlrd.book import colname

from games.common.encodings import to_utf8
from games.common.problems import BadRequest, TooLarge
from games.common.unpacking import OLE, ZIP
from replays.imports.sheets import workbook
from replays.imports.sheets.cells import figure_in, quoted
from replays.imports.sheets.chats import message_in
from replays.imports.sheets.dates import date_in
from replays.imports.sheets.mapping import PLAYERS, Answer, Direction, Question, Undecided

MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 32 << 20, 128 << 20
MAX_CELLS, MAX_ROWS, MAX_COLUMNS = 3_000_000, 250_000, 1000
# The lines of a table by which it is judged.
SAMPLE_ROWS = 200
WORKBOOK_MEMORY, WORKBOOK_SECONDS = 768 << 20, 120
ENCODINGS = {"gb18030": "简体中文 (GBK)", "big5": "繁體中文 (Big5)", "cp932": "日本語 (Shift JIS)", "cp1252": "Western"}

_DELIMITERS = "\t;,|， "
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_RULED_LINE = re.compile(r"[-=_:+*| ]{3,}")

Line = tuple[int, list[str]]


@dataclass(frozen=True, eq=False)
class Grid:
    """`lines` has each row that is not empty, with its number. A row ends at its last cell that is not empty."""

    name: str
    lines: list[Line]
    is_hidden: bool = False
    marks: dict[workbook.Mark, set[workbook.Place]] = field(default_factory=dict)
    # With "across", its lines are the columns of the sheet.
    direction: Direction = "down"

    def facing(self, direction: Direction) -> "Grid":
        return self if direction == self.direction else self._turned

    @cached_property
    def _turned(self) -> "Grid":
        rows = dict(self.between(1, MAX_COLUMNS))
        columns = zip_longest(*(rows.get(row, ()) for row in range(1, max(rows, default=0) + 1)), fillvalue="")
        return replace(self, lines=list(_filled(map(list, columns))), direction="across")

    def between(self, first: int, last: int | None) -> list[Line]:
        end = None if last is None else bisect_left(self.lines, (last + 1,))
        return self.lines[bisect_left(self.lines, (first,)) : end]

    def cells_of(self, line: int) -> list[str]:
        return dict(self.between(line, line)).get(line, [])

    def is_marked(self, mark: workbook.Mark, line: int, index: int) -> bool:
        return self._place(line, index) in self.marks.get(mark, ())

    def cell_name(self, line: int, index: int) -> str:
        row, column = self._place(line, index)
        return f"{self.name}{self.name and '!'}{colname(column)}{row + 1}"

    def label(self, index: int) -> str:
        return str(index + 1) if self.direction == "across" else colname(index)

    def _place(self, line: int, index: int) -> workbook.Place:
        return (index, line - 1) if self.direction == "across" else (line - 1, index)


def grid_named(grids: Sequence[Grid], name: str) -> Grid:
    if found := next((grid for grid in grids if grid.name == name), None):
        return found
    detail = _("The mapping is for a sheet named “%(name)s”, which the file does not have.")
    raise BadRequest("unknown_sheet", detail % {"name": quoted(name)})


def line_name(line: int, direction: Direction) -> str:
    return _("Column %s") % colname(line - 1) if direction == "across" else _("Row %d") % line


def cell_at(cells: Sequence[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""


def digest_of(value: object) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()[:16]


def read_grids(stream: IO[bytes], encoding: str = "") -> list[Grid]:
    """Raises a Problem if the file is too large or cannot be opened."""
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise _too_large()
    if data.startswith((OLE, *ZIP)):
        grids = [Grid(each.name, list(_filled(_unmerged(each))), each.is_hidden, each.marks) for each in _sheets(data)]
    else:
        grids = [Grid("", list(islice(_filled(_delimited(_text(data, encoding))), MAX_ROWS + 1)))]
    # Short rows are read as if they were as long as the longest.
    rows = size = widest = 0
    for grid in grids:
        width = max((len(cells) for _row, cells in grid.lines), default=0)
        rows += len(grid.lines)
        size += len(grid.lines) * width
        widest = max(widest, width)
    if size > MAX_CELLS or rows > MAX_ROWS or widest > MAX_COLUMNS:
        raise _too_large()
    return grids


def _filled(rows: Iterable[list[str]]) -> Iterator[Line]:
    for number, row in enumerate(rows, 1):
        cells = [cell and sys.intern(cell.strip()[: workbook.MAX_CELL_LENGTH]) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if not all(not cell or _RULED_LINE.fullmatch(cell) for cell in cells):
            yield number, cells


def _sheets(data: bytes) -> list[workbook.Worksheet]:
    limits = map(str, (MAX_CELLS, MAX_UNPACKED_BYTES, 2 * MAX_FILE_BYTES, WORKBOOK_MEMORY))
    command = [sys.executable, "-P", workbook.__file__, *limits]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=WORKBOOK_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise _too_large() from error
    if done.returncode == workbook.TOO_LARGE or re.search(b"memory allocation|MemoryError", done.stderr):
        raise _too_large()
    if done.returncode == workbook.PASSWORD:
        raise BadRequest("unsupported_file", _("This workbook has a password. Save a copy without one."))
    if done.returncode:
        detail = _("This is not a workbook, or it is damaged. Save it again as xlsx or CSV.")
        raise BadRequest("unsupported_file", detail)
    return msgspec.msgpack.decode(done.stdout, type=list[workbook.Worksheet])


def _unmerged(sheet: workbook.Worksheet) -> list[list[str]]:
    """A date or a name that is merged over several rows belongs to each of them. A figure must count only once."""
    for (top, left), (bottom, _right) in sheet.merges:
        for cells in sheet.rows[top + 1 : bottom + 1]:
            label = cell_at(sheet.rows[top], left)
            if label and figure_in(label) is None and any(figure_in(cell) is not None for cell in cells):
                cells[left] = label
    return sheet.rows


def _text(data: bytes, encoding: str) -> str:
    utf8 = to_utf8(data, encoding)
    if not encoding and len(_CONTROL.findall(utf8, 0, 1000)) > 3:
        raise BadRequest("unsupported_file", _("This is neither a spreadsheet nor a file of records."))
    try:
        return utf8.decode().replace("\x1a", "")
    except UnicodeDecodeError as error:
        message = _("Row %(row)d has characters that cannot be read. Which encoding was the file saved in?")
        message %= {"row": utf8.count(b"\n", 0, error.start) + 1}
        raise Undecided(Question("encoding", message, [Answer(*pair) for pair in ENCODINGS.items()])) from None


def _delimited(text: str) -> Iterator[list[str]]:
    # csv.Sniffer is misled by titles and by decimal commas. The right delimiter leaves the most figures and dates.
    sample = text[:20_000]
    delimiter = max(_DELIMITERS, key=lambda candidate: _readable_cells(sample, candidate))
    if _is_chat(sample, delimiter):
        yield from ([line] for line in io.StringIO(text, newline=None))
        return
    if text.count(delimiter) + text.count("\n") > MAX_CELLS:
        raise _too_large()
    number = 0
    try:
        for row in _split(text, delimiter):
            # An unclosed quotation mark would swallow the rows after it.
            if any("\n" in cell and _readable_cells(cell.partition("\n")[2], delimiter) > 1 for cell in row):
                raise csv.Error
            number += 1
            yield row
    except csv.Error as error:
        detail = _("Row %(row)d has a quotation mark that is never closed, or a cell that is far too long.")
        raise BadRequest("unreadable_sheet", detail % {"row": number + 1}) from error


def _is_chat(text: str, delimiter: str) -> bool:
    """Whether more can be read in it as talk than as cells."""
    talk = [message_in(line) for line in text.splitlines() if not re.search(r'[\t|]|^[^ ]*\d"?[,;]', line)]
    cells = _readable_cells(text, delimiter)
    if re.search(r"(?:[+＋赢输]|won) ?\d", text):
        cells -= sum(bool(line.date) for line in talk)
    return sum(len(line.scores) for line in talk) >= max(PLAYERS.start, cells)


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    if delimiter == "，":  # Typed text mixes the two commas.
        text, delimiter = text.replace("，", ","), ","
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def _readable_cells(text: str, delimiter: str) -> int:
    rows = (row for row in _split(text, delimiter) if len(row) > 1)
    return sum(figure_in(cell) is not None or date_in(cell) is not None for row in rows for cell in row)


def _too_large() -> TooLarge:
    detail = _(
        "This spreadsheet is too large. The limits are %(file)d MB (%(unpacked)d MB unpacked), %(rows)s rows, "
        "%(columns)s columns and %(cells)s cells, counting the empty ones between them. "
        "Split it, or delete stray cells."
    )
    sizes = {"file": MAX_FILE_BYTES >> 20, "unpacked": MAX_UNPACKED_BYTES >> 20}
    counts = {"rows": f"{MAX_ROWS:,}", "columns": f"{MAX_COLUMNS:,}", "cells": f"{MAX_CELLS:,}"}
    return TooLarge("too_large", detail % (sizes | counts))
