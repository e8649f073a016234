"""A form that is sent twice acts once."""

import copy
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from games.archive.players import create_player
from games.models import StoredAnswer
from tests.races import race
from tests.replays.web.owners import client as client

CLUB = "/clubs/riverside/"


def opened(client, path, **fields):
    """What a browser sends from one view of the page."""
    return {"csrfmiddlewaretoken": str(client.get(CLUB + path).context["csrf_token"]), **fields}


@pytest.fixture
def penalty(client, club):
    player = create_player(club, "Ann", "test").public_id
    return partial(opened, client, "adjustments/", player=player, sign=-1, points=5, variant="zongyang", reason="Late.")


def test_a_repeat_leads_to_the_first_result_and_says_so(client, club):
    sent = opened(client, "invitations/", role="viewer", days=7, max_uses=1)
    first, second = (client.post(CLUB + "invitations/", sent) for _ in range(2))
    assert (second.url, club.invitations.count()) == (first.url, 1)
    assert "not carried out a second time" in client.get(second.url).text


def test_other_contents_or_a_new_view_of_the_page_act_again(client, club, penalty):
    sent = penalty()
    for fields in (sent, sent, sent | {"points": 6}, penalty()):
        client.post(CLUB + "adjustments/", fields)
    assert sorted(club.adjustments.values_list("points", flat=True)) == [-6, -5, -5]


def test_files_are_told_apart_by_their_bytes(client, club):
    sent = opened(client, "uploads/")
    for content in (b'{"title": 1}', b'{"title": 1}', b'{"title": 2}'):
        client.post(CLUB + "uploads/", sent | {"file": SimpleUploadedFile("games.json", content)})
    assert [job.total for job in club.jobs.filter(kind="import")] == [12, 12]


def test_a_refusal_is_given_again_and_never_called_done(client, club, penalty):
    sent = penalty(points=0)
    assert [client.post(CLUB + "adjustments/", sent).status_code for _ in range(2)] == [400, 400]
    unmerge = f"{CLUB}players/{sent['player']}/unmerge/"
    assert all("has not been merged" in client.post(unmerge, sent, follow=True).text for _ in range(2))
    assert not StoredAnswer.objects.exists()


def test_the_first_answer_keeps_its_message_even_a_lazy_one(client, penalty, monkeypatch):
    monkeypatch.setattr("replays.web.base.str", lambda message: message, raising=False)
    assert client.post(CLUB + "adjustments/", penalty(), follow=True).text.count("The adjustment is made") == 1


def test_a_failure_after_the_write_does_not_free_the_form(client, club, penalty, monkeypatch):
    monkeypatch.setattr("replays.web.repeats.WAIT_SECONDS", 0)
    sent, client.raise_request_exception = penalty(), False
    with monkeypatch.context() as broken:
        broken.setattr("replays.web.base.Visit.done", lambda *args: 1 / 0)
        assert client.post(CLUB + "adjustments/", sent).status_code == 500
    again = client.post(CLUB + "adjustments/", sent)
    assert (again.status_code, "its result is not known" in again.text, club.adjustments.count()) == (409, True, 1)


def test_concurrent_repeats_act_once(transactional_db, client, club, penalty):
    sent = penalty()

    def send():
        phone = Client()
        phone.cookies = copy.deepcopy(client.cookies)
        return phone.post(CLUB + "adjustments/", sent).status_code

    assert (list(race(*[send] * 4)), club.adjustments.count()) == ([302] * 4, 1)
