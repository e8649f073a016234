"""Photos and replacing rulings, through the API and through an export."""

from base64 import b64encode
from io import StringIO

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from games import engine
from games.clubs.access import Actor
from games.disputes.rulings import rulings_in_force
from games.models import Dispute, DisputeEvent, DisputePhoto, Game
from games.transfer.case_files import check_case
from games.transfer.envelope import EnvelopeReader, GameLine, write_envelope
from games.transfer.export import case_file, export_club
from tests.games.disputes.helpers import dispute, fault, history, rule, step
from tests.photos import picture


def photo(*arguments):
    return b64encode(picture(*arguments).read()).decode()


def check(data):
    return check_case(enumerate(data.splitlines(), 1), engine.Limits())


def test_photos_come_with_a_statement_or_a_comment_and_only_members_see_them(club, viewer, anonymous, game):
    opened = dispute(viewer, game, photos=[photo(), photo("PNG", (30, 50))])
    step(viewer, opened, "comments", 201, photos=[photo("WEBP")])
    events = history(viewer, opened)
    assert [[(each["width"], each["height"]) for each in event["photos"]] for event in events] == [
        [(60, 40), (30, 50)],
        [(60, 40)],
    ]
    assert opened["photos"] == events[0]["photos"]
    url = opened["photos"][1]["url"]
    file = viewer.get(url)
    assert (file["Content-Type"], file.content[:2]) == ("image/jpeg", b"\xff\xd8")
    assert viewer.get(url, headers={"If-None-Match": file["ETag"]}).status_code == 304
    assert viewer.get(url.replace(opened["id"], dispute(viewer, game)["id"])).status_code == 404
    club.is_public = True
    club.save(update_fields=["is_public"])
    assert anonymous.get(url).status_code == 401
    assert b"photos" not in b"".join(export_club(club, Actor(None, "")))


@pytest.mark.parametrize(
    ("photos", "expected"),
    [
        ([photo(), photo("GIF")], ("unreadable_photo", "/photos/1")),
        ([photo()] * 5, ("unreadable", "/photos")),
        (["not base64!"], ("unreadable", "/photos/0")),
    ],
)
def test_a_bad_photo_stores_nothing(viewer, game, photos, expected):
    assert fault(dispute(viewer, game, 400, photos=photos)) == expected
    assert not Dispute.objects.exists()


def test_a_game_has_room_for_only_so_many(viewer, game, settings):
    opened = dispute(viewer, game, photos=[photo()] * 4)
    dispute(viewer, game, photos=[photo()] * 4)
    settings.MAX_RECORD_BYTES = 9 * len(DisputePhoto.objects.first().data)
    step(viewer, opened, "comments", 201, photos=[photo()])
    assert fault(step(viewer, opened, "comments", 400, photos=[photo()])) == ("no_room_for_photos", "/photos")
    assert DisputeEvent.objects.count() == 3


def test_a_retry_stores_a_photo_once(viewer, opened):
    url, body = f"/api/v1/disputes/{opened['id']}/comments/", {"photos": [photo()]}
    assert [viewer.post(url, body, headers={"Idempotency-Key": "once"}).status_code for _ in range(2)] == [201] * 2
    assert DisputePhoto.objects.count() == 1


@pytest.fixture
def appealed(referee, opened):
    step(referee, opened, "comments", 201, photos=[photo(), photo("PNG", (30, 50))])
    for outcome, body in [
        ("corrected", {}),
        ("adjusted", {"points": [-10, 0, 0, 0]}),
        ("voided", {"replaces_earlier": False}),
        ("adjusted", {"points": [-5, 0, 0, 0], "replaces_earlier": True}),
        ("voided", {"replaces_earlier": False}),
    ]:
        rule(referee, opened, outcome, **body)
        step(referee, opened, "reopen", reason="On appeal.")


def test_an_export_restores_the_photos_and_what_is_in_force(club, other_club, actor, client_for, appealed, tmp_path):
    path = tmp_path / "export.jsonl"
    path.write_bytes(b"".join(export_club(club, actor)))
    assert check(path.read_bytes()).status == "intact"
    call_command("importgames", other_club.slug, str(path), stdout=StringIO(), stderr=StringIO())

    def held(club):
        photos = DisputePhoto.objects.filter(event__dispute__club=club)
        rulings = [each.ruling for each in rulings_in_force(club.disputes.get())]
        return [(bytes(each.data), each.width, each.event.version) for each in photos], rulings

    assert held(other_club) == held(club)
    assert list(map(len, held(club))) == [2, 2]
    rule(
        client_for(other_club, "referee"), {"id": other_club.disputes.get().public_id}, "stands", replaces_earlier=True
    )
    assert (other_club.games.get().state, held(other_club)[1]) == ("finished", [])


@pytest.mark.parametrize("code", ["unreadable_photo", "wrong_ruling"])
def test_a_case_file_with_new_checksums_must_still_hold_together(actor, appealed, code):
    reader = EnvelopeReader()
    *lines, _end = map(reader.read, case_file(Game.objects.get(), actor).splitlines())
    [game] = (line for line in lines if isinstance(line, GameLine))
    if code == "unreadable_photo":
        game.disputes[0].events[1].photos[0].data = b"<script>"
    else:
        game.adjustments[0] = replace(game.adjustments[0], cancelled_at=None, cancelled_by="", cancel_reason="")
    assert [finding.code for finding in check(b"".join(write_envelope(lines))).findings] == [code]


def test_a_referee_removes_photos_and_the_dispute_still_exports(club, viewer, referee, member, client, game):
    opened = dispute(viewer, game, photos=[photo()])
    [alone] = step(viewer, opened, "comments", 201, photos=[photo()])["photos"]
    assert [referee.delete(alone["url"]).status_code for _ in range(2)] == [204, 404]
    assert viewer.get(alone["url"]).status_code == 404

    client.force_login(member(club, "referee"))
    page = f"/disputes/{opened['id']}/"
    assert "Remove the photo" in client.get(page).text
    assert "Remove the photo" not in client.post(f"{page}photos/{opened['photos'][0]['id']}/", follow=True).text
    assert [(event["text"], event["photos"]) for event in history(viewer, opened)[1:]] == [
        ("", []),
        *[("Removed a photo that viewer had attached.", [])] * 2,
    ]
    assert not DisputePhoto.objects.exists()
    check(case_file(Game.objects.get(), Actor.operator()))
