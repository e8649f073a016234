"""A script that reads a workbook from standard input and prints its sheets as JSON, with every cell as text.

It runs as a process of its own because calamine allocates a sheet's whole rectangle, and aborts if that fails. A file
of two far-apart cells would otherwise kill the worker.
"""

import io
import sys
import zipfile
from datetime import date, time
from typing import Any

import msgspec

TOO_LARGE, PASSWORD, UNREADABLE = 3, 4, 5
MAX_CELL_LENGTH = 500
# How xlsx and ods mark a formula's error, and what to write so that the cell gives the text that it shows.
_ERROR_MARKS = {
    "xl/worksheets/": (b' t="e"', b' t="str"'),
    "content.xml": (b' office:string-value=""', b""),
}


def main(max_cells: int, max_text: int, max_memory: int) -> int:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

    if sys.platform == "linux":
        import resource

        inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
        cap = max_memory if inherited == resource.RLIM_INFINITY else min(max_memory, inherited)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sheets, cells = [], 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_with_errors_as_text(sys.stdin.buffer.read())))
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet, merged = _sheet_and_merges(book, about.name)
                cells += (sheet.end[0] + 1) * (sheet.end[1] + 1) if sheet.end else 0
                if cells > max_cells:
                    return TOO_LARGE
                sheets.append((about.name, _rows(sheet, merged)))
        output = msgspec.json.encode(sheets)
    except MemoryError:
        return TOO_LARGE
    except CalamineError as error:
        if "limit exceeded" in str(error):  # calamine's own cap on a rectangle, which is far above ours
            return TOO_LARGE
        return PASSWORD if isinstance(error, PasswordError) else UNREADABLE
    if len(output) > max_text:
        return TOO_LARGE
    sys.stdout.buffer.write(output)
    return 0


def _with_errors_as_text(data: bytes) -> bytes:
    """calamine gives #REF! as an empty cell, which would pass for a player who was away."""
    if not data.startswith(b"PK"):
        return data
    book, copy = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    marks = {name: pair for name in book.NameToInfo for place, pair in _ERROR_MARKS.items() if name.startswith(place)}
    if not any(mark in book.read(name) for name, (mark, _as_text) in marks.items()):
        return data
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as rewritten:
        for name in book.NameToInfo:
            rewritten.writestr(name, book.read(name).replace(*marks[name]) if name in marks else book.read(name))
    return copy.getvalue()


def _sheet_and_merges(book: Any, name: str) -> tuple[Any, list[Any]]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # ods
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _rows(sheet: Any, merged: list[Any]) -> list[list[str]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    # A date or a name that is merged over several rows belongs to each of them. A figure must count only once.
    for (top, left), (bottom, _right) in merged:
        if top < len(rows) and left < len(rows[top]) and _is_label(rows[top][left]):
            for row in rows[top + 1 : bottom + 1]:
                if any(isinstance(cell, int | float) for cell in row):
                    row[left] = rows[top][left]
    for row in rows:
        row[:] = map(_text, row)
    return rows


def _is_label(cell: object) -> bool:
    return isinstance(cell, date) or (isinstance(cell, str) and not cell.strip("+-＋－− ").isdigit())


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.9f}".rstrip("0").rstrip(".")  # Formulas leave binary noise beyond these places.
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)[:MAX_CELL_LENGTH]


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
