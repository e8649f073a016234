"""Which columns of a table hold the players and their figures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations, groupby, pairwise
from operator import itemgetter
from typing import Literal, NamedTuple

from django.utils.translation import gettext as _

from replays.imports.sheets.cells import count_in, figure_in, fold, is_error, name_in, quoted
from replays.imports.sheets.families import Family, disjoint, families_of, matching, only_one
from replays.imports.sheets.headings import Topic, is_fee, is_seat, seat_in, topic_of
from replays.imports.sheets.options import Answer, NoResults, Question, SheetOptions, Undecided
from replays.imports.sheets.tables import SAMPLE_ROWS, Column, Kind, Table

MIN_PLAYERS, MAX_PLAYERS = 2, 8
_MOST_STRAY_COLUMNS, _MOST_SUSPECTS = 3, 10
_FIGURES = (Kind.FIGURE, Kind.EMPTY)
_MAY_BE_POINTS = (Topic.POINTS, None)
_WINDS = frozenset(
    ["e", "s", "w", "n", "east", "south", "west", "north", "东", "南", "西", "北", "東", "东家", "南家", "西家", "北家"]
)


class Seat(NamedTuple):
    """A column of figures, and whose they are: one player's, or those of the names in another column."""

    figure: Column
    name: str | Column


@dataclass
class Layout:
    table: Table
    kind: Literal["wide", "seats", "long"]
    seats: list[Seat]
    # Only in our own spreadsheets, whose columns are known: see own.py.
    own: dict[str, Column] = field(default_factory=dict)

    def __post_init__(self) -> None:
        taken = {part for seat in self.seats for part in seat}
        self.others = [column for column in self.table.columns if column not in taken]

    def about(self, *topics: Topic) -> list[Column]:
        return [column for column in self.others if column.topic in topics and column.kind is not Kind.EMPTY]


def find_layout(table: Table, options: SheetOptions) -> Layout:
    columns = [column for column in table.columns if fold(column.heading) != (fold(options.date_column) or None)]
    figures = [column for column in columns if column.kind is Kind.FIGURE]
    if not figures:
        raise NoResults(_("No players with figures were found."))
    names = _name_columns(table, columns) or _member_numbers(figures)
    if gap := _gap_before_standings(names, columns):
        names, figures = names[:-1], [column for column in figures if column.index < gap]
    figures = [column for column in figures if column not in names]
    layout = _seats(table, names, figures, options) if names else _long(table, columns, options)
    return layout or _wide(table, columns, options)


def _name_columns(table: Table, columns: Sequence[Column]) -> list[Column]:
    """The columns of a seats layout that hold the names, or none."""
    texts = [column for column in columns if column.kind is Kind.TEXT and not set(map(fold, column.values)) <= _WINDS]
    names = [column for column in texts if is_seat(column.heading) or topic_of(column.label) is Topic.NAME]
    if len(names) == 3:  # Winner, 2nd, 3rd, 4th
        names = [
            each for each in texts if each in names or (each.topic is Topic.WINNER and _differ(table, [*names, each]))
        ]
    if len(names) < 3:
        unknown = [column for column in texts if column.topic is None]
        filled = [column for column in columns if column.kind is not Kind.EMPTY]
        paired = [one for one, after in pairwise(filled) if one in unknown and after.kind is Kind.FIGURE]
        runs = [list(run) for is_text, run in groupby(filled, unknown.__contains__) if is_text]
        found = max([paired, *runs], key=len)
        if len(found) > 2 and _differ(table, found) and (found is paired or not _has_players(columns)):
            names = found
    people = {fold(name) for column in names for name in column.values}
    is_wide = sum(fold(column.heading) in people for column in columns if column.kind is Kind.FIGURE) > 1
    # Two columns with one heading are a long table and its summary, unless they are equally full.
    is_summary = len(names) == 2 and names[0].values.total() != names[1].values.total()
    return [] if is_wide or is_summary or not MIN_PLAYERS <= len(names) <= MAX_PLAYERS else names


def _member_numbers(figures: Sequence[Column]) -> list[Column]:
    """Players may go by numbers: 选手1 to 选手4 are then figures too, beside 得分1 to 得分4."""
    families = families_of(figures)
    scored = {family.names for family in families if family.topic is Topic.POINTS}
    named = [list(each.members) for each in families if topic_of(each.measure) is Topic.NAME and each.names in scored]
    return next((each for each in named if len(each) <= MAX_PLAYERS and not any(map(_has_negatives, each))), [])


