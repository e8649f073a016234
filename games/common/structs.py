"""Filling a Struct from a model's row, and a row from a Struct."""

from typing import Any, TypeVar

from django.db.models import Model
from msgspec import Struct

Shape = TypeVar("Shape", bound=Struct)
Row = TypeVar("Row", bound=Model)


def from_row(shape: type[Shape], row: Any, /, **given: Any) -> Shape:
    """A field that is not given is the row's attribute of that name. `id` is the public one, never the primary key."""
    missing = (name for name in shape.__struct_fields__ if name not in given)
    return shape(**{name: getattr(row, "public_id" if name == "id" else name) for name in missing}, **given)


def to_row(model: type[Row], struct: Struct, /, **given: Any) -> Row:
    """An unsaved row. A plain column that is not given is the Struct's field of that name, if it has one."""
    columns = (field.name for field in model._meta.concrete_fields if not (field.primary_key or field.is_relation))
    return model(**{name: getattr(struct, name) for name in columns if name in struct.__struct_fields__} | given)
