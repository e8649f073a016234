"""A script that reads a workbook from standard input and writes out its sheets, with every cell as text.

It runs as a process of its own because calamine allocates a sheet's whole rectangle, and aborts if that fails. A file
of two far-apart cells would otherwise kill the worker. calamine gives only values, so how the cells look is read here.
"""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from functools import reduce
from typing import Any, Literal
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

import msgspec

TOO_LARGE, PASSWORD = 3, 4
MAX_CELL_LENGTH = 500
NO_VALUE = "#FORMULA!"
# The reds and greens of Excel's fixed palette, and its own formats that have two decimals.
_INDEXED = {2: "FF0000", 10: "FF0000", 16: "800000", 60: "993300", 3: "00FF00", 11: "00FF00", 17: "008000"}
_FORMATS = dict.fromkeys(("2", "4", "7", "8", "39", "40", "43", "44"), "0.00")
_REPEATS_FOLLOWED = 10_000

Place = tuple[int, int]
Mark = Literal["red", "green", "struck", "hidden"]
# A cell's marks, and how many decimals it shows.
Style = tuple[list[Mark], int]


class Worksheet(msgspec.Struct):
    """Rows and columns count from 0."""

    name: str
    rows: list[list[str]] = []
    is_hidden: bool = False
    marks: dict[Mark, set[Place]] = {}
    decimals: dict[Place, int] = {}
    errors: dict[Place, str] = {}
    merges: list[tuple[Place, Place]] = []

    def add(self, place: Place, style: Style, is_hidden: bool) -> None:
        marks, decimals = style
        for mark in [*marks, "hidden"] if is_hidden else marks:
            self.marks.setdefault(mark, set()).add(place)
        if decimals:
            self.decimals[place] = decimals


def index_of(label: str) -> int:
    """From 0, for a column's letters or a row's number."""
    if label.isdigit():
        return int(label) - 1
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, label, 0) - 1


def main(max_cells: int, max_unpacked: int, max_text: int, max_memory: int) -> int:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    if sys.platform == "linux":
        import resource

        inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
        cap = max_memory if inherited == resource.RLIM_INFINITY else min(max_memory, inherited)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    data = sys.stdin.buffer.read()
    archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive and sum(member.file_size for member in archive.infolist()) > max_unpacked:
        return TOO_LARGE
    is_ods = archive is not None and "content.xml" in archive.NameToInfo
    sheets, cells = [], 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        looks = (_ods if is_ods else _xlsx)(archive) if archive else _xls(data)
        styled = {each.name: each for each in looks}
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            values = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
            sheet = styled.get(about.name) or Worksheet(about.name)
            sheets.append(sheet)
            height, width = (max(side) + 1 for side in zip(values.end or (0, 0), *sheet.errors, strict=True))
            cells += height * width
            if cells > max_cells:
                return TOO_LARGE
            sheet.is_hidden = about.visible != SheetVisibleEnum.Visible
            sheet.merges += [] if is_ods else values.merged_cell_ranges
            sheet.rows = [[""] * width for _row in range(height)]
            lines: Any = values.to_python(skip_empty_area=False, preserve_errors=True)
            for row, line in enumerate(lines):
                for column, cell in enumerate(line):
                    if cell != "":
                        sheet.rows[row][column] = _text(cell, sheet.decimals.get((row, column), 0))
            for (row, column), error in sheet.errors.items():
                sheet.rows[row][column] = error
    except PasswordError:
        return PASSWORD
    except CalamineError as error:  # It has its own cap on a rectangle, which is far above ours.
        return TOO_LARGE if "limit exceeded" in str(error) else 1
    output = msgspec.msgpack.encode(sheets)
    if len(output) > max_text:
        return TOO_LARGE
    sys.stdout.buffer.write(output)
    return 0


def _text(cell: object, decimals: int) -> str:
    if isinstance(cell, float):
        whole, _point, part = f"{cell:.9f}".rstrip("0").partition(".")  # Formulas leave binary noise beyond these.
        return f"{whole}.{part.ljust(decimals, '0')}" if part else whole
    return cell.isoformat() if isinstance(cell, date | time) else str(getattr(cell, "value", cell))[:MAX_CELL_LENGTH]


def _style(rgb: str, is_struck: bool, number_format: str) -> Style:
    """Only a format's first section counts: the others are for figures that have their sign already."""
    section = number_format.partition(";")[0].lower()
    red, green, blue = bytes.fromhex(rgb[-6:]) if re.fullmatch("#?[0-9a-fA-F]{6,8}", rgb) else (0, 0, 0)
    marks: list[Mark] = ["struck"] if is_struck else []
    if "[red]" in section or red > 1.8 * max(green, blue, 50):
        marks.append("red")
    elif "[green]" in section or green > 1.3 * max(red, blue, 50):
        marks.append("green")
    decimals = re.search(r"\.(0+)", section)
    return marks, len(decimals[1]) if decimals else 0


