import pytest

from tests.replays.imports.sheets.books import read, records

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


def test_a_doubtful_date_is_flagged():
    book = read("日期,甲,乙 | 2025/2/15,1,-1 | 2.22,1,-1 | 3.9,1,-1 | 3.1,1,-1")
    assert [(entry.line, "final 0" in note.text) for entry in book.entries for note in entry.notes] == [(5, True)]
