from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from games.api.queries import read_query
from games.problems import BadRequest

T = TypeVar("T")


class Page(msgspec.Struct, Generic[T]):
    """Part of a list. `next` and `previous` are whole URLs, or null at an end."""

    next: str | None
    previous: str | None
    results: list[T]


class PageQuery(msgspec.Struct):
    cursor: Annotated[str, msgspec.Meta(description="Follow `next` or `previous` rather than build this.")] = ""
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

    return Page(link(next_cursor), link(previous_cursor), list(results))
