"""`If-None-Match`: a GET whose answer the client already has is 304, with no body."""

from django.http import HttpRequest, HttpResponseBase, HttpResponseNotModified
from django.utils.cache import patch_cache_control, set_response_etag
from django.utils.http import parse_etags
from rest_framework.response import Response


def client_has(request: HttpRequest, etag: str) -> bool:
    """The comparison is weak (RFC 9110), since a proxy that compresses an answer marks its tag as weak."""
    tags = {tag.removeprefix("W/") for tag in parse_etags(request.headers.get("If-None-Match", ""))}
    return not tags.isdisjoint({etag, "*"})


def not_modified(etag: str) -> HttpResponseNotModified:
    return HttpResponseNotModified(headers={"ETag": etag})


def conditional(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    """Tag a JSON answer with a hash of its body. A view that sets its own `ETag` also compares it itself."""
    if "ETag" in response:
        # Such a tag is the same for every reader and language, so a browser must not reuse the answer by itself.
        patch_cache_control(response, no_store=True)
    elif isinstance(response, Response) and response.status_code == 200:
        set_response_etag(response.render())
        if client_has(request, response["ETag"]):
            response = not_modified(response["ETag"])
        patch_cache_control(response, private=True, no_cache=True)
    return response
