"""Who is calling, by a club's token or the session cookie, and whether they may. These are DRF's hooks."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication, CSRFCheck
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from games.clubs.access import actor_in
from games.clubs.rates import throttle
from games.clubs.tokens import find_token
from games.common.problems import Forbidden
from games.models import Token, User


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, Token] | None:
        secret = bearer_secret(request.META.get("HTTP_AUTHORIZATION", ""))
        if secret is None:
            return None
        token = find_token(secret)
        return token.user or AnonymousUser(), token


def bearer_secret(authorization: str) -> str | None:
    """Other schemes are left alone: Basic may be meant for a proxy in front."""
    scheme, _space, secret = authorization.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


class CookieAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        user = request._request.user
        if not user.is_authenticated:
            return None
        check_csrf(request._request)
        return user, None


class HasRole(BasePermission):
    """Finds a `ClubView`'s club and actor. It raises a Problem, since a refusal may be 401, 403 or 404."""

    def has_permission(self, request: Request, view: Any) -> bool:
        view.club = view.find_club()
        view.actor = actor_in(view.club, view.user, view.token, least=view.endpoint.role)
        return True


class SameOrigin(BasePermission):
    """Only browsers send an Origin, and only a browser can be signed in or out by another site's page."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if "Origin" in request.headers:
            check_csrf(request._request)
        return True


class RateLimit(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if view.rate_limit:
            throttle(request._request, view.rate_limit)
        return True


def origin_mismatch(request: HttpRequest, reason: str) -> str:
    """The explanation of a CSRF failure that reloading cannot fix, or "". `reason` is Django's."""
    if not (reason.startswith(("Origin", "Referer")) and "does not match" in reason):
        return ""
    detail = _(
        "The request came from %(theirs)s, but this server takes its own address to be %(ours)s. If both are this "
        "site, its proxy is not set up: it must pass on the Host and X-Forwarded-Proto headers, and for HTTPS the "
        "server needs ZONGYANG_HTTPS=true."
    )
    theirs = request.headers.get("Origin") or "/".join(request.headers.get("Referer", "").split("/")[:3])
    return detail % {"theirs": theirs[:200], "ours": f"{request.scheme}://{request.get_host()}"}


def check_csrf(request: HttpRequest) -> None:
    def view(request: HttpRequest) -> HttpResponse:
        return HttpResponse()

    if reason := str(CSRFCheck(view).process_view(request, view, (), {}) or ""):
        detail = _("Reload the page and try again. A program sends its CSRF token as X-CSRFToken.")
        raise Forbidden("csrf_failed", origin_mismatch(request, reason) or detail, reason=reason)
