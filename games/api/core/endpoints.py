"""`@endpoint` states once what a method takes and returns. Access, paging, retries and the schema all read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any, Generic, TypeVar, get_origin

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from games.api.core.requests import read_query
from games.common.problems import BadRequest
from games.models import Role

T = TypeVar("T")


Handler = Callable[[Any, Request], Any]


class Download:
    """A body that is a file in one of these media types."""

    def __init__(self, *media_types: str) -> None:
        self.media_types = media_types


@dataclass(frozen=True)
class Endpoint:
    operation_id: str
    role: Role | None
    public: bool
    body: Any
    query: Any
    returns: Mapping[int, Any]
    parameters: Sequence[OpenApiParameter]
    problems: Sequence[int]
    example: Any
    writes: bool
    calls_once: bool
    secrets: Sequence[str]

    @property
    def usual_status(self) -> int:
        status: int = next(iter(self.returns))
        return status

    @property
    def queries(self) -> list[type]:
        """The Structs that between them name every query parameter."""
        paged = any(get_origin(kind) is Page for answer in self.returns.values() for kind in kinds_of(answer))
        return [shape for shape in (self.query, PageQuery if paged else None) if shape]


def kinds_of(body: Any) -> tuple[Any, ...]:
    return body if isinstance(body, tuple) else (body,)


def endpoint(
    operation_id: str,
    *,
    role: Role | None = None,
    public: bool = False,
    body: Any = None,
    query: Any = None,
    returns: Any = None,
    parameters: Sequence[OpenApiParameter] = (),
    problems: Sequence[int] = (),
    example: Any = None,
    writes: bool = True,
    calls_once: bool = False,
    secrets: Sequence[str] = (),
) -> Callable[[Handler], Callable[..., Any]]:
    """Describe one method of an `ApiView`.

    role: the least role in the club. `public` also admits anyone to a public club.
    body, query: Struct types. `body` may be a `Download`.
    returns: a type, None for 204, or {status: type, `Download`, a tuple of those, or None}, the usual status first.
    problems: statuses of refusals beyond those that any such endpoint can give.
    writes: False for a POST that changes nothing, and so ignores `Idempotency-Key`.
    calls_once: the handler has slow work to do before any transaction, and then calls `once` to honour that key.
    secrets: members of the answer that are shown once, and are null in the copy kept for retries.
    """
    if not isinstance(returns, Mapping):
        returns = {204: None} if returns is None else {200: returns}
    described = Endpoint(
        operation_id=operation_id,
        role=role,
        public=public,
        body=body,
        query=query,
        returns=returns,
        parameters=parameters,
        problems=problems,
        example=example,
        writes=writes,
        calls_once=calls_once,
        secrets=secrets,
    )

    def decorate(handler: Handler) -> Callable[..., Any]:
        @wraps(handler)
        def method(view: Any, request: Request, **_path: Any) -> Any:
            return view.run(lambda: handler(view, request))

        vars(method)["endpoint"] = described
        return method

    return decorate


def endpoint_of(view: object, method: str) -> Endpoint | None:
    return getattr(getattr(view, method.lower(), None), "endpoint", None)


class Page(msgspec.Struct, Generic[T]):
    """Part of a list. `next` and `previous` are whole URLs, or null at an end."""

    next: str | None
    previous: str | None
    next_cursor: Annotated[str | None, msgspec.Meta(description="The `cursor` of the next page. Null on the last.")]
    results: list[T]


class PageQuery(msgspec.Struct):
    cursor: Annotated[str, msgspec.Meta(description="The `next_cursor` of the page before.")] = ""
    page_size: Annotated[int, msgspec.Meta(ge=1, description="Rows a page, up to the server's limit.")] | None = None


def cursor_and_size(request: Request) -> tuple[str | None, int]:
    query = read_query(request.query_params, PageQuery)
    size = query.page_size or settings.PAGE_SIZE
    if size > settings.MAX_PAGE_SIZE:
        detail = _("The limit is %(limit)d rows a page (MAX_PAGE_SIZE).") % {"limit": settings.MAX_PAGE_SIZE}
        raise BadRequest("page_too_large", detail, pointer="/page_size", limit=settings.MAX_PAGE_SIZE)
    return query.cursor or None, size


def page_of(request: Request, results: Sequence[T], next_cursor: str | None, previous_cursor: str | None) -> Page[T]:
    def link(cursor: str | None) -> str | None:
        return replace_query_param(request.build_absolute_uri(), "cursor", cursor) if cursor else None

    return Page(link(next_cursor), link(previous_cursor), next_cursor or None, list(results))
