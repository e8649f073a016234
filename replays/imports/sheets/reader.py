"""Reading a whole spreadsheet: which of its tables hold results, what is left to ask, and the entries to store."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO

from django.utils.translation import gettext as _
from msgspec.structs import replace

from replays.imports.sheets.cells import fold, quoted
from replays.imports.sheets.chronology import Calendar, When, settle_orders
from replays.imports.sheets.copies import ask_about_multiples, find_copies
from replays.imports.sheets.description import SheetReading, describe
from replays.imports.sheets.figures import questions_about, to_changes
from replays.imports.sheets.grids import Grid, read_grids
from replays.imports.sheets.grouping import in_order_of_play, join_players
from replays.imports.sheets.headings import is_summary_title
from replays.imports.sheets.layouts import MIN_PLAYERS, Layout, find_layout
from replays.imports.sheets.options import Answer, NoResults, Question, SheetOptions, Undecided
from replays.imports.sheets.own import own_layout
from replays.imports.sheets.records import Entry, RecordMaker
from replays.imports.sheets.rows import Role, Row, RowReader
from replays.imports.sheets.running import running_question
from replays.imports.sheets.sidelines import balances, find_sidelines, has_losses
from replays.imports.sheets.subtotals import mark_totals
from replays.imports.sheets.tables import Table, find_tables, upright
from replays.imports.sheets.totals import check_totals


@dataclass
class Spreadsheet:
    """It has no entries while a required question is open."""

    readings: list[SheetReading] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    @property
    def is_undecided(self) -> bool:
        return any(question.required for question in self.questions)

    def skip(self, table: Table, reason: str) -> None:
        self.readings.append(SheetReading(sheet=table.grid.name, header_row=table.header_row, skipped=reason))

    def ask(self, *questions: Question) -> None:
        """One answer serves the whole file, so each option is asked for once."""
        for question in questions:
            same = [each for each in self.questions if each.option == question.option]
            if not same or (question.required and not same[0].required) or _is_finer_scale(question, same[0]):
                self.questions = [each for each in self.questions if each not in same] + [question]


@dataclass(eq=False)
class _Results:
    """A table of results, on its way from rows to entries."""

    layout: Layout
    calendar: Calendar
    options: SheetOptions
    played: list[Row] = field(default_factory=list)
    others: list[Row] = field(default_factory=list)

    @property
    def table(self) -> Table:
        return self.layout.table

    @property
    def is_dated(self) -> bool:
        return any(row.when.day and not row.when.is_default for row in self.played)

    def read_rows(self) -> None:
        hands = self.options.rows == "hands"
        reader = RowReader(self.layout, self.calendar, hands=hands)
        rows = list(reader.rows())
        if not self.layout.own:
            mark_totals(rows, reader)
            unused = {row.number for row in rows if self._is_unused(row)}
            rows = rows if hands or self.options.running else [row for row in rows if row.number not in unused]
        check_totals(rows, self.options)
        self.others = [row for row in rows if row.role in (Role.TOTALS, Role.IGNORED)]
        rows = [row for row in rows if row.role in (Role.RESULT, Role.START)]
        if self.layout.kind == "long":
            rows = join_players(rows, start=self.options.start or 0, hands=hands)
        self.played = rows if self.layout.own else in_order_of_play(rows)
        for row in self.played if self.layout.own else ():
            row.when = row.when if self.layout.own["played_at"].cell(row.cells) else When(None)

    def _is_unused(self, row: Row) -> bool:
        """A form's spare line, whose formulas show zeros. Often only the last player's cell has one."""
        if row.role is not Role.RESULT or row.fault or any(row.figures.values()) or self.layout.kind == "long":
            return False
        return len(row.scores) < MIN_PLAYERS or not self.calendar.has_own_date(row.cells)

    def questions(self) -> Iterator[Question]:
        if not self.layout.own:
            yield from questions_about(self.played, self.table.grid, self.options)
            if question := running_question(self.table, self.played, self.others, self.options):
                yield question
        results = [row for row in self.played if row.role is Role.RESULT]
        if undated := [row for row in results if row.when.day is None and row.when.note]:
            message = undated[0].when.note + " " + _("Which date should such rows get?")
            if self.table.grid.name and not self.calendar.column:
                message = f"{self.table.grid.name}: {message}"
            yield Question("default_date", message, required=len(undated) == len(results))

    def entries(self) -> Iterator[Entry]:
        maker = RecordMaker(self.layout, self.options, has_dates=self.is_dated)
        to_changes(self.played, self.options)
        yield from maker.entries(self.played)
        yield from map(maker.skipped, [*(row for row in self.played if row.role is Role.START), *self.others])

    def sums(self) -> Counter[str]:
        sums: Counter[str] = Counter()
        for row in self.played:
            sums.update({fold(name): round(1000 * figure) for name, figure in row.figures.items()})
        return sums


def read_spreadsheet(stream: IO[bytes], options: SheetOptions) -> Spreadsheet:
    """Raises a Problem if the file is too large or cannot be opened."""
    book = Spreadsheet()
    try:
        grids = _chosen(read_grids(stream, options.encoding), options.sheet, book)
    except Undecided as undecided:
        book.ask(*undecided.questions)
        return book
    tables = _lay_out([table for grid in grids for table in find_tables(upright(grid))], options, book)
    if question := settle_orders([each.calendar for each in tables]):
        book.ask(question)
    for each in tables:
        each.read_rows()
    tables = _without_copies(_without_summaries(_without_sidelines(tables, book), book), book)
    # A club may have given up its stacks, and the sheets since then balance as they are written.
    if options.start and not all(balances(each.played) for each in tables):
        for each in (each for each in tables if balances(each.played)):
            each.options = replace(each.options, start=0)
    for each in tables:
        book.readings.append(describe(each.layout, each.calendar, hands=each.options.rows == "hands"))
        book.ask(*(asked for asked in each.questions() if not (question and asked.option == "default_date")))
    if not book.is_undecided:
        book.entries = [entry for each in tables for entry in each.entries()]
    return book


def _chosen(grids: list[Grid], name: str, book: Spreadsheet) -> list[Grid]:
    if not name or not any(grid.name for grid in grids):
        return grids
    chosen = [grid for grid in grids if grid.name == name] or [grid for grid in grids if fold(grid.name) == fold(name)]
    if not chosen:
        message = _("The workbook has no sheet named “%(name)s”. Which sheet should be read?") % {"name": quoted(name)}
        raise Undecided(Question("sheet", message, [Answer(grid.name, grid.name) for grid in grids]))
    reason = _("Another sheet was chosen.")
    book.readings += [SheetReading(sheet=grid.name, skipped=reason) for grid in grids if grid is not chosen[0]]
    return chosen[:1]


def _lay_out(tables: Sequence[Table], options: SheetOptions, book: Spreadsheet) -> list[_Results]:
    found, undecided = [], []
    for table in tables:
        try:
            layout, settled = own_layout(table), options
            if layout:
                settled = SheetOptions(rows="hands" if "hand" in layout.own else "games", date_order=options.date_order)
            layout = layout or find_layout(table, options)
            found.append(_Results(layout, Calendar(layout, settled), settled))
        except NoResults as reason:
            book.skip(table, str(reason))
        except Undecided as error:
            undecided.append((table, error.questions))
    has_net_figures = bool(undecided) and not options.start and all(has_losses(each.table) for each in found)
    for table, questions in undecided:
        is_roster = questions[0].option == "points" and has_net_figures and not has_losses(table)
        # A table that looks like no results of its own must not hold up those that do.
        if found and (is_summary_title(table.grid.name) or not table.has_dates or is_roster):
            book.skip(table, questions[0].message)
        else:
            book.ask(*questions)
    return found


def _without_sidelines(tables: Sequence[_Results], book: Spreadsheet) -> list[_Results]:
    start = max((each.options.start or 0 for each in tables), default=0)
    reason = _("Its figures do not look like wins and losses. To import it, choose that sheet alone.")
    return _without(tables, find_sidelines([each.played for each in tables], start), reason, book)


def _without(tables: Sequence[_Results], places: set[int], reason: str, book: Spreadsheet) -> list[_Results]:
    for place in sorted(places):
        book.skip(tables[place].table, reason)
    return [each for place, each in enumerate(tables) if place not in places]


def _without_summaries(tables: Sequence[_Results], book: Spreadsheet) -> list[_Results]:
    """Leaves out tables that have no games, or that would count the others' games again."""
    kept = []
    for each in tables:
        if any(len(row.scores) >= MIN_PLAYERS for row in each.played) or (each.layout.kind != "long" and each.played):
            kept.append(each)
        else:
            book.skip(each.table, _("No players with figures were found."))
    if len(kept) < 2:
        return kept
    # A summary has at least two of the marks below. It may sum all the others, or those that look like plain results.
    has_dates = any(each.is_dated for each in kept)
    has_plain_title = not all(is_summary_title(each.table.grid.name) for each in kept)
    marks = {
        each: (has_plain_title and is_summary_title(each.table.grid.name))
        + (has_dates and not each.is_dated)
        + (each.layout.kind == "long" and len(each.played) == 1)
        for each in kept
    }
    sums = {each: each.sums() for each in kept}
    everything, plain = _added(sums.values()), _added(sums[each] for each in kept if not marks[each])
    for each in list(kept):
        own = _added([sums[each]])
        sums_the_rest = bool(own) and (own == plain or _added([own, own]) == everything)
        if marks[each] + sums_the_rest > 1 and len(kept) > 1:
            kept.remove(each)
            book.skip(each.table, _("It looks like a summary of other results. To import it, choose that sheet alone."))
    return kept


def _without_copies(tables: Sequence[_Results], book: Spreadsheet) -> list[_Results]:
    copies = find_copies([(each.table.grid.name, each.played) for each in tables])
    kept = _without(tables, copies, _("All its games are on other sheets too, so they would count twice."), book)
    if question := ask_about_multiples([(each.table.grid.name, each.played) for each in kept]):
        book.ask(question)
    return kept


def _added(parts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    sums: Counter[str] = Counter()
    for part in parts:
        sums.update(part)
    return {name: total for name, total in sums.items() if total}


def _is_finer_scale(question: Question, other: Question) -> bool:
    return question.option == "scale" and len(question.suggestion) > len(other.suggestion)
