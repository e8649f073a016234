"""Following the feed, also across a restored backup."""

import json

import pytest
from django.db import transaction

from games.archive.players import create_player
from games.clubs.changes import log_change
from games.models import Change, Club
from replays.jobs.runner import run_here
from replays.models.jobs import Job
from replays.standings.upkeep import bring_up_to_date
from tests.records import answer, record, send

CLUB = "/api/v1/clubs/riverside/"


def position(client, club=CLUB):
    return answer(client.get(club + "changes/position/"), 200)


def header(client, club=CLUB):
    return json.loads(b"".join(client.get(club + "export/").streaming_content).splitlines()[0])


@pytest.fixture
def restore(club, viewer, django_capture_on_commit_callbacks):
    """Makes two changes, and loses three later ones. Gives the positions before and after those, and a way to write."""

    def write(count):
        with django_capture_on_commit_callbacks(execute=True):
            for _ in range(count):
                create_player(Club.objects.get(pk=club.pk), "Newcomer", "owner")

    write(2)
    kept = position(viewer)
    with transaction.atomic():
        write(3)
        lost = position(viewer)
        transaction.set_rollback(True)
    return kept, lost, write


@pytest.mark.parametrize("written", [0, 1, 3, 8])
def test_a_lost_position_is_refused_and_a_kept_one_misses_nothing(viewer, restore, written):
    kept, lost, write = restore
    write(written)

    assert answer(viewer.get(CLUB + "changes/", lost), 410)["code"] == "position_lost"
    assert len(answer(viewer.get(CLUB + "changes/", kept), 200)["results"]) == written
    for number_alone in ({"after": lost["after"]}, kept | {"after_id": ""}):
        assert answer(viewer.get(CLUB + "changes/", number_alone), 400)["code"] == "after_id_required"


def test_standings_cross_the_gap_in_the_numbers(club, recorder, restore):
    bring_up_to_date(club)
    Club.objects.update(last_change=10_000)
    send(recorder, record())
    freshness = answer(recorder.get(CLUB + "leaderboard/"), 200)["freshness"]
    assert freshness["pending_changes"] == club.changes.filter(number__gt=2).count() < 10
    bring_up_to_date(club)
    board = answer(recorder.get(CLUB + "leaderboard/"), 200)
    assert (board["freshness"]["last_change"], len(board["results"])) == (position(recorder)["after"], 4)


def test_a_club_with_no_changes_is_followed_from_the_start(viewer):
    assert position(viewer) == {"after": 0, "after_id": ""}
    assert answer(viewer.get(CLUB + "changes/", position(viewer)), 200)["results"] == []
    assert header(viewer)["last_change"] == 0


def test_the_end_of_an_audit_or_an_import_is_shown_to_those_who_may_read_it(public_club, client_for, anonymous):
    path, referee = "/api/v1/clubs/teahouse/", client_for(public_club, "referee")
    done, cancelled = (answer(referee.post(path + "audits/", {}, format="json"), 202)["id"] for _ in range(2))
    run_here(Job.objects.get(public_id=done))
    for _ in range(2):
        referee.post(f"{path}audits/{cancelled}/cancel/")
    upload = answer(referee.generic("POST", path + "imports/", "{}\n"), 202)["id"]
    run_here(Job.objects.get(public_id=upload))

    def seen(client):
        changes = answer(client.get(path + "changes/"), 200)["results"]
        return [(each["kind"], each["action"], each["subject"]) for each in changes]

    audits = [("audit", "done", done), ("audit", "cancelled", cancelled)]
    assert seen(referee) == [*audits, ("import", "done", upload)]
    assert seen(client_for(public_club, "viewer")) == audits
    assert seen(anonymous) == []


def test_an_export_names_the_last_change_that_its_reader_may_see(public_club, client_for, anonymous):
    path, member = "/api/v1/clubs/teahouse/", client_for(public_club, "recorder")
    game = send(member, record(), club="teahouse")
    log_change(public_club, Change.Kind.DISPUTE, "opened", "hidden", author="referee")
    headers = {client: header(client, path) for client in (anonymous, member)}
    later = send(member, record(title="Later"), club="teahouse")

    assert [each["last_change"] for each in headers.values()] == [5, 6]
    for client, each in headers.items():
        query = {"after": each["last_change"], "after_id": each["last_change_id"]}
        assert [row["subject"] for row in answer(client.get(path + "changes/", query), 200)["results"]] == [later["id"]]
    assert b"last_change" not in member.get(f"/api/v1/games/{game['id']}/case-file/").content
