"""Spreadsheets from the file to the leaderboard, importing again, and undoing."""

import json
import shlex
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.management import call_command

from games import engine
from games.archive.decisions import void_game
from games.archive.live import add_hand, finish_game
from games.archive.players import create_player
from tests.records import answer, logged, record, reported, send, won
from tests.replays.imports.sheets.books import csv, workbook
from tests.replays.imports.test_command import run
from tests.transfers import REFEREE, column, download, finished, imported, json_lines, stored, upload, zipped

CASES = Path(__file__).parent / "sheets" / "cases"
EXPECTED = [json.loads(line) for line in (CASES / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
URL = "/api/v1/clubs/riverside/imports/"
HEAD, ROW = "日期,甲,乙,丙,丁", "2026/3/1,9,-3,-3,-3"


def leaderboard(client, slug="riverside"):
    call_command("rebuildstandings", slug, verbosity=0)
    rows = answer(client.get(f"/api/v1/clubs/{slug}/leaderboard/"), 200)["results"]
    return {row["player"]["name"]: row["net_points"] for row in rows}


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_the_leaderboard_equals_the_sheet_and_stays_so(club, viewer, capsys, case):
    for _ in range(2):
        status, *_ = run(capsys, "riverside", CASES / case["file"], *shlex.split(case["options"]))
        assert (status, club.games.count()) == (0 if case["games"] else 2, case["games"])
    assert sum(game.hand_count for game in club.games.all()) == case.get("hands", 0)
    assert leaderboard(viewer) == case.get("net", {})


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("seats-stacks.csv", ["sums to 400", "--start 100"]),
        ("ambiguous-dates.csv", ["A2", "--date-order mdy", "--date-order dmy"]),
        ("decimals.csv", ["B2", "--scale 10"]),
        ("unbalanced-semicolons.csv", [".csv:2:", "2 over", "2026-06-01 甲 +30"]),
        (
            "wide-titled-gbk.csv",
            ["C 甲: Points of 甲", "row 4: 2024-03-05 甲 +30", "甲 +72  New name", "totals agrees"],
        ),
    ],
)
def test_what_the_command_says(club, capsys, name, words):
    _, out, err = run(capsys, "riverside", CASES / name, "--dry-run")
    assert [word for word in words if word not in out + err] == []
    assert (club.games.count(), club.players.count()) == (0, 0)


def test_questions_are_answered_by_parameters(club, recorder):
    data = (CASES / "seats-stacks.csv").read_bytes()
    job = imported(recorder, data)
    assert (job["status"], [(each["option"], each["suggestion"]) for each in job["questions"]]) == (
        "failed",
        [("start", "100")],
    )
    assert imported(recorder, data, "?start=100")["counts"]["created"] == 2
    assert upload(recorder, data, "?scale=0", status=400)["errors"][0]["pointer"] == "/scale"
    assert upload(recorder, data, "?encoding=zip", status=400)["code"] == "unknown_encoding"


def test_a_stated_charset_wins(club, recorder):
    data = json.dumps(record(players=["小谢", "A", "B", "C"]), ensure_ascii=False).encode("gbk")
    finished(recorder, answer(recorder.post(URL, data, content_type="application/json; charset=gbk"), 202))
    answer(recorder.post("/api/v1/clubs/riverside/games/", data, content_type="application/json; charset=GBK"), 200)
    assert club.players.filter(name="小谢").exists()


def test_a_zip_may_hold_sheets_of_both_kinds(recorder):
    book = workbook(三月=[HEAD.split(","), ["2026/3/2", 3, -1, -1, -1]])
    job = imported(
        recorder, zipped({"a.csv": csv(f"{HEAD} | {ROW}"), "b.xlsx": book, "c.jpg": b"\xff\xd8" + bytes(99)})
    )
    assert (column(job, "status"), column(job, "sheet")) == (["created", "created", "skipped"], [None, "三月", None])


def test_next_months_file_adds_only_what_is_new(club, recorder):
    first = imported(recorder, csv(f"{HEAD} | {ROW} | {ROW} | 2026/3/2,5,-1,-1,-1"))
    again = "日期,乙,甲,丙,丁,备注 | " + "2026/3/1,-3,9,-3,-3,改 | " * 3 + "2026/3/2,-1,3,-1,-1"
    job = imported(recorder, csv(again))
    assert column(job, "status") == ["existing", "existing", "created", "created"]
    assert answer(recorder.get(f"{URL}{job['id']}/summary/"), 200)["left_behind"] == column(first, "game_id")[2:]


