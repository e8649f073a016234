"""From the figures as written to each player's gain or loss: stacks, running totals, decimals, and who was away."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from math import log
from statistics import median_low

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import written
from replays.imports.sheets.grid import Grid
from replays.imports.sheets.headings import says_running
from replays.imports.sheets.mapping import MAX_SCALE, MAX_START, SEATS, Answer, ColumnRole, LineRole, Question
from replays.imports.sheets.rows import Note, Row, RowReader, sittings

Figures = Mapping[str, Decimal]

SAMPLE_ROWS = 200
# Stacks may be a little off their total, as when counters are left on the table.
_STACK_TOLERANCE = Decimal("0.05")
_LEAST_STACK = 5
_ROWS_FOR_A_HABIT = 8
# Log odds of running totals. At the first, ordinary results are seldom questioned; at the second, hardly ever.
_LIKELY, _NEAR_CERTAIN = 3, 7
# A strong player's results also differ from row to row by less than their size, but not by this much less.
_LEAST_RATIO = 1.25
_FEWEST_ROWS, _MANY_ROWS, _VARIED = 5, 12, 20


def balances(figures: Sequence[Decimal], start: int = 0, fee: Decimal = Decimal()) -> bool:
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


def figures_in(row: Row) -> list[Decimal]:
    return [score.figure for score in row.scores if score.figure is not None]


def are_winners_only(games: Sequence[Row]) -> bool:
    return 2 * sum(map(_is_lone_winner, games)) > len(games)


def questions_about(reader: RowReader, games: Sequence[Row], totals: Sequence[Row]) -> Iterator[Question]:
    """What the figures as written leave open. `games` are in the order of play."""
    settings, results = reader.settings, [row for row in games if row.is_played]
    if not results or reader.is_ours:
        return
    choices = [Answer("hands", _("One hand")), Answer("games", _("A whole game or evening"))]
    if are_winners_only(results) and settings.rows is None:
        message = _(
            "Cell %(cell)s is the only figure in its row, as if only the winner's points were written. What is a row?"
        )
        cell = first_cell(next(filter(_is_lone_winner, results)), reader.grid)
        yield Question("rows", message % {"cell": cell}, choices, "hands")
    elif reader.start is None and not are_winners_only(results):
        yield from _about_stacks(reader, games, results)
    if settings.rows is None and _look_like_hands(results):
        message = _("Every row has one winner at most, as single hands do. What is a row?")
        yield Question("rows", message, choices, required=False)
    if settings.running is None and len(results) > 1:
        yield from _about_running(reader, results, totals)
    yield from _about_decimals([row for row in games if not row.fault], reader.grid, settings.scale or 1)


def to_changes(reader: RowReader, games: Sequence[Row]) -> None:
    """Rewrites each game's figures as the gains and losses of those who played, still in the sheet's own units."""
    start = Decimal(reader.start or 0)
    if reader.is_running:
        _from_running_totals(games, start, hands=reader.hands)
    # Seats and chats name only those who played. Elsewhere a formula or a habit may give the others a zero.
    lists_everyone = len(reader.name_columns) < 2 and ColumnRole.RESULTS not in reader.at
    has_large_games = any(sum(map(bool, figures_in(row))) > SEATS for row in games[:SAMPLE_ROWS])
    for row in (row for row in games if row.role is LineRole.GAME):
        playing = [each for each in row.scores if each.figure != 0]
        has_blanks = has_large_games and len(row.scores) < len(reader.seats)
        is_stack_lost = bool(start) and not reader.is_running and row.total == start * len(row.scores)
        if lists_everyone and len(playing) < len(row.scores) > SEATS and not has_blanks and not is_stack_lost:
            row.scores = playing
            if len(playing) < SEATS and not reader.hands:
                row.notes.append(Note("zeros_left_out", _("Those with 0 are taken to have been away.")))
        if start and not reader.is_running:
            row.scores = [
                each._replace(figure=None if each.figure is None else each.figure - start) for each in row.scores
            ]


def steps_of(figures: Sequence[Figures]) -> Iterator[Figures]:
    """Each row's changes, if the rows are running totals from zero."""
    standing: dict[str, Decimal] = {}
    for row in figures:
        yield {name: figure - standing.get(name, 0) for name, figure in row.items()}
        standing |= row


