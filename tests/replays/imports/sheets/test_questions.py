"""Sheets that can be read in two ways, and what each answer makes of them."""

from itertools import accumulate
from random import Random

import pytest

from tests.replays.imports.sheets.books import net, notes, read, records

HEAD = "Date,A,B,C,D"
HANDS = {"rows": "hands", "default_date": "2026-05-01"}
TWO_MEASURES = "Date,A raw,A net,B raw,B net | 2026/3/1,5,9,-5,-9"

# The sheet, the option that is asked for, a part of the question, the answer, and A's points then.
OPEN = [
    (f"{HEAD} | 3/4/2026,9,-3,-3,-3", "date_order", "A2", "dmy", 9),
    (f"{HEAD} | 26-04-18,9,-3,-3,-3", "date_order", "A2", "ymd", 9),
    (f"{HEAD} | 3/14/2026,9,-3,-3,-3 | 14/3/2026,9,-3,-3,-3 | 3/4/2026,9,-3,-3,-3", "date_order", "A4", "dmy", 27),
    (f"{HEAD} | 2026/3/1,3,-1,-1,-1 | 2026/3/2,1.25,-0.25,-0.5,-0.5", "scale", "B3", 100, 425),
    ("Date;A;B;C;D | 2026/3/1;1,5;-0,5;-0,5;-0,5", "scale", "B2", 10, 15),
    (f'{HEAD} | 2026/3/1,"42,000","28,000","31,000","-1,000"', "start", "100000", 25_000, 17_000),
    (f"{HEAD} | 2026/3/1,130,90,85,95 | 2026/3/2,112,96,96,95", "start", "B", 100, 42),
    (
        "Date,Name,Score | "
        + " | ".join(f"2026/3/1,{n},{p}" for n, p in zip("ABCDBCDA", [130, 90, 85, 95] * 2, strict=True)),
        "start",
        "400",
        100,
        25,
    ),
    ("A,B,C,D | 9,-3,-3,-3", "default_date", "Row 2", "2026-01-01", 9),
    (f"{HEAD} | 3月5日,9,-3,-3,-3", "default_date", "no year. Choose any day in the year", "2026-01-01", 9),
    (f"{HEAD} | 2026/3/1,5,,, | 2026/3/1,,4,,", "rows", "B2", "hands", 10),
    (f"Timestamp,{HEAD} | 2026/3/2 9:00,2026/3/1,9,-3,-3,-3", "date_column", "B1", "date", 9),
    (f"Entered,{HEAD} | 2026/3/2,2026/3/1,9,-3,-3,-3", "date_column", "A1", "Date", 9),
    (TWO_MEASURES, "points", "B1", "* net", 9),
    (
        "Date,E,S,W,N,Score E,Score S,Score W,Score N,Uma E,Uma S,Uma W,Uma N"
        " | 2026/3/1,A,B,C,D,9,-3,-3,-3,15,5,-5,-15",
        "points",
        "J1",
        "uma*",
        15,
    ),
    ("Date,Name,Score,Net | 2026/3/1,A,3,9 | 2026/3/1,B,-3,-9", "points", "D1", "Net", 9),
    ("Date,A,José | 2026/3/1,9,-9".replace(" | ", "\n").encode("cp1252"), "encoding", "Row 1", "cp1252", 9),
]


@pytest.mark.parametrize(("sheet", "option", "named", "answer", "points"), OPEN)
def test_nothing_is_stored_until_the_one_open_question_is_answered(sheet, option, named, answer, points):
    book = read(sheet)
    [question] = [each for each in book.questions if each.required]
    assert (question.option, book.entries) == (option, [])
    assert named in question.message
    assert net(read(sheet, **{option: answer}))["A"] == points


def test_every_choice_that_is_offered_is_an_answer():
    [question] = read(TWO_MEASURES).questions
    assert [net(read(TWO_MEASURES, points=choice.value))["A"] for choice in question.choices] == [5, 9]


@pytest.mark.parametrize("option", ["points", "date_column"])
def test_an_answer_that_matches_nothing_is_asked_again(option):
    assert [each.option for each in read(f"{HEAD} | 2026/3/1,9,-3,-3,-3", **{option: "x"}).questions] == [option]


def test_one_date_settles_the_order_of_its_column():
    book = read(f"{HEAD} | 3/4/2026,9,-3,-3,-3 | 3/14/2026,9,-3,-3,-3")
    assert [record["played_at"] for record in records(book)] == ["2026-03-04", "2026-03-14"]


def test_figures_that_never_balance_can_stand_as_written():
    book = read(f"{HEAD} | 2026/3/1,130,90,85,95", start=0)
    assert (net(book)["A"], notes(book)) == (130, [(2, "unbalanced")])


def test_a_name_that_heads_two_columns_is_not_guessed_at():
    book = read("Date,A,B,A,B | 2026/3/1,1,-1,2,-2")
    assert (records(book), "“A” is in this game twice, at B2 and D2" in book.entries[0].notes[0].text) == ([], True)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("起始,100,100,100,100 | 1,109,97,97,97 | 2,107,103,95,95", {}),
        ("0,100,100,100,100 | 1,109,97,97,97 | 2,107,103,95,95", {}),
        ("1,109,97,97,97 | 2,107,103,95,95 | 合计,7,3,-5,-5", {"start": 100}),
        ("2,107,103,95,95 | 1,109,97,97,97 | 起始,100,100,100,100", {}),
        ("0,100,100,100,100 | 1,109,97,97,97 | 2,107,103,95,95 | 结果,7,3,-5,-5", {"start": 100}),
        ("1,9,-3,-3,-3 | 2,7,3,-5,-5", {}),
    ],
)
@pytest.mark.parametrize("kind", ["games", "hands"])
def test_running_totals(rows, options, kind):
    book = read(f"局,A,B,C,D | {rows}", running=True, **options | HANDS | {"rows": kind})
    assert (net(book), len(records(book))) == ({"A": 7, "B": 3, "C": -5, "D": -5}, 1 if kind == "hands" else 2)


