"""From the figures as written to each player's gain or loss: stacks, running totals and decimals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from statistics import median_low

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import written
from replays.imports.sheets.grids import Grid
from replays.imports.sheets.grouping import SEATS, sittings
from replays.imports.sheets.options import MAX_SCALE, Answer, Question, SheetOptions
from replays.imports.sheets.rows import Role, Row

# Stacks may be a little off their total, as when counters are left on the table.
_STACK_TOLERANCE = Decimal("0.05")
_LEAST_STACK = 5
_ROWS_FOR_A_HABIT = 8


def questions_about(rows: Sequence[Row], grid: Grid, options: SheetOptions) -> Iterator[Question]:
    """What the figures leave open. `rows` are in the order of play."""
    readable = [row for row in rows if row.figures and not row.fault]
    results = [row for row in readable if row.role is Role.RESULT]
    if not results:
        return
    lone_winners = [row for row in results if _is_lone_winner(row)]
    choices = [Answer("hands", _("One hand")), Answer("games", _("A whole game or evening"))]
    if options.rows is None and 2 * len(lone_winners) > len(results):
        message = _(
            "Cell %(cell)s is the only figure in its row, as if only the winner's points were written. What is a row?"
        )
        yield Question("rows", message % {"cell": _first_cell(lone_winners[0], grid)}, choices, "hands")
    elif options.start is None and 2 * len(lone_winners) <= len(results):
        yield from _about_stacks(readable, results, grid, options)
    if options.rows is None and _look_like_hands(results):
        message = _("Every row has one winner at most, as single hands do. What is a row?")
        yield Question("rows", message, choices, required=False)
    yield from _about_decimals(readable, grid, options.scale)


def to_changes(rows: Sequence[Row], options: SheetOptions) -> None:
    """Rewrites each result's figures as gains and losses, still in the sheet's own units."""
    start = Decimal(options.start or 0)
    if not options.running:
        for row in rows if start else ():
            if row.role is Role.RESULT:
                # Formulas fill in a zero for those who were away.
                playing = [each for each in row.scores if each.figure]
                if len(playing) >= SEATS and sum(row.figures.values()) == start * len(playing):
                    row.scores = playing
                row.scores = [
                    each._replace(figure=each.figure - start) if each.figure is not None else each
                    for each in row.scores
                ]
        return
    if rows and _is_level(rows[0]) and options.start in (None, *rows[0].figures.values()):
        rows[0].role = Role.START
    games = list(sittings(rows)) if options.rows == "hands" else [list(rows)]
    opening = next((row.figures for row in rows[:1] if row.role is Role.START), {})
    restarts = _restarts_each_game(games, opening, start)
    standing: dict[str, Decimal] = {}
    for game in games:
        standing = dict(opening) if restarts else standing
        for row in game:
            figures = row.figures
            if row.fault:
                continue  # The next row's change then covers both.
            if row.role is Role.RESULT:
                row.scores = [
                    each._replace(figure=each.figure - standing.get(each.name, start))
                    if each.figure is not None
                    else each
                    for each in row.scores
                ]
                # A running total is carried down even for those who were away.
                if len(row.scores) > SEATS and sum(bool(each.figure) for each in row.scores) > 1:
                    row.scores = [each for each in row.scores if each.figure]
            standing |= figures


def _about_stacks(
    readable: Sequence[Row], results: Sequence[Row], grid: Grid, options: SheetOptions
) -> Iterator[Question]:
    opening = next((row for row in readable if row.role is Role.START), None)
    if options.running and (opening or _is_level(results[0])):
        return
    means = [sum(figures.values(), Decimal()) / _count_players(figures) for row in results if (figures := row.figures)]
    stack = median_low(means)
    sizes = [abs(figure) for row in results for figure in row.figures.values()]
    # A slip leaves a row a little over. A stack is as large as the figures themselves, or the same in every row.
    is_stack = 2 * stack * len(sizes) >= sum(sizes) or (
        len(means) > 2 and len(set(means)) == 1 and stack >= _LEAST_STACK
    )
    near = [row for row, mean in zip(results, means, strict=True) if abs(mean - stack) <= stack * _STACK_TOLERANCE]
    if stack > 0 and 2 * len(near) > len(results) and is_stack:
        example = results[means.index(stack)]
        message = _("Every row sums to %(sum)s, such as the one at %(cell)s. Did each player start with %(stack)s?")
        if len(set(means)) > 1:
            message = _(
                "Most rows sum to about %(sum)s, such as the one at %(cell)s. Did each player start with %(stack)s?"
            )
        suggestion = str(round(stack))
        values = {"sum": written(sum(example.figures.values(), Decimal())), "cell": _first_cell(example, grid)}
        yield Question("start", message % (values | {"stack": suggestion}), suggestion=suggestion)
    elif opening:
        message = _(
            "The row at %(cell)s gives starting figures. What did each player start each game with, if anything?"
        )
        yield Question("start", message % {"cell": _first_cell(opening, grid)}, suggestion="0")
    else:
        return
    if options.running is None and (opening or options.rows == "hands"):
        yield Question("running", _("Or are the figures running totals, carried from row to row?"), required=False)


def _about_decimals(rows: Sequence[Row], grid: Grid, scale: int) -> Iterator[Question]:
    broken = [
        (score, score.figure)
        for row in rows
        for score in row.scores
        if score.figure and _has_fraction(score.figure * scale)
    ]
    if broken:
        score, figure = broken[0]
        places = max(len(written(each).partition(".")[2]) for _score, each in broken)
        message = _(
            "Cell %(cell)s has %(figure)s. Points are whole numbers and are never rounded. "
            "What should every figure be multiplied by?"
        )
        values = {"cell": grid.cell_name(score.row, score.column), "figure": written(figure)}
        yield Question("scale", message % values, suggestion=str(10**places) if 10**places <= MAX_SCALE else "")


def _restarts_each_game(games: Sequence[Sequence[Row]], opening: dict[str, Decimal], start: Decimal) -> bool:
    """Whether running totals go back to the start with each game. A hand has one winner, which tells the two apart."""
    votes: Counter[bool] = Counter()
    for before, game in pairwise(games):
        if game[0].role is Role.RESULT:
            costs = {}
            for restarts, standing in ((True, opening), (False, before[-1].figures)):
                changes = [figure - standing.get(name, start) for name, figure in game[0].figures.items()]
                costs[restarts] = (
                    bool(sum(changes)),
                    sum(change > 0 for change in changes) > 1,
                    sum(map(abs, changes)),
                )
            votes[costs[True] <= costs[False]] += 1
    return votes[True] >= votes[False]


def _count_players(figures: dict[str, Decimal]) -> int:
    """Beyond four, a zero is someone who was away."""
    return max(min(len(figures), SEATS), sum(map(bool, figures.values())))


def _look_like_hands(rows: Sequence[Row]) -> bool:
    """In a run of whole games, some would have two players ahead."""
    if any(sum(figure > 0 for figure in row.figures.values()) > 1 or len(row.figures) != SEATS for row in rows):
        return False
    is_varied = len({tuple(row.figures.values()) for row in rows}) >= _ROWS_FOR_A_HABIT
    return is_varied and 2 * len({row.when.day for row in rows}) < len(rows)


def _is_lone_winner(row: Row) -> bool:
    figures = [figure for figure in row.figures.values() if figure]
    return len(figures) == 1 and figures[0] > 0


def _is_level(row: Row) -> bool:
    return len(set(row.figures.values())) == 1 and len(row.figures) > 1 and all(row.figures.values())


def _has_fraction(figure: Decimal) -> bool:
    return figure != figure.to_integral_value()


def _first_cell(row: Row, grid: Grid) -> str:
    score = next((score for score in row.scores if score.figure), row.scores[0])
    return grid.cell_name(score.row, score.column)
