"""Writing CSV and xlsx, a row at a time."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import chain, islice
from typing import Literal
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from django.http import StreamingHttpResponse
from django.utils import translation

# The parts of an xlsx file (ECMA-376) that do not depend on its rows.


_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml"

# Places in `cellXfs` below.
DATE_STYLE, TIME_STYLE = 1, 2
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="2">
<numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/>
</numFmts>
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""

SHEET_END = b"</sheetData></worksheet>"


def sheet_path(number: int) -> str:
    return f"xl/worksheets/sheet{number}.xml"


def sheet_start(columns: int) -> bytes:
    """The header stays in view, and columns are wide enough that a time does not show as ####."""
    return (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols><col min="1" max="{columns}" width="20" customWidth="1"/></cols><sheetData>'
    ).encode()


def around_sheets(titles: Sequence[str]) -> dict[str, str]:
    """Every part but the sheets themselves, by path."""
    paths = [sheet_path(number) for number in range(1, len(titles) + 1)]
    kinds = {"xl/workbook.xml": "sheet.main", "xl/styles.xml": "styles", **dict.fromkeys(paths, "worksheet")}
    types = "".join(f'<Override PartName="/{path}" ContentType="{_MEDIA}.{kind}+xml"/>' for path, kind in kinds.items())
    sheets = "".join(
        f'<sheet name={quoteattr(title)} sheetId="{number}" r:id="rId{number}"/>'
        for number, title in enumerate(titles, 1)
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(
            [*(("worksheet", path.removeprefix("xl/")) for path in paths), ("styles", "styles.xml")]
        ),
        "xl/styles.xml": _STYLES,
    }
    return {path: _DECLARATION + content for path, content in parts.items()}


def _relationships(targets: Sequence[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'


# CSV and xlsx, written a row at a time.
#
# would time out waiting for its first.


Cell = str | int | float | bool | date | datetime | None
Format = Literal["csv", "xlsx"]

MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
CHUNK_BYTES = 64 * 1024

# Excel's limits. A larger sheet would need Zip64, which not every spreadsheet program opens.
MAX_ROWS = 1_048_576
MAX_SHEET_BYTES = 2_000_000_000
MAX_CELL_LENGTH = 32_767
MAX_TITLE_LENGTH = 31
MAX_EXACT_NUMBER = 10**15 - 1
# Days count from here, and are right only after the 29 February 1900 that Excel believes in.
EPOCH, FIRST_DAY = datetime(1899, 12, 30), date(1900, 3, 1)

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
    """A Content-Disposition (RFC 6266) for any text, with a plain name for clients that read no other."""
    stem, dot, extension = _NOT_IN_A_FILE_NAME.sub("_", filename).rpartition(".")
    name = (stem[:70] + dot + extension[:70]).strip(". ") or "download"
    plain = re.sub(r"[^A-Za-z0-9._-]+", "_", name)
    return f'attachment; filename="{plain}"' + ("" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}")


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


class _Outlet(io.RawIOBase):
    """Holds what the zip writer has written until it is sent."""

    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.waiting += data
        return len(data)

    def take(self) -> bytes:
        data, self.waiting = bytes(self.waiting), bytearray()
        return data


def _xlsx(sheet: Sheet) -> Iterator[bytes]:
    outlet, rows, titles = _Outlet(), map(_xlsx_row, sheet.rows), list[str]()
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as book:
        carried: list[bytes] = []
        while carried or not titles:
            titles.append(_title(sheet.title, len(titles) + 1))
            with book.open(sheet_path(len(titles)), "w") as part:
                size = part.write(sheet_start(len(sheet.header)) + _xlsx_row(sheet.header))
                for row in islice(chain(carried, rows), MAX_ROWS - 1):
                    size += part.write(row)
                    if len(outlet.waiting) >= CHUNK_BYTES:
                        yield outlet.take()
                    if size >= MAX_SHEET_BYTES:
                        break
                part.write(SHEET_END)
            carried = list(islice(rows, 1))
        for path, content in around_sheets(titles).items():
            book.writestr(path, content)
    yield outlet.take()


def _title(title: str, number: int) -> str:
    suffix = f" ({number})" if number > 1 else ""
    return (_NOT_IN_A_TITLE.sub(" ", title).strip() or "Sheet")[: MAX_TITLE_LENGTH - len(suffix)] + suffix


def _xlsx_row(row: Sequence[Cell]) -> bytes:
    return f"<row>{''.join(map(_xlsx_cell, row))}</row>".encode()


def _xlsx_cell(cell: Cell) -> str:
    if cell is None:
        return "<c/>"
    if isinstance(cell, bool):
        return f'<c t="b"><v>{cell:d}</v></c>'
    if isinstance(cell, int | float) and abs(cell) <= MAX_EXACT_NUMBER:
        return f"<c><v>{cell}</v></c>"
    if isinstance(cell, date):
        timed = isinstance(cell, datetime)
        moment = cell.replace(tzinfo=None) if isinstance(cell, datetime) else datetime.combine(cell, time.min)
        if moment.date() >= FIRST_DAY:
            style = TIME_STYLE if timed else DATE_STYLE
            return f'<c s="{style}"><v>{(moment - EPOCH) / timedelta(days=1)}</v></c>'
    # An inline string is never read as a formula.
    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(cell)[:MAX_CELL_LENGTH])
    return f'<c t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'
