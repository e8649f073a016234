CLUB = "/clubs/riverside/"


def test_the_last_owner_stays_and_a_member_can_leave(client, club, member):
    own, other = client.user.memberships.get(), member(club, "viewer").memberships.get()
    assert "only owner" in client.post(f"{CLUB}members/{own.public_id}/remove/", follow=True).text
    client.post(f"{CLUB}members/{other.public_id}/role/", {"role": "owner"})
    assert client.post(f"{CLUB}members/{own.public_id}/remove/")["Location"] == "/"
    assert list(club.memberships.values_list("pk", "role")) == [(other.pk, "owner")]
