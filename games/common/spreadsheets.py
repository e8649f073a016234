"""Writing CSV and xlsx, a row at a time."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, count, islice
from typing import Literal

from django.http import StreamingHttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header

Cell = str | int | float | bool | date | datetime | None
Format = Literal["csv", "xlsx"]

MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
CHUNK_BYTES = 64 * 1024

# Excel's limits.
MAX_ROWS = 1_048_576
MAX_CELL_LENGTH = 32_767
MAX_TITLE_LENGTH = 31
MAX_EXACT_NUMBER = 10**15 - 1
# Excel shows earlier days wrongly, since it takes 1900 for a leap year.
FIRST_DAY = date(1900, 3, 1)
# Wide enough that a time does not show as ####.
COLUMN_WIDTH = 20

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_A_TITLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff\\/?*\[\]:']")
_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\\/:*?"<>|]')


@dataclass(frozen=True)
class Sheet:
    """`rows` is read once, as it is written. A datetime is written as its own zone's clock shows it."""

    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def spreadsheet_chunks(sheet: Sheet, format: Format) -> Iterator[bytes]:
    return _csv(sheet) if format == "csv" else _xlsx(sheet)


def spreadsheet_response(sheet: Sheet, format: Format, name: str) -> StreamingHttpResponse:
    language = translation.get_language()

    def chunks() -> Iterator[bytes]:
        # The rows are made after the view has returned.
        with translation.override(language):
            yield from spreadsheet_chunks(sheet, format)

    media_type = MEDIA_TYPES[format] + ("; charset=utf-8" if format == "csv" else "")
    headers = {"Content-Disposition": attachment(f"{name}.{format}")}
    return StreamingHttpResponse(chunks(), content_type=media_type, headers=headers)


def attachment(filename: str) -> str:
    """A Content-Disposition for any text, made safe as a file's name."""
    stem, dot, extension = _NOT_IN_A_FILE_NAME.sub("_", filename).rpartition(".")
    name = (stem[:70] + dot + extension[:70]).strip(". ") or "download"
    return str(content_disposition_header(True, name))


def _csv(sheet: Sheet) -> Iterator[bytes]:
    text = io.StringIO()
    text.write("\ufeff")  # Without the mark, Excel and WPS read the file in the system's code page.
    writer = csv.writer(text)
    for row in chain([sheet.header], sheet.rows):
        writer.writerow(map(_csv_cell, row))
        if text.tell() >= CHUNK_BYTES:
            yield text.getvalue().encode(errors="replace")
            text.seek(0)
            text.truncate()
    yield text.getvalue().encode(errors="replace")


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) else cell
    if isinstance(cell, datetime):
        return cell.replace(tzinfo=None).isoformat(" ", "seconds")
    return str(cell).upper() if isinstance(cell, bool) else cell


def _xlsx(sheet: Sheet) -> Iterator[bytes]:
    """The rows go through temporary files, so memory stays flat but nothing is sent until the last is written."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def written(cell: Cell) -> object:
        if not isinstance(value := _xlsx_value(cell), str) or not value.startswith(("=", "#")):
            return value
        text = WriteOnlyCell(page, value)
        text.data_type = "s"  # or openpyxl would take it for a formula or an error
        return text

    book, rows = Workbook(write_only=True), iter(sheet.rows)
    carried: list[Sequence[Cell]] = []
    with tempfile.TemporaryFile() as file:
        try:
            for number in count(1):
                page = book.create_sheet(_title(sheet.title, number))
                page.freeze_panes = "A2"
                for column in range(1, len(sheet.header) + 1):
                    page.column_dimensions[get_column_letter(column)].width = COLUMN_WIDTH
                for row in islice(chain([sheet.header], carried, rows), MAX_ROWS):
                    page.append([written(cell) for cell in row])
                if not (carried := list(islice(rows, 1))):
                    break
        finally:
            book.save(file)  # Saving is also what removes openpyxl's temporary files.
        file.seek(0)
        yield from iter(lambda: file.read(CHUNK_BYTES), b"")


def _title(title: str, number: int) -> str:
    suffix = f" ({number})" if number > 1 else ""
    return (_NOT_IN_A_TITLE.sub(" ", title).strip() or "Sheet")[: MAX_TITLE_LENGTH - len(suffix)] + suffix


def _xlsx_value(cell: Cell) -> Cell:
    """What Excel cannot hold exactly as a number or a date becomes text."""
    if isinstance(cell, datetime):
        cell = cell.replace(tzinfo=None)
    if cell is None or (isinstance(cell, int | float) and abs(cell) <= MAX_EXACT_NUMBER):
        return cell
    if isinstance(cell, date) and cell.toordinal() >= FIRST_DAY.toordinal():
        return cell
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(cell)[:MAX_CELL_LENGTH])
