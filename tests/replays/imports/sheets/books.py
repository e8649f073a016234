"""Short ways to write a spreadsheet and to read it back."""

import io
from collections import Counter

import msgspec
import openpyxl

from games import engine
from replays.imports.items import once_each
from replays.imports.sheets import read as reading
from replays.imports.sheets.grid import read_grids
from replays.imports.sheets.mapping import SheetOptions, Undecided
from replays.imports.sheets.suggest import suggest


def csv(text):
    """Rows are separated by ` | `, to keep a sheet on one line."""
    return text.replace(" | ", "\n").encode() if isinstance(text, str) else text


def workbook(change=lambda book: None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


def read(data, mapping=None, remembered=None, **options):
    """The three steps. What comes back also has the `mapping`."""
    options = msgspec.convert(options, SheetOptions)
    try:
        grids = read_grids(io.BytesIO(csv(data)), options.encoding)
    except Undecided as undecided:
        return reading.SheetResults(questions=[*undecided.args])
    mapping, questions = suggest(grids, options, mapping, remembered)
    book = reading.SheetResults(questions=questions) if questions else reading.read(grids, mapping)
    book.questions = once_each(book.questions)
    book.mapping = mapping
    return book


def records(book):
    return [entry.record for entry in book.entries if entry.record]


def net(book):
    points = Counter()
    for record in records(book):
        totals = record.get("totals") or engine.verify(engine.read_record(record)).totals
        points.update(dict(zip(record["players"], totals, strict=True)))
    return dict(points)


def notes(book):
    return sorted((entry.line, note.code) for entry in book.entries for note in entry.notes)
