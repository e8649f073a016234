from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone
from rest_framework.test import APIClient

from games.clubs.accounts import reset_password
from games.clubs.members import add_member
from games.models import Invitation, PasswordReset, User
from tests.conftest import PASSWORD
from tests.games.api.helpers import API, CLUB, bearing, refusal, signed_in

NEW = "thirteen-scattered"


@pytest.fixture
def user(club, member):
    return member(club, "referee")


def url_of(user):
    return f"{CLUB}/members/{user.memberships.earliest('pk').public_id}/"


def make(client, user):
    return client.post(url_of(user) + "reset-link/")


def use(link, password=NEW):
    return APIClient().put(f"{API}/password-reset/", {"secret": link.json()["secret"], "new_password": password})


def has_password(user, password):
    return User.objects.get(pk=user.pk).check_password(password)


def test_a_link_sets_the_password_once_and_signs_the_member_out(owner, user):
    phone, link = signed_in(user), make(owner, user)
    assert refusal(use(link, "12345678")) == (400, "weak_password", "/new_password")
    assert has_password(user, PASSWORD)
    assert use(link).status_code == 204
    assert refusal(use(link, PASSWORD)) == (410, "reset_over")
    assert has_password(user, NEW)
    assert phone.get(f"{API}/me/").status_code == 401


@pytest.mark.parametrize(("way", "status"), [("link", 401), ("command", 401), ("own change", 200)])
def test_a_reset_ends_the_members_tokens_and_all_that_they_made(owner, club, member, user, way, status):
    other, user = user, member(club, "owner")
    phone, body = signed_in(user), {"name": "App", "role": "owner"}
    given = owner.post(f"{CLUB}/tokens/", body | {"member": user.memberships.get().public_id}).json()["token"]
    made = phone.post(f"{CLUB}/tokens/", body).json()["token"]
    made_with_it = bearing(made).post(f"{CLUB}/tokens/", body).json()["token"]
    phone.post(f"{CLUB}/invitations/", {"role": "owner"})
    make(phone, other)
    webhook = phone.post(f"{CLUB}/webhooks/", {"url": "https://app.example/hook"}).json()["id"]
    {
        "link": lambda: use(make(owner, user)),
        "command": lambda: call_command("resetpassword", user.username),
        "own change": lambda: phone.put(f"{API}/me/password/", {"old_password": PASSWORD, "new_password": NEW}),
    }[way]()
    assert not has_password(user, PASSWORD)
    assert [bearing(each).get(f"{CLUB}/").status_code for each in (given, made, made_with_it)] == [status] * 3
    links = [Invitation.objects.get(), PasswordReset.objects.get(membership__user=other)]
    assert [link.is_active for link in links] == [status == 200] * 2
    assert owner.get(f"{CLUB}/webhooks/{webhook}/").json()["enabled"] == (status == 200)
    assert owner.get(f"{CLUB}/").status_code == 200


@pytest.mark.parametrize("reach", ["another club", "is_superuser", "is_staff"])
def test_an_account_that_reaches_further_is_refused_when_a_link_is_made_or_used(owner, user, other_club, reach):
    earlier = make(owner, user)
    if reach == "another club":
        add_member(other_club, user, "viewer")
    else:
        User.objects.filter(pk=user.pk).update(**{reach: True})
    assert refusal(make(owner, user)) == refusal(use(earlier)) == (409, "account_reaches_further")
    assert has_password(user, PASSWORD)


@pytest.mark.parametrize("end", ["expired", "replaced", "password changed", "maker demoted", "maker removed", "left"])
def test_a_link_ends(owner, club, member, user, end):
    maker = member(club, "owner")
    member(club, "owner")
    link = make(signed_in(maker), user)
    {
        "expired": lambda: PasswordReset.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        "replaced": lambda: make(owner, user),
        "password changed": lambda: reset_password(user, PASSWORD),
        "maker demoted": lambda: owner.patch(url_of(maker), {"role": "referee"}),
        "maker removed": lambda: owner.delete(url_of(maker) + "?keep_tokens=true"),
        "left": lambda: signed_in(user).delete(url_of(user)),
    }[end]()
    assert use(link).status_code == (404 if end == "left" else 410)
    assert has_password(user, PASSWORD)


def test_an_owner_cannot_skip_their_own_current_password(club, member):
    user = member(club, "owner")
    assert refusal(make(signed_in(user), user)) == (409, "own_password")