def season(seed, count):
    """Evenings of eight hands, in each of which three pay one."""
    random, evenings = Random(seed), []
    for _ in range(count):
        hands = [(random.randrange(4), random.choice([3, 4, 5, 7, 10, 20])) for _ in range(8)]
        evenings.append([sum(3 * points if won == seat else -points for won, points in hands) for seat in range(4)])
    return evenings


def dated(rows):
    return " | ".join([HEAD, *(f"2026/3/{day},{','.join(map(str, row))}" for day, row in enumerate(rows, 1))])


@pytest.mark.parametrize("seed", range(10))
def test_running_totals_from_zero_are_asked_about_and_results_are_not(seed):
    results = season(seed, 25)
    running = dated(accumulate(results, lambda one, other: list(map(sum, zip(one, other, strict=True)))))
    assert read(dated(results)).questions == []
    assert [(each.option, each.required) for each in read(running).questions] == [("running", True)]
    assert net(read(running, running=True)) == net(read(dated(results)))
    assert len(records(read(running, running=False))) == 25


@pytest.mark.parametrize(
    ("sheet", "options"),
    [
        (f"{HEAD} | 2026/3/1,9,-3,-3,-3 | 2026/3/2,7,3,-5,-5 | Total,7,3,-5,-5", {}),
        (f"累计积分 | {HEAD} | 2026/3/1,9,-3,-3,-3 | 2026/3/2,7,3,-5,-5", {}),
        ("A,B,C,D | 9,-3,-3,-3 | 7,3,-5,-5", HANDS),
    ],
)
def test_a_short_sheet_of_running_totals_can_give_itself_away(sheet, options):
    assert [(each.option, each.required) for each in read(sheet, **options).questions] == [("running", True)]
    assert net(read(sheet, running=True, **options))["A"] == 7


def test_rows_that_look_like_hands_get_a_hint():
    rows = [[3 * points if seat == points % 4 else -points for seat in range(4)] for points in range(1, 9)]
    book = read(" | ".join([HEAD, *(f"2026/3/1,{','.join(map(str, row))}" for row in rows)]))
    assert [(each.option, each.required) for each in book.questions] == [("rows", False)]


@pytest.mark.parametrize("second", ["98,106,98,98", "107,103,95,95"])
def test_running_totals_may_or_may_not_start_again_each_evening(second):
    book = read(f"{HEAD} | 2026/3/1,109,97,97,97 | 2026/3/2,{second}", running=True, start=100, rows="hands")
    assert net(book) == {"A": 7, "B": 3, "C": -5, "D": -5}


@pytest.mark.parametrize(
    ("sheet", "sizes"),
    [
        ("局,A,B,C,D | 1,9,-3,-3,-3 | 2,流局 | 3,, | 4,-1,3,-1,-1 | 5 | 6", [4]),
        ("局,A,B,C,D | 1,9,-3,-3,-3 | 2,0,0,0,0 | 1,-1,3,-1,-1", [2, 1]),
        ("Game,Hand,A,B,C,D | 1,1,9,-3,-3,-3 | ,2,-,-,-,- | 2,3,-1,3,-1,-1", [2, 1]),
        (f"{HEAD} | 2026/3/1,9,-3,-3,-3 | ,0,0,0,0 | 2026/3/2,-1,3,-1,-1", [2, 1]),
        ("A,B,C,D,F | 9,-3,-3,-3, | 0,0,0,0, | -1,3,-1,,-1", [2, 1]),
        ("圈,局,A,B,C,D | 1,4,9,-3,-3,-3 | 2,1,-1,3,-1,-1", [2]),
        (
            "场次,局,姓名,得分 | 1,1,A,9 | 1,1,B,-3 | 1,1,C,-3 | 1,1,D,-3 | 1,2,A,-1 | 1,2,B,3 | 1,2,C,-1 | 1,2,D,-1",
            [2],
        ),
        ("Hand,E,S,W,N,E,S,W,N | 1,A,B,C,D,9,-3,-3,-3 | 2,B,C,D,A,3,-1,-1,-1", [2]),
    ],
)
def test_hands_are_joined_into_games(sheet, sizes):
    book = read(sheet, **HANDS)
    assert ([len(record["hands"]) for record in records(book)], net(book)["A"]) == (sizes, 8)


def test_a_hand_with_two_gainers_is_a_payment_unless_its_winner_is_named():
    [record] = records(read("A,B,C,D,赢家,庄家 | 5,5,-5,-5,,C | 5,5,-5,-5,B,C", **HANDS))
    assert [(hand.get("winner"), hand["dealer"], hand["streak"]) for hand in record["hands"]] == [
        (None, 2, 0),
        (1, 2, 1),
    ]


def test_a_game_with_an_unreadable_hand_waits_for_it():
    book = read(f"{HEAD} | 2026/3/1,9,-3,-3,-3 | 2026/3/1,9,?,-3,-3 | 2026/3/2,3,-1,-1,-1", rows="hands")
    assert (net(book)["A"], notes(book)) == (3, [(2, "game_left_out"), (3, "not_a_number")])


def test_a_few_numbered_hands_are_asked_about():
    book = read("日期,局,甲,乙,丙,丁 | 2026/3/1,1,9,-3,-3,-3 | ,2,-5,15,-5,-5 | ,3,-4,-4,12,-4")
    assert [(each.option, each.required) for each in book.questions] == [("rows", False)]
