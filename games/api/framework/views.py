"""The views that every endpoint is built on."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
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
from games.api.framework import access, conditions, idempotency, paging, requests
from games.api.framework.endpoints import Endpoint, endpoint_of
from games.api.framework.paging import Page
from games.api.framework.rendering import FirstRenderer, StructRenderer
from games.clubs.access import Actor, find_club, sign_in_required
from games.clubs.changes import lock_club
from games.clubs.visitors import for_visitor
from games.common.limits import engine_language, record_limits
from games.common.problems import Forbidden
from games.models import Club, Token, User

T = TypeVar("T")
Row = TypeVar("Row", bound=Model)


class ApiView(APIView):
    """Reads and writes Structs. Each method is decorated with `@endpoint`."""

    authentication_classes: Sequence[Any] = (access.BearerAuthentication, access.CookieAuthentication)
    throttle_classes = (access.RateLimit,)
    renderer_classes = (StructRenderer,)
    content_negotiation_class = FirstRenderer
    parser_classes = ()
    pagination_class = paging.KeysetPagination
    # The entry of RATE_LIMITS that this view's requests count against.
    rate_limit: str | None = None
    # Whether it can take seconds, or the query parameters with which it can. It then waits apart from other requests.
    costly: bool | Sequence[str] = False
    endpoint: Endpoint

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.method == "POST" and "X-HTTP-Method-Override" in request.headers:
            request._request.method = requests.overriding_method(request)
        if described := endpoint_of(self, request.method or ""):
            self.endpoint = described
            requests.refuse_nul(request.query_params)
            super().initial(request, *args, **kwargs)
            requests.refuse_strays(request.query_params, described.queries)

    def options(self, request: Request, *args: Any, **kwargs: Any) -> Response:  # type: ignore[override]
        return Response(status=204)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        return conditions.conditional(request, response) if request.method != "POST" else response

    def run(self) -> HttpResponseBase:
        # Parsing comes first, so that no lock waits on it.
        handler = partial(self.endpoint.handler, self, **self._arguments())
        if self.request.method == "POST" and self.endpoint.writes and not self.endpoint.calls_once:
            return self.once(self.body, handler)
        if self.request.method in ("PUT", "PATCH", "DELETE"):
            return self._write(handler)
        return self._as_response(handler())

    def _arguments(self) -> dict[str, Any]:
        endpoint, arguments = self.endpoint, {}
        if endpoint.query:
            arguments["query"] = requests.read_query(self.request.query_params, endpoint.query)
        if endpoint.body:
            arguments["body"] = endpoint.read(self.body, record_limits()) if endpoint.read else self.read(endpoint.body)
        elif self.request.method == "POST" and not endpoint.accepts:
            requests.refuse_content(self.body)
        return arguments

    def read(self, shape: Any) -> Any:
        """The body as `shape`. A POST that has nothing to say may leave out its `{}`."""
        if shape is bytes:
            return self.body
        is_blank = self.request.method == "POST" and not self.body.strip()
        return engine.read_as(b"{}" if is_blank else self.body, shape, record_limits())

    def once(self, body: bytes | str, write: Callable[[], Any]) -> HttpResponseBase:
        """Write, unless this request's `Idempotency-Key` has been answered before. `body` may be a hash of the body."""
        if not self.idempotency_key:
            return self._write(write)
        return idempotency.answer_once(self.request, body, self.endpoint, lambda: self._write(write))

    def _write(self, write: Callable[[], Any]) -> HttpResponseBase:
        if self.request.headers.get("If-Match", "").strip() in ("", "*"):
            return self._as_response(write())
        with self.if_match():
            return self._as_response(write())

    def if_match(self) -> AbstractContextManager[object]:
        """Surrounds a write that came with `If-Match`. By default there is no `ETag` to compare it with."""
        return nullcontext()

    def _as_response(self, answer: Any) -> HttpResponseBase:
        """An answer's `etag` is sent as a header too."""
        response = answer if isinstance(answer, HttpResponseBase) else Response(answer, self.endpoint.usual_status)
        if isinstance(response, Response) and hasattr(response.data, "etag"):
            response["ETag"] = response.data.etag
        return response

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

    def page_request(self) -> tuple[str | None, int]:
        return paging.cursor_and_size(self.request)

    def page(self, results: Iterable[T], next_cursor: str | None, previous_cursor: str | None) -> Page[T]:
        return paging.page_of(self.request, results, next_cursor, previous_cursor)

    def paginate(self, rows: QuerySet[Row], present: Callable[[Row], T], order: Sequence[str] = ("-pk",)) -> Page[T]:
        paginator = self.pagination_class()
        results = map(present, paginator.paginate_queryset(rows.order_by(*order), self.request, self))
        return self.page(results, paginator.found.next, paginator.found.previous)


class OpenView(ApiView):
    """Needs no account, stores nothing, and is rate-limited."""

    authentication_classes = ()
    rate_limit: str | None = "open"


class ClubView(ApiView):
    """Belongs to one club, and admits whoever holds the endpoint's `role` there."""

    permission_classes = (access.HasRole,)
    club: Club
    actor: Actor

    def __init_subclass__(cls) -> None:
        for method in ("get", "post", "put", "patch", "delete"):
            described = endpoint_of(cls, method)
            if hasattr(cls, method) and not (described and (described.role or described.public)):
                raise ImproperlyConfigured(f"{cls.__name__}.{method} needs @endpoint(role=...).")

    def run(self) -> HttpResponseBase:
        response = super().run()
        if isinstance(response, Response) and not self.actor.is_member:
            response.data = for_visitor(response.data)
        return response

    def if_match(self) -> AbstractContextManager[object]:
        if "game_id" in self.kwargs:  # A game has a tag of its own, which the archive compares.
            return nullcontext()
        return conditions.unchanged(self.request._request, lambda: lock_club(self.club))

    def find_club(self) -> Club:
        # A token arrives with its club, which saves the busiest requests a query.
        if self.token and self.token.club.slug == self.kwargs["slug"]:
            return self.token.club
        return find_club(self.kwargs["slug"])
