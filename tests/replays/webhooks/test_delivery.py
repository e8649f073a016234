from datetime import timedelta

import pytest
from django.utils import timezone
from standardwebhooks import Webhook as Verifier

from games.archive.players import create_player
from games.clubs.access import Actor, actor_in
from games.clubs.accounts import reset_password
from games.clubs.members import change_role, remove_member
from games.clubs.tokens import issue_token, revoke_token
from games.models import Club, Role
from replays.models.webhooks import Delivery, Webhook
from replays.webhooks import delivery
from replays.webhooks.subscriptions import create_webhook
from tests.live import HAND
from tests.records import PLAYERS, act, answer, record, send
from tests.workers import wait_for

pytestmark = pytest.mark.usefixtures("transactional_db")

CLUB = "/api/v1/clubs/riverside/"


def deliver():
    for thread in delivery.start_deliveries():
        thread.join()


def subscribe(owner, url, status=201, **more):
    return answer(owner.post(CLUB + "webhooks/", {"url": url, **more}, format="json"), status)


def write(club, count=1):
    for _ in range(count):
        create_player(club, "Newcomer", "owner")


def minutes_of_pause():
    return round((Webhook.objects.get().retry_at - timezone.now()) / timedelta(minutes=1))


def end_the_pause():
    Webhook.objects.update(retry_at=timezone.now())


@pytest.fixture
def hook(owner, receiver):
    made = subscribe(owner, receiver.url + "/hook")
    return made | {"path": f"{CLUB}webhooks/{made['id']}/"}


def test_the_feed_arrives_signed_in_order_and_without_a_sealed_games_tiles(owner, hook, receiver, monkeypatch):
    monkeypatch.setattr(delivery, "BATCH_CHANGES", 4)
    act(owner, send(owner, {"players": PLAYERS, "sealed": True}), "hands", HAND, 201, **{"If-Match": "*"})
    deliver()

    first, second = (Verifier(hook["secret"]).verify(body, headers)["data"] for _, headers, body in receiver.requests)
    feed, about = owner.get(CLUB + "changes/").json()["results"], {"club": "riverside", "webhook": hook["id"]}
    assert first == about | {"after": 0, "after_id": "", "changes": feed[:4]}
    assert second == about | {"after": 4, "after_id": feed[3]["id"], "changes": feed[4:]}
    assert not delivery.has_work()
    assert b"whsec_" not in owner.get(hook["path"]).content + owner.get(CLUB + "webhooks/").content


def test_it_backs_off_is_switched_off_and_loses_nothing(club, owner, hook, receiver, settings):
    settings.WEBHOOK_MAX_ATTEMPTS, settings.WEBHOOK_RETRY_SECONDS, receiver.status = 4, 600, 503
    pauses = []
    for _ in range(3):
        write(club)
        deliver()
        deliver()
        pauses.append(minutes_of_pause())
        end_the_pause()
    deliver()
    end_the_pause()
    deliver()
    assert (pauses, receiver.numbers()) == ([10, 20, 40], [[1]] * 4)
    state = owner.get(hook["path"]).json()
    assert (state["enabled"], state["disabled_reason"], state["pending_changes"]) == (False, "failing", 3)

    receiver.status = 200
    answer(owner.patch(hook["path"], {"enabled": True}, format="json"), 200)
    deliver()
    assert receiver.numbers()[4:] == [[1], [2, 3]]
    assert len({(headers["webhook-id"], body) for _, headers, body in receiver.requests[:5]}) == 1
    log = owner.get(hook["path"] + "deliveries/").json()["results"]
    assert [(each["outcome"], each["http_status"]) for each in log] == [("delivered", 200)] * 2 + [("refused", 503)] * 4


def test_it_waits_as_long_as_the_receiver_asks_up_to_a_day(club, hook, receiver, settings):
    settings.WEBHOOK_RETRY_SECONDS, receiver.status = 600, 429
    write(club)
    for receiver.retry_after, minutes in {"1": 10, "18000": 300, "9" * 400: 24 * 60}.items():
        end_the_pause()
        deliver()
        assert (minutes_of_pause(), delivery.has_work()) == (minutes, False)


def test_a_test_ignores_the_pause_and_ends_it_only_if_it_succeeds(club, owner, hook, receiver, settings):
    settings.WEBHOOK_RETRY_SECONDS, receiver.status = 600, 500
    write(club)
    deliver()
    for receiver.status in (500, 200):
        assert len({answer(owner.post(hook["path"] + "test/"), 202)["id"] for _ in range(2)}) == 1
        assert Webhook.objects.get().failures == 1
        deliver()
    assert [each["type"] for each in receiver.messages()] == ["changes", "test", "test", "changes"]


def test_a_receiver_that_is_gone_gets_no_more(club, hook, receiver):
    receiver.status = 410
    write(club)
    deliver()
    assert Webhook.objects.get().disabled_reason == "gone"


def test_the_log_keeps_only_the_latest(club, hook, monkeypatch):
    monkeypatch.setattr(delivery, "DELIVERIES_KEPT", 2)
    monkeypatch.setattr(delivery, "BATCH_CHANGES", 1)
    write(club, 4)
    deliver()
    assert sorted(Delivery.objects.values_list("last_change", flat=True)) == [3, 4]


def test_a_pause_ends_within_a_lease_when_the_clock_is_set_back(club, hook, receiver, settings, monkeypatch):
    write(club)
    end_the_pause()
    now = timezone.now() - timedelta(hours=8)
    monkeypatch.setattr(timezone, "now", lambda: now)
    assert delivery.has_work()
    deliver()
    now += timedelta(seconds=settings.JOB_LEASE_SECONDS)
    deliver()
    assert receiver.numbers() == [[1]]


