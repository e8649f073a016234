"""A script that reads a workbook from standard input and prints its sheets as JSON, with every cell as text.

It runs as a process of its own because calamine allocates a sheet's whole rectangle, and aborts if that fails. A file
of two far-apart cells would otherwise kill the worker. calamine gives only values, so how the cells look is read here.
"""

import io
import re
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse

import msgspec

TOO_LARGE, PASSWORD, UNREADABLE = 3, 4, 5
MAX_CELL_LENGTH = 500
NO_VALUE = "#FORMULA!"
# The reds and greens of Excel's fixed palette, and of its default theme.
_INDEXED = {2: "FF0000", 10: "FF0000", 16: "800000", 60: "993300", 3: "00FF00", 11: "00FF00", 17: "008000"}
_THEMED = {5: "C0504D", 9: "70AD47"}
_REPEATS_FOLLOWED = 10_000

Place = tuple[int, int]


class Worksheet(msgspec.Struct):
    """Rows and columns count from 0."""

    name: str
    rows: list[list[str]]
    is_hidden: bool = False
    hidden_rows: list[int] = []
    colours: list[tuple[int, int, str]] = []


class Style(NamedTuple):
    colour: str = ""
    decimals: int = 0


@dataclass
class Looks:
    """What a person sees of a sheet beyond its values."""

    styles: dict[Place, Style] = field(default_factory=dict)
    errors: dict[Place, str] = field(default_factory=dict)
    hidden_rows: list[int] = field(default_factory=list)
    merges: list[tuple[Place, Place]] = field(default_factory=list)


def main(max_cells: int, max_text: int, max_memory: int) -> int:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    if sys.platform == "linux":
        import resource

        inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
        cap = max_memory if inherited == resource.RLIM_INFINITY else min(max_memory, inherited)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sheets, cells, data = [], 0, sys.stdin.buffer.read()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        is_ods = archive is not None and "content.xml" in archive.NameToInfo
        looks = defaultdict(Looks, (_ods if is_ods else _xlsx)(archive) if archive else _xls(data))
        for about in (each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
            sheet, look = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods), looks[about.name]
            corners = [sheet.end or (0, 0), *look.errors]
            height, width = (max(side) + 1 for side in zip(*corners, strict=True))
            if (cells := cells + height * width) > max_cells:
                return TOO_LARGE
            look.merges += [] if is_ods else sheet.merged_cell_ranges
            rows = _rows(sheet.to_python(skip_empty_area=False, preserve_errors=True), look, height, width)
            colours = [(*place, style.colour) for place, style in look.styles.items() if style.colour]
            sheets.append(
                Worksheet(about.name, rows, about.visible != SheetVisibleEnum.Visible, look.hidden_rows, colours)
            )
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


def _rows(rows: list[list[Any]], look: Looks, height: int, width: int) -> list[list[str]]:
    rows = [row + [""] * (width - len(row)) for row in rows + [[]] * (height - len(rows))]
    for (row, column), error in look.errors.items():
        rows[row][column] = error
    for (row, column), style in look.styles.items():
        if row < height and column < width and isinstance(cell := rows[row][column], float) and cell % 1:
            whole, _point, part = _text(cell).partition(".")
            rows[row][column] = f"{whole}.{part.ljust(style.decimals, '0')}".rstrip(".")
    # A date or a name that is merged over several rows belongs to each of them. A figure must count only once.
    for (top, left), (bottom, _right) in look.merges:
        if top < height and left < width and _is_label(rows[top][left]):
            for cells in rows[top + 1 : bottom + 1]:
                if any(isinstance(cell, int | float) or _is_figure(cell) for cell in cells):
                    cells[left] = rows[top][left]
    return [list(map(_text, row)) for row in rows]


def _is_label(cell: object) -> bool:
    return isinstance(cell, date) or (isinstance(cell, str) and not _is_figure(cell))


def _is_figure(cell: object) -> bool:
    return isinstance(cell, str) and cell.strip("+-＋－− ").replace(".", "", 1).isdigit()


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.9f}".rstrip("0").rstrip(".")  # Formulas leave binary noise beyond these places.
    return cell.isoformat() if isinstance(cell, date | time) else str(getattr(cell, "value", cell))[:MAX_CELL_LENGTH]


def _style(rgb: str, number_format: str) -> Style:
    """Only a format's first section counts: the others are for figures that have their sign already."""
    section = number_format.partition(";")[0].lower()
    red, green, blue = bytes.fromhex(rgb[-6:]) if re.fullmatch("#?[0-9a-fA-F]{6,8}", rgb) else (0, 0, 0)
    is_red = "[red]" in section or red > 1.8 * max(green, blue, 50)
    is_green = "[green]" in section or green > 1.3 * max(red, blue, 50)
    decimals = re.search(r"\.(0+)", section)
    return Style("red" if is_red else "green" if is_green else "", len(decimals[1]) if decimals else 0)


