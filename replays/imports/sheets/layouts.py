"""The few ways in which a table's columns could hold players and figures. The sums choose among them later.

seats: several columns of names, each with a column of figures.
long: one column of names, so that each player has a line.
wide: a column for each player, under their name.
chat: names and figures together in a cell.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain, combinations, groupby, pairwise, permutations
from typing import NamedTuple, get_args

from django.conf import settings
from django.utils import translation

from games.transfer import sheets
from replays.imports.sheets.cells import figure_in, fold, name_in, outcome_in
from replays.imports.sheets.families import Family, families_of, matching, measures_of, topic_in
from replays.imports.sheets.figures import balances, stack_of
from replays.imports.sheets.grid import SAMPLE_ROWS, cell_at
from replays.imports.sheets.headings import Topic, is_seat, says, seat_in, side_of, topic_of
from replays.imports.sheets.mapping import PLAYERS, SEATS, ColumnMapping, ColumnRole, SheetOptions
from replays.imports.sheets.tables import Column, ColumnRoles, SheetTable

_MOST_SUSPECTS, _MOST_CHANGES, _LINES_A_COLUMN = 10, 3, 5
_NAME = ColumnMapping("name")


class Layout(NamedTuple):
    """`points` is the option that picks it. `doubt` is how far it goes against the headings, which breaks ties."""

    roles: ColumnRoles
    points: str = ""
    doubt: float = 0

    def having(self, *roles: ColumnRole) -> list[Column]:
        return [column for column, mapped in self.roles.items() if mapped.role in roles]


def layouts_of(table: SheetTable, options: SheetOptions) -> list[list[Layout]]:
    """By kind. Of two kinds that balance equally well, the earlier is the likelier."""
    ours = {each: ColumnMapping(_our_headings().get(fold(each.heading), "unused")) for each in table.columns}
    if {each.role for each in ours.values()} >= {"id", "date", "state", "ranked", "name", "points"}:
        return [[Layout(ours)]]
    taken = {fold(options.date_column), fold(options.name_column)} - {""}
    figures = [each for each in table.having("figure", "empty") if fold(each.heading) not in taken]
    kinds = []
    if table.grid.direction == "down":
        filled = [each for each in figures if each.values]
        kinds += [list(_seats(table, filled, options.points)), list(_long(table, filled, options))]
    kinds.append(list(_wide(table, figures, options)))
    if chats := table.having("results"):
        kinds.append([Layout(dict.fromkeys(chats, ColumnMapping("results")))])
    return [kind for kind in kinds if kind]


@cache
def _our_headings() -> dict[str, ColumnRole]:
    """Of the `games` and `hands` spreadsheets that we write, in either language and from any release."""
    found: dict[str, ColumnRole] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            ours = sheets.headings()
            found |= {fold(ours[role]): role for role in get_args(ColumnRole) if role in ours and role != "points"}
            found[fold(ours["played_at"])] = "date"
            for key, heading in sheets.seat_headings(range(1, PLAYERS.stop)).items():
                found[fold(heading)] = "name" if key.startswith("player") else "points"
    return found


def _doubt(topic: Topic | None) -> float:
    """Any unknown measure may be the points. Cumulative totals seldom are, and places and such hardly ever."""
    return {"points": 0, None: 0, "total": 2}.get(topic, 3)


def _seats(table: SheetTable, figures: list[Column], points: str) -> Iterator[Layout]:
    for doubt, names in enumerate(_name_columns(table, figures)):
        rest = [each for each in figures if each not in names]
        for pattern, chosen in _points_columns(names, rest, points):
            yield Layout(_seat_roles(names, chosen), pattern, doubt + _doubt(topic_in(pattern)))
        # A winner, a loser and what was paid.
        paid = [each for each in rest if each.topic in (None, "points", "won", "lost")]
        sides = {side_of(name.heading): name for name in names}
        if len(names) == 2 and sides.keys() == {-1, 1} and len(paid) == 1:
            yield Layout(dict.fromkeys(names, _NAME) | {paid[0]: ColumnMapping("paid", of=sides[-1].key)})


def _name_columns(table: SheetTable, figures: Sequence[Column]) -> Iterator[list[Column]]:
    """The sets of columns that could hold the names, likeliest first."""
    texts = [each for each in table.having("text") if not all(says(cell, "wind") for cell in each.values)]
    unknown = [each for each in texts if not each.topic]
    filled = [each for each in table.columns if each.values]
    headed = [each for each in texts if is_seat(each.heading) or topic_of(each.label) == "name"]
    sides = [each for each in texts if side_of(each.heading)]
    found = [
        headed,
        headed[:-1] if headed and headed[-1].topic == "name" else [],  # A table of standings may stand beside.
        [each for each in texts if each in headed or each.topic == "winner"],  # Winner, 2nd, 3rd, 4th
        [each for each, after in pairwise(filled) if each in unknown and after.kind == "figure"],
    ]
    found += [list(run) for is_text, run in groupby(filled, lambda each: each in unknown) if is_text]
    found += [list(family) for pattern, family in families_of(figures).items() if topic_in(pattern) == "name"]
    found.append(sides)
    for names in map(list, dict.fromkeys(map(tuple, found))):
        is_headed = set(names) <= set(headed) or names == sides
        if figures and len(names) in PLAYERS and _could_be_names(names, figures, is_headed):
            yield names


def _could_be_names(names: list[Column], figures: Sequence[Column], is_headed: bool) -> bool:
    people = {fold(name) for column in names for name in column.values}
    if sum(fold(each.heading) in people for each in figures) > 1 or any(each.has_losses for each in names):
        return False
    change_seats = len(people) < sum(len(column.values) for column in names)
    if is_headed or change_seats:
        return True
    # The figures may instead stand together, under what look like people's names.
    players = {each for each in figures if each.heading and not each.topic and seat_in(each.heading) is None}
    are_together = not any(names[0].index < each.index < names[-1].index for each in players)
    measured = {each for pattern, family in families_of(figures).items() if topic_in(pattern) for each in family}
    return len(names) > 2 and not (are_together and len(players - measured) > 1)


def _points_columns(names: list[Column], figures: list[Column], points: str) -> list[tuple[str, Sequence[Column]]]:
    """The sets that have a column of figures for each column of names, with the pattern that picks each."""
    plain = [each for each in figures if each.topic in (None, "points")]
    if points:
        matched = list(matching(figures, points))
        sets = {points: matched if len(matched) == len(names) else [each for each in matched if each in plain]}
    else:
        beside = [each for each in figures if any(each.index == name.index + 1 for name in names)]
        after = [each for each in plain if each.index > names[-1].index]
        blocks = [after[at : at + len(names)] for at in range(0, len(after), len(names))]
        sets = {",".join(each.heading for each in columns): columns for columns in (beside, plain, *blocks)}
        for pattern, family in reversed(families_of(figures).items()):
            sets[pattern] = list(family)
        for heading in filter(None, (each.heading for each in figures)):
            sets[heading] = [each for each in figures if each.heading == heading]
    # Of several patterns for the same columns, the last is the plainest.
    patterns = {tuple(columns): pattern for pattern, columns in sets.items() if len(columns) == len(names)}
    return [(pattern, columns) for columns, pattern in patterns.items()]


def _seat_roles(names: list[Column], figures: Sequence[Column]) -> ColumnRoles:
    roles = dict.fromkeys(names, _NAME)
    # Columns that say their seat are paired by it, whatever their order.
    by_seat = {seat_in(name.heading): name for name in names}
    if len(by_seat) == len(names) and by_seat.keys() == {seat_in(each.heading) for each in figures}:
        names = [by_seat[seat_in(each.heading)] for each in figures]
    for column, name in zip(figures, names, strict=True):
        is_lost = -1 in (side_of(column.heading), side_of(name.heading))
        roles[column] = ColumnMapping("lost" if is_lost else "points", of=name.key)
    return roles


def _long(table: SheetTable, figures: list[Column], options: SheetOptions) -> Iterator[Layout]:
    """With a column of points, or one each for wins and losses."""
    for name in table.named(options.name_column) if options.name_column else _lists_of_people(table):
        rest = [each for each in figures if each is not name]
        if options.points:
            rest = list(matching(rest, options.points))
        doubt = 0 if name.topic else 1
        for each in rest[: 2 * _MOST_SUSPECTS]:
            roles = {name: _NAME, each: ColumnMapping("points")}
            yield Layout(roles, each.heading or each.key, doubt + _doubt(each.topic))
        for won, lost in permutations(rest[:_MOST_SUSPECTS], 2):
            telling = side_of(won.heading) - side_of(lost.heading)  # One heading can tell which is which.
            if telling > 0 and not options.points:
                roles = {name: _NAME, won: ColumnMapping("won"), lost: ColumnMapping("lost")}
                yield Layout(roles, doubt=doubt + 1 / telling)


def _lists_of_people(table: SheetTable) -> list[Column]:
    if headed := [each for each in table.columns if each.topic == "name" and each.values]:
        # Of a name and an id, the name is taken.
        return [min(headed, key=lambda each: (each.kind != "text", "id" in fold(each.heading)))]
    texts = [each for each in table.having("text") if not each.topic]
    found = [each for each in texts if not all(says(cell, "wind") or outcome_in(cell) for cell in each.values)]
    return found[:_MOST_SUSPECTS]


def _wide(table: SheetTable, figures: list[Column], options: SheetOptions) -> Iterator[Layout]:
    columns = [each for each in table.columns if each in figures or _is_mistyped(each, figures)]
    headed = [each for each in columns if each.heading]
    if options.points.strip() not in ("", "*"):
        chosen = matching(headed, options.points).items()
        players = {each: name for each, name in chosen if name == each.heading or not (each.topic or topic_of(name))}
        if len(players) >= PLAYERS.start:
            yield Layout(_player_roles(players), options.points)
        return
    measures = measures_of([each for each in headed if each.topic in (None, "total")])
    by_topic = {topic_in(pattern): family for pattern, family in measures.items()}
    if "won" in by_topic and "lost" in by_topic:
        yield Layout(_player_roles(by_topic["won"], "won") | _player_roles(by_topic["lost"], "lost"))
    for pattern, family in measures.items():
        if pattern == "*" or not options.points:
            yield Layout(_player_roles(family), pattern, _doubt(topic_in(pattern)))
    if not any(by_topic):  # Ann Lee and Ann Wu may be two people, and not two measures of Ann.
        yield from _best_subsets(table, columns, options.start or 0, doubt=bool(measures))


def _player_roles(family: Family, role: ColumnRole = "player") -> ColumnRoles:
    return {column: ColumnMapping(role, player=name_in(name)) for column, name in family.items()}


def _is_mistyped(column: Column, figures: Sequence[Column]) -> bool:
    """A player's cells may be mistyped. That must refuse their rows, not leave the player out."""
    if column.kind != "text" or column.topic:
        return False
    players = [each.index for each in figures if each.values and not each.topic]
    if players and players[0] < column.index < players[-1] and column.values.total() < 3:
        return True
    return sum(figure_in(cell) is not None for cell in column.values.elements()) >= column.values.total() / 5


