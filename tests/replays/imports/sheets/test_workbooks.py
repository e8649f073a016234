import io
from datetime import date, datetime

import openpyxl
import pytest

from games.common.problems import BadRequest, TooLarge
from replays.imports.sheets import grids
from tests.replays.imports.sheets.books import net, read, records, workbook
from tests.transfers import zipped

HEAD = ["日期", "甲", "乙", "丙", "丁"]
MARCH = [HEAD, [date(2026, 3, 1), 9, -3, -3, -3]]
APRIL = [HEAD, [datetime(2026, 4, 1, 19, 30), 0.1 * 3 * 10, -1, -1, -1]]
OTHERS = {
    "说明": [["每人起始一百分"]],
    "空": [],
    "名单": [["姓名", "电话"], ["甲", 13800000000], ["乙", 13900000000]],
    "排行": [["名次", "姓名", "总分"], [1, "甲", 12], [2, "乙", -4], [2, "丙", -4], [2, "丁", -4]],
    "全年": [["月份", *HEAD[1:]], ["3月", 9, -3, -3, -3], ["4月", 3, -1, -1, -1]],
    "汇总": [*MARCH, APRIL[1]],
}


@pytest.mark.parametrize("title", OTHERS)
def test_every_sheet_of_results_is_read_and_the_rest_are_listed(title):
    book = read(workbook(**{title: OTHERS[title]}, 三月=MARCH, 四月=APRIL))
    assert [record["played_at"] for record in records(book)] == ["2026-03-01", "2026-04-01T19:30:00"]
    assert (net(book)["甲"], [reading.sheet for reading in book.readings if reading.skipped]) == (12, [title])


def test_two_summaries_are_both_left_out():
    assert net(read(workbook(**OTHERS, 三月=MARCH, 四月=APRIL), default_date="2026-01-01"))["甲"] == 12


def test_one_sheet_can_be_chosen():
    data = workbook(三月=MARCH, 四月=APRIL)
    assert net(read(data, sheet="四月"))["甲"] == 3
    assert [choice.value for choice in read(data, sheet="五月").questions[0].choices] == ["三月", "四月"]


def test_a_sheet_may_be_named_for_its_evening():
    book = read(workbook(**{"2026.3.1": [HEAD[1:], [9, -3, -3, -3]], "2026.3.8": [HEAD[1:], [9, -3, -3, -3]]}))
    assert [record["played_at"] for record in records(book)] == ["2026-03-01", "2026-03-08"]


@pytest.mark.parametrize("cell", ["ALL5000", "XFD1048576"])
def test_one_far_cell_is_refused_without_filling_the_memory(cell):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active[cell] = 1
    book.save(file)
    with pytest.raises(TooLarge):
        read(file.getvalue())


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "MAX_CELLS", "MAX_ROWS", "MAX_COLUMNS"])
def test_each_limit_refuses(monkeypatch, limit):
    monkeypatch.setattr(grids, limit, 1)
    with pytest.raises(TooLarge):
        read(workbook(三月=MARCH))


@pytest.mark.parametrize("data", [zipped({"xl/workbook.xml": "<"}), b"\xd0\xcf\x11\xe0" + bytes(600)])
def test_a_damaged_workbook_is_refused(data):
    with pytest.raises(BadRequest, match="damaged"):
        read(data)


def test_an_unclosed_quotation_mark_does_not_swallow_rows():
    with pytest.raises(BadRequest, match="Row 2"):
        read('Date,A,B,Note | 2026/3/1,1,-1,"late | 2026/3/2,1,-1,')
