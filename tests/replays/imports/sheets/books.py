"""Short ways to write a spreadsheet and to read it back."""

import io
from collections import Counter

import msgspec
import openpyxl

from games import engine
from replays.imports.sheets.options import SheetOptions
from replays.imports.sheets.reader import read_spreadsheet


def csv(text):
    """Rows are separated by ` | `, to keep a sheet on one line."""
    return text.replace(" | ", "\n").encode() if isinstance(text, str) else text


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def read(data, **options):
    return read_spreadsheet(io.BytesIO(csv(data)), msgspec.convert(options, SheetOptions))


def records(book):
    return [entry.record for entry in book.entries if entry.record]


def net(book):
    points = Counter()
    for record in records(book):
        points.update(dict(zip(record["players"], engine.verify(engine.read_record(record)).totals, strict=True)))
    return dict(points)


def notes(book):
    return sorted((entry.row, note.code) for entry in book.entries for note in entry.notes)