def _xlsx(archive: ZipFile) -> Iterator[Worksheet]:
    def part(name: str) -> Element:
        return fromstring(archive.read(name) if name in archive.NameToInfo else "<none/>")

    def style(xf: Element) -> Style:
        font = fonts.get(xf.get("fontId", "0"), xf)
        colour = next((each.attrib for each in font.iterfind("{*}color")), {})
        indexed, themed = _INDEXED.get(int(colour.get("indexed", 0))), theme.get(int(colour.get("theme", 0)))
        is_struck = any(each.get("val") not in ("0", "false") for each in font.iterfind("{*}strike"))
        return _style(colour.get("rgb") or indexed or themed or "", is_struck, formats.get(xf.get("numFmtId", ""), ""))

    book, looks = part("xl/workbook.xml"), part("xl/styles.xml")
    theme = dict(enumerate(each.get("val") for each in part("xl/theme/theme1.xml").iterfind("*/{*}clrScheme/*/*")))
    fonts = {str(number): font for number, font in enumerate(looks.iterfind("{*}fonts/{*}font"))}
    formats = _FORMATS | {each.attrib["numFmtId"]: each.attrib["formatCode"] for each in looks.iterfind("*/{*}numFmt")}
    styles = {str(number): style(xf) for number, xf in enumerate(looks.iterfind("{*}cellXfs/{*}xf"))}
    paths = {each.get("Id"): each.get("Target", "") for each in part("xl/_rels/workbook.xml.rels")}
    for about in map(_attributes, book.iterfind("{*}sheets/{*}sheet")):
        sheet, row, values = Worksheet(about["name"]), -1, {}
        for _event, element in iterparse(archive.open("xl/" + re.sub("^/?(xl/)?", "", paths[about["id"]]))):
            if element.tag.endswith("}row"):
                row, column = int(element.get("r", row + 2)) - 1, -1
                for cell in element:
                    column = index_of(cell.attrib["r"].rstrip("0123456789")) if "r" in cell.attrib else column + 1
                    if len(cell) and (found := styles.get(cell.get("s", "0"))):
                        sheet.add((row, column), found, element.get("hidden") in ("1", "true"))
                    if len(cell) and cell[0].tag.endswith("}f"):
                        is_text = cell.get("t") in ("str", "inlineStr") and len(cell) > 1
                        values[row, column] = "text" if is_text else cell.findtext("{*}v")
                element.clear()
        # Programs that cannot calculate save either no value, or 0 for every formula.
        are_zeros = book.find("{*}calcPr[@fullCalcOnLoad]") is not None and set(values.values()) == {"0"}
        sheet.errors = {place: NO_VALUE for place, value in values.items() if not value or are_zeros}
        yield sheet


def _ods(archive: ZipFile) -> Iterator[Worksheet]:
    fonts: dict[str, tuple[str, bool]] = {}
    sheet, row, defaults = Worksheet(""), 0, list[str]()
    for _event, element in iterparse(archive.open("content.xml")):
        tag = element.tag.rpartition("}")[2]
        about = _attributes(element) if tag in ("style", "table", "table-column", "table-row") else {}
        count = int(about.get("number-columns-repeated", about.get("number-rows-repeated", 1)))
        if tag == "style":
            font = next(map(_attributes, element.iterfind("{*}text-properties")), {})
            fonts[about["name"]] = font.get("color", ""), font.get("text-line-through-style", "none") != "none"
        elif tag == "table-column":
            defaults += [about.get("default-cell-style-name", "")] * min(count, _REPEATS_FOLLOWED)
        elif tag == "table-row":
            for each in range(row, row + min(count, _REPEATS_FOLLOWED)) if any(map(len, element)) else ():
                _ods_row(element, each, sheet, fonts, defaults)
            row += count
            element.clear()
        elif tag == "table":
            yield msgspec.structs.replace(sheet, name=about.get("name", ""))
            sheet, row, defaults = Worksheet(""), 0, []


def _ods_row(cells: Element, row: int, sheet: Worksheet, fonts: dict[str, tuple[str, bool]], usual: list[str]) -> None:
    end, is_hidden = 0, _attributes(cells).get("visibility", "visible") != "visible"
    for cell in cells:
        about, shown = _attributes(cell), "".join(text for each in cell.iterfind("{*}p") for text in each.itertext())
        start, end = end, end + int(about.get("number-columns-repeated", 1))
        is_error = any(name.endswith("value-type") and kind == "error" for name, kind in cell.attrib.items())
        for column in range(start, min(end, _REPEATS_FOLLOWED)) if shown or "formula" in about else ():
            if is_error or (shown and about.get("string-value") == ""):
                sheet.errors[row, column] = shown if shown.startswith(("#", "Err:")) else "#ERROR!"
            elif not shown and not len(cell) and "value-type" not in about:
                sheet.errors[row, column] = NO_VALUE
            rgb, is_struck = fonts.get(about.get("style-name") or "".join(usual[column : column + 1]), ("", False))
            sheet.add((row, column), _style(rgb, is_struck, re.sub(r"\d", "0", shown)), is_hidden)
        if "number-rows-spanned" in about:
            sheet.merges.append(((row, start), (row + int(about["number-rows-spanned"]) - 1, start)))


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _xls(data: bytes) -> Iterator[Worksheet]:
    import xlrd

    # xlrd refuses some files that calamine reads. Their unsigned figures then balance in no way, and are asked about.
    with suppress(Exception):
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        styles = []
        for xf in book.xf_list:
            font, number_format = book.font_list[xf.font_index], book.format_map[xf.format_key].format_str or ""
            rgb = bytes(book.colour_map.get(font.colour_index) or ()).hex()
            styles.append(_style(rgb, font.struck_out, number_format))
        for found in book.sheets():
            sheet, hidden = Worksheet(found.name), {row for row, info in found.rowinfo_map.items() if info.hidden}
            for row, cells in enumerate(found.get_rows()):
                for column in (at for at, cell in enumerate(cells) if cell.value != ""):
                    sheet.add((row, column), styles[cells[column].xf_index], row in hidden)
            yield sheet


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
