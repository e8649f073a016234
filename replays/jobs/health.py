"""Heartbeats, by which any process can tell whether the workers are alive and taking tasks."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from replays.models.jobs import Heartbeat

# The primary keys of the two heartbeats. A worker that is stuck in one long task keeps up only the first.
ALIVE, TAKING_TASKS = 1, 2
STUCK_AFTER_LEASES = 3


def beat(*, between_tasks: bool = True) -> None:
    kinds = [ALIVE, TAKING_TASKS] if between_tasks else [ALIVE]
    Heartbeat.objects.bulk_create(
        [Heartbeat(pk=kind, seen_at=timezone.now()) for kind in kinds],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["seen_at"],
    )


def beat_is_due() -> bool:
    return not _is_recent(TAKING_TASKS, leases=0.5)


def worker_is_alive() -> bool:
    return _is_recent(ALIVE, leases=1)


def worker_is_taking_tasks() -> bool:
    return _is_recent(TAKING_TASKS, leases=STUCK_AFTER_LEASES)


def _is_recent(kind: int, leases: float) -> bool:
    """A heartbeat far in the future was made before the clock was set back."""
    now, margin = timezone.now(), timedelta(seconds=leases * settings.JOB_LEASE_SECONDS)
    return Heartbeat.objects.filter(pk=kind, seen_at__range=(now - margin, now + margin)).exists()
