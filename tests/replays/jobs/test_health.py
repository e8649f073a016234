from datetime import timedelta

from django.db import OperationalError, connection
from django.utils import timezone

from replays.jobs import health
from replays.models.jobs import Heartbeat


def test_a_worker_counts_as_alive_only_while_it_reports(client, db):
    health.beat()
    assert client.get("/healthz").json() == {"status": "ok", "database": True, "worker": True}
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    answer = client.get("/healthz")
    assert (answer.status_code, answer.json()) == (200, {"status": "degraded", "database": True, "worker": False})


def test_a_report_from_before_the_clock_was_set_back_does_not_count(client, db):
    health.beat()
    assert not health.beat_is_due()
    Heartbeat.objects.update(seen_at=timezone.now() + timedelta(hours=8))
    assert client.get("/healthz").json()["worker"] is False
    assert health.beat_is_due()


def test_workers_that_are_alive_but_take_no_new_task_are_not_ok(client, db):
    health.beat(between_tasks=False)
    assert client.get("/healthz").json() == {"status": "degraded", "database": True, "worker": True}


def test_only_the_health_check_answers_to_an_address_that_is_not_listed(client, db, settings):
    settings.ALLOWED_HOSTS = ["mahjong.example"]
    statuses = [client.get(path, headers={"Host": "10.0.0.5:8000"}).status_code for path in ("/healthz", "/")]
    assert statuses == [200, 400]


def test_without_the_database_the_service_is_down(client, db):
    def refuse(*args):
        raise OperationalError

    with connection.execute_wrapper(refuse):
        answer = client.get("/healthz")
    assert (answer.status_code, answer.json()["database"]) == (503, False)
