"""Lists come a page at a time, by `cursor` and `page_size`."""

from collections.abc import Iterable
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from games.api.framework.requests import read_query
from games.common.paging import Slice, slice_of
from games.common.problems import BadRequest

T = TypeVar("T")


class Page(msgspec.Struct, Generic[T]):
    """Part of a list. `next` and `previous` are whole URLs, or null at an end."""

    next: str | None
    previous: str | None
    next_cursor: Annotated[str | None, msgspec.Meta(description="The `cursor` of the next page. Null on the last.")]
    results: list[T]


class PageQuery(msgspec.Struct):
    cursor: Annotated[str, msgspec.Meta(description="The `next_cursor` of the page before.")] = ""
    page_size: Annotated[int, msgspec.Meta(ge=1, description="Rows a page, up to the server's limit.")] | None = None


class KeysetPagination(BasePagination):
    """Pages a queryset in its own order."""

    found: Slice[Any]

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        self.found = slice_of(queryset, queryset.query.order_by, *cursor_and_size(request))
        return self.found.rows


def cursor_and_size(request: Request) -> tuple[str | None, int]:
    query = read_query(request.query_params, PageQuery)
    size = query.page_size or settings.PAGE_SIZE
    if size > settings.MAX_PAGE_SIZE:
        detail = _("The limit is %(limit)d rows a page (MAX_PAGE_SIZE).") % {"limit": settings.MAX_PAGE_SIZE}
        raise BadRequest("page_too_large", detail, pointer="/page_size", limit=settings.MAX_PAGE_SIZE)
    return query.cursor or None, size


def page_of(request: Request, results: Iterable[T], next_cursor: str | None, previous_cursor: str | None) -> Page[T]:
    def link(cursor: str | None) -> str | None:
        return replace_query_param(request.build_absolute_uri(), "cursor", cursor) if cursor else None

    return Page(link(next_cursor), link(previous_cursor), next_cursor or None, list(results))
