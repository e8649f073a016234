"""Joining by invitation, changing roles and leaving."""

from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from games.clubs.access import Actor
from games.clubs.members import remove_member
from games.common.problems import Conflict
from games.models import Invitation, Role, User
from tests.conftest import PASSWORD
from tests.games.api.helpers import API, CLUB, refusal, signed_in
from tests.races import race

ACCEPT = f"{API}/invitations/accept/"


def invitation(client, **body):
    return client.post(f"{CLUB}/invitations/", {"role": "recorder", **body}).json()


def join(secret, username="小王", password=PASSWORD):
    return APIClient().post(ACCEPT, {"secret": secret, "username": username, "password": password})


def member_url(user):
    return f"{CLUB}/members/{user.memberships.get().public_id}/"


def test_a_link_lets_one_new_person_in(owner):
    link = invitation(owner)
    assert link["url"] == f"http://testserver/join/{link['secret']}/"
    joined = join(link["secret"]).json()
    assert (joined["club"], joined["name"], joined["role"]) == ("riverside", "小王", "recorder")
    assert owner.get(f"{CLUB}/members/").json()["results"] == [joined]
    assert refusal(join(link["secret"], "second")) == (410, "invitation_over")
    assert User.objects.count() == 1


def test_a_refused_account_does_not_use_the_link_up(owner, club, member):
    secret = invitation(owner)["secret"]
    assert refusal(join(secret, member(club, "viewer").username.upper())) == (409, "username_taken", "/username")
    assert refusal(join(secret, "two words")) == (400, "invalid_username", "/username")
    assert refusal(join(secret, password="12345678")) == (400, "weak_password", "/password")
    assert join(secret).status_code == 200


def test_an_expired_withdrawn_or_unknown_link_admits_nobody(owner):
    expired = invitation(owner)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    withdrawn = invitation(owner)
    owner.delete(f"{CLUB}/invitations/{withdrawn['id']}/")
    assert [join(secret).status_code for secret in (expired["secret"], withdrawn["secret"], "\0")] == [410, 410, 404]


@pytest.mark.parametrize(("held", "ends_as", "uses"), [("viewer", "recorder", 1), ("referee", "referee", 0)])
def test_a_link_can_raise_a_member_but_never_lowers_one(owner, club, member, held, ends_as, uses):
    browser, secret = signed_in(member(club, held)), invitation(owner)["secret"]
    assert [browser.post(ACCEPT, {"secret": secret}).json()["role"] for _ in range(2)] == [ends_as] * 2
    assert Invitation.objects.get().uses == uses


def test_an_owners_links_end_with_their_ownership(club, member):
    leaving, staying = member(club, "owner"), member(club, "owner")
    secret = invitation(signed_in(leaving), role="owner")["secret"]
    signed_in(staying).patch(member_url(leaving), {"role": "viewer"})
    assert refusal(signed_in(leaving).post(ACCEPT, {"secret": secret})) == (410, "invitation_over")


def test_the_last_owner_stays(club, member):
    user = member(club, "owner")
    browser = signed_in(user)
    assert refusal(browser.patch(member_url(user), {"role": "referee"})) == (409, "last_owner")
    assert refusal(browser.delete(member_url(user))) == (409, "last_owner")
    member(club, "owner")
    assert browser.delete(member_url(user)).status_code == 204


def test_a_member_can_leave(club, member):
    user = member(club, "viewer")
    browser = signed_in(user)
    assert browser.delete(member_url(user)).status_code == 204
    assert browser.get(f"{CLUB}/").status_code == 404


@pytest.mark.django_db(transaction=True)
def test_two_owners_cannot_remove_each_other(club, member):
    owners = [member(club, Role.OWNER).memberships.get() for _ in range(2)]
    outcomes = race(*(lambda owner=owner: remove_member(owner, Actor.operator()) for owner in owners))
    assert {type(outcome) for outcome in outcomes} == {type(None), Conflict}
    assert club.memberships.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_crowd_cannot_overuse_a_link(owner):
    secret = invitation(owner, max_uses=2)["secret"]
    answers = race(*(lambda name=name: join(secret, name) for name in "abcde"))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 410, 410, 410]
    assert User.objects.count() == 2
