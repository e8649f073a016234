"""A crowd shares an answer only within a round, and only among those who would have got it."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.test import Client, RequestFactory
from django.utils import timezone

from config.serving.admission import is_polled
from config.serving.rounds import FEW, Rounds
from games.models import Club, Role, User
from tests.live import DISCARD, open_with, play


class Crowd:
    def __init__(self, game):
        self.path, self.rounds = f"/games/{game['id']}/watch/update/", Rounds(WSGIHandler())
        assert is_polled(self.path)
        assert not any(self.rounds.holds(self.path, "", list) for _ in range(FEW))

    def ask(self, *cookies, version=0):
        """One poll with each cookie. Gives their statuses and bodies."""
        statuses, bodies = [], []

        def answer(environ):
            bodies.append(b"".join(self.rounds(environ, lambda status, _: statuses.append(int(status[:3])))).decode())

        for cookie in cookies:
            environ = RequestFactory().get(self.path, {"version": version}, HTTP_COOKIE=cookie).environ
            assert self.rounds.holds(self.path, cookie, lambda environ=environ: answer(environ))
        self.rounds.answer_waiting()
        return statuses, bodies


@pytest.fixture
def game(club, recorder):
    Club.objects.update(is_public=True)
    return open_with(recorder)


@pytest.fixture
def crowd(game, monkeypatch):
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", list)  # It is in the test's transaction.
    return Crowd(game)


def test_a_crowd_is_answered_once_for_each_language_and_sees_the_latest_move(crowd, game, recorder, monkeypatch):
    statuses, (english, *_, chinese) = crowd.ask(*[""] * FEW, "django_language=zh-hans")
    assert (set(statuses), "Watch live" in english, "实时观战" in chinese) == ({200}, True, True)
    play(recorder, game, 0, DISCARD)
    made, application = [], crowd.rounds._application
    monkeypatch.setattr(crowd.rounds, "_application", lambda *given: made.append(1) or application(*given))
    [moved] = set(crowd.ask(*[""] * 20)[1])
    assert f'data-tile="{DISCARD["tile"]}"' in moved.partition("data-discards")[2]
    [version] = re.findall(r'data-version="(\w+)"', moved)
    assert (crowd.ask("", "", version=version), len(made)) == (([204, 204], ["", ""]), 2)
    # Two are no crowd.
    assert not crowd.rounds.holds(crowd.path, "", list)


def test_a_club_that_turns_private_is_shown_to_members_alone(crowd, club, client, member):
    client.force_login(member(club, Role.VIEWER))
    session = f"sessionid={client.cookies['sessionid'].value}"
    assert crowd.ask(session, *[""] * FEW)[0] == [200] * (FEW + 1)
    Club.objects.update(is_public=False)
    assert crowd.ask(session, "", session, "sessionid=unknown")[0] == [200, 404, 200, 404]


def signed_in(user):
    client = Client()
    client.force_login(user)
    return f"sessionid={client.cookies['sessionid'].value}"


@pytest.mark.parametrize(
    "shut_out",
    [
        lambda user, key: user.memberships.all().delete(),
        lambda user, key: user.memberships.update(club=Club.objects.create(slug="elsewhere", name="Elsewhere")),
        lambda user, key: User.objects.filter(pk=user.pk).update(password="changed"),
        lambda user, key: User.objects.filter(pk=user.pk).update(is_active=False),
        lambda user, key: Session.objects.filter(pk=key).delete(),
        lambda user, key: Session.objects.filter(pk=key).update(expire_date=timezone.now()),
    ],
    ids=["removed", "in another club", "new password", "disabled", "signed out", "expired"],
)
def test_members_of_a_private_club_share_an_answer_until_one_is_shut_out(crowd, club, member, monkeypatch, shut_out):
    Club.objects.update(is_public=False)
    first, second = (member(club, role) for role in (Role.OWNER, Role.VIEWER))
    cookies = [*[signed_in(first)] * FEW, signed_in(second)]
    made, application = [], crowd.rounds._application
    monkeypatch.setattr(crowd.rounds, "_application", lambda *given: made.append(1) or application(*given))
    assert (crowd.ask(*cookies)[0], len(made)) == ([200] * (FEW + 1), 1)
    shut_out(second, cookies[-1].removeprefix("sessionid="))
    assert crowd.ask(*cookies)[0] == [200] * FEW + [404]