@pytest.mark.parametrize("by", ["api", "command"])
def test_the_game_of_a_row_that_was_fixed_is_voided_in_one_step(club, referee, by):
    imported(referee, csv(f"{HEAD} | {ROW}"))
    wrong = imported(referee, csv(f"{HEAD} | {ROW} | 2026/3/2,5,-1,-1,-1"))
    fixed, body = csv(f"{HEAD} | {ROW} | 2026/3/2,3,-1,-1,-1"), {"reason": "Fixed.", "left_behind": True}
    preview = imported(referee, fixed, "?dry_run=true")
    assert answer(referee.post(f"{URL}{preview['id']}/void/", body, format="json"), 409)["code"] == "not_imported"
    job = imported(referee, fixed)
    assert answer(referee.get(f"{URL}{job['id']}/summary/"), 200)["left_behind"] == column(wrong, "game_id")[1:]
    if by == "api":
        assert answer(referee.post(f"{URL}{job['id']}/void/", body, format="json"), 200) == {"voided": 1}
    else:
        call_command("voidimport", "riverside", job["id"], "--left-behind")
    assert leaderboard(referee) == {"甲": 12, "乙": -4, "丙": -4, "丁": -4}


def test_running_totals_can_be_denied(recorder, capsys, tmp_path):
    data = csv(f"{HEAD} | {ROW} | 2026/3/2,7,3,-5,-5 | 合计,7,3,-5,-5")
    (path := tmp_path / "sheet.csv").write_bytes(data)
    status, _, err = run(capsys, "riverside", path)
    assert (status, "(--running | --no-running)" in err) == (2, True)
    assert run(capsys, "riverside", path, "--no-running")[0] == 0
    assert imported(recorder, data, "?running=false")["counts"]["existing"] == 2


@pytest.mark.parametrize("played_at", [None, "2026-03-01"])
def test_fixing_one_entry_of_a_json_file_adds_only_that(club, recorder, played_at):
    good = record(reported(), played_at=played_at)
    assert column(imported(recorder, json_lines([good, record(won(7)), good])), "status") == [
        "created",
        "refused",
        "created",
    ]
    job = imported(recorder, json_lines([record(won(1), played_at=played_at), good, good]))
    assert column(job, "status") == ["created", "existing", "existing"]


def test_a_game_with_a_log_or_a_time_cannot_be_played_twice(recorder):
    assert (
        column(imported(recorder, json_lines([logged(), record()] * 2)), "status") == ["created"] * 2 + ["existing"] * 2
    )


@pytest.mark.parametrize("data", [csv(f"{HEAD} | {ROW} | {ROW}"), json_lines([logged(), record(external_id="x")])])
def test_an_import_can_be_undone_and_done_afresh(club, recorder, referee, data):
    stored(club, record(won(2), players=list("wxyz")))
    before, job = leaderboard(referee), imported(recorder, data)
    after = leaderboard(referee)
    assert [each["game_id"] for each in answer(recorder.get(f"{URL}{job['id']}/games/"), 200)["results"]] == column(
        job, "game_id"
    )
    for count in (2, 0):
        assert answer(referee.post(f"{URL}{job['id']}/void/", {"reason": "Wrong file."}, format="json"), 200) == {
            "voided": count
        }
    assert leaderboard(referee) == before
    assert column(imported(recorder, data), "status") == ["created"] * 2
    call_command("voidimport", "riverside", job["id"])
    assert leaderboard(referee) == after


def test_a_new_name_can_be_matched_to_a_player(club, referee):
    player = create_player(club, "张三", "Wu")
    data = csv(f"日期,老张,乙,丙,丁 | {ROW}")
    summary = answer(referee.get(f"{URL}{imported(referee, data, '?dry_run=true')['id']}/summary/"), 200)
    assert summary["lookalikes"] == [{"name": "老张", "player_id": player.public_id, "player_name": "张三"}]
    assert upload(referee, data, "?match=老张=李四", status=400)["code"] == "unknown_player"
    imported(referee, data, f"?match=老张={player.public_id}")
    imported(referee, data + b"\n2026/3/2,3,-1,-1,-1")
    assert leaderboard(referee) == {"张三": 12, "乙": -4, "丙": -4, "丁": -4}


def test_a_fault_names_its_game_its_place_and_the_line_of_the_file(recorder):
    text = json.dumps([record(), record(won(0), won(7)), record(title="?")], indent=1).replace('"?"', "?")
    lines = [line.strip() for line in text.splitlines()]
    _, wrong, broken = imported(recorder, text.encode())["results"]
    assert (wrong["played_at"], wrong["players"]) == (record()["played_at"], record()["players"])
    assert wrong["errors"][0]["place"] == "hand 2, winning hand, seat"
    assert lines[wrong["errors"][0]["line"] - 1].startswith('"seat": 7')
    assert lines[broken["errors"][0]["line"] - 1].startswith('"title": ?')
    assert f"line {broken['errors'][0]['line']}," in broken["detail"]


