import csv
import io
from datetime import date, datetime
from itertools import count
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from django.utils import translation
from openpyxl.utils.escape import unescape

from games.common import spreadsheets
from games.common.spreadsheets import Sheet, attachment, spreadsheet_chunks, spreadsheet_response

FORMULAS = ["=1+1", "+x", "-x", "@x", " =1+1", "\t=1", "＝1+1", "-5"]
EVENING = datetime(2026, 3, 14, 19, 30, tzinfo=ZoneInfo("Asia/Shanghai"))


def written(rows, format, title="对局"):
    return b"".join(spreadsheet_chunks(Sheet(title, ["姓名"], rows), format))


def workbook(rows, **options):
    return openpyxl.load_workbook(io.BytesIO(written(rows, "xlsx", **options)))


def test_csv_is_marked_as_utf8_and_keeps_each_kind_of_cell():
    data = written([['张三, "小张"\n', -14, 0.5, True, None, EVENING.date(), EVENING]], "csv")
    assert data.decode() == '\ufeff姓名\r\n"张三, ""小张""\n",-14,0.5,TRUE,,2026-03-14,2026-03-14 19:30:00\r\n'


def test_csv_keeps_formulas_as_text():
    _, row = csv.reader(io.StringIO(written([[*FORMULAS, "a=b"]], "csv").decode("utf-8-sig")))
    assert row == [*(f"'{text}" for text in FORMULAS), "a=b"]


def test_xlsx_keeps_each_kind_of_cell():
    sheet = workbook([["<张三> & ", -14, 0.5, True, None, EVENING.date(), EVENING]])["对局"]
    assert sheet["A1"].value == "姓名"
    times = [datetime(2026, 3, 14), datetime(2026, 3, 14, 19, 30)]
    assert [cell.value for cell in sheet[2]] == ["<张三> & ", -14, 0.5, True, None, *times]


def test_xlsx_keeps_formulas_as_text():
    cells = workbook([FORMULAS]).active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


def test_xlsx_writes_as_text_what_excel_would_change():
    row = [10**15 + 1, date(1800, 1, 1), "a\x00b\r", "_x0041_", "长" * 40_000]
    expected = ["1000000000000001", "1800-01-01", "a\x00b\r", "_x0041_", "长" * 32_767]
    assert [unescape(cell.value) for cell in workbook([row]).active[2]] == expected


@pytest.mark.parametrize(("rows", "sheets"), [(0, [[]]), (2, [[0, 1]]), (5, [[0, 1], [2, 3], [4]])])
def test_xlsx_goes_on_to_further_sheets_at_the_row_limit(monkeypatch, rows, sheets):
    monkeypatch.setattr(spreadsheets, "MAX_ROWS", 3)
    book = workbook([number] for number in range(rows))
    assert [[cell.value for cell in sheet["A"]] for sheet in book] == [["姓名", *numbers] for numbers in sheets]


def test_sheet_titles_are_ones_that_excel_accepts(monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_ROWS", 2)
    book = workbook([[1], [2]], title='[a/b] "<' + "春" * 40)
    assert book.sheetnames == ['a b  "<' + "春" * 24, 'a b  "<' + "春" * 20 + " (2)"]


def test_csv_is_sent_before_the_rows_end():
    endless = Sheet("", ["n"], ([hash(str(number))] for number in count()))
    chunks = spreadsheet_chunks(endless, "csv")
    assert all(0 < len(next(chunks)) < 4 * spreadsheets.CHUNK_BYTES for _ in range(3))


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("games.csv", 'attachment; filename="games.csv"'),
        ("春.csv", "attachment; filename*=utf-8''%E6%98%A5.csv"),
        ('../a"\r\nb.csv', 'attachment; filename="_a___b.csv"'),
        ("a" * 300 + ".xlsx", f'attachment; filename="{"a" * 70}.xlsx"'),
    ],
)
def test_file_names_are_safe_in_a_header(name, header):
    assert attachment(name) == header


def test_a_download_is_written_in_the_language_of_its_request():
    with translation.override("zh-hans"):
        response = spreadsheet_response(Sheet("", ["a"], ([translation.get_language()] for _ in "1")), "csv", "games")
    with translation.override("en"):
        assert response.getvalue().decode("utf-8-sig") == "a\r\nzh-hans\r\n"
    assert response["Content-Type"] == "text/csv; charset=utf-8"
