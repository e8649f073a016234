"""A player's id in another system."""

import pytest

from games.archive.players import create_player
from replays.jobs.runner import run_here
from replays.models.jobs import Job
from tests.records import answer

PLAYERS = "/api/v1/clubs/riverside/players/"


def make(client, name, external_id, status=201, path=PLAYERS):
    return answer(client.post(path, {"name": name, "external_id": external_id}, format="json"), status)


def test_it_is_unique_in_the_club_and_can_be_changed_or_cleared(referee, outsider):
    ann, bo = make(referee, "Ann", " 007 "), make(referee, "Bo", None)
    make(outsider, "Ann", "007", path="/api/v1/clubs/hilltop/players/")
    assert make(referee, "Cy", "007", 409)["player"] == ann["id"]

    def patch(player, status=200, **body):
        return answer(referee.patch(f"{PLAYERS}{player['id']}/", body, format="json"), status)

    assert patch(bo, 409, name="Bob", external_id="007")["code"] == "external_id_taken"
    assert patch(ann, name="Anne")["external_id"] == patch(ann, external_id="007")["external_id"] == "007"
    assert patch(ann, external_id=None)["external_id"] is None
    assert patch(bo, external_id="007")["name"] == "Bo"
    answer(referee.post(f"{PLAYERS}{bo['id']}/merge/", {"into": ann["id"]}, format="json"), 200)
    assert [each["id"] for each in referee.get(PLAYERS, {"external_id": "007"}).json()["results"]] == [ann["id"]]


def test_visitors_neither_see_it_nor_search_by_it(public_club, anonymous):
    player = create_player(public_club, "Ann", "owner", external_id="13800000000")
    for below in ("players/", f"players/{player.public_id}/", "export/"):
        body = anonymous.get(f"/api/v1/clubs/teahouse/{below}").getvalue()
        assert b"Ann" in body
        assert b"13800000000" not in body
    assert anonymous.get("/api/v1/clubs/teahouse/players/?external_id=13800000000").status_code == 403


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], [("Ann", "1"), ("Bo", "")]),
        ([("Ann", "")], [("Ann", "1"), ("Bo", "")]),
        ([("Anne", "1"), ("Bo", "2")], [("Anne", "1"), ("Bo", "2")]),
        ([("Ann", "2")], [("Ann", "1"), ("Ann", "2"), ("Bo", "")]),
    ],
    ids=["an empty club", "matched by name", "matched by external id", "a namesake"],
)
def test_it_comes_through_an_export(owner, outsider, other_club, before, after):
    make(owner, "Ann", "1"), make(owner, "Bo", None)
    for name, external_id in before:
        create_player(other_club, name, "owner", external_id=external_id)
    export = owner.get("/api/v1/clubs/riverside/export/").getvalue()
    for _ in range(2):
        job = answer(outsider.generic("POST", "/api/v1/clubs/hilltop/imports/", export), 202)
        run_here(Job.objects.get(public_id=job["id"]))
        assert sorted(other_club.players.values_list("name", "external_id")) == after
