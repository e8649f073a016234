"""Inserting many rows. `bulk_create` compiles each value as an expression, which was half the time of an import."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

# Under both databases' limits on a statement's parameters.
_MOST_VALUES = 30_000
_PLAIN = (int, str, bool)


def insert_rows(rows: Sequence[models.Model]) -> None:
    """As `bulk_create`, for rows of one model that hold only values. Call it inside a transaction."""
    if not rows:
        return
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    table, key, *names = map(connection.ops.quote_name, [meta.db_table, meta.pk.column, *(f.column for f in fields)])
    size, places = _MOST_VALUES // len(fields), f"({', '.join(['%s'] * len(fields))})"
    for some in (rows[at : at + size] for at in range(0, len(rows), size)):
        columns = [_values(field, some, connection) for field in fields]
        sql = f"INSERT INTO {table} ({', '.join(names)}) VALUES {', '.join([places] * len(some))} RETURNING {key}"
        with connection.cursor() as cursor:
            cursor.execute(sql, [value for values in zip(*columns, strict=True) for value in values])
            for row, (pk,) in zip(some, cursor.fetchall(), strict=True):
                row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


def upsert_rows(
    model: type[models.Model], keys: Sequence[str], others: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """Insert or replace. A row is the values of the columns `keys`, which are unique together, and of `others`."""
    connection = connections[DEFAULT_DB_ALIAS]
    table, *names = map(connection.ops.quote_name, [model._meta.db_table, *keys, *others])
    changes = ", ".join(f"{name} = excluded.{name}" for name in names[len(keys) :])
    sql = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
    with connection.cursor() as cursor:
        cursor.executemany(f"{sql} ON CONFLICT ({', '.join(names[: len(keys)])}) DO UPDATE SET {changes}", rows)


def _values(field: Any, rows: Sequence[models.Model], connection: Any) -> list[Any]:
    name = field.attname
    if field.is_relation:
        for row in rows:
            # The row that it refers to had no key yet when it was assigned.
            if row.__dict__[name] is None and (parent := field.get_cached_value(row, None)):
                row.__dict__[name] = parent.pk
    values, prepare = [row.__dict__[name] for row in rows], partial(field.get_db_prep_save, connection=connection)
    if isinstance(field, models.JSONField | models.BinaryField):
        return list(map(prepare, values))
    # Rows share their dates, which are slow to convert.
    prepare_once = cache(prepare)
    return [value if value is None or type(value) in _PLAIN else prepare_once(value) for value in values]
