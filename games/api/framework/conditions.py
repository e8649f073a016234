"""Conditional requests. An answer's `ETag` is a hash of its body, unless the view sets its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy

from django.db import transaction
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotModified, QueryDict
from django.urls import resolve
from django.utils.cache import patch_cache_control, set_response_etag
from django.utils.http import parse_etags
from django.utils.translation import gettext as _
from rest_framework.response import Response

from games.api.framework.endpoints import endpoint_of
from games.common.problems import NotFound, PreconditionFailed


def client_has(request: HttpRequest, etag: str) -> bool:
    """The comparison is weak (RFC 9110), since a proxy that compresses an answer marks its tag as weak."""
    tags = {tag.removeprefix("W/") for tag in parse_etags(request.headers.get("If-None-Match", ""))}
    return not tags.isdisjoint({etag, "*"})


def conditional(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    if isinstance(response, Response) and response.status_code == 200:
        if "ETag" not in response:
            set_response_etag(response.render())
        if request.method in ("GET", "HEAD") and client_has(request, response["ETag"]):
            response = HttpResponseNotModified(headers={"ETag": response["ETag"]})
        patch_cache_control(response, private=True, no_cache=True)
    return response


@contextmanager
def unchanged(request: HttpRequest, lock: Callable[[], object]) -> Iterator[None]:
    """A transaction that takes the lock, and goes on only if `If-Match` has the tag that a GET would give now."""
    with transaction.atomic():
        lock()
        etag = _current_etag(request)
        if etag is None:
            raise NotFound()
        # A proxy that compresses may have marked the tag as weak, or added the encoding to it.
        if etag.strip('"') not in request.headers["If-Match"]:
            detail = _("This has changed since you read it, so nothing was done. Reload it and try again.")
            raise PreconditionFailed("precondition_failed", detail, etag=etag)
        yield


def _current_etag(request: HttpRequest) -> str | None:
    """That of the request's resource. For an action, such as `players/{id}/merge/`, it is the path above it."""
    path = request.path_info
    while path != "/api/":
        match = resolve(path)
        if endpoint_of(getattr(match.func, "view_class", None), "GET"):
            reading = copy(request)
            reading.method, reading.path, reading.GET = "GET", path, QueryDict()
            reading.META = request.META | {"QUERY_STRING": ""}
            etag: str | None = match.func(reading, **match.kwargs).get("ETag")
            return etag
        path = path.removesuffix("/").rpartition("/")[0] + "/"
    return None