def test_a_worker_keeps_its_lease_while_a_receiver_is_slow(club, hook, receiver, settings):
    def outlast_the_lease():
        first = Webhook.objects.get()
        wait_for(lambda: timezone.now() > first.free_at and Webhook.objects.get().free_at > first.free_at)
        delivery._serve(first.pk)

    settings.JOB_LEASE_SECONDS, receiver.before_answering = 0.6, outlast_the_lease
    write(club)
    deliver()
    assert receiver.numbers() == [[1]]


def test_after_a_restore_a_receiver_can_tell_that_its_position_is_lost(club, owner, hook, receiver, settings, tmp_path):
    write(club, 2)
    deliver()
    club.changes.all().delete()
    Club.objects.update(last_change=0)
    Webhook.objects.update(position=0, sending_to=0)
    settings.DATA_DIR = tmp_path  # On a new machine, the numbers are used again.
    write(club, 2)
    deliver()

    assert receiver.numbers() == [[1, 2], [1, 2]]
    assert len({headers["webhook-id"] for _, headers, _ in receiver.requests}) == 2
    held = receiver.messages()[0]["data"]["changes"][-1]
    assert owner.get(CLUB + "changes/", {"after": held["number"], "after_id": held["id"]}).status_code == 410


def test_it_starts_from_now_or_from_a_given_change(club, owner, receiver):
    write(club, 2)
    subscribe(owner, receiver.url + "/hook")
    subscribe(owner, receiver.url + "/older", after=1)
    assert subscribe(owner, receiver.url, 410, after=3)["code"] == "position_lost"
    write(club)
    deliver()
    assert (receiver.numbers(), receiver.numbers("/older")) == ([[3]], [[2, 3]])
    for status in (201, 201, 201, 409):
        subscribe(owner, receiver.url, status)


@pytest.mark.parametrize("through_token", [False, True])
@pytest.mark.parametrize("demoted", [False, True])
def test_it_stops_when_its_maker_is_no_longer_an_owner(club, member, receiver, through_token, demoted):
    leaving, staying = (actor_in(club, member(club, Role.OWNER)) for _ in range(2))
    token = issue_token(club, leaving, name="App", role=Role.OWNER)[0]
    create_webhook(club, actor_in(club, None, token) if through_token else leaving, receiver.url + "/theirs")
    create_webhook(club, staying, receiver.url + "/hook")
    membership = club.memberships.get(user=leaving.user)
    if demoted:
        change_role(membership, staying, Role.REFEREE)
    else:
        remove_member(membership, staying, keep_tokens=True)
    write(club)
    deliver()
    assert (receiver.numbers("/theirs"), receiver.numbers()) == ([], [[1]])
    assert club.webhooks.order_by("pk")[0].disabled_reason == "maker_removed"


@pytest.mark.parametrize("end", ["revoked", "expired", "password reset"])
def test_it_stops_when_its_token_ends_until_an_owner_resumes_it(club, member, owner, receiver, end):
    maker = actor_in(club, member(club, Role.OWNER))
    token = issue_token(club, maker, name="App", role=Role.OWNER, membership=club.memberships.get())[0]
    theirs = create_webhook(club, actor_in(club, None, token), receiver.url + "/theirs")
    # A reset also stops the webhooks that the member made on the site.
    create_webhook(club, Actor.operator() if end == "password reset" else maker, receiver.url + "/hook")
    {
        "revoked": lambda: revoke_token(token, maker),
        "expired": lambda: club.tokens.filter(pk=token.pk).update(expires_at=timezone.now()),
        "password reset": lambda: reset_password(maker.user, "thirteen-scattered"),
    }[end]()
    path = f"{CLUB}webhooks/{theirs.public_id}/"
    if end == "revoked":
        assert owner.get(path).json()["enabled"] is False
    write(club)
    deliver()
    assert (receiver.numbers("/theirs"), receiver.numbers(), delivery.has_work()) == ([], [[1]], False)
    assert owner.get(path).json()["disabled_reason"] == ("password_reset" if end == "password reset" else "token_ended")

    assert answer(owner.patch(path, {"enabled": True}, format="json"), 200)["enabled"]
    deliver()
    assert receiver.numbers("/theirs") == [[1]]


def test_on_one_real_worker_a_trickling_receiver_delays_nothing(cluster, club, other_club, owner, receiver):
    create_webhook(other_club, Actor.operator(), receiver.url + "/trickle")
    subscribe(owner, receiver.url + "/hook")
    write(other_club)
    env = {"ZONGYANG_WEBHOOK_ALLOWED_NETWORKS": "127.0.0.1", "ZONGYANG_WEBHOOK_TIMEOUT_SECONDS": "600"}
    worker = cluster.start_worker(**env)
    cluster.start_scheduler(**env)
    cluster.wait_for(lambda: receiver.messages("/trickle"))

    send(owner, record())
    cluster.wait_for(lambda: owner.get(CLUB + "leaderboard/").json()["results"])
    cluster.wait_for(lambda: club.webhooks.get().position == 5)
    assert (receiver.numbers(), receiver.numbers("/trickle")) == ([[1, 2, 3, 4, 5]], [[1]])

    # What a killed worker was sending is sent again once its lease has run out.
    worker.kill()
    other_club.webhooks.update(url=receiver.url + "/mended")
    cluster.start_worker(**env)
    assert cluster.wait_for(lambda: receiver.messages("/mended")) == receiver.messages("/trickle")
