"""Meets through the API: putting games in them, adding them up, and moving them between clubs."""

import json
from datetime import date

import pytest

from games.archive.seasons import create_season
from games.models import Game
from replays.standings.upkeep import bring_up_to_date
from tests.records import PLAYERS, act, answer, read, record, reported, send, won
from tests.transfers import column, download, imported, json_lines

CLUB = "/api/v1/clubs/riverside/"


def new_meet(client, name="Friday", status=201):
    return answer(client.post(CLUB + "meets/", {"name": name}), status)


def get(client, path, status=200):
    return answer(client.get(CLUB + path), status)


def move(client, game, meet, status=200, **headers):
    return answer(client.patch(f"/api/v1/games/{game['id']}/", {"meet": meet}, headers=headers), status)


def totals(played_at, meet=None, **points):
    return {"played_at": played_at, "players": list(points), "totals": list(points.values()), "meet": meet}


def net(rows):
    return {row["player"]["name"]: row["net_points"] for row in rows}


def feed(client, after):
    rows = get(client, "changes/")["results"]
    return [(row["kind"], row["action"], row["subject"]) for row in rows if row["number"] > after]


def test_a_meet_is_outside_the_digest_and_can_be_changed(club, recorder, other_club, outsider):
    friday, saturday = new_meet(recorder), new_meet(recorder, "Saturday")
    game = send(recorder, record(meet=friday["id"]))
    assert game["meet"] == {"id": friday["id"], "name": "Friday"}
    assert "meet" not in game["record"]
    assert game["digest"] == send(outsider, record(), club="hilltop")["digest"]

    club.refresh_from_db()
    moved = move(recorder, game, "Saturday")
    assert (moved["meet"]["id"], moved["revision"], moved["digest"]) == (saturday["id"], 1, game["digest"])
    assert move(recorder, game, "Saturday")["etag"] == moved["etag"] != game["etag"]
    assert feed(recorder, club.last_change) == [("game", "meet_changed", game["id"])]
    move(recorder, game, None, 412, **{"If-Match": game["etag"]})
    # A late retry of the upload does not undo the move.
    assert send(recorder, record(meet=friday["id"]), 200)["meet"]["id"] == saturday["id"]
    assert move(recorder, game, None)["meet"] is None


@pytest.mark.parametrize("meet", ["nothing", "", 7, ["Friday"], "a\0b"])
def test_a_record_for_an_unknown_meet_leaves_nothing(club, recorder, meet):
    new_meet(recorder)
    assert send(recorder, record(meet=meet), 400)["errors"][0]["pointer"] == "/meet"
    assert not club.games.exists()
    assert not club.players.exists()


def test_another_clubs_meet_is_unknown(recorder, outsider):
    theirs = answer(outsider.post("/api/v1/clubs/hilltop/meets/", {"name": "Theirs"}), 201)["id"]
    assert move(recorder, send(recorder, record()), theirs, 400)["code"] == "unknown_meet"
    assert {get(recorder, f"{path}/?meet={theirs}", 400)["code"] for path in ("games", "leaderboard")} == {
        "unknown_meet"
    }


def test_a_text_log_and_an_imported_record_join_a_meet(recorder):
    meet = new_meet(recorder)
    text = "players: A, B, C, D\nhand 1\nindicator: 3s\nEast: 12346789m 4s 234p EN\nEast discard N\n"
    sent = recorder.post(f"{CLUB}games/?meet={meet['id']}", text, content_type="text/plain")
    assert answer(sent, 201)["meet"]["name"] == "Friday"
    job = imported(recorder, json_lines([record(meet="Friday"), record(won(1), meet="Monday")]))
    assert column(job, "code") == [None, "unknown_meet"]
    assert len(get(recorder, "games/?meet=Friday")["results"]) == 2


def test_names_are_unique_and_a_rename_shows_in_games(recorder):
    meet, game = new_meet(recorder), send(recorder, record())
    assert new_meet(recorder, " Friday ", 409)["meet"] == meet["id"]
    assert new_meet(recorder, " ", 400)["code"] == "blank"
    etag = move(recorder, game, meet["id"])["etag"]
    answer(recorder.patch(f"{CLUB}meets/{meet['id']}/", {"name": "Cup"}), 200)
    again = recorder.get(f"/api/v1/games/{game['id']}/", headers={"If-None-Match": etag})
    assert answer(again, 200)["meet"]["name"] == "Cup"


def test_deleting_a_meet_keeps_its_games(club, referee):
    meet = new_meet(referee)
    game = send(referee, record(meet=meet["id"]))
    club.refresh_from_db()
    assert referee.delete(f"{CLUB}meets/{meet['id']}/").status_code == 204
    assert (read(referee, game)["meet"], read(referee, game)["state"]) == (None, "finished")
    assert feed(referee, club.last_change) == [("game", "meet_changed", game["id"]), ("meet", "deleted", meet["id"])]


