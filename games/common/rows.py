"""Reading and writing rows on the busiest paths, where the ORM takes longer to build a statement than to run it.

With the ORM's own calls, a live move takes over twice as long. Each statement is built from the model, so it follows
the model's changes.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateField, JSONField, Model
from django.utils.functional import cached_property

Row = TypeVar("Row", bound=Model)
# As a model's keyword arguments. A related row need have no primary key until this one is inserted.
Values = Mapping[str, Any]

# Under both databases' limits on a statement's parameters.
_MOST_VALUES = 30_000
_PLAIN = {int, str, bool, bytes, type(None)}


class _Part(NamedTuple):
    """One model's columns in a joined row. `link` leads to it from the part numbered `parent`."""

    prefix: str
    model: Any
    names: list[str]
    parent: int = 0
    link: Any = None


class Lookup(Generic[Row]):
    """As `select_related(*related).defer(*without)`, filtered by the field `by`. A path comes after its parent."""

    def __init__(self, model: type[Row], by: str, related: Sequence[str] = (), without: Sequence[str] = ()) -> None:
        self._model, self._by, self._related, self._without = model, by, ["", *related], without
        self._statement = lru_cache(maxsize=64)(self._build)

    def find(self, value: str | int) -> Row | None:
        return next(iter(self.find_all([value])), None)

    def find_all(self, values: Collection[str | int], club_id: int | None = None) -> list[Row]:
        if not values:
            return []
        database, (sql, converters) = connections[DEFAULT_DB_ALIAS], self._statement(len(values), bool(club_id))
        with database.cursor() as cursor:
            cursor.execute(sql, [*values, club_id] if club_id else [*values])
            rows = list(map(list, cursor.fetchall()))
        for row in rows:
            for place, convert, column in converters:
                row[place] = convert(row[place], column, database)
        return list(map(self._models, rows))

    def _models(self, row: list[Any]) -> Any:
        found: list[Any] = []
        for _prefix, model, names, parent, link in self._parts:
            own, row = row[: len(names)], row[len(names) :]
            # The primary key comes first, and is null where an outer join found nothing.
            found.append(None if own[0] is None else model.from_db(DEFAULT_DB_ALIAS, names, own))
            if link and found[parent]:
                link.set_cached_value(found[parent], found[-1])
        return found[0]

    @cached_property
    def _parts(self) -> list[_Part]:
        parts: list[_Part] = []
        for path in self._related:
            parent_path, _, name = path.rpartition("__")
            parent = self._related.index(parent_path)
            link = parts[parent].model._meta.get_field(name) if path else None
            model, prefix = (link.related_model, f"{path}__") if link else (self._model, "")
            names = [field.attname for field in model._meta.concrete_fields if prefix + field.name not in self._without]
            parts.append(_Part(prefix, model, names, parent, link))
        return parts

    def _build(self, count: int, in_club: bool) -> tuple[str, list[Any]]:
        """The SQL, and for each conversion the place in the row, the function and the column."""
        database = connections[DEFAULT_DB_ALIAS]
        rows = self._model._default_manager.filter(**{f"{self._by}__in": range(count)}).order_by()
        rows = rows.filter(club=0) if in_club else rows
        query: Any = rows.values_list(*(part.prefix + name for part in self._parts for name in part.names)).query
        return query.sql_with_params()[0], [
            (place, convert, column)
            for place, column in enumerate(query.select)
            for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
        ]


def update_row(row: Model, changes: Values, **unchanged: object) -> bool:
    """As `filter(pk=row.pk, **unchanged).update(**changes)`, for numbers, text and bytes. `row` is left as it is."""
    where = {row._meta.pk.attname: row.pk, **unchanged}
    table, *names = _quoted(type(row), *changes, *where)
    terms = [f"{name} = %s" for name in names]
    sql = f"UPDATE {table} SET {', '.join(terms[: len(changes)])} WHERE {' AND '.join(terms[len(changes) :])}"
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, [*changes.values(), *where.values()])
        return bool(cursor.rowcount)


def insert_rows(rows: Sequence[Model]) -> None:
    """As `bulk_create`, for rows of one model that hold no expressions. Call it inside a transaction."""
    if rows:
        keys = insert_values(type(rows[0]), [vars(row) | row._state.fields_cache for row in rows])
        for row, key in zip(rows, keys, strict=True):
            row.pk, row._state.adding, row._state.db = key, False, DEFAULT_DB_ALIAS


def insert_values(model: type[Model], rows: Sequence[Values]) -> list[int]:
    """The same without the cost of making instances. Each row gives every field. Returns the primary keys."""
    database, fields, keys = connections[DEFAULT_DB_ALIAS], _given_fields(model), list[int]()
    table, key, *names = _quoted(model, model._meta.pk.attname, *(field.attname for field in fields))
    size, places = _MOST_VALUES // len(fields), f"({', '.join(['%s'] * len(fields))})"
    for some in (rows[at : at + size] for at in range(0, len(rows), size)):
        columns = [_column(field, some, database) for field in fields]
        sql = f"INSERT INTO {table} ({', '.join(names)}) VALUES {', '.join([places] * len(some))} RETURNING {key}"
        with database.cursor() as cursor:
            cursor.execute(sql, [value for values in zip(*columns, strict=True) for value in values])
            keys += [each for (each,) in cursor.fetchall()]
    return keys


def upsert_rows(model: type[Model], keys: Sequence[str], others: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert or replace. A row is the values of the columns `keys`, which are unique together, and of `others`."""
    table, *names = _quoted(model, *keys, *others)
    changes = ", ".join(f"{name} = excluded.{name}" for name in names[len(keys) :])
    sql = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.executemany(f"{sql} ON CONFLICT ({', '.join(names[: len(keys)])}) DO UPDATE SET {changes}", rows)


@cache
def _quoted(model: Any, *names: str) -> list[str]:
    """The model's table, and the columns of these fields."""
    columns = [model._meta.get_field(name).column for name in names]
    return list(map(connections[DEFAULT_DB_ALIAS].ops.quote_name, [model._meta.db_table, *columns]))


@cache
def _given_fields(model: Any) -> list[Any]:
    return [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]


def _column(field: Any, rows: Sequence[Values], database: Any) -> list[Any]:
    if field.is_relation:
        return [related.pk if (related := row.get(field.name)) else row[field.attname] for row in rows]
    values = [row[field.attname] for row in rows]
    if isinstance(field, DateField):  # Rows share their dates, which are slow to convert.
        converted = {value: field.get_db_prep_save(value, database) for value in set(values)}
        return [converted[value] for value in values]
    if isinstance(field, JSONField):  # Most are empty.
        empty = field.get_db_prep_save([], database)
        return [empty if value == [] else field.get_db_prep_save(value, database) for value in values]
    if not _PLAIN.issuperset(map(type, values)):
        return [field.get_db_prep_save(value, database) for value in values]
    return values
