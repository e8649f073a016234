"""Whether the database answers and a worker is alive."""

from datetime import timedelta

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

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


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Without a worker games are still stored, so that is no reason for a load balancer to drop this server."""
    try:
        worker = worker_is_alive()
    except Error:
        return JsonResponse({"status": "down", "database": False, "worker": False}, status=503)
    return JsonResponse({"status": "ok" if worker else "degraded", "database": True, "worker": worker})
