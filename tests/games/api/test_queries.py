import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from replays.jobs.runner import run_here
from replays.models.jobs import Job
from tests.games.api.helpers import CLUB, refusal
from tests.records import answer, record, send
from tests.transfers import json_lines


def test_a_misspelt_filter_is_told_the_nearest_first(viewer):
    response = viewer.get(f"{CLUB}/games/?stauts=illegal")
    assert refusal(response) == (400, "invalid_query", "/stauts")
    assert "These are: status, " in response.json()["detail"]


def test_only_a_list_can_be_repeated(recorder):
    ann, bo = (player["id"] for player in send(recorder, record())["players"][:2])
    assert refusal(recorder.get(f"{CLUB}/games/?status=illegal&status=verified")) == (400, "invalid_query", "/status")
    assert len(recorder.get(f"{CLUB}/games/?player={ann}&player={bo}&season=&_=1").json()["results"]) == 1


@pytest.mark.parametrize(
    ("query", "form", "pointer"),
    [
        ("?dryrun=true", {}, "/dryrun"),
        ("?dry_run", {}, "/dry_run"),
        ("", {"dry-run": "true"}, "/dry-run"),
        ("?dry_run=true", {"dry_run": "false"}, "/dry_run"),
    ],
)
def test_a_garbled_dry_run_imports_nothing(recorder, query, form, pointer):
    form = form | {"file": SimpleUploadedFile("march.jsonl", json_lines([record()]))}
    assert refusal(recorder.post(f"{CLUB}/imports/{query}", form, "multipart")) == (400, "invalid_query", pointer)
    assert not Job.objects.exists()


def test_a_season_is_found_by_its_name_too(owner):
    season = answer(
        owner.post(f"{CLUB}/seasons/", {"name": "春季", "starts_on": "2026-03-01", "ends_on": "2026-03-31"}), 201
    )
    game = send(owner, record())
    send(owner, record(played_at="2026-04-01"))

    assert [row["id"] for row in owner.get(f"{CLUB}/games/?season=春季").json()["results"]] == [game["id"]]
    assert owner.get(f"{CLUB}/leaderboard/?season=春季").json()["season"]["id"] == season["id"]
    audit = answer(owner.post(f"{CLUB}/audits/", {"season": "春季"}), 202)
    run_here(Job.objects.get(public_id=audit["id"]))
    assert owner.get(f"{CLUB}/audits/{audit['id']}/").json()["games_checked"] == 1
    assert refusal(owner.get(f"{CLUB}/games/?season=秋季")) == (400, "unknown_season", "/season")
