import io
import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Color, Font

from games.common.problems import BadRequest, TooLarge
from replays.imports.sheets import grid
from tests.replays.imports.sheets.books import net, notes, read, records, workbook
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
EASTER = date(2026, 4, 5)
SIDELINES = {
    "备份": [*MARCH, APRIL[1]],
    "走势": [*MARCH, [APRIL[1][0], 12, -4, -4, -4]],
    "会费": [HEAD, [EASTER, 50, 50, 50, 50]],
    "名次": [HEAD, [EASTER, 1, 3, 4, 2]],
    "账目": [["日期", "收入", "支出", "余额"], [EASTER, 200, None, 200], [EASTER, None, 50, 150]],
    "会员": [["姓名", "入会日期", "年龄", "电话"], ["甲", EASTER, 40, 13800000000], ["乙", EASTER, 41, 13900000000]],
    "设置": [["Uma 1", "Uma 2", "Uma 3", "Uma 4"], [15, 5, -5, -15]],
}


@pytest.mark.parametrize("title", OTHERS | SIDELINES)
def test_every_sheet_of_results_is_read_and_the_rest_are_listed(title):
    book = read(workbook(**{title: (OTHERS | SIDELINES)[title]}, 三月=MARCH, 四月=APRIL))
    assert [record["played_at"] for record in records(book)] == ["2026-03-01", "2026-04-01T19:30:00"]
    assert (net(book)["甲"], [table.sheet for table in book.mapping.tables if table.skipped]) == (12, [title])


def test_two_summaries_are_both_left_out():
    assert net(read(workbook(**OTHERS, 三月=MARCH, 四月=APRIL), default_date="2026-01-01"))["甲"] == 12


@pytest.mark.parametrize("title", ["填写示例", "Sample"])
def test_a_sheet_of_examples_is_asked_about(title):
    data = workbook(三月=MARCH, **{title: APRIL})
    [question] = read(data).questions
    assert [net(read(data, sheet=choice.value))["甲"] for choice in question.choices] == [9, 12]
    assert net(read(workbook(**{title: APRIL})))["甲"] == 3


def test_a_game_on_two_sheets_is_asked_about():
    [question] = read(workbook(三月=MARCH, 四月=[*APRIL, MARCH[1]])).questions
    assert (question.option, "三月!B2 is also at 四月!B3" in question.message) == ("sheet", True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (MARCH, [HEAD, [MARCH[1][0], 8, -2, -3, -3]]),
        ([HEAD[1:], [9, -3, -3, -3], [1, 5, -2, -4]], [HEAD[1:], [9, -3, -3, -3], [1, 5, -2, -4], [2, 2, -1, -3]]),
    ],
    ids=["mended", "undated"],
)
def test_two_versions_of_a_sheet_are_asked_about(old, new):
    assert [each.option for each in read(workbook(旧=old, 新=new), default_date="2026-03-01").questions] == ["sheet"]


def test_undated_evenings_of_like_hands_are_not_versions_of_each_other():
    one, two, three = [9, -3, -3, -3], [-1, 3, -1, -1], [3, -1, -1, -1]
    book = read(workbook(上=[HEAD[1:], one, two], 下=[HEAD[1:], three, one, two]), default_date="2026-03-01")
    assert (book.questions, len(records(book))) == ([], 5)


def test_a_red_of_the_workbooks_own_theme_marks_losses():
    data = workbook(styled(Font(color=Color(theme=9)), "C2", "D2", "E2"), 三月=[HEAD, [EASTER, 9, 3, 2, 4]])
    assert net(read(rewritten(data, b"F79646", b"E54C5E"))) == {"甲": 9, "乙": -3, "丙": -2, "丁": -4}


def test_red_losses_choose_the_players_although_some_columns_come_near_a_stack():
    rows = [[*HEAD, "啤酒"], [EASTER, 42, 17, 20, 5, 30], [EASTER, 12, 31, 6, 13, 24], [EASTER, 7, 9, 28, 12, 36]]
    red = styled(Font(color="C00000"), "C2", "D2", "E2", "B3", "D3", "E3", "D4")
    assert net(read(workbook(red, 三月=rows))) == {"甲": 37, "乙": 23, "丙": -54, "丁": -6}
    assert [question.option for question in read(workbook(三月=[row[:5] for row in rows])).questions] == ["as_written"]