def first_cell(row: Row, grid: Grid) -> str:
    score = next((score for score in row.scores if score.figure), row.scores[0])
    return grid.cell_name(score.line, score.column)


def _from_running_totals(rows: Sequence[Row], start: Decimal, *, hands: bool) -> None:
    if rows and _is_level(rows[0]) and start in (0, *rows[0].figures.values()):
        rows[0].role = LineRole.START
    games = list(sittings(rows)) if hands else [list(rows)]
    opening = next((row.figures for row in rows[:1] if row.role is LineRole.START), {})
    restarts = _restarts_each_game(games, opening, start)
    standing: dict[str, Decimal] = {}
    for game in games:
        standing = dict(opening) if restarts else standing
        # After a row that cannot be read, the next row's change covers both.
        for row in (row for row in game if not row.fault):
            figures = row.figures
            if row.role is LineRole.GAME:
                row.scores = [
                    each if each.figure is None else each._replace(figure=each.figure - standing.get(each.name, start))
                    for each in row.scores
                ]
            standing |= figures


def _restarts_each_game(games: Sequence[Sequence[Row]], opening: Figures, start: Decimal) -> bool:
    """Whether running totals go back to the start with each game. A hand has one winner, which tells the two apart."""

    def oddness(row: Row, standing: Figures) -> tuple[bool, bool, Decimal]:
        changes = [figure - standing.get(name, start) for name, figure in row.figures.items()]
        return bool(sum(changes)), sum(change > 0 for change in changes) > 1, sum(map(abs, changes), Decimal())

    firsts = [(before[-1], game[0]) for before, game in pairwise(games) if game[0].role is LineRole.GAME]
    votes = Counter(oddness(first, opening) <= oddness(first, last.figures) for last, first in firsts)
    return votes[True] >= votes[False]


def _about_stacks(reader: RowReader, games: Sequence[Row], results: Sequence[Row]) -> Iterator[Question]:
    opening = next((row for row in games if row.role is LineRole.START and row.figures), None)
    if reader.is_running and (opening or _is_level(results[0])):
        return
    stack, count = stack_of(list(map(figures_in, results[:SAMPLE_ROWS])))
    # Unsigned wins and losses have a mean too, but not a round one.
    if 2 * count > len(results[:SAMPLE_ROWS]) and (count > 1 or stack % _LEAST_STACK == 0):
        example = next(row for row in results if row.total / _count_players(figures_in(row)) == stack)
        message = _("The game at %(cell)s sums to %(sum)s, as most do. Did each player start with %(stack)s?")
        values = {"cell": first_cell(example, reader.grid), "sum": written(example.total), "stack": round(stack)}
        yield Question("start", message % values, suggestion=str(round(stack)))
    elif opening:
        message = _(
            "The row at %(cell)s gives starting figures. What did each player start each game with, if anything?"
        )
        yield Question("start", message % {"cell": first_cell(opening, reader.grid)}, suggestion="0")
    else:
        return
    if reader.settings.running is None and (opening or reader.hands):
        yield Question("running", _("Or are the figures running totals, carried from row to row?"), required=False)


