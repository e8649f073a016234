"""Filling a Struct from a model's row."""

from typing import Any, TypeVar

from msgspec import Struct

Shape = TypeVar("Shape", bound=Struct)


def from_row(shape: type[Shape], row: Any, /, **given: Any) -> Shape:
    """A field that is not given is the row's attribute of that name. `id` is the public one, never the primary key."""
    missing = (name for name in shape.__struct_fields__ if name not in given)
    return shape(**{name: getattr(row, "public_id" if name == "id" else name) for name in missing}, **given)
