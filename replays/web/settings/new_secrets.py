"""Showing a secret that was just made, on a page that survives a reload or a change of language.

The server stores only the secret's hash. The secret itself waits in a cookie that is tied to its maker's session.
"""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.clubs.credentials import Issued
from games.models.people import IssuedSecret

SHOWN_MINUTES = 15
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def redirect_with_secret(request: HttpRequest, path: str, issued: IssuedSecret, secret: str) -> HttpResponse:
    response = redirect(f"{path}?new={issued.public_id}")
    response.set_signed_cookie(
        _cookie_name(issued),
        secret,
        salt=_salt(request),
        max_age=SHOWN_MINUTES * 60,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def new_secret_context(request: HttpRequest, candidates: QuerySet[Issued]) -> dict[str, Any]:
    """`secret` while it can be shown, and `secret_is_gone` once it cannot. Empty unless the address names one."""
    issued = candidates.filter(public_id=request.GET["new"]).first() if "new" in request.GET else None
    if issued is None or not issued.is_active:
        return {}
    secret = request.get_signed_cookie(_cookie_name(issued), None, _salt(request), SHOWN_MINUTES * 60)
    return {"secret": secret, "shown_minutes": SHOWN_MINUTES} if secret else {"secret_is_gone": True}


def link_context(request: HttpRequest, path: str) -> dict[str, Any]:
    link = request.build_absolute_uri(path)
    return {"link": link, "is_local": urlsplit(link).hostname in _LOOPBACK}


def _cookie_name(issued: IssuedSecret) -> str:
    return f"new-{issued.public_id}"


def _salt(request: HttpRequest) -> str:
    return request.session.session_key or ""
