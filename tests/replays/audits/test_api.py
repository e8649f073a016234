import csv
import io

import openpyxl
import pytest

from replays.audits.schedule import audits_of
from replays.jobs.runner import run_here
from tests.records import answer, correct, record, won
from tests.replays.audits.helpers import FALSE_WIN

AUDITS = "/api/v1/clubs/riverside/audits/"


@pytest.fixture
def findings(store, audit):
    """Where to read the findings of two games: three false wins, and a wrong score."""
    paid = {**FALSE_WIN, "claim": {"deltas": [-10, 30, -10, -10]}}
    store(record(paid, FALSE_WIN, FALSE_WIN, players=["=1+1", "王芳", "Cai", "Dan"]))
    store(record(won(claim={"points": 1})))
    return f"{AUDITS}{audit().public_id}/findings/"


def test_an_audit_is_queued_then_shows_its_result(store, club, referee):
    store(record(won(claim={"points": 1})))
    queued = answer(referee.post(AUDITS, {}), 202)
    assert (queued["status"], queued["games_checked"], queued["requested_by"]) == ("queued", 0, "referee")
    run_here(audits_of(club).get())
    done = answer(referee.get(f"{AUDITS}{queued['id']}/"), 200)
    assert (done["status"], done["games_checked"], done["total"]) == ("done", 1, 1)
    assert (done["findings"], done["payments"][-1]["player"]["name"]) == ({"wrong_score": 1}, "Ann")
    assert [audit["id"] for audit in answer(referee.get(AUDITS), 200)["results"]] == [done["id"]]


def test_a_cancelled_audit_does_no_more(store, club, referee):
    store(record())
    queued = answer(referee.post(AUDITS), 202)
    assert answer(referee.post(f"{AUDITS}{queued['id']}/cancel/"), 200)["status"] == "cancelled"
    assert run_here(audits_of(club).get()).progress == 0


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({"season": "nosuchseason"}, "/season"),
        ({"player": "nobody"}, "/player"),
        ({"player": "a\0"}, "/player"),
        ({"date_from": "2026-02-30"}, "/date_from"),
        ({"date_from": "2026-02-02", "date_to": "2026-02-01"}, "/date_to"),
        ({"season": "any", "date_to": "2026-02-01"}, "/season"),
        ({"rules": {}}, "/rules"),
        ({"rules": {"base_point": 2}}, "/rules/base_point"),
        ({"rules": {"variant": []}}, "/rules/variant"),
        ({"rules": {"horses": 2}}, "/rules/horses"),
        ({"variant": "zongyang", "rules": {"variant": "hongzhong"}}, "/rules/variant"),
        ({"seasons": "x"}, "/seasons"),
    ],
)
def test_a_bad_scope_is_refused_with_its_pointer(club, referee, body, pointer):
    assert answer(referee.post(AUDITS, body), 400)["errors"][0]["pointer"] == pointer
    assert not audits_of(club).exists()


def test_findings_are_paged_filtered_and_translated(findings, viewer):
    first = answer(viewer.get(findings + "?page_size=3"), 200)
    last = answer(viewer.get(first["next"]), 200)
    assert [row["hand"] for row in first["results"]] == [0, 1, 2]
    assert last["results"] == answer(viewer.get(findings + "?kind=wrong_score"), 200)["results"]
    assert last["results"][0]["message"].startswith("The table counted 1 points")
    chinese = answer(viewer.get(findings, headers={"Accept-Language": "zh-CN"}), 200)["results"]
    assert not any(row["message"].isascii() for row in chinese)


def test_findings_export_with_names_as_text(findings, viewer, monkeypatch):
    monkeypatch.setattr("replays.audits.findings.ROWS_PER_QUERY", 3)
    sheet = openpyxl.load_workbook(io.BytesIO(viewer.get(findings + "?format=xlsx").getvalue())).active
    assert (sheet.max_row, sheet["I2"].data_type) == (5, "s")
    assert [cell.value for cell in sheet[2][8:12]] == ["=1+1", 10, "王芳", -30]
    text = viewer.get(findings + "?format=csv", headers={"Accept-Language": "zh-CN"}).getvalue().decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text)))
    assert [(row[3], row[5]) for row in rows[1:]] == [("1", "诈胡"), ("2", "诈胡"), ("3", "诈胡"), ("1", "算分有误")]


def test_an_export_names_those_who_sat_in_the_audited_revision(store, audit, referee):
    game = store(record({**FALSE_WIN, "claim": {"deltas": [-10, 30, -10, -10]}}))
    job = audit()
    correct(referee, {"id": game.public_id}, record(players=["Bo", "Ann", "Cai", "Eve"]))
    text = referee.get(f"{AUDITS}{job.public_id}/findings/?format=csv").getvalue().decode()
    assert text.strip().endswith("Ann,10,Bo,-30,Cai,10,Dan,10")
