import csv
import io
from datetime import date, timedelta
from math import hypot

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.archive.seasons import create_season
from games.archive.settings import update_club
from replays.standings.leaderboard import COLUMNS
from replays.standings.upkeep import bring_up_to_date
from tests.records import EXHAUSTED, PLAYERS, act, answer, correct, plain_win, record, reported, send, won
from tests.replays.standings.histories import UNFINISHED, false_win

CLUB = "/api/v1/clubs/riverside/"


@pytest.fixture
def get(club, viewer):
    def get(path="leaderboard/", status=200, **query):
        bring_up_to_date(club)
        return answer(viewer.get(CLUB + path, query), status)

    return get


@pytest.fixture
def paper_season(club, actor):
    year = {"starts_on": date(2026, 1, 1), "ends_on": date(2026, 12, 31)}
    return create_season(club, actor, name="春季", min_evidence="reported", min_games=2, **year)


def column(board, name):
    return [(row["player"]["name"], row[name]) for row in board["results"]]


def on(day):
    return f"{day}T20:00:00+08:00"


def test_every_column_of_a_game_worked_by_hand(get, referee, paper_season):
    # Ann deals and wins 10, then 4 with a dealer bonus of 1. After a draw, Bo wins 6 while her bonus is 5.
    game = send(referee, record(reported(0, 10), reported(0, 4), EXHAUSTED, reported(1, 6)))
    ann, bo = game["players"][:2]
    answer(referee.post(f"{CLUB}adjustments/", {"player": ann["id"], "points": -4, "reason": "Late."}), 201)
    board, weight, luck = get(), 300 + 4 + 4 / 3, (34**2 + 8**2 + 2 * 21**2) / 16
    assert board["results"][0] == {
        "rank": 1,
        "player": ann,
        "qualified": True,
        "net_points": 30,
        "table_points": 34,
        "adjustment_points": -4,
        "games": 1,
        "hands": 4,
        "wins": 2,
        "win_rate": 0.5,
        "mean_winning_points": 7,
        "best_hand": 10,
        "longest_streak": 3,
        "mean_place": 1,
        "points_per_hand": 8.5,
        "rating": round(34 / weight, 4),
        "rating_uncertainty": round(hypot((luck * 0.75 / weight) ** 0.5, 1.2 * 300 * 34 / weight**2), 4),
    }
    assert column(board, "net_points")[1:] == [("Bo", 8), ("Cai", -21), ("Dan", -21)]
    assert column(board, "rank")[1:] == [("Bo", 2), ("Cai", 3), ("Dan", 3)]
    assert column(board, "mean_place")[2:] == [("Cai", 3.5), ("Dan", 3.5)]

    page = get(f"players/{ann['id']}/statistics/", opponent=bo["id"])
    assert page["standing"] == board["results"][0]
    assert page["as_dealer"] == {"hands": 4, "wins": 2, "win_rate": 0.5, "points": 34, "longest_streak": 3}
    assert page["head_to_head"] == [
        {"opponent": bo, "games": 1, "ahead": 1, "level": 0, "behind": 0, "points": 34, "opponent_points": 8}
    ]


def test_the_engines_figures_count_and_what_does_not_is_told(get, referee, club, actor):
    update_club(club, actor, min_evidence="showdown")
    counted = send(referee, record(UNFINISHED, won(1, claim={"points": 99}), false_win(2), reported(3)))
    send(referee, record(reported()))
    send(referee, record(won(), rules={"base_points": 50}))
    send(referee, {"players": PLAYERS})
    act(referee, send(referee, record(won(2))), "void", {"reason": "Played twice."})
    board = get()
    assert dict(column(board, "net_points")) == dict(
        zip(PLAYERS, counted["verdict"]["hands"][1]["deltas"], strict=True)
    )
    assert board["left_out"] == {
        "open_games": 1,
        "void_games": 1,
        "abandoned_games": 0,
        "unranked_games": 1,
        "low_evidence_games": 1,
        "unreadable_games": 0,
        "illegal_hands": 1,
        "incomplete_hands": 1,
        "low_evidence_hands": 2,
    }
    assert get(variant="hongzhong")["results"] == []


def test_bests_come_down_after_a_void_and_a_correction(get, referee, paper_season):
    def bests():
        return [dict(column(get(), name))["Ann"] for name in ("best_hand", "longest_streak")]

    send(referee, record(reported(0, 5)))
    middling = send(referee, record(EXHAUSTED, reported(0, 20)))
    best = send(referee, record(EXHAUSTED, EXHAUSTED, reported(0, 30)))
    assert bests() == [30, 2]
    act(referee, best, "void", {"reason": "Played twice."})
    assert bests() == [20, 1]
    correct(referee, middling, record(reported(0, 2)))
    assert bests() == [5, 0]


def test_too_few_games_is_listed_last_with_no_rank(get, recorder, paper_season):
    send(recorder, record(reported(0, 1)))
    send(recorder, record(reported(3, 50), players=["Ann", "Bo", "Cai", "Eve"]))
    board = get(season=paper_season.public_id)
    assert column(board, "rank") == [("Ann", 1), ("Bo", 2), ("Cai", 2), ("Eve", None), ("Dan", None)]
    assert column(get(season=paper_season.public_id, min_games=0), "rank")[0] == ("Eve", 1)