def _gap_before_standings(names: Sequence[Column], columns: Sequence[Column]) -> int | None:
    """The empty column between four seats and a table at their side that lists each player once."""
    if len(names) != 5 or names[4].topic is not Topic.NAME or max(names[4].values.values()) > 1:
        return None
    gaps = (each.index for each in columns if not each.heading and not each.values)
    return next((gap for gap in gaps if names[3].index < gap < names[4].index), None)


def _differ(table: Table, columns: Sequence[Column]) -> bool:
    rows = [[cell for column in columns if (cell := column.cell(cells))] for _row, cells in table.lines[:SAMPLE_ROWS]]
    return 2 * sum(len(set(row)) == len(row) for row in rows) > len(rows)


def _has_players(columns: Sequence[Column]) -> bool:
    """Whether the figures are headed by what look like people's names."""
    figures = [column for column in columns if column.kind is Kind.FIGURE and column.topic is None]
    measured = {column for family in families_of(figures) if family.topic for column in family.members}
    return sum(bool(each.heading) and seat_in(each.heading) is None and each not in measured for each in figures) > 1


def _seats(table: Table, names: list[Column], figures: list[Column], options: SheetOptions) -> Layout | None:
    count = len(names)
    if options.points:
        chosen = list(
            matching(
                [each for each in table.columns if each not in names and each.kind in _FIGURES], options.points
            ).members
        )
        if len(chosen) > count:
            chosen = [column for column in chosen if column.values and column.topic in _MAY_BE_POINTS]
        if len(chosen) != count:
            raise _no_match(table, options)
    else:
        figures = [column for column in figures if column.topic in (*_MAY_BE_POINTS, Topic.PLACE, Topic.TOTAL)]
        alike = [Family(heading, dict.fromkeys(same, "")) for heading, same in _by_heading(figures).items() if heading]
        seated = Family("", {column: "" for column in figures if is_seat(column.heading)})
        seated = Family(",".join(column.heading for column in seated.members), seated.members)
        families = disjoint([each for each in (*alike, *families_of(figures), seated) if len(each.members) == count])
        in_a_family = {column for family in families for column in family.members}
        rest = [column for column in figures if column.topic in _MAY_BE_POINTS and column not in in_a_family]
        if loose := _by_position(names, rest):
            families.append(Family(",".join(column.heading for column in loose), dict.fromkeys(loose, "")))
        if not families:
            return None
        chosen = list(only_one(table, families).members)
    # Columns that say their seat are paired by it, whatever their order.
    name_seats, figure_seats = ({seat_in(column.heading): column for column in side} for side in (names, chosen))
    if len(name_seats) == count and name_seats.keys() == figure_seats.keys() and None not in name_seats:
        order = sorted(name_seats, key=lambda seat: seat or 0)
        names, chosen = [name_seats[seat] for seat in order], [figure_seats[seat] for seat in order]
    return Layout(table, "seats", [Seat(*pair) for pair in zip(chosen, names, strict=True)])


def _by_position(names: Sequence[Column], figures: Sequence[Column]) -> list[Column]:
    """One column of figures for each name: the only ones there are, or the one after each name."""
    later = [column for column in figures if column.index > names[0].index]
    beside = [column for column in later if any(column.index == name.index + 1 for name in names)]
    return next((list(found) for found in (figures, later, beside) if len(found) == len(names)), [])


def _long(table: Table, columns: Sequence[Column], options: SheetOptions) -> Layout | None:
    texts = [column for column in columns if column.kind is Kind.TEXT]
    figures = [column for column in columns if column.kind is Kind.FIGURE]
    names = [column for column in columns if column.topic is Topic.NAME and column.values]
    names.sort(key=lambda column: column.kind is not Kind.TEXT)
    if not names and not _has_players(columns):
        names = [column for column in texts if column.topic is None and not set(map(fold, column.values)) <= _WINDS]
        names = names if len(names) == 1 else []
    unknown = [column for column in figures if column.topic is None and column.heading]
    if not names or (len(unknown) > 2 and _balanced_share(table, unknown) > 0.5):
        return None
    figures = [column for column in figures if column is not names[0]]
    if options.points:
        chosen = list(matching(figures, options.points).members)
        if len(chosen) != 1:
            raise _no_match(table, options)
    else:
        # An unknown column is a rival if it adds up as points do.
        chosen = [column for column in figures if column.topic is Topic.POINTS]
        chosen += [column for column in unknown if not chosen or _has_negatives(column)]
        chosen = chosen or [column for column in figures if column.topic in (Topic.TOTAL, None)][-1:]
        if not chosen:
            return None
        if len(chosen) > 1:
            chosen = list(only_one(table, [Family(column.heading, {column: ""}) for column in chosen]).members)
    return Layout(table, "long", [Seat(chosen[0], names[0])])


