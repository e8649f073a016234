"""A share link opens one result and its replays, and nothing else of a private club."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games import engine
from games.archive.adjustments import make_adjustment
from games.archive.decisions import restore_game, void_game
from games.archive.meet_games import move_game
from games.archive.meets import create_meet
from games.archive.sharing import link_to, share
from games.models import Game, Role, ShareLink
from tests.edits import correct_game
from tests.live import open_with
from tests.records import act, answer, logged, record, send, won
from tests.transfers import REFEREE, disputed_game, stored


@pytest.fixture
def meet(club):
    return create_meet(club, REFEREE, "Friday")


@pytest.fixture
def logged_game(club, meet):
    body = logged() | {"metadata": {"a": "secret-game"}, "external_id": "secret-id", "meet": meet.public_id}
    body["hands"][0]["metadata"] = {"a": "secret-hand"}
    body["hands"][0]["moves"][0]["metadata"] = {"a": "secret-move"}
    return stored(club, body)


def address(subject):
    return f"/shared/{share(subject, REFEREE)[0].secret}/"


def crawl(start):
    """Every page that an outsider reaches from the link, and every other address that those pages mention."""
    client, pages, waiting, others = Client(), {}, [start], set()
    while waiting:
        if (path := waiting.pop()) not in pages:
            response = client.get(path, {"move": 1} if path.endswith("/hints/") else {})
            assert response.status_code == 200, path
            assert "no-store" in response["Cache-Control"]
            assert "noindex" in response["X-Robots-Tag"]
            pages[path] = response.content.decode()
            found = set(re.findall(r'(?:href|action|-url)="(/[^"?#]*)', pages[path]))
            waiting += [each for each in found if each.startswith(start)]
            others |= {each for each in found if not each.startswith((start, "/static/"))}
    return pages, others


def test_a_meets_link_shows_its_games_and_nothing_else(club, meet, logged_game, recorder):
    disputed = disputed_game(club)
    move_game(disputed, meet.public_id, REFEREE)
    make_adjustment(club, REFEREE, player=club.players.first(), points=-1, reason="secret-why", game=logged_game)
    void = stored(club, record(won(1), meet="Friday", players=["secret-void", "B", "C", "D"]))
    void_game(void, REFEREE, reason="secret-void")
    outside = stored(club, record(won(2), players=["secret-other", "B", "C", "D"]))
    sealed = open_with(recorder, sealed=True, meet="Friday", players=["Still playing", "B", "C", "D"])
    hidden = [void.public_id, outside.public_id, sealed["id"]]

    start = address(meet)
    pages, others = crawl(start)
    # The meet, two games, three hands, and the hints of the one with moves.
    assert len(pages) == 7
    assert "Still playing" in pages[start]
    kept = ["secret-", "metadata", REFEREE.name, club.slug, club.name, *hidden]
    kept += club.disputes.values_list("public_id", flat=True)
    assert [(word, path) for word in kept for path, text in pages.items() if word in text] == []
    assert [path for path in others if path.startswith(("/games/", "/clubs/", "/disputes/", "/api/v1/games/"))] == []

    client = Client()
    below = ["", "hands/1/", "hands/1/hints/?move=0"]
    assert {client.get(f"{start}games/{game}/{more}").status_code for game in hidden for more in below} == {404}
    ordinary = [f"/games/{disputed.public_id}/", f"/api/v1/games/{disputed.public_id}/", "/clubs/riverside/meets/"]
    assert {client.get(path).status_code for path in ordinary} == {404}


def test_a_games_link_opens_neither_its_meet_nor_an_earlier_revision(club, meet, logged_game):
    game = stored(club, record(won(), meet="Friday", players=["secret-slip", "B", "C", "D"]))
    correct_game(game, engine.read_record(record(won(), players=["Ann", "B", "C", "D"])), REFEREE, reason="secret-why")
    start = address(game)
    pages, _others = crawl(start)
    pages["first"] = Client().get(f"{start}games/{game.public_id}/hands/1/?revision=1").content.decode()
    assert "Ann" in pages["first"]
    assert [word for word in ("secret-", "Friday", meet.public_id) if word in "".join(pages.values())] == []
    assert Client().get(f"{start}games/{logged_game.public_id}/").status_code == 404


def test_a_link_follows_its_subject(meet, logged_game):
    client, of_game, in_meet = Client(), address(logged_game), f"{address(meet)}games/{logged_game.public_id}/"
    void_game(logged_game, REFEREE, reason="Practice.")
    assert [client.get(path).status_code for path in (of_game, in_meet)] == [404, 404]
    restore_game(logged_game, REFEREE, reason="It was not.")
    move_game(logged_game, None, REFEREE)
    assert [client.get(path).status_code for path in (of_game, in_meet)] == [200, 404]


@pytest.mark.parametrize("kind", ["game", "meet"])
def test_a_revoked_link_never_works_again(meet, logged_game, recorder, kind):
    subject = f"games/{logged_game.public_id}" if kind == "game" else f"clubs/riverside/meets/{meet.public_id}"
    route = f"/api/v1/{subject}/share/"
    url = answer(recorder.post(route), 201)["url"]
    assert answer(recorder.post(route), 200)["url"] == url
    pages, _others = crawl(url.removeprefix("http://testserver"))
    assert recorder.delete(route).status_code == 204
    assert answer(recorder.post(route), 201)["url"] != url
    assert {Client().get(path).status_code for path in pages} == {404}


def test_an_open_game_cannot_be_shared(recorder):
    assert act(recorder, open_with(recorder), "share", status=409)["code"] == "game_open"


def test_only_members_are_shown_the_link(club, member, recorder):
    club.is_public = True
    club.save(update_fields=["is_public"])
    send(recorder, record())
    game, viewer = Game.objects.get(), Client()
    viewer.force_login(member(club, Role.VIEWER))
    link, card = address(game), f"/games/{game.public_id}/result/"
    assert [link in client.get(card).content.decode() for client in (viewer, Client())] == [True, False]


def test_a_link_expires_after_30_days_and_says_so(logged_game, recorder):
    game = {"id": logged_game.public_id}
    url, link = act(recorder, game, "share", status=201)["url"], ShareLink.objects.get()
    assert round((link.expires_at - link.created_at) / timedelta(1), 3) == 30
    ShareLink.objects.update(expires_at=timezone.now())
    response = Client().get(url)
    assert (response.status_code, "This link has expired." in response.text) == (410, True)
    assert link_to(logged_game) is None
    assert act(recorder, game, "share", {"expires_at": "2020-01-01T00:00:00Z"}, 400)["code"] == "invalid_expiry"
    lasting = act(recorder, game, "share", {"expires_at": None}, 201)
    assert (lasting["url"] != url, lasting["expires_at"]) == (True, None)
    assert act(recorder, game, "share", status=200) == lasting


@pytest.mark.parametrize(("days", "said"), [(1, "The link expires on"), (0, "The link does not expire.")])
def test_the_maker_chooses_how_long_a_link_works(club, logged_game, client, member, days, said):
    client.force_login(member(club, Role.RECORDER))
    assert said in client.post(f"/games/{logged_game.public_id}/result/", {"days": days}, follow=True).text