@pytest.mark.parametrize("name", COLUMNS)
def test_each_column_sorts_best_first_and_either_way_on_request(get, recorder, name):
    send(recorder, record(won(0), plain_win(0), plain_win(1)))
    send(recorder, record(won(3), players=["Ann", "Bo", "Cai", "Eve"]))
    for order, descending in (("", name != "mean_place"), ("asc", False), ("desc", True)):
        board = get(sort=name, order=order)
        values = [value for _, value in column(board, name)]
        known = sorted((value for value in values if value is not None), reverse=descending)
        assert values == known + [None] * (5 - len(known))
        best = min(known) if name == "mean_place" else max(known)
        assert {row[name] for row in board["results"] if row["rank"] == 1} == {best}


def test_a_range_includes_both_its_days_in_the_clubs_zone(get, recorder):
    for moment in ("01-30T15:59", "01-30T16:00", "02-10T00:00", "03-01T15:59", "03-01T16:00"):
        send(recorder, record(played_at=f"2026-{moment}:00Z"))
    assert column(get(date_from="2026-01-31", date_to="2026-03-01"), "games")[0] == ("Ann", 3)
    assert column(get(date_from="0001-01-01", date_to="9999-12-31"), "games")[0] == ("Ann", 5)


def test_pages_cover_the_board(get, recorder, viewer):
    send(recorder, record())
    first = get(page_size=3)
    second = viewer.get(first["next"]).json()
    assert (first["count"], first["previous"], second["next"]) == (4, None, None)
    assert first["results"] + second["results"] == get()["results"]
    assert viewer.get(second["previous"]).json()["results"] == first["results"]


@pytest.mark.parametrize(
    ("path", "query", "pointer"),
    [
        ("leaderboard/", {"sort": "luck"}, "/sort"),
        ("leaderboard/", {"format": "pdf"}, "/format"),
        ("leaderboard/", {"cursor": "²"}, "/cursor"),
        ("leaderboard/", {"season": "nosuch"}, "/season"),
        ("leaderboard/", {"season": "any", "date_to": "2026-01-01"}, "/season"),
        ("leaderboard/", {"date_from": "2026-01-02", "date_to": "2026-01-01"}, "/date_to"),
        ("leaderboard/chart/", {"player": "nosuch"}, "/player"),
    ],
)
def test_a_bad_query_is_refused_with_its_cause(get, path, query, pointer):
    assert [error["pointer"] for error in get(path, 400, **query)["errors"]] == [pointer]


def test_spreadsheets_hold_every_row_with_names_as_text(get, recorder, viewer, paper_season):
    send(recorder, record(reported(0, 3), players=["=1+1", "张三", "李四", "王五"]))
    get()
    query = {"season": paper_season.public_id, "min_games": 0, "page_size": 1}
    response = viewer.get(f"{CLUB}leaderboard/", {**query, "format": "csv"}, headers={"Accept-Language": "en"})
    rows = [row[:3] for row in csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig")))]
    assert rows[:3] == [["Rank", "Player", "Net points"], ["1", "'=1+1", "9"], ["2", "张三", "-3"]]
    assert response["Content-Disposition"].endswith("riverside-leaderboard-zongyang-%E6%98%A5%E5%AD%A3.csv")

    response = viewer.get(f"{CLUB}leaderboard/", {**query, "format": "xlsx"})
    sheet = openpyxl.load_workbook(io.BytesIO(response.getvalue())).active
    assert (sheet.max_row, sheet["B2"].value, sheet["B2"].data_type, sheet["C3"].value) == (5, "=1+1", "s", -3)


def test_the_answer_says_how_far_behind_it_is(get, recorder, viewer, club):
    send(recorder, record())
    before = get()
    send(recorder, record(won(1)))
    stale = viewer.get(f"{CLUB}leaderboard/").json()
    assert stale["results"] == before["results"]
    assert stale["freshness"] == before["freshness"] | {"is_current": False, "pending_changes": 1}
    assert get()["freshness"]["last_change"] == club.changes.count()


def test_items_are_named_in_the_readers_language(get, recorder, viewer):
    ann = send(recorder, record(won(), won(), plain_win()))["players"][0]
    get()
    items = viewer.get(f"{CLUB}players/{ann['id']}/statistics/", headers={"Accept-Language": "zh"}).json()["items"]
    assert items[0] == {"id": "win", "name": "胡牌", "times": 3, "points": 3}
    assert {"id": "straight", "name": "一龙", "times": 2, "points": 16} in items


def test_a_long_history_is_charted_in_few_true_steps_and_no_more_queries(get, recorder, paper_season):
    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            get(path)
        return len(captured)

    days = [date(2026, 1, 1) + timedelta(2 * number) for number in range(70)]
    ann = send(recorder, record(reported(0, 1), played_at=on(days[0])))["players"][0]
    paths = ["leaderboard/", "leaderboard/chart/", f"players/{ann['id']}/statistics/"]
    get()
    few = list(map(queries, paths))
    for day in days[1:]:
        last = "Eve" if day == days[5] else "Dan"
        send(recorder, record(reported(0, 1), played_at=on(day), players=["Ann", "Bo", "Cai", last]))

    chart = get("leaderboard/chart/")
    series = {each["player"]["name"]: each["points"] for each in chart["series"]}
    assert (len(chart["days"]), chart["days"][-1]) in {(35, str(days[-1])), (36, str(days[-1]))}
    assert series["Ann"] == [3 * sum(str(day) <= end for day in days) for end in chart["days"]]
    assert series["Eve"] == [-(str(days[5]) <= end) for end in chart["days"]]
    assert list(map(queries, paths)) == few
