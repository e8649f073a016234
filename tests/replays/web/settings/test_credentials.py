from django.test import Client

from tests.conftest import PASSWORD

CLUB = "/clubs/riverside/"
NEWCOMER = {"username": "小林", "password": PASSWORD, "again": PASSWORD}


def test_an_invitation_is_shown_once_and_admits_as_many_as_it_says(client, club):
    made = client.post(CLUB + "invitations/", {"role": "referee", "max_uses": 1}, headers={"Host": "localhost"})
    link = made.context["link"]
    assert ("only on this computer" in made.text, "no-store" in made["Cache-Control"]) == (True, True)
    assert link.split("/")[-2] not in client.get(CLUB + "invitations/").text
    assert Client().post(link, NEWCOMER | {"password": "short", "again": "short"}).status_code == 400
    assert Client().post(link, NEWCOMER, follow=True).context["actor"].role == "referee"
    assert Client().post(link, NEWCOMER | {"username": "late"}).status_code == 410


def test_a_token_works_until_revoked_and_never_outranks_its_maker(client, club, member):
    client.force_login(member(club, "recorder"))
    assert client.post(CLUB + "tokens/", {"name": "App", "role": "owner"}).status_code == 400
    secret = client.post(CLUB + "tokens/", {"name": "App", "role": "viewer", "days": 1}).context["secret"]
    program = Client(headers={"Authorization": f"Bearer {secret}"})
    assert program.get("/api/v1/me/").status_code == 200
    client.post(f"{CLUB}tokens/{club.tokens.get().public_id}/revoke/")
    assert program.get("/api/v1/me/").status_code == 401
