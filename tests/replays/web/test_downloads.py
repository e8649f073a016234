"""WeChat hands a download to another browser, which has no cookie."""

import html
import re

import pytest
from django.test import Client

from games.models import Club, Role, User
from tests.conftest import PASSWORD
from tests.permissions.table import World
from tests.records import record, send

WECHAT = {"User-Agent": "Mozilla/5.0 (iPhone) MicroMessenger/8.0.49"}
HINT = "Open in browser"
GAME, CLUB = "/games/{game_id}/", "/clubs/{slug}/"
PAGES = [CLUB, CLUB + "leaderboard/", GAME, GAME + "text/", CLUB + "audits/{audit_id}/"]


def downloads_on(page):
    return [html.unescape(link) for link in re.findall(r'href="(/api/v1/(?:clubs|games)/[^"]+)"', page.text)]


@pytest.mark.one_database
@pytest.mark.parametrize("is_public", [False, True])
def test_every_download_leads_to_sign_in_and_back(club, member, client, is_public):
    club.is_public = is_public
    club.save(update_fields=["is_public"])
    world, user = World(club).complete(), member(club, Role.VIEWER)
    client.force_login(user)
    for path in (each.format(**world.ids) for each in PAGES):
        page = client.get(path, headers=WECHAT)
        assert (HINT in page.text, HINT in client.get(path).text) == (True, False), path
        assert downloads_on(page), path
        for link in downloads_on(page):
            browser = Client()
            sign_in = browser.get(link).url
            assert browser.post(sign_in, {"username": user.username, "password": PASSWORD}).url == link
            file = browser.get(link)
            assert (file.status_code, bool(file.getvalue())) == (200, True), link


def test_someone_else_gets_a_page_and_a_visitor_needs_no_sign_in(club, recorder, member, client):
    page = f"/games/{send(recorder, record())['id']}/"
    Club.objects.update(is_public=True)
    assert [client.get(link).status_code for link in downloads_on(client.get(page))] == [200]
    Club.objects.update(is_public=False)
    client.force_login(member(club, Role.VIEWER))
    [link] = downloads_on(client.get(page))
    client.force_login(User.objects.create_user("stranger"))
    refusal = client.get(link)
    assert (refusal.status_code, "Nothing was found here" in refusal.text) == (404, True)
