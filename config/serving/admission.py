"""What the web server may know of a request from its head alone. Header names are as in `CONTENT_TYPE`."""

from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import parse_qs

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, close_old_connections
from django.http import parse_cookie
from django.urls import Resolver404, resolve

from games.api.framework.access import bearer_secret
from games.api.framework.endpoints import Download, endpoint_of
from games.clubs.tokens import find_token
from games.common.problems import Unauthenticated

Headers = Mapping[str, str]


def body_limit(path: str, headers: Headers) -> int:
    """Only a file may be larger than a record, and only from someone who is known here."""
    if endpoint := endpoint_of(_view_at(path), "POST"):
        is_file = isinstance(endpoint.accepts, Download)
        limit: int = settings.MAX_IMPORT_BYTES
    else:
        is_file = headers.get("CONTENT_TYPE", "").startswith("multipart/form-data")
        limit = settings.MAX_IMPORT_BYTES + settings.MAX_RECORD_BYTES  # The file, and the form's other fields.
    return limit if is_file and is_known(headers) else settings.MAX_RECORD_BYTES


def is_costly(path: str, query: str) -> bool:
    """A view says `costly = True`, or lists the query parameters that make it so."""
    costly = getattr(_view_at(path), "costly", False)
    return costly if isinstance(costly, bool) else not parse_qs(query).keys().isdisjoint(costly)


def is_polled(path: str) -> bool:
    return getattr(_view_at(path), "polled", False)


def is_known(headers: Headers) -> bool:
    """Whether it has a live token or a signed-in session. What the caller may do is still for the view to check."""
    close_old_connections()
    try:
        if (secret := bearer_secret(headers.get("AUTHORIZATION", ""))) is not None:
            return bool(find_token(secret))
        return SESSION_KEY in SessionStore(session_key(headers.get("COOKIE", "")))
    except (Unauthenticated, Error):
        return False


def session_key(cookies: str) -> str:
    return parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME, "")


@lru_cache(maxsize=256)
def _view_at(path: str) -> object:
    try:
        view = resolve(f"/{path.strip('/')}/".replace("//", "/")).func
    except Resolver404:
        return None
    return getattr(view, "view_class", view)
