"""The one error handler: whatever goes wrong under /api/ leaves as an RFC 9457 problem document."""

import errno
import logging
import sys
from http import HTTPStatus
from typing import Any

import msgspec
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions

from games import engine
from games.api.framework.access import origin_mismatch
from games.api.framework.rendering import StructRenderer
from games.api.framework.requests import too_large
from games.api.problems import ProblemDocument
from games.common import problems
from games.common.problems import Problem
from games.models.blobs import DamagedBlob
from replays.web.middleware import problem_page

logger = logging.getLogger(__name__)


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def refuse(request: HttpRequest, problem: Problem) -> HttpResponse:
    return _respond(problem) if is_api(request) else problem_page(request, problem)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """Anything unforeseen is passed on to Django, which logs it and calls `server_error`."""
    problem = _as_problem(error)
    return _respond(problem) if problem else None


def _as_problem(error: Exception) -> Problem | None:
    match error:
        case Problem():
            return error
        case Http404():
            return problems.NotFound()
        case exceptions.MethodNotAllowed():
            return problems.MethodNotAllowed("method_not_allowed", _("See the Allow header for this path's methods."))
        case RequestDataTooBig():
            return too_large(settings.MAX_RECORD_BYTES, "MAX_RECORD_BYTES")
        case OperationalError() | InterfaceError():
            return problems.database_unavailable(error)
        case DamagedBlob():
            logger.error("Stored data is damaged", exc_info=error)
            return Problem(
                "damaged_data", _("Something that is stored is damaged. An audit of the club will show what.")
            )
        case engine.Unreadable():
            faults = problems.field_faults(error)
            detail = _("The request cannot be read. %(fault)s") % {"fault": faults[0].message}
            return problems.BadRequest("unreadable", detail, errors=faults)
    return None


def _respond(problem: Problem) -> HttpResponse:
    title = HTTPStatus(problem.status).phrase
    document = ProblemDocument("about:blank", title, problem.status, problem.code, problem.detail, problem.errors)
    members = msgspec.to_builtins(document)
    body = StructRenderer().render(members | problem.extra | members)  # The standard members come first, and win.
    response = HttpResponse(body, "application/problem+json", problem.status, headers=problem.headers)
    if problem.status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response


@csrf_exempt
def unknown_api_path(request: HttpRequest) -> HttpResponse:
    return _respond(problems.NotFound())


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not is_api(request):
        return defaults.bad_request(request, exception)
    return _respond(
        problems.BadRequest("bad_request", _("The request is malformed, or names a host that is not ours."))
    )


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    page = render_to_string("403_csrf.html", {"mismatch": origin_mismatch(request, reason)}, request)
    return HttpResponse(page, status=HTTPStatus.FORBIDDEN)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return refuse(request, problems.disk_full())
    if not is_api(request):
        return defaults.server_error(request)
    return _respond(Problem("server_error", _("Something went wrong on our side, and it has been logged.")))
