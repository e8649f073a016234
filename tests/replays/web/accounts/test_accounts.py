import re

import pytest
from django.test import Client

from games.models import Club
from tests.conftest import PASSWORD

CLUB = "/clubs/riverside/"
NEWCOMER = {"username": "小林", "password": PASSWORD, "again": PASSWORD}


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/rules/?a=1", "/rules/?a=1"), ("//elsewhere.test/", "/"), ("account", "/"), ("/%0Ax", "/")],
)
def test_signing_in_leads_only_to_our_own_pages(client, wanted, reached):
    answer = Client().post(f"/sign-in/?next={wanted}", {"username": client.user.username, "password": PASSWORD})
    assert answer["Location"] == reached


def test_wrong_passwords_are_named_and_then_slowed(client, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"password": 1}
    first, second = (Client().post("/sign-in/", {"username": "owner1", "password": "no"}) for _ in range(2))
    assert "The username or the password is wrong." in first.text
    assert (second.status_code, "Retry-After" in second) == (429, True)


def test_changing_name_and_password_and_signing_out(client):
    client.post("/account/", {"display_name": "老周"})
    change = {"old_password": PASSWORD, "new_password": "thirteen-scattered"}
    assert "The two passwords differ." in client.post("/account/password/", change | {"again": "x"}).text
    client.post("/account/password/", change | {"again": "thirteen-scattered"})
    client.user.refresh_from_db()
    assert (client.user.name, client.user.check_password("thirteen-scattered")) == ("老周", True)
    assert client.get("/account/").status_code == 200
    client.post("/sign-out/")
    assert client.get("/account/").status_code == 302


def test_only_an_owner_makes_a_club_and_a_chinese_name_needs_no_slug(client, club, member):
    form = {"name": "江边", "time_zone": "Asia/Shanghai"}
    assert re.fullmatch(r"/clubs/club-\w{6}/", client.post("/new-club/", form)["Location"])
    assert "already a club" in client.post("/new-club/", form | {"slug": "Riverside"}).text
    client.force_login(member(club, "referee"))
    assert (client.post("/new-club/", form).status_code, Club.objects.count()) == (403, 2)