def _best_subsets(table: SheetTable, columns: Sequence[Column], start: int, doubt: float) -> list[Layout]:
    """Starts from the players whom the headings suggest, and tries putting a few columns in or out.

    Each such change has a cost, which it must earn back in games that balance.
    """
    players = {each for each in columns if _is_headed_as_player(each)}
    costs = _costs_of_change(columns, players)
    suspects = sorted(costs, key=lambda each: (costs[each], -each.index))[:_MOST_SUSPECTS]
    rows = _sample_figures(table, columns, suspects, start)
    by_score: defaultdict[tuple[float, ...], list[Layout]] = defaultdict(list)
    for changes in chain.from_iterable(combinations(suspects, count) for count in range(_MOST_CHANGES + 1)):
        chosen = {each: each.heading for each in columns if (each in players) != (each in changes)}
        size = sum(bool(each.values) for each in chosen)
        if not size or (size if changes else len(chosen)) < PLAYERS.start:
            continue
        cost = sum(costs[each] for each in changes)
        if size < SEATS and not players <= chosen.keys():
            cost += SEATS - size
        games = [[figure for each, figure in row.items() if each in chosen] for row in rows]
        played = sum(map(bool, games))
        balanced = sum(balances(game, start) for game in games)
        # Among so many sets of columns some come near a stack by chance, so it must be shared out exactly.
        stack, near = stack_of(games)
        stacked = min(near, sum(balances(game, stack) for game in games))
        gains = [max(count - cost, 0) if count >= played / 2 else 0 for count in (balanced, stacked)]
        by_score[(*gains, -cost)].append(Layout(_player_roles(chosen), ",".join(chosen.values()), cost + doubt))
        if not changes and balanced == played:
            break
    return by_score[max(by_score, default=())]


