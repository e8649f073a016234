"""What a removal or a lower role takes away."""

import pytest

from games.clubs.access import actor_in
from games.clubs.invitations import invite
from games.clubs.tokens import find_token, issue_token
from games.common.problems import NotFound, Unauthenticated
from tests.games.api.helpers import API, CLUB, bearing, refusal, signed_in
from tests.games.api.test_members import ACCEPT, invitation, join, member_url


@pytest.fixture
def boss(club, member):
    return signed_in(member(club, "owner"))


@pytest.fixture
def partner(club, member):
    return member(club, "owner")


def token(client, role="owner", **body):
    return client.post(f"{CLUB}/tokens/", {"name": "App", "role": role, **body}).json()["token"]


def works(secret):
    return bearing(secret).get(f"{API}/me/").status_code == 200


def test_a_removed_member_needs_a_newer_invitation(boss, club, member):
    user, group = member(club, "viewer"), invitation(boss, max_uses=20)["secret"]
    for older in (group, None):
        older = older or invitation(boss)["secret"]
        boss.delete(member_url(user))
        assert refusal(signed_in(user).post(ACCEPT, {"secret": older})) == (410, "invitation_outdated")
        assert signed_in(user).post(ACCEPT, {"secret": invitation(boss)["secret"]}).status_code == 200
    assert join(group).status_code == 200


def test_an_older_invitation_does_not_give_a_lost_role_back(boss, club, member):
    user, group = member(club, "referee"), invitation(boss, role="referee", max_uses=20)["secret"]
    boss.patch(member_url(user), {"role": "viewer"})
    assert refusal(signed_in(user).post(ACCEPT, {"secret": group})) == (410, "invitation_outdated")
    signed_in(user).delete(member_url(user))
    assert refusal(signed_in(user).post(ACCEPT, {"secret": group})) == (410, "invitation_outdated")


def test_someone_who_left_can_come_back(boss, club, member):
    user, group = member(club, "viewer"), invitation(boss)["secret"]
    signed_in(user).delete(member_url(user))
    assert signed_in(user).post(ACCEPT, {"secret": group}).status_code == 200


def test_everything_that_a_removed_owner_made_stops_working(boss, partner, club, member):
    app = token(signed_in(partner))
    as_another = token(signed_in(partner), member=member(club, "owner").memberships.get().public_id)
    made = [app, as_another, token(bearing(app)), token(bearing(as_another))]
    link, unrelated = invitation(bearing(made[2]), role="owner")["secret"], token(boss)
    assert [partner.username in each["makers"] for each in boss.get(f"{CLUB}/tokens/").json()["results"]] == [
        False,
        *[True] * 4,
    ]
    assert boss.delete(member_url(partner)).status_code == 204
    assert [works(secret) for secret in (*made, unrelated)] == [False] * 4 + [True]
    assert refusal(join(link)) == (410, "invitation_over")


def test_only_another_owner_can_keep_the_tokens(boss, partner):
    app, url = token(signed_in(partner)), member_url(partner) + "?keep_tokens=true"
    assert {refusal(client.delete(url)) for client in (signed_in(partner), bearing(app))} == {(403, "own_tokens")}
    assert boss.delete(url).status_code == 204
    assert works(app)


@pytest.mark.parametrize(("keep", "left"), [(False, [False, True, False, True]), (True, [True] * 4)])
def test_a_lower_role_revokes_what_it_could_not_make(boss, partner, club, member, keep, left):
    client, own, other = signed_in(partner), partner.memberships.get(), member(club, "viewer").memberships.get()
    made = [token(client), token(client, "recorder"), token(client, "viewer", member=other.public_id)]
    made.append(token(client, member=own.public_id))
    boss.patch(member_url(partner), {"role": "recorder", "keep_tokens": keep})
    assert [works(secret) for secret in made] == left


def test_a_request_that_began_before_a_removal_makes_nothing(boss, partner, club):
    in_person, by_app = actor_in(club, partner), actor_in(club, None, find_token(token(signed_in(partner))))
    boss.delete(member_url(partner))
    with pytest.raises(NotFound):
        issue_token(club, in_person, name="Late", role="owner")
    with pytest.raises(Unauthenticated):
        invite(club, by_app, "owner")