def _wide(table: Table, columns: Sequence[Column], options: SheetOptions) -> Layout:
    # A player's only cell may be mistyped. That must refuse its row, not leave the player out.
    named = [each for each in columns if each.heading and (each.kind in _FIGURES or _is_mistyped(each, columns))]
    # A heading such as 甲累计 is a player's name with a measure, while 本月累计 alone is a column of totals.
    totals = families_of([column for column in named if column.topic is Topic.TOTAL])
    measured = {column for family in totals if family.topic for column in family.members}
    players = [column for column in named if column.topic is None or column in measured]
    players = _with_namesakes(table, players, named)
    if options.points and options.points.strip() != "*":
        members = matching(named, options.points).members
        members = {column: name for column, name in members.items() if column in players or name == column.heading}
        if len(members) < MIN_PLAYERS:
            raise _no_match(table, options)
    elif measures := _measures(players):
        bare = [family for family in measures if options.points and family.pattern == "*"]
        members = (bare[0] if bare else only_one(table, measures)).members
    else:
        members = {column: column.heading for column in _without_strays(table, players)}
    if len(members) < MIN_PLAYERS or not any(column.values for column in members):
        raise NoResults(_("No players with figures were found."))
    if nameless := _nameless_player(table, columns, list(members)):
        message = _("Cell %(cell)s needs the name of the player whose figures are under it. Add it, and import again.")
        raise Undecided(Question("", message % {"cell": table.heading_cell(nameless)}))
    for same in _by_name(members).values():
        if len(same) > 1:
            message = _("“%(name)s” heads both %(one)s and %(other)s. Rename or delete one, and import the file again.")
            cells = {"one": table.heading_cell(same[0]), "other": table.heading_cell(same[1])}
            raise Undecided(Question("", message % {"name": quoted(members[same[0]]), **cells}))
    return Layout(table, "wide", [Seat(column, name_in(name)) for column, name in members.items()])


def _nameless_player(table: Table, columns: Sequence[Column], players: list[Column]) -> Column | None:
    """A column without which the rows do not balance, or whose heading is a broken formula."""
    bare = [each for each in columns if not each.heading and each.kind is Kind.FIGURE and _has_negatives(each)]
    share = _balanced_share(table, players)
    needed = [each for each in bare[:_MOST_SUSPECTS] if share < 0.5 and _balanced_share(table, [*players, each]) > 0.8]
    return next(iter([*needed, *(each for each in players if each.values and is_error(each.heading))]), None)


def _is_mistyped(column: Column, columns: Sequence[Column]) -> bool:
    if column.kind is not Kind.TEXT or column.topic:
        return False
    players = [each.index for each in columns if each.kind is Kind.FIGURE and each.topic is None]
    is_among_them = bool(players) and players[0] < column.index < players[-1] and column.values.total() < 3
    figures = sum(count for cell, count in column.values.items() if figure_in(cell) is not None)
    return is_among_them or 5 * figures >= column.values.total()


def _measures(players: Sequence[Column]) -> list[Family]:
    """The families of a table that has several columns for each player, or none if headings are plain names."""
    families = families_of(players)
    counts = Counter(names for names, _members in {(each.names, tuple(each.members)) for each in families})
    headings = {fold(column.heading) for column in players}
    # Names may well begin alike, so an unknown measure counts only if the same names come with another.
    families = disjoint([each for each in families if each.topic or counts[each.names] > 1 or each.names <= headings])
    if not families:
        return []
    names = {name for family in families for name in family.names}
    measured = {column for family in families for column in family.members}
    bare = {column: column.heading for column in players if column not in measured}
    if len(bare) > len(measured) or len(names & {fold(heading) for heading in bare.values()}) > 1:
        families.append(Family("*", bare))
    elif not any(family.topic for family in families) and len(families[0].members) < 3:
        return []
    return families