def test_the_same_games_in_points_and_in_money_are_asked_about():
    rows = [MARCH[1], [EASTER, 1, 5, -2, -4]]
    money = [[day, *(5 * figure for figure in figures)] for day, *figures in rows]
    [question] = read(workbook(积分=[HEAD, *rows], 金额=[HEAD, *money])).questions
    assert (question.option, [choice.value for choice in question.choices]) == ("sheet", ["积分", "金额", "积分/金额"])


def test_a_stack_is_not_taken_off_a_sheet_that_balances_without_it():
    assert net(read(workbook(三月=MARCH, 四月=[HEAD, [EASTER, 103, 99, 99, 99]]), start=100))["甲"] == 12


def rewritten(data, old, new):
    book = zipfile.ZipFile(io.BytesIO(data))
    return zipped({name: book.read(name).replace(old, new, 1) for name in book.namelist()})


def test_a_formulas_error_refuses_its_row_in_xlsm():
    data = workbook(三月=[*MARCH, [EASTER, "#REF!", 4, -2, -2], [EASTER, *["#VALUE!"] * 4], APRIL[1]])
    kind = b"openxmlformats-officedocument.spreadsheetml.sheet.main"
    book = read(rewritten(data, kind, b"ms-excel.sheet.macroEnabled.main"))
    assert (net(book)["甲"], notes(book)) == (12, [(3, "not_a_number"), (4, "not_a_number")])


def test_libreoffices_errors_refuse_their_rows():
    book = read((Path(__file__).parent / "cases" / "errors.ods").read_bytes())
    assert (net(book)["丁"], notes(book)) == (-7, [(3, "not_a_number"), (4, "no_date"), (5, "hidden_row")])


def test_an_xls_file_is_read_as_it_looks():
    """Losses in red, dates as numbers with two decimals, a hidden row and a row of errors."""
    book = read((Path(__file__).parent / "cases" / "red.xls").read_bytes(), default_date="2026-01-01")
    assert [record["played_at"] for record in records(book)] == ["2026-02-24", "2026-03-10", "2026-03-17"]
    assert net(book) == {"甲": 27, "乙": 19, "丙": -41, "丁": -5}
    assert notes(book) == [(3, "hidden_row"), (5, "not_a_number")]


def test_a_merged_figure_counts_once_even_as_text():
    book, file = (
        openpyxl.load_workbook(io.BytesIO(workbook(三月=[HEAD, [EASTER, "+9", -3, -3, -3], APRIL[1]]))),
        io.BytesIO(),
    )
    book.active.merge_cells("B2:B3")
    book.save(file)
    assert net(read(file.getvalue()))["甲"] == 9


def styled(font, *cells):
    def change(book):
        for cell in cells:
            book.active[cell].font = font

    return change


def test_a_row_that_is_struck_through_is_left_out_and_a_cell_is_flagged():
    book = read(workbook(styled(Font(strike=True), "B2", "C2", "D2", "E2", "B3"), 三月=[*MARCH, APRIL[1]]))
    assert (net(book)["甲"], notes(book)) == (3, [(2, "struck_out"), (3, "struck_cell")])


def test_red_is_asked_about_where_it_marks_only_half_of_the_figures():
    data = workbook(styled(Font(color="FF0000"), "B2", "C2"), 三月=[HEAD, [EASTER, 9, 1, 6, 4]])
    assert [question.option for question in read(data).questions] == ["losses"]
    assert net(read(data, losses="not_red")) == {"甲": 9, "乙": 1, "丙": -6, "丁": -4}


def test_losses_that_only_conditional_formatting_marks_are_asked_about():
    rule = FormulaRule(formula=["B2<MAX($B2:$E2)"], font=Font(color="FF0000"))
    rows = [HEAD, [EASTER, 9, 3, 3, 3], [EASTER, 8, 24, 7, 9]]
    book = read(workbook(lambda book: book.active.conditional_formatting.add("B2:E3", rule), 三月=rows))
    assert (book.entries, "conditional formatting" in book.questions[0].message) == ([], True)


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
    monkeypatch.setattr(grid, limit, 1)
    with pytest.raises(TooLarge):
        read(workbook(三月=MARCH))


@pytest.mark.parametrize("data", [zipped({"xl/workbook.xml": "<"}), b"\xd0\xcf\x11\xe0" + bytes(600)])
def test_a_damaged_workbook_is_refused(data):
    with pytest.raises(BadRequest, match="damaged"):
        read(data)


def test_an_unclosed_quotation_mark_does_not_swallow_rows():
    with pytest.raises(BadRequest, match="Row 2"):
        read('Date,A,B,Note | 2026/3/1,1,-1,"late | 2026/3/2,1,-1,')
