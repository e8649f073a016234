"""What applies to every page: error pages for refusals, and the content security policy."""

import json
from collections.abc import Callable, Mapping
from http import HTTPStatus

from django.contrib.auth.views import redirect_to_login
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string

from games import engine
from games.common.problems import BadRequest, NotFound, Problem, Unauthenticated, database_unavailable, field_faults

Handler = Callable[[HttpRequest], HttpResponseBase]

# The query parameter that marks a member's link from a page to one of the API's downloads.
SIGN_IN_FIRST = "sign_in"

# Only our own files may run, so injected markup cannot execute.
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
# Swagger UI brings inline styles of its own. It is the only page under /api/, and it shows no user's text.
API_POLICY = f"{POLICY}; style-src 'self' 'unsafe-inline'"


class ProblemPages:
    """Turns a Problem raised by a page into an error page, or into a problem document for a script."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self._download(request) if SIGN_IN_FIRST in request.GET else self.get_response(request)

    def _download(self, request: HttpRequest) -> HttpResponseBase:
        """WeChat hands a download to another browser, which has no cookie. Its user must not get a visitor's copy."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        request.GET = query = request.GET.copy()  # type: ignore[assignment]
        del query[SIGN_IN_FIRST]
        response = self.get_response(request)
        if isinstance(response, HttpResponse) and response.get("Content-Type") == "application/problem+json":
            problem = json.loads(response.content)
            return _error_page(request, response.status_code, problem["code"], problem["detail"])
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Problem | engine.Unreadable):
            return problem_page(request, as_problem(error))
        if isinstance(error, OperationalError | InterfaceError):
            return problem_page(request, database_unavailable(error))
        return None


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response["Content-Security-Policy"] = API_POLICY if request.path_info.startswith("/api/") else POLICY
        return response

    return middleware


def as_problem(error: Problem | engine.Unreadable) -> Problem:
    if isinstance(error, Problem):
        return error
    faults = field_faults(error)
    return BadRequest("unreadable", faults[0].message, errors=faults)


def problem_page(request: HttpRequest, problem: Problem) -> HttpResponse:
    status, headers = problem.status, problem.headers
    if request.headers.get("X-Requested-With") == "fetch":
        document = {"status": status, "code": problem.code, "detail": problem.detail}
        return JsonResponse(document, status=status, headers=headers, content_type="application/problem+json")
    if isinstance(problem, Unauthenticated):
        return redirect_to_login(request.get_full_path())
    return _error_page(request, status, problem.code, problem.detail, headers)


def _error_page(
    request: HttpRequest, status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
) -> HttpResponse:
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        # Rendered without the request: the header would query the database for the signed-in user.
        return HttpResponse(render_to_string("500.html", {"detail": detail}), status=status, headers=headers)
    # A private club must look the same as an unknown address.
    detail = "" if code == NotFound().code else detail
    page = render_to_string([f"{status}.html", "400.html"], {"detail": detail}, request)
    return HttpResponse(page, status=status, headers=headers)
