"""Pages run only our own files, so text that slipped into the markup still could not run."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
# Swagger UI brings inline styles of its own. It is the only page under /api/, and it shows no user's text.
API_POLICY = f"{POLICY}; style-src 'self' 'unsafe-inline'"


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response["Content-Security-Policy"] = API_POLICY if request.path_info.startswith("/api/") else POLICY
        return response

    return middleware
