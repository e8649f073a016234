from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def optional_api_slash(get_response: Handler) -> Handler:
    """Add a missing final slash in place, because many clients drop the body or the token on a redirect."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if is_api(request) and not request.path_info.endswith("/"):
            request.path_info += "/"
            request.path += "/"
        return get_response(request)

    return middleware
