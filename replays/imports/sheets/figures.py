"""From the figures as written to each player's gain or loss: stacks, running totals, decimals, and who was away."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from math import log
from statistics import median_low

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import written
from replays.imports.sheets.grid import SAMPLE_ROWS
from replays.imports.sheets.headings import says
from replays.imports.sheets.joining import sittings
from replays.imports.sheets.mapping import MAX_SCALE, MAX_START, SEATS, Answer, Question
from replays.imports.sheets.rows import RowNote, RowReader, SheetRow

Figures = Mapping[str, Decimal]

# Stacks may be a little off their total, as when counters are left on the table.
_STACK_TOLERANCE, _LEAST_STACK = Decimal("0.05"), 5
# Log odds of running totals. At the first, ordinary results are seldom questioned; at the second, hardly ever.
_LIKELY, _NEAR_CERTAIN = 3, 7
# A strong player's results also differ from row to row by less than their size, but not by this much less.
_LEAST_RATIO = 1.25
_FEWEST_ROWS, _ROWS_FOR_A_HABIT, _MANY_ROWS, _VARIED = 5, 8, 12, 20


def balances(figures: Sequence[Decimal], start: Decimal | int = 0, fee: Decimal | int = 0) -> bool:
    """Whether some gain what others lose."""
    return len(set(figures)) > 1 and start * _count_players(figures) - sum(figures) in (0, fee)


def stack_of(games: Sequence[Sequence[Decimal]]) -> tuple[Decimal, int]:
    """What each player may have started with, and how many of the games share out about that much."""
    means = [sum(figures, Decimal()) / _count_players(figures) for figures in games if len(set(figures)) > 1]
    if not means or not _LEAST_STACK <= (stack := median_low(means)) <= MAX_START:
        return Decimal(), 0
    sizes = [abs(figure) for figures in games for figure in figures if figure]
    # A slip leaves a game a little over. A stack is as large as the figures themselves, or the same in every game.
    is_stack = 2 * stack * len(sizes) >= sum(sizes) or (len(means) > 2 and len(set(means)) == 1)
    return stack, sum(abs(mean - stack) <= stack * _STACK_TOLERANCE for mean in means) if is_stack else 0


def lone_winners(games: Sequence[SheetRow]) -> list[SheetRow]:
    """The games with one gain and no other figure, if most are like that. Then only the winners were written."""
    lone = [row for row in games if [figure > 0 for figure in row.values if figure] == [True]]
    return lone if len(lone) > len(games) / 2 else []


def questions_about(reader: RowReader, games: Sequence[SheetRow], totals: Sequence[SheetRow]) -> Iterator[Question]:
    """What the figures as written leave open. `games` are in the order of play."""
    results = [row for row in games if row.is_played]
    if not results:
        return
    if reader.settings.rows is None:
        yield from _about_rows(reader, results)
    if reader.settings.start is None and not lone_winners(results):
        yield from _about_stacks(reader, games, results[:SAMPLE_ROWS])
    if reader.settings.running is None and len(results) > 1:
        yield from _about_running(reader, results, totals)
    yield from _about_decimals(reader, games)


def to_changes(reader: RowReader, games: Sequence[SheetRow]) -> None:
    """Rewrites each game's figures as the gains and losses of those who played, still in the sheet's own units."""
    start = reader.start
    if reader.settings.running:
        _from_running_totals(games, start, hands=reader.hands)
        start = 0
    # Seats and chats name only those who played. Elsewhere a formula or a habit may give the others a zero.
    lists_everyone = len(reader.name_columns) < 2 and "results" not in reader.at
    has_large_games = any(sum(map(bool, row.values)) > SEATS for row in games[:SAMPLE_ROWS])
    for row in games:
        if row.role != "game":
            continue
        playing = [each for each in row.scores if each.figure != 0]
        has_blanks = has_large_games and len(row.scores) < len(reader.seats)
        is_stack_lost = start and row.total == start * len(row.scores)
        if lists_everyone and len(playing) < len(row.scores) > SEATS and not has_blanks and not is_stack_lost:
            row.scores = playing
            if len(playing) < SEATS and not reader.hands:
                row.notes.append(RowNote("zeros_left_out", _("Those with 0 are taken to have been away.")))
        if start:
            _take_off(row, {}, start)


def steps_of(figures: Sequence[Figures]) -> Iterator[Figures]:
    """Each row's changes, if the rows are running totals from zero."""
    standing: dict[str, Decimal] = {}
    for row in figures:
        yield {name: figure - standing.get(name, 0) for name, figure in row.items()}
        standing |= row


