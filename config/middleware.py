import logging

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.errors import is_api, refuse
from games.api.framework.requests import too_large
from games.common.problems import Problem, TooManyRequests, disk_full
from replays.jobs.health import worker_is_alive, worker_is_taking_tasks
from replays.web.middleware import Handler

logger = logging.getLogger(__name__)

# Headers with which the web server has a request refused. A client's own arrive in upper case.
DISK_FULL = "disk_full"
BUSY = "busy"
HEALTH_PATHS = ("/healthz", "/healthz/")


def usual_spellings(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        # WeChat names a language as zh_CN.
        if "HTTP_ACCEPT_LANGUAGE" in request.META:
            request.META["HTTP_ACCEPT_LANGUAGE"] = request.META["HTTP_ACCEPT_LANGUAGE"].replace("_", "-")
        # A final slash is added in place, because many clients drop the body or the token on a redirect.
        if is_api(request) and not request.path_info.endswith("/"):
            request.path_info += "/"
            request.path += "/"
        return get_response(request)

    return middleware


def head_without_body(get_response: Handler) -> Handler:
    """Django and waitress each leave it to the other to drop the body of a response to HEAD."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.method == "HEAD" and isinstance(response, StreamingHttpResponse):
            response.streaming_content = ()
        elif request.method == "HEAD" and isinstance(response, HttpResponse):
            response.headers.setdefault("Content-Length", len(response.content))
            response.content = b""
        return response

    return middleware


def health_check(get_response: Handler) -> Handler:
    """It is no view, because a monitor asks by IP address and must be answered before the Host header is checked."""
    return lambda request: _healthz(request) if request.path_info in HEALTH_PATHS else get_response(request)


@require_safe
@never_cache
def _healthz(request: HttpRequest) -> JsonResponse:
    """Without a worker games are still stored, so that is no reason for a load balancer to drop this server."""
    try:
        worker = worker_is_alive()
        status = "ok" if worker and worker_is_taking_tasks() else "degraded"
    except Error:
        return JsonResponse({"status": "down", "database": False, "worker": False}, status=503)
    return JsonResponse({"status": status, "database": True, "worker": worker})


def early_refusals(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        problem = _reason_to_refuse(request)
        return refuse(request, problem) if problem else get_response(request)

    return middleware


def _reason_to_refuse(request: HttpRequest) -> Problem | None:
    if f"HTTP_{DISK_FULL}" in request.META:
        logger.error("A request's body could not be stored. Is the disk full?")
        return disk_full()
    if wait := request.META.get(f"HTTP_{BUSY}"):
        detail = _("The server is busy. Try again in %(wait)d seconds.") % {"wait": int(wait)}
        return TooManyRequests("busy", detail, headers={"Retry-After": wait})
    # The API's views apply their own limits, but Django reads any form.
    declared = str(request.META.get("CONTENT_LENGTH", ""))
    if not is_api(request) and declared.isdecimal() and int(declared) > settings.MAX_RECORD_BYTES:
        if request.content_type != "multipart/form-data" or not request.user.is_authenticated:
            return too_large(settings.MAX_RECORD_BYTES, "MAX_RECORD_BYTES")
        if int(declared) > settings.MAX_IMPORT_BYTES + settings.MAX_RECORD_BYTES:  # The file, and the other fields.
            return too_large(settings.MAX_IMPORT_BYTES, "MAX_IMPORT_BYTES")
    return None