@pytest.mark.parametrize(
    ("table", "form", "language"),
    [("games", "csv", "en"), ("games", "xlsx", "zh"), ("hands", "csv", "zh"), ("hands", "xlsx", "en")],
)
def test_our_own_spreadsheets_import(club, other_club, owner, outsider, language, table, form):
    stored(club, record(won(0), {"exhausted": True}, won(0), reported(), players=["=甲", "Total", "丙", "丁"]))
    stored(club, record(won(1), played_at=None))
    void_game(stored(club, record(won(2))), REFEREE, reason="Practice.")
    stored(club, record(won(3), rules={"base_points": 9}))
    if table == "games":
        stored(club, {"players": list("ABCDEF"), "totals": [5, -1, -1, -1, -1, -1], "played_at": "2026-03-01"})
    owner.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    data = download(owner, f"clubs/riverside/export/?format={form}&table={table}")
    job = imported(outsider, data, club="hilltop")
    assert (job["counts"]["refused"], job["counts"]["skipped"]) == (0, 2)
    assert leaderboard(outsider, "hilltop") == leaderboard(owner)
    assert other_club.games.filter(stated_time="").count() == 1
    assert imported(owner, data)["counts"]["created"] == 0


@pytest.mark.parametrize("table", ["games", "hands"])
def test_a_game_from_the_score_sheet_is_exported_with_its_time_and_not_imported_twice(club, owner, table):
    game = stored(club, {"players": list("ABCD")})
    add_hand(game, engine.read_hand(reported()), REFEREE)
    finish_game(game, REFEREE)
    data = download(owner, f"clubs/riverside/export/?format=csv&table={table}")
    assert data.decode().splitlines()[1].split(",")[1].startswith(game.day.isoformat())
    assert imported(owner, data)["counts"]["created"] == 0


def test_a_restored_game_from_the_score_sheet_keeps_its_time(club, other_club, owner, outsider):
    game = stored(club, {"players": list("ABCD")})
    add_hand(game, engine.read_hand(reported()), REFEREE)
    club.games.update(created_at=game.created_at - timedelta(hours=2))
    finish_game(club.games.get(), REFEREE)
    stored(club, record(won(0), played_at=None))
    imported(outsider, download(owner, "clubs/riverside/export/"), club="hilltop")
    lines = download(outsider, "clubs/hilltop/export/?format=csv").decode().splitlines()[1:]
    assert [bool(line.split(",")[1]) for line in lines] == [True, False]


def test_a_chinese_spreadsheet_has_words_and_no_false_date_or_rank(club, owner):
    void_game(stored(club, record(won(0), played_at=None)), REFEREE, reason="Practice.")
    owner.defaults["HTTP_ACCEPT_LANGUAGE"] = "zh"
    cells = download(owner, "clubs/riverside/export/?format=csv&table=hands").decode().splitlines()[1].split(",")
    assert (cells[1], cells[6]) == ("", "否")
    assert not any(cells[place].isascii() for place in (4, 5, 8, 9, 12))


@pytest.mark.parametrize(("least", "is_warned"), [("totals", False), ("showdown", True)])
def test_a_club_that_would_not_rank_the_games_is_told(club, capsys, least, is_warned):
    club.min_evidence = least
    club.save()
    assert ("may not count" in run(capsys, "riverside", CASES / "wide.csv", "--dry-run")[1]) == is_warned


def test_hands_at_a_table_of_three_come_in_and_go_out_again(club, other_club, owner, outsider):
    imported(owner, csv("日期,甲,乙,丙 | 2026/3/1,8,-4,-4 | 2026/3/1,-2,6,-4"), "?rows=hands")
    imported(outsider, download(owner, "clubs/riverside/export/?format=csv&table=hands"), club="hilltop")
    assert [(each.games.get().hand_count, each.games.get().totals) for each in (club, other_club)] == [
        (2, [6, 2, -8])
    ] * 2


@pytest.mark.parametrize(("table", "language"), [("hands", "zh"), ("hands", "en"), ("games", "zh")])
def test_namesakes_and_abandoned_hands_go_out_and_come_in_again(club, other_club, owner, outsider, table, language):
    ids = [create_player(club, "Ann", "test").public_id for _ in range(2)]
    day, abandoned = {"played_at": "2026-03-01T20:00"}, {"abandoned": True}
    send(owner, {"players": ["Ann", "Ann"], "player_ids": ids, "hands": [abandoned, reported(1)]} | day)
    send(owner, {"players": ["Bo", "Cy"], "hands": [abandoned]} | day)
    owner.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    sheet = download(owner, f"clubs/riverside/export/?format=csv&table={table}")
    assert len({line.count(",") for line in sheet.decode().splitlines()}) == 1
    imported(outsider, sheet, club="hilltop")
    copy = other_club.games.get()
    assert (copy.totals, copy.abandoned_hands) == (club.games.earliest("pk").totals, int(table == "hands"))
    assert sorted(other_club.players.values_list("name", flat=True)) == ["Ann (1)", "Ann (2)"]
    imported(owner, sheet)
    assert (club.games.count(), club.players.count()) == (2, 4)
