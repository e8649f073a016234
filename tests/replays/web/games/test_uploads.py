from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from games.archive.players import create_player
from games.models import Role
from replays.imports.staging import drop_abandoned_uploads
from replays.jobs.runner import run_here
from replays.models.jobs import Job
from tests.records import record
from tests.transfers import json_lines

URL = "/clubs/riverside/uploads/"
CELLS = "\t甲\t乙\t丙\t<b>丁\n2026/3/1\t9\t-3\t-3\t-3"


@pytest.fixture
def browser(club, member):
    def sign_in():
        client = Client(headers={"Accept-Language": "en"})
        client.force_login(member(club, Role.RECORDER))
        return client

    return sign_in


def send(client, url, **fields):
    """The address of the report, once its job has run."""
    response = client.post(url, fields)
    assert response.status_code == 302, response.text
    for job in Job.objects.filter(kind="import"):
        run_here(job)
    return response.url


def test_a_sheet_is_stored_only_when_confirmed_and_only_once(club, browser):
    client = browser()
    preview = send(client, URL, cells=CELLS)
    assert ("&lt;b&gt;丁" in client.get(preview).text, club.games.count()) == (True, 0)
    assert browser().post(preview, {"confirm": ""}).status_code == 403
    done = send(client, preview, confirm="", encoding="utf-8")
    assert (send(client, preview, confirm="", encoding="utf-8"), club.games.count()) == (done, 1)


def test_changed_answers_are_previewed_before_they_are_stored(club, browser):
    client = browser()
    again = send(client, send(client, URL, cells=CELLS), confirm="", encoding="utf-8", scale=10)
    assert ("+90" in client.get(again).text, club.games.count()) == (True, 0)


def test_a_checked_file_of_records_can_be_confirmed(club, browser):
    client = browser()
    preview = send(client, URL, file=SimpleUploadedFile("a.jsonl", json_lines([record()])), dry_run="on")
    send(client, preview, confirm="")
    assert club.games.count() == 1


def test_a_preview_expires(club, browser):
    client = browser()
    preview = send(client, URL, cells=CELLS)
    Job.objects.update(finished_at=timezone.now() - timedelta(days=2))
    drop_abandoned_uploads()
    response = client.post(preview, {"confirm": "", "encoding": "utf-8"}, follow=True)
    assert (response.status_code, "has expired" in response.text, Job.objects.count()) == (200, True, 1)


def test_something_must_be_sent(browser):
    assert "Choose a file or paste cells" in browser().post(URL, {"cells": " "}).text


def test_a_sheet_that_is_not_understood_can_be_explained(club, browser):
    client = browser()
    preview = send(client, URL, cells="x,y,z\n2026/3/1,甲,3\n2026/3/1,乙,3")
    for roles in ({"t0": "skipped"}, {"t0": "across"}, {"t0": "down"}, {"t0cB": "unused", "t0l9": "?", "t0cA": "?"}):
        preview = send(client, preview, encoding="utf-8", **roles)
        assert 'name="t0"' in client.get(preview).text
    preview = send(client, preview, encoding="utf-8", t0cB="name", t0cC="points", as_written="true")
    send(client, preview, encoding="utf-8", as_written="true", confirm="")
    assert club.games.get().totals == [3, 3]


def test_a_sheet_with_no_results_in_it_is_shown_with_its_labels(browser):
    client = browser()
    preview = send(client, URL, cells="日期,姓名,得分\n2026/3/1,甲,三十\n2026/3/1,乙,负三十")
    assert 'name="t0cC"' in client.get(preview).text
    page = client.get(send(client, preview, encoding="utf-8", t0cB="name", t0cC="points")).text
    assert ('name="t0cC"' in page, "which is not a number" in page) == (True, True)


def test_a_large_club_is_offered_only_the_names_that_look_alike(club, browser):
    for name in ("张三", *(f"Player {number}" for number in range(45))):
        create_player(club, name, "Wu")
    client = browser()
    preview = send(client, URL, cells=CELLS.replace("甲", "老张"))
    assert ("Looks like 张三" in (page := client.get(preview).text), "Player 7" in page) == (True, False)
    send(client, preview, encoding="utf-8", typed_matches="乙＝Player 7，老张=张三", confirm="")
    assert {seat.player.name for seat in club.games.get().seats.all()} == {"张三", "Player 7", "丙", "<b>丁"}


def test_the_totals_are_paged_and_say_when_they_are_not_everyones(browser, settings, monkeypatch):
    settings.PAGE_SIZE = 2
    monkeypatch.setattr("replays.imports.results.MOST_TOTALS", 3)
    client = browser()
    page = client.get(send(client, URL, cells=CELLS), {"page": 2})
    assert (len(page.context["totals"]), "first 3 players" in page.text) == (1, True)
