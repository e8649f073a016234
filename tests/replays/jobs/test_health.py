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


def test_without_the_database_the_service_is_down(client, db):
    def refuse(*args):
        raise OperationalError

    with connection.execute_wrapper(refuse):
        answer = client.get("/healthz")
    assert (answer.status_code, answer.json()["database"]) == (503, False)
