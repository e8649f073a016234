"""Photos and links on a dispute's pages."""

import re

import pytest

from games import engine
from games.models import Dispute, DisputePhoto
from replays.web.templatetags.links import linked
from tests.games.disputes.helpers import GAME, dispute
from tests.games.engine.notation.logs import ENGLISH, read
from tests.photos import picture
from tests.records import record, reported, send


@pytest.fixture
def client(client, club, member):
    client.force_login(member(club, "viewer"))
    return client


def test_photos_outlast_a_preview_and_a_refusal(client, recorder):
    path = f"/games/{send(recorder, GAME)['id']}/disputes/new/?hand=1"
    form = {"revision": 1, "statement": "Look."}
    kept = client.post(path, form | {"preview": "", "photos": [picture()]}).context["form"].kept_photos
    refused = client.post(path, form | {"kept_photos": kept, "photos": [picture("GIF"), picture("PNG", (9, 9))]})
    assert (refused.status_code, "table.gif · This is not" in refused.text) == (400, True)
    kept = refused.context["form"].kept_photos
    assert "at most 4" in client.post(path, form | {"kept_photos": kept * 2, "photos": [picture()]}).text
    assert "again" in client.post(path, form | {"kept_photos": "照片"}).context["form"].errors["photos"][0]
    assert not Dispute.objects.exists()
    shown = client.post(path, form | {"kept_photos": kept}, follow=True)
    assert [photo.width for photo in DisputePhoto.objects.all()] == [60, 9]
    address = f"{shown.request['PATH_INFO']}photos/{DisputePhoto.objects.first().public_id}/"
    assert (address in shown.text, client.get(address)["Content-Type"]) == (True, "image/jpeg")


def test_a_comment_needs_words_or_a_photo_and_is_stored_once(client, recorder):
    path = f"/disputes/{dispute(recorder, send(recorder, GAME))['id']}/"
    assert "cannot be blank" in client.post(path, {"step": "comment"}).text
    for width in (20, 20, 30):
        client.post(path, {"step": "comment", "photos": [picture(size=(width, 20))]})
    assert [photo.width for photo in DisputePhoto.objects.all()] == [20, 30]
    client.post(path, {"step": "comment", "text": "See https://example.com/v."})
    assert [client.get(path + below).text.count('href="https://example.com/v"') for below in ("", "verdict/")] == [1, 1]


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("视频在https://example.com/a?t=12&p=2，从12分看。", ["https://example.com/a?t=12&amp;p=2"]),
        ("(see HTTP://example.com/a_(b)), or http://example.org.", ["HTTP://example.com/a_(b)", "http://example.org"]),
        ('https://example.com/"onclick="x <b>', ["https://example.com/"]),
        ("javascript:alert(1) ftp://example.com www.example.com a@example.com http://", []),
    ],
)
def test_only_http_addresses_become_links(text, addresses):
    html = linked(text)
    assert [part.partition('"')[0] for part in html.split('<a href="')[1:]] == addresses
    assert "<b>" not in html


def test_a_proposed_log_is_folded_and_replays_under_its_games_deal(client, recorder):
    game = send(recorder, record(reported(0, 5), reported(0, 9)))
    opened = dispute(recorder, game, hand=1, correction=engine.to_builtins(read(ENGLISH).hands[0]))
    page = client.get(f"/disputes/{opened['id']}/").text
    assert "<summary>Changes to the moves: 9</summary>" in page
    replayed = client.get(re.search(r'href="(/recorder/replay/[^"]+)"', page)[1]).context["hand"]
    assert (replayed.points, replayed.streak, list(replayed.deltas)) == (18, 1, [57, -19, -19, -19])
