"""Uploading a sheet again brings the club in line with it, and undoing that brings the club back."""

import json
import shlex
import shutil
from collections import Counter
from random import Random

import pytest
from django.core.management import call_command

from games import engine
from games.archive.decisions import void_game
from games.archive.edit import edit_game
from games.archive.players import create_player
from games.archive.undo import undo_edit
from games.clubs.access import Actor
from games.erasure.erase import erase_player
from games.models import Seat
from tests.effort import how_many
from tests.records import answer, record, reported
from tests.replays.imports.sheets.books import csv
from tests.replays.imports.test_command import run
from tests.replays.imports.test_spreadsheets import CASES, HEAD, URL
from tests.transfers import REFEREE, column, download, imported, stored, upload

HARD = [json.loads(line) for line in (CASES / "hard" / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
ONE, TWO, THREE = "2026/3/1,30,-10,-14,-6", "2026/3/8,-8,24,-7,-9", "2026/3/15,5,5,-20,10"
FIXED = "2026/3/8,-6,22,-7,-9"


def send(client, *rows, head=HEAD, query="", name="scores.csv"):
    return imported(client, csv(" | ".join([head, *rows])), f"?name={name}&{query}")


def held(club):
    """The finished games, each as its day and its players' totals."""
    games = club.games.filter(state="finished").prefetch_related("seats__player")
    return sorted(
        (str(game.day), sorted((seat.player.name, game.totals[seat.seat]) for seat in game.seats.all()))
        for game in games
    )


def games(*rows):
    cells = [row.split(",") for row in rows]
    return sorted(
        ("{}-{:0>2}-{:0>2}".format(*day.split("/")), sorted(zip("甲乙丙丁", map(int, totals), strict=True)))
        for day, *totals in cells
    )


def asked(job):
    return [(each["option"], [choice["value"] for choice in each["choices"]]) for each in job["questions"]]


def undo(client, job, status=200, **body):
    return answer(client.post(f"{URL}{job['id']}/void/", {"reason": "Wrong.", **body}, format="json"), status)


def summary(client, job):
    return answer(client.get(f"{URL}{job['id']}/summary/"), 200)


def rule_on(game, totals):
    edit_game(game, [engine.SetDetails(totals=totals)], REFEREE, reason="A ruling.")


@pytest.mark.parametrize("case", HARD, ids=lambda case: case["file"])
def test_sheets_that_are_easily_misread(club, capsys, tmp_path, case):
    def load(name, options):
        path = shutil.copy(CASES / "hard" / name, tmp_path / f"scores.{name.rpartition('.')[2]}")
        return run(capsys, "riverside", path, *shlex.split(options))

    if "first" in case:
        load(case["first"], case.get("first_options", ""))
    before, (status, out, err) = held(club), load(case["file"], case["options"])
    if answers := {"already-entered.csv": "--alike same", "discarded-sheet.xlsx": "--sheet"}.get(case["file"]):
        assert (status, answers in err, held(club)) == (2, True, before)
        return
    net = Counter()
    for _day, totals in held(club):
        net.update(dict(totals))
    assert (len(held(club)), dict(net)) == (case["games"], case["net"])
    assert case.get("names", "") in out + err
    assert case.get("days") in (None, [day for day, _totals in held(club)])
    assert case.get("seats") in (None, Seat.objects.count())


def test_a_recorder_corrects_a_row_and_sees_the_totals_before_and_after(club, recorder):
    first = send(recorder, ONE, TWO)
    preview = send(recorder, ONE, FIXED, THREE, query="dry_run=true")
    assert held(club) == games(ONE, TWO)
    job = send(recorder, ONE, FIXED, THREE, name="Scores.xlsx")
    for each in (preview, job):
        assert column(each, "status") == ["existing", "corrected", "created"]
        totals = {total["name"]: (total["before"], total["after"]) for total in summary(recorder, each)["players"]}
        assert totals == {"甲": (22, 29), "乙": (14, 17), "丙": (-21, -41), "丁": (-15, -5)}
    assert (held(club), column(job, "game_id")[:2]) == (games(ONE, FIXED, THREE), column(first, "game_id"))
    assert club.games.get(revision_number=2).edits.get().source == f"import:{job['id']}"


@pytest.mark.parametrize(
    "rows",
    [
        ["2026/2/28,30,-10,-14,-6", TWO, THREE],
        [ONE, TWO, "2026/4/15,5,5,-20,10"],
        [ONE, "2026/2/8,-6,22,-7,-9", THREE],
        [THREE, FIXED, ONE],
        [ONE, "2026/3/8,1,1,1,-3", TWO, THREE],
        [ONE, TWO, TWO, THREE],
    ],
    ids=["first date", "last date", "date and figures", "sorted", "inserted", "twin"],
)
def test_the_club_follows_the_sheet_there_and_back(club, recorder, rows):
    send(recorder, ONE, TWO, THREE)
    assert (asked(send(recorder, *rows)), held(club)) == ([], games(*rows))
    assert set(column(send(recorder, *rows), "status")) == {"existing"}


def test_a_row_may_be_what_another_used_to_be(club, recorder):
    for rows in ([TWO], [FIXED], [FIXED, TWO]):
        send(recorder, *rows)
    assert held(club) == games(FIXED, TWO)


def test_moved_and_renamed_columns_leave_the_seats_alone(club, recorder):
    send(recorder, ONE)
    send(recorder, "2026/3/1,-6,-14,-10,30", head="日期,丁,丙,老乙,甲")
    assert [seat.player.name for seat in club.games.get().seats.order_by("seat")] == ["甲", "老乙", "丙", "丁"]


def test_a_new_default_date_is_only_for_new_rows(club, recorder):
    one, two, fixed, three = (row.partition(",")[2] for row in (ONE, TWO, FIXED, THREE))
    send(recorder, one, two, head=HEAD[3:], query="default_date=2026-03-01")
    assert asked(send(recorder, one, fixed, three, head=HEAD[3:])) == [("default_date", [])]
    send(recorder, one, fixed, three, head=HEAD[3:], query="default_date=2026-04-01")
    send(recorder, "1,1,1,-3", head=HEAD[3:], query="default_date=2026-05-01")
    assert held(club) == games(ONE, f"2026/3/1,{fixed}", f"2026/4/1,{three}", "2026/5/1,1,1,1,-3")


def test_rows_that_are_given_dates_keep_their_games(club, recorder):
    send(recorder, *(row.partition(",")[2] for row in (ONE, TWO)), head=HEAD[3:], query="default_date=2026-05-01")
    send(recorder, ONE, TWO, THREE)
    assert held(club) == games(ONE, TWO, THREE)


def test_a_fixed_order_of_dates_moves_the_games(club, recorder):
    for order in ("mdy", "dmy"):
        send(recorder, "3/4/2026,30,-10,-14,-6", query=f"date_order={order}")
    assert held(club) == games("2026/4/3,30,-10,-14,-6")


@pytest.mark.parametrize("choice", ["same", "add"])
@pytest.mark.parametrize(("rows", "slip"), [([ONE], "2026/2"), ([ONE, TWO], "2025/3")])
def test_a_sheet_whose_every_date_was_mended_is_asked_about(club, recorder, rows, slip, choice):
    send(recorder, *(first := [row.replace("2026/3", slip) for row in rows]))
    assert (asked(send(recorder, *rows)), held(club)) == ([("alike", ["same", "add"])], games(*first))
    send(recorder, *rows, query=f"alike={choice}")
    assert held(club) == games(*rows, *(first if choice == "add" else ()))


def test_a_file_that_begins_on_the_last_ones_last_day_overwrites_nothing(club, recorder):
    send(recorder, ONE, TWO)
    later = ["2026/3/8,1,2,3,-6", THREE]
    assert asked(send(recorder, *later)) == [("gone", ["keep"])]
    send(recorder, *later, query="gone=keep")
    assert held(club) == games(ONE, TWO, *later)


def test_a_new_scale_without_the_earlier_rows_is_asked_about(club, recorder):
    send(recorder, ONE, TWO)
    half = "2026/4/5,1.5,-0.5,-2,1"
    assert (asked(send(recorder, half, query="scale=10")), held(club)) == ([("source", ["scores"])], games(ONE, TWO))
    assert column(send(recorder, half, query="scale=10&source=scores"), "status") == ["created"]


def test_a_changed_hand_corrects_its_game(club, recorder):
    send(recorder, "2026/3/1,3,-1,-1,-1", "2026/3/1,-2,6,-2,-2", query="rows=hands")
    assert column(send(recorder, "2026/3/1,-2,6,-2,-2", "2026/3/1,3,-1,-1,-1"), "status") == ["corrected"]
    assert (club.games.get().hand_count, held(club)) == (2, games("2026/3/1,1,5,-3,-3"))


def test_an_upload_never_undoes_a_ruling_unasked(club, recorder, referee):
    send(recorder, TWO)
    rule_on(club.games.get(), [3, -1, -1, -1])
    same = send(recorder, TWO)
    assert (column(same, "code"), column(same, "totals")) == (["differs"], [[3, -1, -1, -1]])
    assert asked(send(recorder, FIXED, THREE)) == [("changed", ["keep"])]
    upload(recorder, csv(f"{HEAD} | {FIXED}"), "?name=scores&changed=replace", status=403)
    send(recorder, FIXED, THREE, query="changed=keep")
    assert (asked(send(recorder, FIXED, THREE)), held(club)) == ([], games("2026/3/8,3,-1,-1,-1", THREE))
    send(recorder, "2026/3/8,3,-1,-1,-1", THREE)
    assert asked(send(referee, TWO, THREE)) == [("changed", ["keep", "replace"])]
    send(referee, TWO, THREE, query="changed=replace")
    assert held(club) == games(TWO, THREE)


def test_a_void_game_stays_void_and_counts_for_nobody(club, recorder):
    send(recorder, ONE, TWO)
    void_game(club.games.get(day="2026-03-08"), REFEREE, reason="Practice.")
    job = send(recorder, ONE, TWO, "合计,22,14,-21,-15")
    assert (column(job, "code")[:2], summary(recorder, job)["players"][0]["points"]) == ([None, "void"], 30)
    assert (asked(send(recorder, ONE, FIXED)), held(club)) == ([("changed", ["keep"])], games(ONE))


def test_a_row_that_has_gone_is_asked_about_once(club, recorder, referee):
    first = send(recorder, ONE, TWO, THREE)
    assert asked(send(referee, ONE, THREE)) == [("gone", ["keep", "void"])]
    job = send(recorder, ONE, THREE, query="gone=keep")
    assert (job["counts"]["gone"], summary(recorder, job)["left_behind"]) == (1, column(first, "game_id")[1:2])
    assert (asked(send(recorder, ONE, THREE)), held(club)) == ([], games(ONE, TWO, THREE))
    assert (undo(referee, job, left_behind=True), held(club)) == ({"voided": 1}, games(ONE, THREE))
    assert (undo(referee, job), held(club)) == ({"voided": 0}, games(ONE, TWO, THREE))


@pytest.mark.parametrize("broken", ["2026/3/8,#REF!,24,-7,-9", "2026/3/88,-8,24,-7,-9", "2026/3/8,-8,,,"])
def test_a_row_that_cannot_be_read_leaves_its_game_alone(club, referee, broken):
    send(referee, ONE, TWO, THREE)
    for name in ("scores", ""):
        job = send(referee, ONE, broken, THREE, query="gone=void", name=name)
        assert (job["counts"]["refused"], summary(referee, job)["left_behind"]) == (1, [])
    assert held(club) == games(ONE, TWO, THREE)


def test_the_same_name_with_other_players_is_asked_about(club, recorder):
    send(recorder, ONE)
    assert asked(send(recorder, ONE, head="日期,子,丑,寅,卯")) == [("source", [])]
    send(recorder, ONE, head="日期,子,丑,寅,卯", query="source=二桌")
    assert (column(send(recorder, ONE), "status"), len(held(club))) == (["existing"], 2)


@pytest.mark.parametrize("rows", [[ONE, FIXED], [ONE, "2026/3/8,1,1,1,-3"], [FIXED]])
def test_a_sources_changed_row_under_a_new_name_is_asked_about(club, recorder, rows):
    send(recorder, ONE, TWO)
    assert asked(send(recorder, *rows, name="四月.csv")) == [("source", ["scores", "四月"])]
    send(recorder, *rows, name="四月.csv", query="source=scores")
    assert held(club) == games(ONE, rows[-1])


def test_other_games_under_a_new_name_are_added_unasked(club, recorder):
    send(recorder, ONE, TWO)
    send(recorder, ONE, TWO, THREE, name="四月.csv")
    send(recorder, "2026/3/8,1,1,1,-3", name="晚场.csv")
    send(recorder, ONE, head="日期,子,丑,寅,卯", name="二桌.csv")
    send(recorder, FIXED, name="三桌.csv", query="source=三桌")
    assert len(held(club)) == 6


def test_a_restored_club_takes_its_sheet_again_and_doubles_nothing(club, other_club, owner, outsider):
    def again(*rows, query=""):
        return imported(outsider, csv(" | ".join([HEAD, *rows])), f"?name=scores.csv&{query}", "hilltop")

    send(owner, ONE, ONE, TWO, "2026/3/15,1,1,1,-3")
    send(owner, ONE, ONE, TWO, THREE)
    imported(outsider, download(owner, "clubs/riverside/export/"), club="hilltop")
    assert set(column(again(ONE, ONE, TWO, THREE, query="dry_run=true"), "status")) == {"existing"}
    assert [option for option, _choices in asked(again(ONE, ONE, FIXED, THREE))] == ["alike", "changed"]
    again(ONE, ONE, FIXED, THREE, query="alike=same&changed=replace")
    assert held(other_club) == games(ONE, ONE, FIXED, THREE)
    assert column(again(ONE, ONE, TWO, "2026/3/15,1,1,1,-3"), "status")[2:] == ["corrected"] * 2


def test_the_report_of_an_undone_import_shows_what_the_club_holds(club, referee):
    send(referee, ONE, TWO)
    undo(referee, job := send(referee, ONE, FIXED, THREE))
    results = answer(referee.get(f"{URL}{job['id']}/results/"), 200)["results"]
    assert ([each["code"] for each in results], results[1]["totals"]) == ([None, "differs", "void"], [-8, 24, -7, -9])
    assert summary(referee, job)["players"] == []


def test_a_file_with_no_name_corrects_nothing(club, recorder):
    send(recorder, ONE, TWO, name="")
    assert column(send(recorder, ONE, FIXED, name=""), "status") == ["existing", "created"]


@pytest.mark.parametrize(("choice", "count"), [("same", 1), ("add", 2)])
def test_a_game_that_was_entered_another_way_is_asked_about_once(club, recorder, choice, count):
    game = stored(club, record(reported(), players=list("甲乙丙丁"), played_at="2026-03-01T19:00"))
    row = "2026/3/1," + ",".join(map(str, game.totals))
    assert asked(send(recorder, row)) == [("alike", ["same", "add"])]
    send(recorder, row, query=f"alike={choice}")
    assert (asked(send(recorder, row)), len(held(club))) == ([], count)
    assert asked(send(recorder, ONE)) == ([("changed", ["keep"])] if choice == "same" else [])


def test_a_referee_may_replace_a_game_of_hands_and_undo_that(club, referee):
    game = stored(club, record(reported(), players=list("甲乙丙丁"), played_at="2026-03-01T19:00"))
    send(referee, "2026/3/1," + ",".join(map(str, game.totals)), query="alike=same")
    before, job = held(club), send(referee, ONE, query="changed=replace")
    assert held(club) == games(ONE)
    undo(referee, job)
    assert (held(club), club.games.get().hand_count) == (before, 1)


def test_an_erased_name_does_not_come_back_with_the_sheet(club, recorder):
    send(recorder, ONE)
    erase_player(club.players.get(name="甲"), Actor.operator(), reason="They asked.")
    assert column(send(recorder, ONE), "status") == ["existing"]
    assert (asked(send(recorder, "2026/3/1,32,-12,-14,-6")), club.players.count()) == ([("changed", ["keep"])], 4)


def test_undo_says_what_has_come_between(club, referee):
    first, second = send(referee, ONE, TWO), send(referee, ONE, FIXED, THREE)
    game = club.games.get(day="2026-03-08")
    assert undo(referee, first, 409)["games"] == [game.public_id]
    rule_on(game, [3, -1, -1, -1])
    assert (undo(referee, second, 409)["code"], len(held(club))) == ("changed_since", 3)
    undo_edit(game, REFEREE, reason="Wrong ruling.")
    assert (undo(referee, second), held(club)) == ({"voided": 1}, games(ONE, TWO))
    rule_on(game, [3, -1, -1, -1])
    call_command("voidimport", "riverside", first["id"], "--keep-changed")
    assert held(club) == games("2026/3/8,3,-1,-1,-1")


def test_undo_takes_back_new_players_and_aliases(club, referee):
    create_player(club, "张三", "Wu")
    undo(referee, send(referee, ONE, query="match=甲=张三"))
    assert [[name.name for name in each.names.all()] for each in club.players.filter(is_hidden=False)] == [["张三"]]


def test_a_mapping_and_its_matches_are_remembered(club, recorder, capsys, tmp_path):
    create_player(club, "甲", "Wu")
    head, rows = "日期,老甲,乙,丙,丁,戊", [f"{ONE},0", f"{TWO},0"]
    mapping = summary(recorder, send(recorder, *rows, head=head, query="dry_run=true"))["mapping"]
    mapping["tables"][0]["columns"]["F"] = {"role": "unused"}
    mapping["tables"][0]["lines"] = {"3": {"role": "unused"}}
    send(recorder, *rows, head=head, query=f"match=老甲=甲&mapping={json.dumps(mapping)}")
    path, saved = tmp_path / "scores.csv", tmp_path / "mapping.json"
    path.write_bytes(csv(" | ".join([head, "2026/2/1,1,1,1,-3,7", *rows])))
    assert run(capsys, "riverside", path, "--save-mapping", saved)[0] == 0
    assert run(capsys, "riverside", path, "--mapping", saved, "--source", "copy")[0] == 0
    assert held(club) == games("2026/2/1,1,1,1,-3", ONE)
    assert upload(recorder, b"a,b", '?mapping={"tabels":[]}', status=400)["code"] == "invalid_mapping"


@pytest.mark.parametrize("seed", range(how_many(1, 2)))
def test_any_run_of_uploads_ends_at_the_sheet_and_can_be_undone_step_by_step(club, referee, seed):
    rng, rows, history = Random(seed), [], []

    def row():
        figures = [rng.randint(1, 2), rng.randint(1, 2), -1]
        return f"2026/3/{rng.randint(2, 4)}," + ",".join(map(str, [*figures, -sum(figures)]))

    for _ in range(8):
        rows = [rng.choice([each, each, each, row()]) for each in rows if rng.random() < 0.8] + [row(), row()]
        before, job = held(club), send(referee, ONE, *rows, THREE, query="gone=void")
        assert (asked(job), held(club)) == ([], games(ONE, *rows, THREE))
        history.append((job, before))
        if rng.random() < 0.3:
            undo(referee, history.pop()[0])
            assert held(club) == before
    for job, before in reversed(history):
        undo(referee, job)
        assert held(club) == before
