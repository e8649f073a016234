import json
import re
from pathlib import Path

import pytest

from games import engine
from games.archive.contents import content_of
from games.archive.players import create_player
from games.models import Revision, StoredVerdict
from replays.standings.upkeep import bring_up_to_date
from tests.records import answer, record, won
from tests.transfers import (
    column,
    download,
    fill,
    imported,
    json_lines,
    parsed,
    stored,
    upload,
    with_new_checksums,
    zipped,
)

FIRST_RELEASE = Path(__file__).parents[2] / "fixtures" / "export-1.0.jsonl"


@pytest.fixture
def export(club, owner):
    fill(club)
    return download(owner, "clubs/riverside/export/")


def content(export):
    """All that an export says, with each id replaced by its order of appearance."""
    header, *lines, _end = parsed(export)
    for line in lines:
        del line["checksum"]
        if game := line.get("game"):
            # A copy also remembers the id of its original.
            game["keys"] = [key for key in game["keys"] if not key.startswith("origin:")]
    ids = {}
    text = re.sub(r'"[a-z2-7]{16}"', lambda found: str(ids.setdefault(found[0], len(ids))), json.dumps(lines))
    return header["club"]["time_zone"], header["club"]["house_rules"], json.loads(text)


def board(client, club, query=""):
    bring_up_to_date(club)
    found = answer(client.get(f"/api/v1/clubs/{club.slug}/leaderboard/{query}"), 200)
    rows = [row | {"player": row["player"]["name"]} for row in found["results"]]
    return sorted(rows, key=json.dumps), found["left_out"]


def test_an_export_restores_the_whole_club(club, other_club, owner, outsider, export):
    job = imported(outsider, export, club="hilltop")
    assert (job["status"], set(column(job, "status")), set(column(job, "code"))) == ("done", {"created"}, {None})
    assert content(download(outsider, "clubs/hilltop/export/")) == content(export)
    assert board(outsider, other_club) == board(owner, club)
    original, copy = (f"?season={each.seasons.get().public_id}" for each in (club, other_club))
    assert board(outsider, other_club, copy) == board(owner, club, original)
    assert len(board(owner, club, original)[0]) == 6


def test_importing_it_again_or_back_again_adds_nothing(owner, outsider, export):
    imported(outsider, export, club="hilltop")
    copy = download(outsider, "clubs/hilltop/export/")
    for client, club, data in ((outsider, "hilltop", export), (owner, "riverside", export), (owner, "riverside", copy)):
        job = imported(client, data, club=club)
        assert (set(column(job, "status")), set(column(job, "code"))) == ({"existing"}, {None})


def test_an_export_of_the_first_release_still_imports(club, owner):
    job = imported(owner, FIRST_RELEASE.read_bytes())
    assert (job["status"], set(column(job, "status"))) == ("done", {"created"})
    games = [line["game"] for line in parsed(FIRST_RELEASE.read_bytes()) if line["type"] == "game"]
    digests = [revision["digest"] for game in games for revision in game["revisions"]]
    assert list(Revision.objects.order_by("pk").values_list("digest", flat=True)) == digests
    assert (club.games.count(), club.players.count(), club.adjustments.count(), club.disputes.count()) == (10, 8, 3, 2)


def test_an_export_survives_being_reformatted(outsider, export):
    data = json.dumps(parsed(export), indent=1, sort_keys=True).replace("\n", "\r\n").encode("utf-16")
    assert set(column(imported(outsider, zipped({"备份/club.json": data}), club="hilltop"), "status")) == {"created"}


def test_only_an_owner_restores(referee, export):
    for data in (export, zipped({"a.json": json_lines([record()]), "b.jsonl": export})):
        assert upload(referee, data, status=403)["code"] == "role_required"
    job = imported(referee, json_lines([record(players=list("wxyz"), metadata={"envelope": 1})]) + export)
    assert column(job, "status") == ["created", *["refused"] * len(parsed(export))]