def _is_headed_as_player(column: Column) -> bool:
    if len(column.heading) == 1 and column.topic in ("unused", "dealer"):
        return column.has_losses  # 周 and 庄 are surnames too, and weeks and dealers are never negative.
    return bool(column.heading) and not column.topic


def _costs_of_change(columns: Sequence[Column], players: set[Column]) -> dict[Column, float]:
    """In games: of leaving a player out, or of taking another column for a player."""
    last = max((each.index for each in players), default=0)
    costs = {}
    for each in columns:
        is_sum = each.topic == "total" and each.index > last  # That could balance any row.
        if not each.values or each.topic == "fee" or is_sum:
            continue
        if each in players:
            costs[each] = 0.9 if each.has_losses else 0.6
        else:
            costs[each] = 0.4 if each.heading else 0.5
    return costs


def _sample_figures(
    table: SheetTable, columns: Sequence[Column], suspects: Sequence[Column], start: int
) -> list[dict[Column, Decimal]]:
    """Of the first lines, and of a few more for each suspect, who may have joined late. Red ones are losses."""
    lines = table.sample
    for each in suspects:
        lines += [line for line in table.lines[SAMPLE_ROWS:] if cell_at(line[1], each.index)][:_LINES_A_COLUMN]
    rows = []
    for line, cells in lines:
        row = {each: figure for each in columns if (figure := figure_in(cell_at(cells, each.index)))}
        if not start and all(figure > 0 for figure in row.values()):
            row |= {each: -row[each] for each in row if table.grid.is_marked("red", line, each.index)}
        rows.append(row)
    return rows