@pytest.fixture
def evening(club, referee, actor):
    """It runs past midnight into a new season, and has one game of each kind that a leaderboard treats differently."""
    create_season(club, actor, name="2027", starts_on=date(2027, 1, 1), ends_on=date(2027, 12, 31), min_games=9)
    meet = new_meet(referee)
    first = send(referee, totals("2026-12-31T23:00", "Friday", Ann=30, Bo=-30))
    send(referee, totals("2027-01-01T01:00", "Friday", Ann=-10, Eve=10))
    send(referee, totals("2026-12-31T23:30", Ann=1000, Bo=-1000))
    send(referee, totals("2027-01-01T02:00", "Friday", Ann=200, Eve=-200) | {"rules": {"variant": "hongzhong"}})
    send(referee, totals("2027-01-01T03:00", "Friday", Bo=7, Eve=-7) | {"rules": {"base_points": 9}})
    act(referee, send(referee, totals("2027-01-01T04:00", "Friday", Bo=5000, Eve=-5000)), "void", {"reason": "Test."})
    playing = send(referee, {"players": PLAYERS, "played_at": "2027-01-01T05:00", "meet": "Friday"})
    act(referee, playing, "hands", {"claim": {"deltas": [0, 0, 3, -3]}}, 201)
    penalty = {"player": first["players"][1]["id"], "reason": "Late.", "day": "2026-12-31"}
    answer(referee.post(CLUB + "adjustments/", penalty | {"points": -5, "game": first["id"]}), 201)
    answer(referee.post(CLUB + "adjustments/", penalty | {"points": -400}), 201)
    bring_up_to_date(club)
    return meet


def test_a_meets_totals_take_all_that_was_played(viewer, evening):
    meet = get(viewer, f"meets/{evening['id']}/")
    assert list(net(meet["totals"]).items()) == [("Ann", 220), ("Cai", 3), ("Dan", -3), ("Bo", -28), ("Eve", -197)]
    [listed] = get(viewer, "meets/")["results"]
    assert [listed[key] for key in ("game_count", "open_games", "first_day", "last_day")] == [
        5,
        1,
        "2026-12-31",
        "2027-01-01",
    ]
    ann = meet["totals"][0]["player"]["id"]
    assert [len(get(viewer, f"games/?meet=Friday{more}")["results"]) for more in ("", f"&player={ann}")] == [6, 4]


def test_a_meets_leaderboard_counts_as_any_other(club, viewer, referee, evening):
    board = get(viewer, f"leaderboard/?meet={evening['id']}")
    assert net(board["results"]) == {"Ann": 20, "Eve": 10, "Bo": -35}
    assert [row["rank"] for row in board["results"]] == [1, 2, 3]
    assert {key: count for key, count in board["left_out"].items() if count} == {
        "open_games": 1,
        "void_games": 1,
        "unranked_games": 1,
    }
    assert net(get(viewer, "leaderboard/?meet=Friday&variant=hongzhong")["results"]) == {"Ann": 200, "Eve": -200}
    chart = get(viewer, "leaderboard/chart/?meet=Friday")
    assert [series["points"][-1] for series in chart["series"]] == [20, 10, -35]
    sheet = viewer.get(CLUB + "leaderboard/?meet=Friday&format=csv")
    assert "Friday" in sheet["Content-Disposition"]
    assert "1,Ann,20," in sheet.getvalue().decode()
    assert get(viewer, "leaderboard/?meet=Friday&season=2027", 400)["code"] == "meet_and_dates"

    move(referee, {"id": Game.objects.get(meet=None).public_id}, "Friday")
    assert net(get(viewer, "leaderboard/?meet=Friday")["results"])["Ann"] == 1020


def test_an_export_restores_meets_once(owner, outsider, other_club, evening):
    new_meet(owner, "No games yet")
    export = download(owner, "clubs/riverside/export/")
    assert set(column(imported(outsider, export, club="hilltop"), "status")) <= {"created", "existing"}
    copy = other_club.meets.get(name="Friday")
    restored = answer(outsider.get(f"/api/v1/clubs/hilltop/meets/{copy.public_id}/"), 200)
    assert net(restored["totals"]) == net(get(owner, f"meets/{evening['id']}/")["totals"])
    answer(outsider.patch(f"/api/v1/clubs/hilltop/meets/{copy.public_id}/", {"name": "Renamed"}), 200)
    imported(outsider, export, club="hilltop")
    assert sorted(other_club.meets.values_list("name", flat=True)) == ["No games yet", "Renamed"]


def test_the_spreadsheet_of_games_names_meets_last_and_can_still_be_imported(owner, outsider, other_club):
    path = "clubs/riverside/export/?format=csv&table=games"
    game = send(owner, record())
    before = download(owner, path).decode().splitlines()
    move(owner, game, new_meet(owner)["id"])
    after = download(owner, path)
    assert [line.rpartition(",")[0] for line in after.decode().splitlines()] == before
    assert after.rstrip().endswith(b",Friday")
    imported(outsider, after, club="hilltop")
    assert other_club.games.get().totals == game["totals"]


def test_a_case_file_names_a_meet_only_if_there_is_one(recorder):
    game = send(recorder, record(reported()))
    path = f"games/{game['id']}/case-file/"
    assert b"meet" not in download(recorder, path)
    move(recorder, game, new_meet(recorder)["id"])
    assert json.loads(download(recorder, path).splitlines()[-2])["meet"]["name"] == "Friday"
