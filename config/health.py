"""`/healthz`: whether the database answers and background work is being done."""

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from replays.jobs.health import worker_is_alive, worker_is_taking_tasks


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Without a worker games are still stored, so that is no reason for a load balancer to drop this server."""
    try:
        worker = worker_is_alive()
        status = "ok" if worker and worker_is_taking_tasks() else "degraded"
    except Error:
        return JsonResponse({"status": "down", "database": False, "worker": False}, status=503)
    return JsonResponse({"status": status, "database": True, "worker": worker})
