from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from replays.models.jobs import Heartbeat


def beat() -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(pk=1, seen_at=timezone.now())],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["seen_at"],
    )


def worker_is_alive() -> bool:
    since = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    return Heartbeat.objects.filter(seen_at__gte=since).exists()
