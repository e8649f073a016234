import pytest
from django.test import Client

from tests.conftest import PASSWORD

CLUB = "/clubs/riverside/"
NEWCOMER = {"username": "小林", "password": PASSWORD, "again": PASSWORD}


def test_an_invitation_is_shown_once_and_admits_as_many_as_it_says(client, club):
    made = client.post(
        CLUB + "invitations/", {"role": "referee", "max_uses": 1}, headers={"Host": "localhost"}, follow=True
    )
    link = made.context["link"]
    assert ("only on this computer" in made.text, "no-store" in made["Cache-Control"]) == (True, True)
    assert link.split("/")[-2] not in client.get(CLUB + "invitations/").text
    assert Client().post(link, NEWCOMER | {"password": "short", "again": "short"}).status_code == 400
    assert Client().post(link, NEWCOMER, follow=True).context["actor"].role == "referee"
    assert Client().post(link, NEWCOMER | {"username": "late"}).status_code == 410


def test_a_token_works_until_revoked_and_never_outranks_its_maker(client, club, member):
    client.force_login(member(club, "recorder"))
    assert client.post(CLUB + "tokens/", {"name": "App", "role": "owner"}).status_code == 400
    secret = client.post(CLUB + "tokens/", {"name": "App", "role": "viewer", "days": 1}, follow=True).context["secret"]
    program = Client(headers={"Authorization": f"Bearer {secret}"})
    assert program.get("/api/v1/me/").status_code == 200
    client.post(f"{CLUB}tokens/{club.tokens.get().public_id}/revoke/")
    assert program.get("/api/v1/me/").status_code == 401


@pytest.mark.parametrize("page", ["invitations/", "tokens/"])
def test_a_new_secret_survives_a_change_of_language_for_its_maker_alone(client, club, member, page):
    address = client.post(CLUB + page, {"role": "viewer", "max_uses": 1, "name": "App"}).url
    secret = client.get(address).context["secret"]
    switched = client.post("/language/", {"language": "zh-hans"}, headers={"Referer": address}, follow=True)
    assert (secret in switched.text, 'lang="zh-hans"' in switched.text) == (True, True)
    assert secret not in str(dict(client.session))
    client.force_login(member(club, "owner"))
    assert secret not in client.get(address).text
    assert client.get(address).context["secret_is_gone"]


def test_a_used_invitation_leads_its_member_to_the_club(client):
    link = client.post(CLUB + "invitations/", {"role": "viewer", "max_uses": 1}, follow=True).context["link"]
    phone, path = Client(), link.removeprefix("http://testserver")
    phone.post(link, NEWCOMER)
    assert phone.get(link).url == CLUB
    phone.logout()
    over = phone.get(link)
    assert (over.status_code, f"/sign-in/?next={path}" in over.text) == (410, True)
    assert phone.post(f"/sign-in/?next={path}", NEWCOMER, follow=True).redirect_chain[-1][0] == CLUB


def test_a_token_acts_as_the_member_whose_username_is_typed(client, club, other_club, member):
    own, stranger = member(club, "recorder"), member(other_club, "recorder")
    assert own.username not in client.get(CLUB + "tokens/").text
    for username in (stranger.username, "no such"):
        assert client.post(CLUB + "tokens/", {"name": "App", "role": "viewer", "member": username}).status_code == 400
    client.post(CLUB + "tokens/", {"name": "App", "role": "viewer", "member": f"{own.username.upper()} "})
    assert club.tokens.get().user == own