def _with_namesakes(table: Table, players: list[Column], columns: Sequence[Column]) -> list[Column]:
    """Adds players whose names are also headings, such as 周 or Uma, where the rows balance only with them."""
    # A sum of the row could balance it too, but does not stand among the players.
    last = max((column.index for column in players), default=0)
    others = [each for each in columns if each not in players and each.values]
    others = [each for each in others if each.topic is not Topic.TOTAL or each.index < last]
    others = [column for column in others if not is_fee(column.heading) or _has_negatives(column)][:_MOST_SUSPECTS]
    groups = [(), *combinations(others, 1), *combinations(others, 2)]
    share, extra = max(((_balanced_share(table, [*players, *each]), each) for each in groups), key=itemgetter(0))
    return sorted([*players, *extra], key=lambda column: column.index) if share > 0.6 and players else players


def _without_strays(table: Table, players: list[Column]) -> list[Column]:
    """Leaves out columns with unknown headings that the figures show not to be players, such as a room number."""
    if sum(bool(column.values) for column in players) > 4:
        players = [column for column in players if not _is_all_zeros(column, table)]
    if len(table.lines) < 2 or _balanced_share(table, players) >= 0.5 or _is_stacked(table, players):
        return players
    suspects = [column for column in players if column.values and not _has_negatives(column)][:_MOST_SUSPECTS]
    for size in range(1, _MOST_STRAY_COLUMNS + 1):
        for strays in combinations(suspects, size):
            rest = [column for column in players if column not in strays]
            if len(rest) > 2 and any(map(_has_negatives, rest)) and _balanced_share(table, rest) > 0.6:
                return rest
            if len(rest) > 3 and _is_stacked(table, rest):
                return rest
    return [column for column in players if not _counts_rows(column, table)]


def _balanced_share(table: Table, columns: Sequence[Column]) -> float:
    rows = [[figure_in(column.cell(cells)) for column in columns] for _row, cells in table.lines[:50]]
    sums = [sum(filter(None, row), Decimal()) for row in rows if any(row)]
    return sums.count(Decimal()) / len(sums) if sums else 0


def _is_stacked(table: Table, columns: Sequence[Column]) -> bool:
    """Whether most rows share out the same round stack, each in its own way."""
    rows = {tuple(filter(None, (figure_in(each.cell(cells)) for each in columns))) for _row, cells in table.lines[:50]}
    means = Counter(sum(row, Decimal()) / len(row) for row in rows if len(row) > 1)
    return any(
        mean > 0 and mean == round(mean / 10) * 10 and count > max(2, 0.6 * len(rows))
        for mean, count in means.most_common(1)
    )


def _is_all_zeros(column: Column, table: Table) -> bool:
    return column.values.total() >= max(len(table.lines) - 1, 3) and not any(map(figure_in, column.values))


def _counts_rows(column: Column, table: Table) -> bool:
    counts = [count for _row, cells in table.lines if (count := count_in(column.cell(cells))) is not None]
    is_first = column.index == min(each.index for each in table.columns if each.kind is Kind.FIGURE)
    return is_first and len(counts) > 2 and list(range(1, len(counts) + 1)) in (counts, counts[::-1])


def _has_negatives(column: Column) -> bool:
    return any((figure_in(cell) or 0) < 0 for cell in column.values)


def _by_heading(columns: Sequence[Column]) -> dict[str, list[Column]]:
    return _by_name({column: column.heading for column in columns})


def _by_name(members: dict[Column, str]) -> dict[str, list[Column]]:
    groups: dict[str, list[Column]] = {}
    for column, name in members.items():
        groups.setdefault(fold(name_in(name)), []).append(column)
    return groups


def _no_match(table: Table, options: SheetOptions) -> Undecided:
    figures = [column for column in table.columns if column.kind is Kind.FIGURE and column.heading]
    message = _("“%(pattern)s” does not pick one column of figures for each player. Row %(row)d has: %(headings)s.")
    headings = _(", ").join(quoted(column.heading) for column in figures[:40])
    choices = [Answer(family.pattern, family.pattern) for family in disjoint(families_of(figures)) if family.topic]
    values = {"pattern": quoted(options.points), "row": table.header_row, "headings": headings}
    return Undecided(Question("points", message % values, choices))
