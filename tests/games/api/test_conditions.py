import pytest

from tests.games.api.helpers import API, CLUB
from tests.records import record, send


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
    # As in release 1.0, the tag is the game's version in both places, and a rename leaves it alone.
    assert fresh["ETag"] == fresh.json()["etag"] == game["etag"]
    voided = referee.post(f"{path}void/", {"reason": "Practice."}, format="json", headers={"If-Match": fresh["ETag"]})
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
    assert (fresh.json()["season"]["name"], fresh["ETag"]) == ("Always", game["etag"])


def test_access_is_checked_first(outsider, game):
    assert outsider.get(f"{API}/games/{game['id']}/", headers={"If-None-Match": "*"}).status_code == 404
