import pytest
from django.test import Client

from games.clubs.access import actor_in
from games.clubs.invitations import invite, live_invitations
from games.clubs.members import add_member
from games.clubs.tokens import issue_token

CLUB = "/clubs/riverside/"


def test_the_last_owner_stays_and_a_member_can_leave(client, club, member):
    own, other = client.user.memberships.get(), member(club, "viewer").memberships.get()
    assert "only owner" in client.post(f"{CLUB}members/{own.public_id}/remove/", follow=True).text
    client.post(f"{CLUB}members/{other.public_id}/role/", {"role": "owner"})
    assert client.post(f"{CLUB}members/{own.public_id}/remove/")["Location"] == "/"
    assert list(club.memberships.values_list("pk", "role")) == [(other.pk, "owner")]


@pytest.mark.parametrize("keep", [False, True])
def test_removal_lists_what_still_opens_the_club_and_revokes_it(client, club, member, actor, keep):
    partner = member(club, "owner")
    token, _ = issue_token(club, actor_in(club, partner), name="Scoreboard", role="owner")
    invite(club, actor_in(club, partner), "owner", note="Their own")
    group, other = (invite(club, actor, "viewer", note=note)[0] for note in ("Group chat", "Newcomer"))
    page = f"{CLUB}members/{partner.memberships.get().public_id}/"
    assert [name in client.get(page).text for name in ("Scoreboard", "Their own", "Group chat")] == [True] * 3
    sent = {"revoke": group.public_id} | ({"keep_tokens": "on"} if keep else {})
    assert "has been removed" in client.post(page + "remove/", sent, follow=True).text
    token.refresh_from_db()
    assert (token.is_active, list(live_invitations(club))) == (keep, [other])


def test_a_member_is_not_shown_the_clubs_invitations(client, club, member, actor):
    user = member(club, "referee")
    invite(club, actor, "viewer", note="Group chat")
    client.force_login(user)
    page = client.get(f"{CLUB}members/{user.memberships.get().public_id}/")
    assert (page.status_code, "Group chat" in page.text) == (200, False)


def test_a_member_who_forgot_their_password_gets_back_in(client, club, other_club, member):
    user, phone = member(club, "viewer"), Client()
    action = f"{CLUB}members/{user.memberships.get().public_id}/reset-link/"
    link = client.post(action, follow=True).context["link"]
    assert user.username in phone.get(link).text
    assert phone.post(link, dict.fromkeys(["new_password", "again"], "thirteen-scattered")).url == "/"
    assert (phone.get(CLUB).status_code, Client().get(link).status_code) == (200, 410)
    assert "check the address" not in Client().get(link).text
    add_member(other_club, user, "viewer")
    assert "access beyond this club" in client.post(action, follow=True).text