def _take_off(row: SheetRow, standing: Figures, start: int) -> None:
    for at, each in enumerate(row.scores):
        if each.figure is not None:
            row.scores[at] = each._replace(figure=each.figure - standing.get(each.name, start))


def _from_running_totals(rows: Sequence[SheetRow], start: int, *, hands: bool) -> None:
    def oddness(row: SheetRow, standing: Figures) -> tuple[bool, bool, Decimal]:
        changes = [figure - standing.get(name, start) for name, figure in row.figures.items()]
        return bool(sum(changes)), sum(change > 0 for change in changes) > 1, sum(map(abs, changes), Decimal())

    if rows and _is_level(rows[0]) and start in (0, *rows[0].values):
        rows[0].role = "start"
    games = sittings(rows) if hands else [list(rows)]
    opening = rows[0].figures if rows and rows[0].role == "start" else {}
    # The totals may go back to the start with each game. A hand has one winner, which tells whether they do.
    turns = [(before[-1], game[0]) for before, game in pairwise(games) if game[0].role == "game"]
    restarts = sum(oddness(first, opening) <= oddness(first, last.figures) for last, first in turns)
    standing: dict[str, Decimal] = {}
    for game in games:
        if restarts >= len(turns) / 2:
            standing = dict(opening)
        for row in game:
            if row.fault:
                continue  # The next row's change then covers both.
            figures = row.figures
            if row.role == "game":
                _take_off(row, standing, start)
            standing |= figures


def _about_rows(reader: RowReader, results: Sequence[SheetRow]) -> Iterator[Question]:
    choices = [Answer("hands", _("One hand")), Answer("games", _("A whole game or evening"))]
    if lone := lone_winners(results):
        message = _("Cell %(cell)s is the only figure in its row, as if only the winner's were written. What is a row?")
        yield Question("rows", message % {"cell": reader.cell_of(lone[0])}, choices, "hands")
    elif "paid" in reader.at or _look_like_hands(results, are_numbered="hand" in reader.at):
        message = _("Every row, like that of %(cell)s, has one winner at most, as single hands do. What is a row?")
        yield Question("rows", message % {"cell": reader.cell_of(results[0])}, choices, required="paid" in reader.at)


def _about_decimals(reader: RowReader, games: Sequence[SheetRow]) -> Iterator[Question]:
    scores = (score for row in games if not row.fault for score in row.scores)
    scale = reader.settings.scale or 1
    broken = [(score.place, written(score.figure)) for score in scores if score.figure and score.figure * scale % 1]
    if broken:
        place, figure = broken[0]
        needed = 10 ** max(len(each.partition(".")[2]) for _place, each in broken)
        message = _(
            "Cell %(cell)s has %(figure)s. Points are whole numbers and are never rounded. "
            "What should every figure be multiplied by?"
        ) % {"cell": reader.grid.cell_name(*place), "figure": figure}
        yield Question("scale", message, suggestion=str(needed) if needed <= MAX_SCALE else "")


def _about_stacks(reader: RowReader, games: Sequence[SheetRow], results: Sequence[SheetRow]) -> Iterator[Question]:
    opening = next((row for row in games if row.role == "start" and row.figures), None)
    if reader.settings.running and (opening or _is_level(results[0])):
        return
    stack, count = stack_of([row.values for row in results])
    # Unsigned wins and losses have a mean too, but not a round one.
    has_stacks = count > len(results) / 2 and (count > 1 or stack % _LEAST_STACK == 0)
    if has_stacks:
        example = next(row for row in results if row.total / _count_players(row.values) == stack)
        message = _("The game at %(cell)s sums to %(sum)s, as most do. Did each player start with %(stack)s?")
        values = {"cell": reader.cell_of(example), "sum": written(example.total), "stack": round(stack)}
        yield Question("start", message % values, suggestion=str(round(stack)))
    elif opening:
        message = _("The row at %(cell)s gives starting figures. What did each player start each game with?")
        yield Question("start", message % {"cell": reader.cell_of(opening)}, suggestion="0")
    if reader.settings.running is None and (opening or (has_stacks and reader.hands)):
        yield Question("running", _("Or are the figures running totals, carried from row to row?"), required=False)


