"""Reading and updating a few rows in the busiest requests, where building a statement takes longer than running it.

Each statement is built from the model, so it follows the model's changes.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

Row = TypeVar("Row", bound=Model)
# A place in the row, what converts the value there, and its column.
_Converters = list[tuple[int, Callable[..., Any], Any]]


class _Part(NamedTuple):
    """The columns of one model. `path` is as for `select_related`."""

    path: str
    model: Any
    fields: list[Any]


class Lookup(Generic[Row]):
    """As `select_related(*related).defer(*without)`, filtered by the text field `by`."""

    def __init__(self, model: type[Row], by: str, related: Sequence[str] = (), without: Sequence[str] = ()) -> None:
        """A path in `related` comes after its parent."""
        self._by, self._parts = by, list[_Part]()
        self._statement = lru_cache(maxsize=64)(self._build)
        models: dict[str, Any] = {"": model}
        for path in related:
            parent, _, name = path.rpartition("__")
            models[path] = models[parent]._meta.get_field(name).related_model
        for path, each in models.items():
            fields = [field for field in each._meta.concrete_fields if _joined(path, field.name) not in without]
            self._parts.append(_Part(path, each, fields))

    def find(self, value: str) -> Row | None:
        return next(iter(self.find_all([value])), None)

    def find_all(self, values: Collection[str], club_id: int | None = None) -> list[Row]:
        if not values:
            return []
        database, (sql, converters) = connections[DEFAULT_DB_ALIAS], self._statement(len(values), bool(club_id))
        with database.cursor() as cursor:
            cursor.execute(sql, [*values, club_id] if club_id else [*values])
            return [self._row([*each], converters, database) for each in cursor.fetchall()]

    def _row(self, values: list[Any], converters: _Converters, database: Any) -> Row:
        for place, convert, column in converters:
            values[place] = convert(values[place], column, database)
        found: dict[str, Any] = {}
        for path, model, fields in self._parts:
            own, values = values[: len(fields)], values[len(fields) :]
            is_missing = own[fields.index(model._meta.pk)] is None
            found[path] = None if is_missing else model.from_db(database.alias, [f.attname for f in fields], own)
            parent, _, name = path.rpartition("__")
            if path and found[parent]:
                found[parent]._meta.get_field(name).set_cached_value(found[parent], found[path])
        row: Row = found[""]
        return row

    def _build(self, count: int, in_club: bool) -> tuple[str, _Converters]:
        database = connections[DEFAULT_DB_ALIAS]
        fields = [(_joined(part.path, field.attname), field) for part in self._parts for field in part.fields]
        rows = self._parts[0].model._default_manager.filter(**{f"{self._by}__in": [*map(str, range(count))]}).order_by()
        rows = rows.filter(club=0) if in_club else rows
        sql, _ = rows.values_list(*(name for name, _ in fields)).query.sql_with_params()
        return sql, [
            (place, convert, field.cached_col)
            for place, (_, field) in enumerate(fields)
            for convert in database.ops.get_db_converters(field.cached_col) + field.get_db_converters(database)
        ]


def _joined(path: str, name: str) -> str:
    return f"{path}__{name}" if path else name


def update_row(row: Model, changes: Mapping[str, object], **unchanged: object) -> bool:
    """As `filter(pk=row.pk, **unchanged).update(**changes)`, for plain values. `row` is left as it is."""
    database, meta = connections[DEFAULT_DB_ALIAS], row._meta
    wanted = [*changes.items(), (meta.pk.name, row.pk), *unchanged.items()]
    fields: list[Any] = [meta.get_field(name) for name, _ in wanted]
    terms = [f"{database.ops.quote_name(field.column)} = %s" for field in fields]
    setting, where = ", ".join(terms[: len(changes)]), " AND ".join(terms[len(changes) :])
    values = [field.get_db_prep_save(value, database) for field, (_, value) in zip(fields, wanted, strict=True)]
    with database.cursor() as cursor:
        cursor.execute(f"UPDATE {database.ops.quote_name(meta.db_table)} SET {setting} WHERE {where}", values)
        return bool(cursor.rowcount)
