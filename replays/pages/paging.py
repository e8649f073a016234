"""One page of a list, for pager.html."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest

from games.services.paging import Row, Slice, slice_of


def paged(request: HttpRequest, rows: QuerySet[Row], order: Sequence[str] = ("-pk",), size: int = 0) -> Slice[Row]:
    return slice_of(rows, order, request.GET.get("cursor"), size or settings.PAGE_SIZE)