def test_a_club_in_use_keeps_its_settings_and_its_players(other_club, outsider, export):
    stored(other_club, record(won(1), players=["Dan", "b", "c", "d"]))
    dan = other_club.players.get(name="Dan")
    create_player(other_club, "Ann", "owner")
    job = imported(outsider, export, club="hilltop")
    assert (job["results"][0]["code"], job["counts"]["refused"]) == ("settings_kept", 0)
    other_club.refresh_from_db()
    assert (other_club.time_zone, other_club.house_rules) == ("Asia/Shanghai", {})
    # The file has two Anns, so neither can be taken for the club's.
    assert (dan.seats.count(), other_club.players.filter(name="Ann").count()) == (11, 3)


@pytest.mark.parametrize(
    ("shorten", "code"),
    [
        (lambda lines: lines[:-4], "cut_short"),
        (lambda lines: [*lines[:5], lines[5][:100]], "cut_short"),
        (lambda lines: lines[:5] + lines[6:], "wrong_file_digest"),
    ],
)
def test_an_export_that_is_not_whole_fails_and_a_whole_one_adds_the_rest(outsider, export, shorten, code):
    job = imported(outsider, b"".join(shorten(export.splitlines(keepends=True))), club="hilltop")
    assert (job["status"], job["results"][-1]["code"]) == ("failed", code)
    assert imported(outsider, export, club="hilltop")["counts"]["refused"] == 0
    assert sorted(map(len, content(download(outsider, "clubs/hilltop/export/"))[2])) == sorted(
        map(len, content(export)[2])
    )


def test_an_edited_line_is_refused_and_the_rest_are_restored(outsider, export):
    job = imported(outsider, export.replace(b'"points":7,"reason"', b'"points":700,"reason"'), club="hilltop")
    assert [result["code"] for result in job["results"] if result["status"] != "created"] == ["wrong_checksum"]


def test_a_later_format_is_refused_by_name(other_club, outsider, export):
    job = imported(outsider, export.replace(b'"envelope":1', b'"envelope":2'), club="hilltop")
    assert (column(job, "code"), other_club.players.count()) == (["unknown_version"], 0)


def test_a_game_with_a_forged_ruling_leaves_nothing(other_club, outsider, export):
    lines = parsed(export)
    [line] = [line for line in lines if line.get("disputes")]
    line["disputes"][0]["events"][-1]["ruling"]["new_revision"] = 9
    job = imported(outsider, json_lines(with_new_checksums(lines, and_digest=True)), club="hilltop")
    assert [code for code in column(job, "code") if code] == ["wrong_ruling"]
    assert (other_club.games.count(), other_club.adjustments.count(), other_club.disputes.count()) == (9, 2, 0)


@pytest.mark.parametrize("version", [engine.VERSION, "0.9.0"])
def test_a_forged_verdict_is_only_history(club, other_club, owner, outsider, version):
    stored(club, record())
    lines = parsed(download(owner, "clubs/riverside/export/"))
    forged = lines[2]["game"]["revisions"][0]["verdicts"][0]["verdict"]
    forged["engine"] = version
    forged["totals"] = forged["hands"][0]["deltas"] = [900, -300, -300, -300]
    job = imported(outsider, json_lines(with_new_checksums(lines, and_digest=True)), club="hilltop")
    assert (job["results"][2]["status"], job["results"][2]["code"]) == ("created", "verdict_replaced")
    assert content_of(other_club.games.get()).verdict == content_of(club.games.get()).verdict
    assert StoredVerdict.objects.get(accepted=False).verdict.totals[0] == 900
    assert board(outsider, other_club) == board(owner, club)


def test_a_visitors_copy_imports_too(public_club, anonymous, outsider):
    fill(public_club)
    job = imported(outsider, download(anonymous, "clubs/teahouse/export/"), club="hilltop")
    assert set(column(job, "status")) == {"created"}
