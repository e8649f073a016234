"""The views that every endpoint is built on."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.core.exceptions import ImproperlyConfigured
from django.db.models import Model, QuerySet
from django.http import HttpResponseBase
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games import engine
from games.api.core import conditions, endpoints, idempotency, requests
from games.api.core.endpoints import Endpoint, Page, endpoint_of
from games.clubs.access import Actor, actor_in, find_club, sign_in_required
from games.clubs.rates import throttle
from games.common.limits import engine_language, record_limits
from games.common.paging import slice_of
from games.common.problems import Forbidden
from games.models import Club, Token, User

T = TypeVar("T")
Row = TypeVar("Row", bound=Model)


class ApiView(APIView):
    """Reads and writes Structs. Each method is decorated with `@endpoint`; the path's values are in `self.kwargs`."""

    # The entry of RATE_LIMITS that this view's requests count against.
    rate_limit: str | None = None
    endpoint: Endpoint

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        requests.refuse_nul(request.query_params)
        super().initial(request, *args, **kwargs)
        if described := endpoint_of(self, request.method or ""):
            self.endpoint = described
            if self.rate_limit:
                throttle(request._request, self.rate_limit)
            self.authorize()
            requests.refuse_strays(request.query_params, described.queries)

    def authorize(self) -> None:
        """Raise a Problem if the caller may not use `self.endpoint`."""

    def options(self, request: Request, *args: Any, **kwargs: Any) -> Response:  # type: ignore[override]
        return Response(status=204)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        return conditions.conditional(request, response) if request.method in ("GET", "HEAD") else response

    def run(self, handler: Callable[[], Any]) -> HttpResponseBase:
        if self.request.method == "POST" and self.endpoint.body is None:
            requests.refuse_content(self.body)
        if self.request.method == "POST" and self.endpoint.writes and not self.endpoint.calls_once:
            # The body is read first, so that no lock waits on a slow connection.
            return self.once(self.body if self.idempotency_key else b"", handler)
        return self._as_response(handler())

    def once(self, body: bytes | str, write: Callable[[], Any]) -> HttpResponseBase:
        """Write, unless this request's `Idempotency-Key` has been answered before. `body` may be a hash of the body."""
        if not self.idempotency_key:
            return self._as_response(write())
        attempt = idempotency.Attempt.of(self.request, self.idempotency_key, body)
        return idempotency.answer_once(attempt, self.endpoint, lambda: self._as_response(write()))

    def _as_response(self, answer: Any) -> HttpResponseBase:
        return answer if isinstance(answer, HttpResponseBase) else Response(answer, self.endpoint.usual_status)

    @cached_property
    def idempotency_key(self) -> str:
        return idempotency.key_of(self.request)

    @property
    def user(self) -> User | None:
        """Whoever is signed in, or the member whose token was sent."""
        return self.request.user if isinstance(self.request.user, User) else None

    def signed_in_user(self) -> User:
        """For what reaches beyond one club, which a token never does."""
        if self.token:
            raise Forbidden("session_required", _("A token cannot do this. Sign in instead."))
        if self.user is None:
            raise sign_in_required()
        return self.user

    @property
    def token(self) -> Token | None:
        return self.request.auth if isinstance(self.request.auth, Token) else None

    @property
    def language(self) -> str:
        return engine_language()

    @cached_property
    def body(self) -> bytes:
        return requests.read_body(self.request)

    def read(self, shape: type[T]) -> T:
        return engine.read_as(self.body, shape, record_limits())

    def read_query(self, shape: type[T]) -> T:
        return requests.read_query(self.request.query_params, shape)

    def page_request(self) -> tuple[str | None, int]:
        return endpoints.cursor_and_size(self.request)

    def page(self, results: Sequence[T], next_cursor: str | None, previous_cursor: str | None) -> Page[T]:
        return endpoints.page_of(self.request, results, next_cursor, previous_cursor)

    def paginate(self, rows: QuerySet[Row], present: Callable[[Row], T], order: Sequence[str] = ("-pk",)) -> Page[T]:
        found = slice_of(rows, order, *self.page_request())
        return self.page([present(row) for row in found.rows], found.next, found.previous)


class OpenView(ApiView):
    """Needs no account, stores nothing, and is rate-limited."""

    authentication_classes = ()
    rate_limit: str | None = "open"


class ClubView(ApiView):
    """Belongs to one club, and admits whoever holds the endpoint's `role` there."""

    club: Club
    actor: Actor

    def __init_subclass__(cls) -> None:
        for method in ("get", "post", "put", "patch", "delete"):
            described = endpoint_of(cls, method)
            if hasattr(cls, method) and not (described and (described.role or described.public)):
                raise ImproperlyConfigured(f"{cls.__name__}.{method} needs @endpoint(role=...).")

    def authorize(self) -> None:
        self.club = self.find_club()
        least = None if self.endpoint.public else self.endpoint.role
        self.actor = actor_in(self.club, self.user, self.token, least=least)

    def find_club(self) -> Club:
        # A token arrives with its club, which saves the busiest requests a query.
        if self.token and self.token.club.slug == self.kwargs["slug"]:
            return self.token.club
        return find_club(self.kwargs["slug"])
