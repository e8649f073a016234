import pytest
from django.db import transaction

from games.api.games import present_game
from games.archive.contents import content_of
from games.clubs.access import Actor
from games.models import Club, Game
from tests.games.api.helpers import API, CLUB
from tests.live import HAND
from tests.records import PLAYERS, act, record, send, won


@pytest.fixture
def game(recorder):
    return send(recorder, record())


@pytest.mark.parametrize("header", ["{}", "W/{}", '"other", {}', "*"])
def test_an_answer_that_the_client_has_is_not_sent_again(viewer, game, header):
    for path in (f"{API}/games/{game['id']}/", f"{CLUB}/games/", f"{API}/rules/"):
        etag = viewer.get(path)["ETag"]
        again = viewer.get(path, headers={"If-None-Match": header.format(etag)})
        assert (again.status_code, again.content, again["ETag"]) == (304, b"", etag)


def test_a_changed_answer_is_sent(referee, game):
    paths = (f"{API}/games/{game['id']}/", f"{CLUB}/games/")
    etags = [referee.get(path)["ETag"] for path in paths]
    referee.post(f"{paths[0]}void/", {"reason": "Practice."}, format="json")
    for path, etag in zip(paths, etags, strict=True):
        assert referee.get(path, headers={"If-None-Match": etag}).status_code == 200


def test_a_game_is_sent_again_once_its_player_is_renamed(referee, game):
    path = f"{API}/games/{game['id']}/"
    referee.patch(f"{CLUB}/players/{game['players'][0]['id']}/", {"name": "Renamed"}, format="json")
    fresh = referee.get(path, headers={"If-None-Match": game["etag"]})
    assert fresh.json()["players"][0]["name"] == "Renamed"
    assert fresh["ETag"] == fresh.json()["etag"] != game["etag"]
    # Nobody has written to the game, so a writer with the older tag has missed nothing.
    voided = referee.post(f"{path}void/", {"reason": "Practice."}, format="json", headers={"If-Match": game["etag"]})
    assert voided.status_code == 200
    assert referee.get(path, headers={"If-None-Match": voided["ETag"]}).status_code == 304


def test_a_game_is_not_sent_again_for_the_rename_of_someone_else(referee, game):
    other = referee.post(f"{CLUB}/players/", {"name": "Eve"}, format="json").json()
    assert referee.patch(f"{CLUB}/players/{other['id']}/", {"name": "Renamed"}, format="json").status_code == 200
    assert referee.get(f"{API}/games/{game['id']}/", headers={"If-None-Match": game["etag"]}).status_code == 304


def test_a_game_is_sent_again_once_it_falls_in_a_season(owner, game):
    season = {"name": "Always", "starts_on": "2000-01-01", "ends_on": "2099-12-31"}
    owner.post(f"{CLUB}/seasons/", season, format="json")
    fresh = owner.get(f"{API}/games/{game['id']}/", headers={"If-None-Match": game["etag"]})
    assert (fresh.json()["season"]["name"], fresh["ETag"] == game["etag"]) == ("Always", False)


def test_a_version_that_is_reached_again_after_a_restore_has_another_tag(recorder):
    game = send(recorder, {"players": PLAYERS})
    with transaction.atomic():
        lost = act(recorder, game, "hands", won(0), 201)
        transaction.set_rollback(True)
    assert act(recorder, game, "hands", won(1), 201)["etag"] != lost["etag"]
    act(recorder, game, "finish", None, 412, **{"If-Match": lost["etag"]})


def test_readers_who_get_different_answers_get_different_tags(club, recorder, viewer, anonymous):
    Club.objects.update(is_public=True)
    game = send(recorder, {"players": PLAYERS, "sealed": True, "metadata": {"table": 1}})
    act(recorder, game, "hands", HAND, 201)
    readers = [(recorder, "en"), (recorder, "zh"), (viewer, "en"), (anonymous, "en")]
    answers = [client.get(f"{API}/games/{game['id']}/", headers={"Accept-Language": each}) for client, each in readers]
    assert len({each["ETag"] for each in answers}) == 4


@pytest.mark.parametrize("write", ["hands", "finish"])
def test_a_game_that_changes_while_it_is_read_shows_one_version(recorder, write):
    game = act(recorder, send(recorder, {"players": PLAYERS}), "hands", won(0), 201)
    read_earlier = Game.objects.get()
    now = act(recorder, game, write, *((won(1), 201) if write == "hands" else ()))
    shown = present_game(content_of(read_earlier), Actor.operator())
    assert (shown.state, shown.totals, shown.verdict.totals) == (now["state"], now["totals"], now["totals"])


def test_access_is_checked_first(outsider, game):
    assert outsider.get(f"{API}/games/{game['id']}/", headers={"If-None-Match": "*"}).status_code == 404
