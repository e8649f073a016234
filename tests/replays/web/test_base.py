"""What every page gets from the base: access, error pages, the security policy and the language."""

import re
from pathlib import Path

import pytest
from django.apps import apps
from django.db import OperationalError
from django.test import Client

from games.models import Role
from tests.replays.web.records import SIX_POINTS, played_hand, store

WATCHING = ["/games/{game}/hands/1/", "/games/{game}/hands/1/hints/?move=0"]
SCORING = ["/clubs/{club}/sheet/", "/games/{game}/sheet/", "/games/{game}/sheet/standing/"]


def statuses(client, club, paths):
    game = store(club, hands=[played_hand()])
    return {client.get(path.format(club=club.slug, game=game.public_id)).status_code for path in paths}


@pytest.mark.parametrize(("role", "watching", "scoring"), [(Role.VIEWER, 200, 403), (Role.RECORDER, 200, 200)])
def test_members_get_what_their_role_allows(client, club, member, role, watching, scoring):
    client.force_login(member(club, role))
    assert (statuses(client, club, WATCHING), statuses(client, club, SCORING)) == ({watching}, {scoring})


def test_the_public_watches_a_public_club_and_signs_in_to_score(client, public_club):
    assert statuses(client, public_club, WATCHING) == {200}
    assert statuses(client, public_club, SCORING) == {302}


def test_a_private_club_looks_like_none_at_all(client, club, other_club, member):
    assert statuses(client, club, WATCHING + SCORING) == {404}
    client.force_login(member(other_club, Role.OWNER))
    assert statuses(client, club, WATCHING + SCORING) == {404}
    pages = [client.get(path).text for path in (f"/clubs/{club.slug}/sheet/", "/clubs/none/sheet/", "/nowhere/")]
    assert len({re.sub('name="csrfmiddlewaretoken" value="[^"]*"', "", page) for page in pages}) == 1


@pytest.mark.parametrize(("role", "status"), [(Role.VIEWER, 403), (Role.RECORDER, 200)])
def test_only_a_recorder_previews_a_hand(client, club, member, role, status):
    client.force_login(member(club, role))
    address = f"/games/{store(club).public_id}/sheet/preview/"
    assert client.post(address, {"showdown": SIX_POINTS | {"seat": 0}}, "application/json").status_code == status


def test_a_form_without_its_token_is_refused_in_words(db):
    answer = Client(enforce_csrf_checks=True).post("/language/", {"language": "en"})
    assert (answer.status_code, "This form has expired" in answer.text) == (403, True)


def test_a_rate_limit_is_a_page_or_for_a_script_a_problem(client, db, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"open": 1}
    # A minute's window may end between any two requests.
    page = max((client.get("/calculator/", SIX_POINTS) for _ in range(3)), key=lambda answer: answer.status_code)
    assert (page.status_code, "Too many requests" in page.text, "Retry-After" in page) == (429, True, True)
    problem = client.get("/calculator/result/?variant=riichi", headers={"X-Requested-With": "fetch"})
    assert (problem.status_code, problem.json()["code"]) == (400, "unknown_variant")


@pytest.mark.parametrize(("error", "status"), [(OperationalError, 503), (ZeroDivisionError, 500)])
def test_a_failure_is_a_page_that_needs_no_database(monkeypatch, error, status):
    def fail(slug):
        raise error

    monkeypatch.setattr("replays.web.base.find_club", fail)
    answer = Client(raise_request_exception=False).get("/clubs/any/sheet/", headers={"Accept-Language": "zh-CN"})
    assert (answer.status_code, "服务器出错了" in answer.text) == (status, True)


def test_the_browser_chooses_the_language_until_the_switch_does(client, db):
    chinese = {"Accept-Language": "zh-TW,zh;q=0.9"}
    assert "算分器" in client.get("/calculator/", headers=chinese).text
    back = client.post("/language/", {"language": "en"}, headers={"Referer": "http://testserver/calculator/?tiles=1m"})
    assert "Score calculator" in client.get(back.url, headers=chinese).text
    assert back.url.endswith("/calculator/?tiles=1m")


def test_no_template_holds_what_the_policy_would_block(client, db):
    assert "unsafe" not in client.get("/rules/")["Content-Security-Policy"]
    inline = re.compile(r"<style|<script(?![^>]*\ssrc=)|<[^>]*\s(?:style|on[a-z]+)=")
    templates = list(Path(apps.get_app_config("web").path, "templates").rglob("*.html"))
    assert templates
    assert [path.name for path in templates if inline.search(path.read_text("utf-8"))] == []
