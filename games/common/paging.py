"""Keyset pagination: rows added between two pages cause no skip or repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, TypeVar

import msgspec
from django.core import signing
from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from games.common.problems import BadRequest

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Slice(Generic[Row]):
    rows: list[Row]
    next: str | None
    previous: str | None


def slice_of(rows: QuerySet[Row], order: Sequence[str], cursor: str | None, size: int) -> Slice[Row]:
    """`order` is as for `order_by`. Its fields hold no nulls, and together they tell any two rows apart."""
    # Signed, so that only values from this list's own rows can reach the query.
    signer = signing.Signer(salt=f"cursor:{rows.model._meta.label}:{','.join(order)}")
    backwards, position = _read_cursor(signer, cursor) if cursor else (False, None)
    walk = [_reversed(field) for field in order] if backwards else list(order)
    if position is not None:
        rows = rows.filter(_after(walk, position))
    found = list(rows.order_by(*walk)[: size + 1])
    more, found = len(found) > size, found[:size]
    if not found:
        return Slice([], None, None)

    onwards = signer.sign_object([backwards, _position(found[-1], order)]) if more else None
    back = signer.sign_object([not backwards, _position(found[0], order)]) if cursor else None
    return Slice(found[::-1], back, onwards) if backwards else Slice(found, onwards, back)


def _read_cursor(signer: signing.Signer, cursor: str) -> Any:
    try:
        return signer.unsign_object(cursor)
    except signing.BadSignature:
        detail = _("This cursor is not from this list. Start again from the first page.")
        raise BadRequest("invalid_cursor", detail, pointer="/cursor") from None


def _reversed(field: str) -> str:
    return field[1:] if field.startswith("-") else f"-{field}"


def _position(row: Model, order: Sequence[str]) -> Any:
    return msgspec.to_builtins([reduce(getattr, field.lstrip("-").split("__"), row) for field in order])


def _after(order: Sequence[str], position: Sequence[Any]) -> Q:
    name, beyond = order[0].lstrip("-"), "lt" if order[0].startswith("-") else "gt"
    strictly = Q(**{f"{name}__{beyond}": position[0]})
    if len(order) == 1:
        return strictly
    # The outer bound lets the database start from the right place in an index.
    return Q(**{f"{name}__{beyond}e": position[0]}) & (strictly | _after(order[1:], position[1:]))