def _xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, Looks]]:
    from openpyxl.styles.numbers import BUILTIN_FORMATS
    from openpyxl.utils.cell import coordinate_to_tuple

    def part(name: str) -> Element:
        return fromstring(archive.read(name) if name in archive.NameToInfo else "<none/>")

    def rgb(font: Element) -> str:
        colour = next((each.attrib for each in font.iterfind("{*}color")), {})
        indexed, themed = _INDEXED.get(int(colour.get("indexed", 0))), _THEMED.get(int(colour.get("theme", 0)))
        return colour.get("rgb") or indexed or themed or ""

    book, sheet_styles = part("xl/workbook.xml"), part("xl/styles.xml")
    fonts = dict(enumerate(map(rgb, sheet_styles.iterfind("{*}fonts/{*}font"))))
    own = sheet_styles.iterfind("{*}numFmts/{*}numFmt")
    formats = BUILTIN_FORMATS | {int(each.attrib["numFmtId"]): each.get("formatCode", "") for each in own}
    styles = {
        str(number): _style(fonts.get(int(xf.get("fontId", 0)), ""), formats.get(int(xf.get("numFmtId", 0)), ""))
        for number, xf in enumerate(sheet_styles.iterfind("{*}cellXfs/{*}xf"))
    }
    paths = {each.get("Id"): each.get("Target", "") for each in part("xl/_rels/workbook.xml.rels")}
    is_uncalculated = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        look, row, values = Looks(), -1, {}
        path = "xl/" + paths[_attributes(sheet)["id"]].removeprefix("/").removeprefix("xl/")
        for _event, element in iterparse(archive.open(path)):
            if element.tag.endswith("}row"):
                row, column = int(element.get("r", row + 2)) - 1, -1
                look.hidden_rows += [row] if element.get("hidden") in ("1", "true") else []
                for cell in element.iterfind("{*}c"):
                    column = coordinate_to_tuple(cell.attrib["r"])[1] - 1 if "r" in cell.attrib else column + 1
                    if len(cell) and any(style := styles.get(cell.get("s", "0"), Style())):
                        look.styles[row, column] = style
                    if len(cell) and cell[0].tag.endswith("}f"):
                        is_text = cell.get("t") in ("str", "inlineStr") and len(cell) > 1
                        values[row, column] = "text" if is_text else cell.findtext("{*}v")
                element.clear()
        # Programs that cannot calculate save either no value, or 0 for every formula.
        are_zeros = is_uncalculated and set(values.values()) == {"0"}
        look.errors = {place: NO_VALUE for place, value in values.items() if not value or are_zeros}
        yield sheet.attrib["name"], look


def _ods(archive: zipfile.ZipFile) -> Iterator[tuple[str, Looks]]:
    colours: dict[str, str] = {}
    defaults: list[str] = []
    look, row = Looks(), 0
    for _event, element in iterparse(archive.open("content.xml")):
        tag = element.tag.rpartition("}")[2]
        about = _attributes(element) if tag in ("style", "table", "table-column", "table-row") else {}
        if tag == "style":
            colours[about["name"]] = next(filter(None, (_attributes(each).get("color") for each in element)), "")
        elif tag == "table-column":
            count = min(int(about.get("number-columns-repeated", 1)), _REPEATS_FOLLOWED)
            defaults += [about.get("default-cell-style-name", "")] * count
        elif tag == "table-row":
            count = int(about.get("number-rows-repeated", 1))
            for each in range(row, row + min(count, _REPEATS_FOLLOWED)) if any(map(len, element)) else ():
                look.hidden_rows += [each] if about.get("visibility", "visible") != "visible" else []
                _ods_row(element, each, look, colours, defaults)
            row += count
            element.clear()
        elif tag == "table":
            yield about.get("name", ""), look
            look, row, defaults = Looks(), 0, []


def _ods_row(cells: Element, row: int, look: Looks, colours: dict[str, str], defaults: list[str]) -> None:
    end = 0
    for cell in cells:
        about, shown = _attributes(cell), "".join(text for each in cell.iterfind("{*}p") for text in each.itertext())
        start, end = end, end + int(about.get("number-columns-repeated", 1))
        is_error = any(name.endswith("value-type") and kind == "error" for name, kind in cell.attrib.items())
        for column in range(start, min(end, _REPEATS_FOLLOWED)) if shown or "formula" in about else ():
            if is_error or (shown and about.get("string-value") == ""):
                look.errors[row, column] = shown if shown.startswith(("#", "Err:")) else "#ERROR!"
            elif not shown and not len(cell) and "value-type" not in about:
                look.errors[row, column] = NO_VALUE
            name = about.get("style-name") or "".join(defaults[column : column + 1])
            if any(style := _style(colours.get(name, ""), re.sub(r"\d", "0", shown))):
                look.styles[row, column] = style
        if "number-rows-spanned" in about:
            look.merges.append(((row, start), (row + int(about["number-rows-spanned"]) - 1, start)))


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _xls(data: bytes) -> Iterator[tuple[str, Looks]]:
    import xlrd

    # xlrd refuses some files that calamine reads. Their unsigned figures then balance in no way, and are asked about.
    with suppress(Exception):
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        styles = [
            _style(
                bytes(book.colour_map.get(book.font_list[xf.font_index].colour_index) or ()).hex(),
                book.format_map[xf.format_key].format_str or "",
            )
            for xf in book.xf_list
        ]
        for sheet in book.sheets():
            cells = (((row, at), cell) for row in range(sheet.nrows) for at, cell in enumerate(sheet.row(row)))
            found = {place: style for place, cell in cells if cell.value != "" and any(style := styles[cell.xf_index])}
            yield sheet.name, Looks(found, hidden_rows=[row for row, info in sheet.rowinfo_map.items() if info.hidden])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
