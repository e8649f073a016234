from datetime import timedelta

import pytest
from django.utils import timezone

from tests.replays.imports.sheets.books import read, records, workbook

DAYS = [
    *(
        "2026-03-14",
        "2026/3/14",
        "2026.3.14",
        "2026.03.14.",
        "20260314",
        "2026年3月14日",
        "26年3月14号",
        "２０２６／３／１４",
    ),
    *(
        "二〇二六年三月十四日",
        "2026/3/14 周六",
        "2026年3月14日（星期六）",
        "2026年3月14日晚",
        "3/14/26",
        "14.3.2026",
        "14-Mar-26",
    ),
    *("March 14, 2026", "Sat, 14 Mar 2026", "Saturday, March 14th 2026", "2026-Mar-14", "46095", "2026-03-14 00:00:00"),
]
TIMES = [
    "2026-03-14T19:30",
    "2026/3/14 19:30:00",
    "3/14/2026 7:30 PM",
    "2026年3月14日 晚上7点30分",
    "2026/3/14 下午7:30:00",
    "46095.8125",
]


@pytest.mark.parametrize(
    ("cell", "stored"),
    [
        *((cell, "2026-03-14") for cell in DAYS),
        *((cell, "2026-03-14T19:30:00") for cell in TIMES),
        ("2026-03-14T19:30:00+08:00", "2026-03-14T19:30:00+08:00"),
        ("2026-03-14T11:30:00.000Z", "2026-03-14T11:30:00+00:00"),
        ("2026/03/14 7:30:00 pm GMT+8", "2026-03-14T19:30:00+08:00"),
        ("1773487800", "2026-03-14T11:30:00+00:00"),
    ],
)
def test_dates_in_the_usual_forms(cell, stored):
    assert [record["played_at"] for record in records(read(f'Date,A,B | "{cell}",1,-1'))] == [stored]


def test_a_time_may_have_its_own_column():
    assert records(read("日期,时间,A,B | 2026/3/14,19:30,1,-1"))[0]["played_at"] == "2026-03-14T19:30:00"


def test_the_default_serves_only_rows_with_no_usable_date():
    book = read("Date,A,B | 2026/3/14,1,-1 | ?,1,-1 | 4月2日,1,-1", default_date="2026-01-01")
    assert sorted(record["played_at"] for record in records(book)) == ["2026-01-01", "2026-03-14", "2026-04-02"]


@pytest.mark.parametrize(
    ("title", "cells", "expected"),
    [
        ("2024年冬", "12月28日 1月4日", "2024-12-28 2025-01-04"),
        ("2024-2025赛季", "1月11日 1月4日 12月28日", "2024-12-28 2025-01-04 2025-01-11"),
        ("战绩", "2024/12/21 12月28日 1月4日", "2024-12-21 2024-12-28 2025-01-04"),
        ("2024年", "3月1日 2025年 3月8日", "2024-03-01 2025-03-08"),
        ("2025年", "1月4日 2月1日 12月20日", "2025-01-04 2025-02-01 2025-12-20"),
        ("2025年", "1月4日 6月7日 12月20日 1月11日", "2025-01-04 2025-01-11 2025-06-07 2025-12-20"),
    ],
)
def test_dates_with_no_year_may_run_past_new_year(title, cells, expected):
    rows = [cell if cell.endswith("年") else f"{cell},3,-1,-1,-1" for cell in cells.split()]
    book = read(" | ".join([title, "日期,甲,乙,丙,丁", *rows]))
    assert sorted(record["played_at"] for record in records(book)) == expected.split()


def dated(cells):
    return " | ".join(["2025年", "日期,甲,乙", *(f"{cell},1,-1" for cell in cells.split())])


def days(book):
    return [record["played_at"][5:] for record in records(book)]


@pytest.mark.parametrize("cells", ["3.3 3.1 3.17", "3.3 3.9 3.1", "3.24 3.17 3.1 3.5"])
def test_a_date_that_is_in_order_only_with_a_final_zero_is_asked_about(cells):
    [question] = read(dated(cells)).questions
    assert (question.option, question.required) == ("short_days", True)
    assert "“3.1”" in question.message
    ones, tens = (set(days(read(dated(cells), short_days=choice.value))) for choice in question.choices)
    assert (ones - tens, tens - ones) == ({"03-01"}, {"03-10"})


@pytest.mark.parametrize(("cells", "flagged"), [("2.22 3.1 3.17", [4]), ("2.22 3.1 3.8", []), ("2.20 3.1 3.17", [])])
def test_a_date_that_is_in_order_either_way_is_flagged(cells, flagged):
    book = read(dated(cells), short_days="tens")
    assert days(book)[1] == "03-01"
    assert [entry.line for entry in book.entries for note in entry.notes if "final 0" in note.text] == flagged


@pytest.mark.parametrize(("ahead", "years_back"), [(0, 0), (10, 1)])
def test_the_default_year_puts_no_list_in_the_future(monkeypatch, ahead, years_back):
    today = timezone.localdate().replace(month=5, day=2)
    monkeypatch.setattr(timezone, "localdate", lambda: today)
    day = today + timedelta(days=ahead)
    [entry] = read(f"日期,甲,乙 | 5月{day.day}日,1,-1", default_date=f"{today.year}-01-01").entries
    assert (entry.when.day, len(entry.notes)) == (day.replace(year=today.year - years_back), years_back)


@pytest.mark.parametrize(
    ("months", "days"),
    [
        ((11, 12, 1), ["2024-11-05", "2024-12-05", "2025-01-05"]),
        ((1, 12, 11), ["2025-01-05", "2024-12-05", "2024-11-05"]),
        ((1, 6, 12), ["2024-01-05", "2024-06-05", "2024-12-05"]),
    ],
)
def test_a_sheet_for_each_month_may_run_over_new_year(months, days):
    sheets = {f"{month}月": [["日期", "甲", "乙"], [f"{month}月5日", month, -month]] for month in months}
    book = read(workbook(**sheets), default_date="2024-06-01")
    assert [record["played_at"] for record in records(book)] == days
