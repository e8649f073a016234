"""No damage to a sheet may crash the reader."""

from contextlib import suppress
from random import Random
from typing import get_args

import msgspec
import pytest

from games.common.problems import Problem
from replays.imports.sheets.mapping import ColumnMapping, ColumnRole, LineMapping, LineRole
from tests.effort import how_many
from tests.replays.imports.sheets.books import read
from tests.replays.imports.sheets.test_layouts import SHEETS

ODD = [
    "",
    "-",
    "0",
    "合计",
    "起始",
    "流局",
    "日期",
    "姓名",
    "得分",
    "甲",
    "1e19",
    "9" * 18,
    "0.5",
    "3/4",
    "2/29",
    "²",
    "٣",
    "\0",
]
ODD += [
    "2026/3/1 7:30",
    "2026-03-01T07:30Z",
    "3月5日",
    "年",
    "月",
    "Winner",
    "East",
    "*",
    '"',
    "\n",
    "99:99",
    "0000年0月0日",
]
OPTIONS = [{"rows": "hands"}, {"running": True}, {"start": 100}, {"points": "*分"}, {"points": "*"}, {"scale": 10}]
OPTIONS += [{"default_date": "2026-01-01"}, {"date_column": "B"}, {"date_order": "ymd"}]


@pytest.mark.parametrize("seed", range(how_many(1, 4)))
def test_a_damaged_sheet_gives_entries_or_questions_but_not_both(seed):
    rng = Random(seed)
    for _ in range(150):
        rows = [row.split(",") for row in rng.choice(list(SHEETS.values())).split(" | ")]
        for _ in range(rng.randint(1, 5)):
            row = rng.choice(rows)
            at = rng.randrange(len(row) + 1)
            row[at : at + rng.choice([0, 1, 1, 9])] = [rng.choice(ODD)]
        options = {name: value for each in rng.sample(OPTIONS, rng.randint(0, 3)) for name, value in each.items()}
        with suppress(Problem):
            book = read("\n".join(map(",".join, rows)), **options)
            assert not (any(each.required for each in book.questions) and book.entries)
            assert all(entry.record or entry.notes for entry in book.entries)


@pytest.mark.parametrize("name", list(SHEETS)[::2])
def test_a_suggested_mapping_can_be_given_back_or_changed_in_any_way(name):
    rng, book = Random(name), read(SHEETS[name])
    assert read(SHEETS[name], book.mapping).entries == book.entries
    for _ in range(4):
        table = rng.choice(book.mapping.tables)
        labels = "1239" if table.direction == "across" else "ABCDZ"
        changes = [
            {"columns": {**(table.columns or {}), rng.choice(labels): ColumnMapping(rng.choice(get_args(ColumnRole)))}},
            {"lines": {rng.randint(0, 4): LineMapping(rng.choice(get_args(LineRole)))}},
            {"header": rng.randint(0, 5), "first": rng.randint(0, 5), "last": rng.choice([None, 0, 3])},
            {"direction": "across", "columns": None},
            {"columns": None, "lines": None},
            {"years": [rng.choice([0, 99999])], "date": "x", "skipped": ""},
        ]
        book.mapping.tables[book.mapping.tables.index(table)] = msgspec.structs.replace(table, **rng.choice(changes))
        changed = read(SHEETS[name], book.mapping, **rng.choice(OPTIONS))
        assert all(entry.record or entry.notes for entry in changed.entries)
