"""A lean `bulk_create` for storing games, where compiling each statement costs more than running it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

# Times the widest table's columns, this is well under either database's limit on parameters.
ROWS_A_STATEMENT = 500


def insert_rows(rows: Sequence[models.Model]) -> None:
    """Insert new rows of one model and give them their keys. Defaults must be Python's, not the database's."""
    connection = connections[DEFAULT_DB_ALIAS]
    for start in range(0, len(rows), ROWS_A_STATEMENT):
        chunk = rows[start : start + ROWS_A_STATEMENT]
        fields, statement, placeholders = _plan(type(chunk[0]))
        values = [field.get_db_prep_save(_value(row, field), connection) for row in chunk for field in fields]
        with connection.cursor() as cursor:
            cursor.execute(statement.format(", ".join([placeholders] * len(chunk))), values)
            for row, (key,) in zip(chunk, cursor.fetchall(), strict=True):
                row.pk, row._state.adding, row._state.db = key, False, connection.alias


def _value(row: models.Model, field: "models.Field[Any, Any]") -> Any:
    value = getattr(row, field.attname)
    if value is None and field.is_relation and (parent := getattr(row, field.name, None)):
        # The parent had no key yet when it was assigned.
        setattr(row, field.name, parent)
        return parent.pk
    return value


@cache
def _plan(model: type[models.Model]) -> tuple[list["models.Field[Any, Any]"], str, str]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    statement = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES {{}} RETURNING "{meta.pk.column}"'
    return fields, statement, f"({', '.join(['%s'] * len(fields))})"
