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


def test_an_invitation_is_shown_once_and_admits_as_many_as_it_says(client, club):
    made = client.post(CLUB + "invitations/", {"role": "referee", "max_uses": 1}, headers={"Host": "localhost"})
    link = made.context["link"]
    assert ("only on this computer" in made.text, "no-store" in made["Cache-Control"]) == (True, True)
    assert link.split("/")[-2] not in client.get(CLUB + "invitations/").text
    assert Client().post(link, NEWCOMER | {"password": "short", "again": "short"}).status_code == 400
    assert Client().post(link, NEWCOMER, follow=True).context["actor"].role == "referee"
    assert Client().post(link, NEWCOMER | {"username": "late"}).status_code == 410


def test_the_last_owner_stays_and_a_member_can_leave(client, club, member):
    own, other = client.user.memberships.get(), member(club, "viewer").memberships.get()
    assert "only owner" in client.post(f"{CLUB}members/{own.public_id}/remove/", follow=True).text
    client.post(f"{CLUB}members/{other.public_id}/role/", {"role": "owner"})
    assert client.post(f"{CLUB}members/{own.public_id}/remove/")["Location"] == "/"
    assert list(club.memberships.values_list("pk", "role")) == [(other.pk, "owner")]


def test_a_token_works_until_revoked_and_never_outranks_its_maker(client, club, member):
    client.force_login(member(club, "recorder"))
    assert client.post(CLUB + "tokens/", {"name": "App", "role": "owner"}).status_code == 400
    secret = client.post(CLUB + "tokens/", {"name": "App", "role": "viewer", "days": 1}).context["secret"]
    program = Client(headers={"Authorization": f"Bearer {secret}"})
    assert program.get("/api/v1/me/").status_code == 200
    client.post(f"{CLUB}tokens/{club.tokens.get().public_id}/revoke/")
    assert program.get("/api/v1/me/").status_code == 401
