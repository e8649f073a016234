import pytest
from rest_framework.test import APIClient

from tests.conftest import PASSWORD
from tests.games.api.helpers import API, CLUB, refusal, signed_in

SESSION = f"{API}/session/"


@pytest.fixture
def user(club, member):
    return member(club, "owner")


def test_signing_in_and_out(user):
    browser = APIClient(enforce_csrf_checks=True)
    session = browser.post(SESSION, {"username": user.username.title() + " ", "password": PASSWORD}).json()
    assert session["me"] == browser.get(f"{API}/me/").json()
    assert [(club["slug"], club["role"]) for club in session["me"]["clubs"]] == [("riverside", "owner")]

    assert refusal(browser.patch(f"{CLUB}/", {"name": "Forged"})) == (403, "csrf_failed")
    renamed = browser.patch(f"{API}/me/", {"display_name": "老李"}, headers={"X-CSRFToken": session["csrf_token"]})
    assert renamed.json()["name"] == "老李"

    assert browser.delete(SESSION).status_code == 204
    assert refusal(browser.get(f"{API}/me/")) == (401, "not_authenticated")


def test_a_session_posts_json_under_curls_default_type(user):
    browser = APIClient(enforce_csrf_checks=True)
    csrf = browser.post(SESSION, {"username": user.username, "password": PASSWORD}).json()["csrf_token"]
    form = "application/x-www-form-urlencoded"
    made = browser.post(f"{CLUB}/invitations/", '{"role": "viewer"}', content_type=form, headers={"X-CSRFToken": csrf})
    assert made.status_code == 201


def test_a_wrong_name_and_a_wrong_password_look_the_same(user, anonymous):
    answers = [anonymous.post(SESSION, {"username": name, "password": "wrong"}) for name in (user.username, "x", "\0")]
    assert {refusal(answer) for answer in answers} == {(401, "wrong_credentials")}
    assert len({answer.content for answer in answers}) == 1


def test_another_sites_page_cannot_sign_a_browser_in(user):
    body, origin = {"username": user.username, "password": PASSWORD}, {"Origin": "https://other.example"}
    assert refusal(APIClient(enforce_csrf_checks=True).post(SESSION, body, headers=origin)) == (403, "csrf_failed")


def test_a_new_password_ends_the_other_sessions(user, anonymous):
    here, elsewhere = signed_in(user), signed_in(user)

    def change(old, new):
        return here.put(f"{API}/me/password/", {"old_password": old, "new_password": new})

    assert refusal(change("wrong", "a new long one")) == (400, "wrong_password", "/old_password")
    assert refusal(change(PASSWORD, "short")) == (400, "weak_password", "/new_password")
    assert change(PASSWORD, "a new long one").status_code == 204
    assert [browser.get(f"{API}/me/").status_code for browser in (here, elsewhere)] == [200, 401]
    assert anonymous.post(SESSION, {"username": user.username, "password": "a new long one"}).status_code == 200


def test_guessing_is_limited_without_locking_others_out(user, club, member, anonymous, settings):
    settings.RATE_LIMITS = {"password": 2}

    def attempt(username, password=PASSWORD, address="127.0.0.1"):
        return anonymous.post(SESSION, {"username": username, "password": password}, REMOTE_ADDR=address)

    assert [attempt(name, "wrong").status_code for name in (user.username, user.username.upper())] == [401, 401]
    limited = attempt(user.username)
    assert refusal(limited) == (429, "rate_limited")
    assert 0 < int(limited["Retry-After"]) <= 60
    assert attempt(member(club, "viewer").username).status_code == 200
    assert attempt(user.username, address="127.0.0.2").status_code == 200
