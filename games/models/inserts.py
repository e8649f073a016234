"""A lean `bulk_create` for games and standings, where compiling each statement costs more than running it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

# Times the widest table's columns, this is well under either database's limit on parameters.
ROWS_A_STATEMENT = 500


def insert_rows(rows: Sequence[models.Model]) -> None:
    """Insert new rows of one model and give them their keys. Defaults must be Python's, not the database's."""
    for row, key in zip(rows, _write(rows, ()), strict=True):
        row.pk, row._state.adding, row._state.db = key, False, DEFAULT_DB_ALIAS


def upsert_rows(rows: Sequence[models.Model], unique_columns: tuple[str, ...]) -> None:
    """Each row replaces the one that it matches in `unique_columns`, if there is one."""
    _write(rows, unique_columns)


def _write(rows: Sequence[models.Model], unique_columns: tuple[str, ...]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    keys = []
    for start in range(0, len(rows), ROWS_A_STATEMENT):
        chunk = rows[start : start + ROWS_A_STATEMENT]
        fields, statement, placeholders = _plan(type(chunk[0]), unique_columns)
        values = [field.get_db_prep_save(_value(row, field), connection) for row in chunk for field in fields]
        with connection.cursor() as cursor:
            cursor.execute(statement.format(", ".join([placeholders] * len(chunk))), values)
            keys += [key for (key,) in cursor.fetchall()]
    return keys


def _value(row: models.Model, field: "models.Field[Any, Any]") -> Any:
    value = getattr(row, field.attname)
    if value is None and field.is_relation and (parent := getattr(row, field.name, None)):
        # The parent had no key yet when it was assigned.
        setattr(row, field.name, parent)
        return parent.pk
    return value


@cache
def _plan(model: type[models.Model], unique: tuple[str, ...]) -> tuple[list["models.Field[Any, Any]"], str, str]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = [f'"{field.column}"' for field in fields]
    statement = f'INSERT INTO "{meta.db_table}" ({", ".join(columns)}) VALUES {{}}'
    if unique:
        updates = [f"{column} = EXCLUDED.{column}" for column in columns if column.strip('"') not in unique]
        statement += f" ON CONFLICT ({', '.join(unique)}) DO UPDATE SET {', '.join(updates)}"
    return fields, f'{statement} RETURNING "{meta.pk.column}"', f"({', '.join(['%s'] * len(fields))})"
