import pytest
from django.db import transaction

from games.clubs.changes import log_change
from games.models import Change, Club
from tests.records import PLAYERS, act, answer, correct, record, send, won


def feed(client, club="riverside", **query):
    if "after" in query:
        query["after_id"] = feed(client, club)[query["after"] - 1]["id"]
    return answer(client.get(f"/api/v1/clubs/{club}/changes/", query), 200)["results"]


def test_every_write_is_logged_in_order_with_its_author(recorder, referee, outsider):
    game = send(recorder, {"players": PLAYERS})
    send(outsider, record(), club="hilltop")
    act(recorder, game, "hands", won(), 201, **{"If-Match": "*"})
    act(recorder, game, "finish")
    correct(referee, game, record())
    send(recorder, record(), 200)
    act(referee, game, "void", {"reason": "Practice."})

    changes = feed(recorder)
    assert [change["number"] for change in changes] == list(range(1, 10))
    assert [change["subject"] for change in changes] == [each["id"] for each in game["players"]] + [game["id"]] * 5
    assert [(change["action"], change["author"]) for change in feed(recorder, after=4)] == [
        ("opened", "recorder"),
        ("hand_added", "recorder"),
        ("finished", "recorder"),
        ("corrected", "referee"),
        ("voided", "referee"),
    ]
    assert feed(recorder, after=9) == []
    assert recorder.get("/api/v1/clubs/riverside/changes/", {"after": 10**30}).status_code == 400


def test_a_change_cannot_be_logged_outside_a_transaction(transactional_db, club):
    with pytest.raises(transaction.TransactionManagementError):
        log_change(club, Change.Kind.CLUB, "updated", author="owner")


def test_a_stale_copy_of_a_club_numbers_on_from_the_newest_change(club):
    stale, start = Club.objects.get(pk=club.pk), club.last_change
    for copy in (club, club, stale, club):
        log_change(copy, "club", "updated", author="test")
    numbers = club.changes.filter(author="test").order_by("pk").values_list("number", flat=True)
    assert list(numbers) == list(range(start + 1, start + 5))
    assert Club.objects.get(pk=club.pk).last_change == club.last_change == start + 4


def test_a_public_club_hides_metadata_members_and_disputes(public_club, client_for, anonymous, outsider):
    referee = client_for(public_club, "referee")

    def noted(note):
        move = {"type": "discard", "seat": 0, "tile": "1m", "metadata": {"secret": note}}
        deal = ["123456789m12345p", "123456789s1234p", "123456789s1234p", "123456789m6789p"]
        hand = {"indicator": "E", "deal": deal, "moves": [move], "metadata": {"secret": note}}
        return record(*[hand] * note, metadata={"secret": note})

    game = send(referee, noted(1), club="teahouse")
    correct(referee, game, noted(2), reason="secret")
    act(referee, game, "void", {"reason": "secret"})
    draft = send(referee, {"players": PLAYERS, "metadata": {"secret": 1}}, club="teahouse")
    log_change(public_club, Change.Kind.DISPUTE, "opened", "secret", author="referee")

    paths = [f"games/{game['id']}/{below}" for below in ("", "revisions/", "revisions/1/", "revisions/2/", "history/")]
    for path in [*paths, f"games/{draft['id']}/", "clubs/teahouse/changes/"]:
        assert b"secret" in referee.get(f"/api/v1/{path}").content
        for stranger in (anonymous, outsider):
            response = stranger.get(f"/api/v1/{path}")
            assert response.status_code == 200
            assert not [word for word in (b"secret", b"metadata", b"referee") if word in response.content], path
