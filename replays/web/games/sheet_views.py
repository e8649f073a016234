"""The sheet in an import's preview: its cells, a control for each column's and line's role, and what was changed."""

from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

import msgspec
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from msgspec.structs import replace
from xlrd.book import colname

from replays.imports.descriptions import LINE_NAMES, ROLE_NAMES, Excerpt
from replays.imports.plan import plan_of
from replays.imports.sheets.grid import ENCODINGS, line_name
from replays.imports.sheets.mapping import ColumnMapping, LineMapping, OwnRole, ResultRole, SheetMapping, TableMapping
from replays.imports.sources import files_of
from replays.models.imports import Upload
from replays.models.jobs import Job

_HEADER, _SKIPPED = "header", "skipped"


class Cell(NamedTuple):
    content: str
    is_control: bool = False
    is_faint: bool = False


class SheetViews:
    """The controls are named `t0` for a table, `t0cB` for a column and `t0l7` for a line."""

    def __init__(self, job: Job) -> None:
        stored = Upload.objects.filter(job=job).values_list("excerpts", flat=True).first()
        self.plan = plan_of(job)
        self.excerpts = msgspec.convert(stored or [], list[Excerpt])
        self.mapping = (self.excerpts and files_of(job)[0].mapping) or SheetMapping()
        # A file in which nothing was found opens all the same, so that a person can say what is what.
        if all(table.skipped for table in self.mapping.tables):
            for table in self.mapping.tables:
                if not any(each.role in get_args(ResultRole) for each in (table.columns or {}).values()):
                    table.skipped = ""
        self.line_count = sum(excerpt.count for excerpt in self.excerpts)

    def tables(self) -> list[dict[str, Any]]:
        ways = {"down": _("Games run down"), "across": _("Games run across"), _SKIPPED: _("Not read")}
        return [
            {
                "name": table.sheet or _("The sheet"),
                "skipped": table.skipped,
                "way": _control(f"t{number}", "", table.sheet or _("The sheet"), ways, _way(table)),
                "rows": [] if table.skipped else _rows(f"t{number}", table, excerpt),
                "is_cut": len(excerpt.lines) < excerpt.count,
            }
            for number, (table, excerpt) in enumerate(zip(self.mapping.tables, self.excerpts, strict=False))
        ]

    def encoding(self) -> str:
        """The control for a text file's encoding. A workbook's sheets have names, and pasted cells have no file."""
        if not (self.plan.name and self.mapping.tables) or self.mapping.tables[0].sheet:
            return ""
        choices = {"": _("Work it out from the file"), "utf-8": "UTF-8", **ENCODINGS}
        return _control("encoding", "", _("Encoding"), choices, self.plan.options.encoding)

    def changed(self, sent: QueryDict) -> SheetMapping | None:
        """The mapping with the roles that were chosen, or None if they are as they were shown."""
        pairs = enumerate(zip(self.mapping.tables, self.excerpts, strict=False))
        tables = [_changed(f"t{number}", table, excerpt, sent) for number, (table, excerpt) in pairs]
        tables += self.mapping.tables[len(tables) :]
        return None if tables == self.mapping.tables else replace(self.mapping, tables=tables)

    def moves_sheets(self, mapping: SheetMapping) -> bool:
        return list(map(_way, mapping.tables)) != list(map(_way, self.mapping.tables))


def _way(table: TableMapping) -> str:
    return _SKIPPED if table.skipped else table.direction


def _column_role(table: TableMapping, label: str) -> str:
    return (table.columns or {}).get(label, ColumnMapping("unused")).role


def _line_role(table: TableMapping, line: int) -> str:
    if line == table.header:
        return _HEADER
    if line < max(table.first, table.header):
        return "unused"
    return (table.lines or {}).get(line, LineMapping("game")).role


def _rows(name: str, table: TableMapping, excerpt: Excerpt) -> list[Any]:
    """As on the sheet, whichever way its games run."""
    is_across, roles = table.direction == "across", [_column_role(table, label) for label in excerpt.labels]
    top = [Cell("", is_control=True)]
    for label, role in zip(excerpt.labels, roles, strict=True):
        choices = {each: words for each, words in ROLE_NAMES.items() if each == role or each not in get_args(OwnRole)}
        title = _("Row %d") % int(label) if is_across else _("Column %s") % label
        top.append(Cell(_control(f"{name}c{label}", label, title, choices, role), True, role == "unused"))
    rows, kinds = [top], {_HEADER: pgettext("line", "Headings")} | LINE_NAMES
    for line, cells in excerpt.lines:
        kind, label = _line_role(table, line), colname(line - 1) if is_across else str(line)
        control = _control(f"{name}l{line}", label, line_name(line, table.direction), kinds, kind)
        shown = (Cell(cell, False, "unused" in (kind, role)) for cell, role in zip(cells, roles, strict=True))
        rows.append([Cell(control, True, kind == "unused"), *shown])
    return list(zip(*rows, strict=True)) if is_across else rows


def _control(name: str, label: str, title: str, choices: Mapping[str, Any], chosen: str) -> str:
    options = ((value, " selected" if value == chosen else "", words) for value, words in choices.items())
    return format_html(
        '<span class="role"><small>{}</small>{}<select name="{}" form="answers" aria-label="{}">{}</select></span>',
        label,
        choices[chosen],
        name,
        title,
        format_html_join("", '<option value="{}"{}>{}</option>', options),
    )


def _changed(name: str, table: TableMapping, excerpt: Excerpt, sent: QueryDict) -> TableMapping:
    way = sent.get(name, _way(table))
    if way == _SKIPPED:
        return replace(table, skipped=table.skipped or _("It was left out by hand."))
    if way != table.direction and way in ("down", "across"):
        return TableMapping(sheet=table.sheet, direction="down" if way == "down" else "across")
    table = replace(table, skipped="")
    for label in excerpt.labels:
        if (role := sent.get(f"{name}c{label}")) in ROLE_NAMES.keys() - {_column_role(table, label)}:
            columns = {**(table.columns or {}), label: msgspec.convert({"role": role}, ColumnMapping)}
            # Under other columns, rows of totals may come to light.
            table = replace(table, columns=columns, lines=table.lines or None)
    choices = {line: sent.get(f"{name}l{line}") for line, _cells in excerpt.lines}
    for line, kind in [(line, kind) for line, kind in choices.items() if kind != _line_role(table, line)]:
        if kind == _HEADER:
            return replace(table, header=line, first=line + 1, columns=None, lines=None)
        if kind in LINE_NAMES:
            lines = {**(table.lines or {}), line: msgspec.convert({"role": kind}, LineMapping)}
            table = replace(
                table, header=table.header * (line > table.header), first=min(table.first, line), lines=lines
            )
    return table