def _about_running(reader: RowReader, rows: Sequence[SheetRow], totals: Sequence[SheetRow]) -> Iterator[Question]:
    """Running totals that start from zero balance in every row, just as results do."""
    figures = [{name: figure - reader.start for name, figure in row.figures.items()} for row in rows[:SAMPLE_ROWS]]
    ratio = _size_over_change(figures)
    odds = log(ratio) * sum(len(row) - 1 for row in figures)
    is_repeated = any(row.figures == rows[-1].figures and not reader.is_long for row in totals)
    above = reader.grid.between(reader.table.header - 3, reader.table.header - 1)
    has_trend = odds > _NEAR_CERTAIN and ratio > _LEAST_RATIO and len(rows) >= _FEWEST_ROWS
    is_titled = odds > 0 and says(" ".join([reader.grid.name, *(" ".join(cells) for _at, cells in above)]), "running")
    are_steps_hands = _shared_wins(figures) >= len(figures) / 3 and not _shared_wins(steps_of(figures))
    is_evident = is_repeated or has_trend or is_titled or (reader.hands and are_steps_hands)
    if is_evident or (odds > _LIKELY and len(rows) >= _FEWEST_ROWS) or (odds > 0 and len(rows) >= _MANY_ROWS):
        message = _("Each row seems to carry on from the one before, as at %(cell)s. Are the figures running totals?")
        if is_repeated:
            message = _("The totals repeat the last result, at %(cell)s. Are the figures running totals?")
        choices = [Answer("true", _("Yes, they are totals so far")), Answer("false", _("No, each row stands alone"))]
        yield Question("running", message % {"cell": reader.cell_of(rows[-1])}, choices, required=is_evident)


def _size_over_change(figures: Sequence[Figures]) -> float:
    """Results differ from row to row by more than their size, and running totals by less. 1 says nothing."""
    # A row that repeats the last is a second game or an exhausted hand, which is no evidence either way.
    figures = [row for before, row in pairwise([{}, *figures]) if row != before]
    steps = list(steps_of(figures))
    size, change = (sum(abs(figure) for row in rows for figure in row.values()) for rows in (figures, steps))
    # Real results vary, and their changes balance as they do.
    is_varied = len({tuple(step.values()) for step in steps}) >= min(len(steps), _VARIED) * 0.75
    are_balanced = sum(not sum(step.values()) for step in steps) > len(steps) / 2
    return float(size / change) if is_varied and are_balanced and size and change else 1


def _count_players(figures: Sequence[Decimal]) -> int:
    """Beyond four, a zero is someone who was away."""
    return max(min(len(figures), SEATS), sum(map(bool, figures)))


def _shared_wins(rows: Iterable[Figures]) -> int:
    return sum(sum(figure > 0 for figure in row.values()) > 1 for row in rows)


def _look_like_hands(rows: Sequence[SheetRow], *, are_numbered: bool) -> bool:
    """In a run of whole games, some would have two players ahead. Under a heading such as 局, a few rows will do."""
    figures = [row.figures for row in rows[:SAMPLE_ROWS]]
    are_hands = not _shared_wins(figures) and all(len(row) == SEATS for row in figures)
    is_varied = len({tuple(row.values()) for row in figures}) >= _ROWS_FOR_A_HABIT
    return are_hands and (is_varied or are_numbered) and len({row.when.day for row in rows}) < len(rows) / 2


def _is_level(row: SheetRow) -> bool:
    return len(set(row.values)) == 1 and len(row.values) > 1 and all(row.values)
