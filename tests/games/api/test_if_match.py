"""`If-Match` on everything but games, which have tags of their own."""

from functools import partial

import pytest
from rest_framework.test import APIClient

from tests.games.api.helpers import API, CLUB, bearing, refusal
from tests.races import race

SEASON = {"name": "Spring", "starts_on": "2026-03-01", "ends_on": "2026-05-31"}


def made(client, collection, body):
    return f"{CLUB}/{collection}/{client.post(f'{CLUB}/{collection}/', body).json()['id']}/"


def rename(client, path, name, etag, field="name"):
    return client.patch(path, {field: name}, headers={"If-Match": etag})


@pytest.mark.parametrize("form", ['"{}"', 'W/"{}-gzip"', '"other", "{}"'])
def test_a_tag_admits_one_change_and_the_answer_has_the_next(owner, form):
    bodies = {"seasons": SEASON, "meets": {"name": "Friday"}, "players": {"name": "Eve"}}
    for path in [f"{CLUB}/", *(made(owner, collection, body) for collection, body in bodies.items())]:
        etag = form.format(owner.get(path)["ETag"].strip('"'))
        first, second = rename(owner, path, "First", etag), rename(owner, path, "Second", etag)
        assert refusal(second) == (412, "precondition_failed")
        now = owner.get(path)
        assert now.json()["name"] == "First"
        assert first["ETag"] == second.json()["etag"] == now["ETag"]
        assert rename(owner, path, "Third", "*").status_code == 200


def test_a_signed_in_user_guards_their_own_name(club, member):
    browser, path = APIClient(), f"{API}/me/"
    browser.force_login(member(club, "viewer"))
    etag = browser.get(path)["ETag"]
    assert [rename(browser, path, name, etag, "display_name").status_code for name in "AB"] == [200, 412]


def test_a_delete_and_an_action_are_guarded_by_their_resources_tag(owner):
    meet, player = made(owner, "meets", {"name": "Friday"}), made(owner, "players", {"name": "Eve"})
    into = {"into": made(owner, "players", {"name": "Eva"}).split("/")[-2]}
    for path, write in ((meet, partial(owner.delete, meet)), (player, partial(owner.post, f"{player}merge/", into))):
        stale, fresh = owner.get(path)["ETag"], owner.patch(path, {"name": "Renamed"})["ETag"]
        assert refusal(write(headers={"If-Match": stale})) == (412, "precondition_failed")
        assert write(headers={"If-Match": fresh}).status_code in (200, 204)
    assert refusal(owner.delete(meet, headers={"If-Match": fresh})) == (404, "not_found")


def test_a_retry_gets_its_first_answer_though_the_tag_is_now_stale(owner):
    headers = {"If-Match": owner.get(f"{CLUB}/seasons/")["ETag"], "Idempotency-Key": "one"}
    assert [owner.post(f"{CLUB}/seasons/", SEASON, headers=headers).status_code for _ in range(2)] == [201, 201]


def test_of_many_changes_with_one_tag_one_succeeds(transactional_db, owner):
    etag = owner.get(f"{CLUB}/")["ETag"]
    answers = race(*(partial(rename, bearing(owner.secret), f"{CLUB}/", f"Name {n}", etag) for n in range(6)))
    [winner] = [answer for answer in answers if answer.status_code != 412]
    assert owner.get(f"{CLUB}/").json() == winner.json()
