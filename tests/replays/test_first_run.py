import pytest
from django.core.management import CommandError, call_command

from games.clubs.accounts import new_user
from games.common.problems import BadRequest, Gone, NotFound
from games.models import Club, Game, User
from replays.demo.club import offer_demo
from replays.first_run import claim_server, pending_secret
from replays.standings.leaderboard import read_leaderboard
from replays.standings.scope import Scope
from tests.conftest import PASSWORD
from tests.races import race


def claim(secret, name="first"):
    return claim_server(secret, new_user(name, PASSWORD), slug=name, name=name)


def test_the_link_stays_the_same_until_it_is_used_and_then_never_works_again(db):
    secret = pending_secret()
    with pytest.raises(NotFound):
        claim("0" * 32)
    with pytest.raises(BadRequest):
        claim(secret, "Not_A_Slug")
    assert pending_secret() == secret
    claim(secret)
    User.objects.all().delete()
    assert pending_secret() is None
    with pytest.raises(Gone):
        claim(secret, "second")


def test_an_account_made_another_way_ends_the_link(club, member):
    assert pending_secret()
    member(club, "owner")
    assert pending_secret() is None


def test_of_many_who_use_the_link_at_once_one_gets_in(transactional_db):
    secret = pending_secret()

    def attempt(name):
        try:
            return claim(secret, name).slug
        except Gone:
            return None

    [winner] = filter(None, race(*(lambda name=name: attempt(name) for name in "abcd")))
    assert (User.objects.get().username, Club.objects.get().slug) == (winner, winner)


def test_the_demo_shows_everything_loads_once_and_stays_removed(db, client):
    demo = offer_demo()
    assert offer_demo() is None
    with pytest.raises(CommandError, match="already there"):
        call_command("demo")
    games = demo.games.all()
    assert {game.status for game in games} == {"verified", "illegal", "incomplete", "score_mismatch"}
    assert {game.state for game in games} == set(Game.State)
    assert max(game.best_points for game in games) >= 50
    assert sorted(demo.disputes.values_list("state", flat=True)) == ["open", "ruled"]
    assert [(job.status, job.findings.exists()) for job in demo.jobs.all()] == [("done", True)] * 2
    assert (demo.seasons.count(), demo.adjustments.count()) == (2, 1)
    assert [len(read_leaderboard(Scope(demo, variant)).rows) for variant in ("zongyang", "hongzhong")] == [9, 8]
    assert demo.jobs.latest("pk").findings.filter(kind="unlikely_luck").count() == 1
    assert {each["state"] for game in games for each in game.commitments} == {"playing", "held", "replaced"}
    assert "Its players are simulated" in client.get("/clubs/demo-club/").text

    own = claim(pending_secret())
    assert demo.memberships.get().role == "owner"
    assert demo.memberships.get().player
    call_command("demo", remove=True)
    assert offer_demo() is None
    assert (Club.objects.get(), Game.objects.count()) == (own, 0)


def test_an_owner_removes_the_demo_from_its_page(club, member, client):
    Club.objects.update(is_demo=True)
    client.force_login(member(club, "owner"))
    assert "The demo club is removed." in client.post("/clubs/riverside/remove-demo/", follow=True).text
    assert not Club.objects.exists()
