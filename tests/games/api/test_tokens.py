from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Token
from tests.games.api.helpers import API, CLUB, bearing, refusal, signed_in

TOKENS = f"{CLUB}/tokens/"


def test_a_token_is_shown_once_and_stored_hashed(owner):
    made = owner.post(TOKENS, {"name": "Table 1", "role": "recorder"}).json()
    me = bearing(made["token"]).get(f"{API}/me/").json()
    assert (me["name"], me["username"], me["clubs"][0]["role"]) == ("Table 1", None, "recorder")
    assert made["token"] not in owner.get(TOKENS).text + owner.get(f"{TOKENS}{made['id']}/").text
    assert made["token"] not in str(list(Token.objects.values()))


def test_a_revoked_expired_or_unknown_token_says_which(owner, club, client_for):
    expired, revoked = client_for(club, "viewer"), client_for(club, "referee")
    Token.objects.filter(role="viewer").update(expires_at=timezone.now() - timedelta(seconds=1))
    assert owner.delete(f"{TOKENS}{Token.objects.get(role='referee').public_id}/").status_code == 204
    for client, code in ((expired, "token_expired"), (revoked, "token_revoked"), (bearing("zy_é"), "invalid_token")):
        response = client.get(f"{CLUB}/")
        assert refusal(response) == (401, code)
        assert response["WWW-Authenticate"] == "Bearer"


def test_an_expiry_with_no_zone_is_in_the_clubs(owner):
    made = owner.post(TOKENS, {"name": "App", "role": "viewer", "expires_at": "2100-01-01T08:00:00"})
    assert made.json()["expires_at"] == "2100-01-01T00:00:00Z"


@pytest.mark.parametrize(
    "change",
    [
        {"expires_at": "2020-01-01T00:00:00Z"},
        {"expires_at": "0001-01-01T00:00:00"},
        {"expires_at": "9999-12-31T23:59:59-12:00"},
        {"member": "nobody"},
        {"member": "\0"},
        {"name": ""},
    ],
)
def test_bad_values_are_refused(owner, change):
    status, _, pointer = refusal(owner.post(TOKENS, {"name": "App", "role": "viewer"} | change))
    assert (status, pointer) == (400, "/" + next(iter(change)))


def test_a_members_token_never_outranks_or_outlives_them(owner, club, member):
    user = member(club, "referee")
    member_id = user.memberships.get().public_id
    body = {"name": "Phone", "member": member_id}
    assert refusal(owner.post(TOKENS, body | {"role": "owner"})) == (400, "token_outranks_member", "/role")
    phone = bearing(owner.post(TOKENS, body | {"role": "recorder"}).json()["token"])

    def role_when_member_is(role):
        owner.patch(f"{CLUB}/members/{member_id}/", {"role": role})
        return phone.get(f"{CLUB}/").json()["role"]

    assert [role_when_member_is("viewer"), role_when_member_is("owner")] == ["viewer", "recorder"]
    owner.patch(f"{CLUB}/members/{member(club, 'viewer').memberships.get().public_id}/", {"role": "owner"})
    assert owner.delete(f"{CLUB}/members/{member_id}/").status_code == 204
    assert phone.get(f"{CLUB}/").status_code == 401


def test_a_member_manages_their_own_tokens_only(owner, club, member):
    user = member(club, "recorder")
    browser = signed_in(user)
    assert refusal(browser.post(TOKENS, {"name": "Phone", "role": "referee"})) == (403, "role_required")
    made = browser.post(TOKENS, {"name": "Phone", "role": "recorder"}).json()
    assert made["member"] == user.memberships.get().public_id
    assert [token["id"] for token in browser.get(TOKENS).json()["results"]] == [made["id"]]
    assert refusal(bearing(made["token"]).post(TOKENS, {"name": "Heir", "role": "viewer"})) == (403, "role_required")
    assert browser.delete(f"{TOKENS}{made['id']}/").status_code == 204


def test_a_members_token_opens_one_club_and_signs_with_their_name(club, other_club, member):
    user = member(club, "owner")
    other_club.memberships.create(user=user, role="owner")
    body = {"name": "Phone", "role": "owner", "member": club.memberships.get().public_id}
    phone = bearing(signed_in(user).post(TOKENS, body).json()["token"])
    assert phone.get(f"{API}/clubs/hilltop/").status_code == 404
    assert [club["slug"] for club in phone.get(f"{API}/me/").json()["clubs"]] == ["riverside"]
    assert phone.post(f"{CLUB}/invitations/", {"role": "viewer"}).json()["created_by"] == user.name