def _about_running(reader: RowReader, rows: Sequence[Row], totals: Sequence[Row]) -> Iterator[Question]:
    """Running totals that start from zero balance in every row, just as results do."""
    start = reader.start or 0
    figures = [{name: figure - start for name, figure in row.figures.items()} for row in rows[:SAMPLE_ROWS]]
    ratio = _size_over_change(figures)
    odds = log(ratio) * sum(len(row) - 1 for row in figures)
    is_repeated = any(row.figures == rows[-1].figures and not reader.is_long for row in totals)
    above = reader.grid.between(reader.table.header - 3, reader.table.header - 1)
    is_evident = (
        (odds > _NEAR_CERTAIN and ratio > _LEAST_RATIO and len(rows) >= _FEWEST_ROWS)
        or (odds > 0 and says_running(" ".join([reader.grid.name, *(cell for _at, cells in above for cell in cells)])))
        or (
            reader.hands
            and not _count_shared_wins(list(steps_of(figures)))
            and 3 * _count_shared_wins(figures) >= len(figures)
        )
    )
    if is_repeated:
        message = _("The totals repeat the last result, at %(cell)s. Are the figures running totals?")
    elif is_evident or (odds > _LIKELY and len(rows) >= _FEWEST_ROWS) or (odds > 0 and len(rows) >= _MANY_ROWS):
        message = _("Each row seems to carry on from the one before, as at %(cell)s. Are the figures running totals?")
    else:
        return
    choices = [Answer("true", _("Yes, they are totals so far")), Answer("false", _("No, each row stands alone"))]
    message %= {"cell": first_cell(rows[-1], reader.grid)}
    yield Question("running", message, choices, required=is_repeated or is_evident)


def _size_over_change(figures: Sequence[Figures]) -> float:
    """Results differ from row to row by more than their size, and running totals by less. 1 says nothing."""
    # A row that repeats the last is a second game or an exhausted hand, which is no evidence either way.
    figures = [row for before, row in pairwise([{}, *figures]) if row != before]
    steps = list(steps_of(figures))
    size, change = (sum(abs(figure) for row in rows for figure in row.values()) for rows in (figures, steps))
    # Real results vary, and their changes balance as they do.
    is_varied = len({tuple(step.values()) for step in steps}) >= min(len(steps), _VARIED) * 0.75
    if not is_varied or 2 * sum(not sum(step.values()) for step in steps) <= len(steps) or not (size and change):
        return 1
    return float(size / change)


def _about_decimals(rows: Sequence[Row], grid: Grid, scale: int) -> Iterator[Question]:
    broken = [
        (score, score.figure) for row in rows for score in row.scores if score.figure and score.figure * scale % 1
    ]
    if broken:
        score, figure = broken[0]
        places = max(len(written(each).partition(".")[2]) for _score, each in broken)
        message = _(
            "Cell %(cell)s has %(figure)s. Points are whole numbers and are never rounded. "
            "What should every figure be multiplied by?"
        )
        values = {"cell": grid.cell_name(score.line, score.column), "figure": written(figure)}
        yield Question("scale", message % values, suggestion=str(10**places) if 10**places <= MAX_SCALE else "")


def _count_players(figures: Sequence[Decimal]) -> int:
    """Beyond four, a zero is someone who was away."""
    return max(min(len(figures), SEATS), sum(map(bool, figures)))


def _count_shared_wins(rows: Sequence[Figures]) -> int:
    return sum(sum(figure > 0 for figure in row.values()) > 1 for row in rows)


def _look_like_hands(rows: Sequence[Row]) -> bool:
    """In a run of whole games, some would have two players ahead."""
    figures = [row.figures for row in rows[:SAMPLE_ROWS]]
    if _count_shared_wins(figures) or any(len(row) != SEATS for row in figures):
        return False
    is_varied = len({tuple(row.values()) for row in figures}) >= _ROWS_FOR_A_HABIT
    return is_varied and 2 * len({row.when.day for row in rows}) < len(rows)


def _is_lone_winner(row: Row) -> bool:
    figures = list(filter(None, figures_in(row)))
    return len(figures) == 1 and figures[0] > 0


def _is_level(row: Row) -> bool:
    return len(set(row.figures.values())) == 1 and len(row.figures) > 1 and all(row.figures.values())
