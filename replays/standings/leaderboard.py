"""A scope's players, ranked."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from operator import add
from typing import Annotated, Any, cast

from django.db.models import Q, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec import Meta, Struct

from games.common.spreadsheets import Cell, Sheet
from games.models import Player
from replays.models.standings import Board, BoardRow
from replays.standings.counting import shared_ranks
from replays.standings.scope import Column, Order, Scope
from replays.standings.table_sizes import TableSizes
from replays.standings.tallies import Figures
from replays.standings.totals import Freshness, Totals, totals_of

DECIMALS = 4
# For more players than this, it is quicker to read all the club's.
_MOST_LOOKED_UP = 1000
_EVERY_ROW, _NO_END = slice(None), 1 << 60
COLUMNS = {
    "net_points": _("Net points"),
    "rating": _("Rating"),
    "points_per_hand": _("Points per hand"),
    "table_points": _("Table points"),
    "adjustment_points": _("Adjustments"),
    "games": _("Games played"),
    "hands": _("Hands played"),
    "wins": _("Wins"),
    "win_rate": _("Win rate"),
    "mean_winning_points": _("Mean winning points"),
    "best_hand": _("Best hand"),
    "longest_streak": _("Longest dealer streak"),
    "mean_place": _("Mean place"),
}
# In a spreadsheet these come last, so that programs that read columns by position keep working.
_LAST_COLUMNS = {
    "rating": COLUMNS["rating"],
    "rating_uncertainty": _("Rating uncertainty"),
    "points_per_hand": COLUMNS["points_per_hand"],
}
_FIRST_COLUMNS = {column: label for column, label in COLUMNS.items() if column not in _LAST_COLUMNS}
ROW_COLUMNS = (*COLUMNS, "rating_uncertainty")
LEFT_OUT = {
    "open_games": _("Games in progress"),
    "void_games": _("Voided games"),
    "unranked_games": _("Unranked games"),
    "abandoned_games": _("Games with only abandoned hands"),
    "low_evidence_games": _("Games with too little evidence"),
    "unreadable_games": _("Games whose verdict cannot be read"),
    "illegal_hands": _("Illegal hands"),
    "incomplete_hands": _("Incomplete hands"),
    "low_evidence_hands": _("Hands with too little evidence"),
}


class Contestant(Struct):
    id: str
    name: str


class Standing(Struct, kw_only=True):
    """One row of a leaderboard. A mean or best of nothing is null."""

    rank: Annotated[int | None, Meta(description="By the sorted column. Null with too few games or no value.")] = None
    player: Contestant
    qualified: Annotated[bool, Meta(description="Whether they have `min_games`. A rank also needs at least one game.")]
    net_points: Annotated[int, Meta(description="`table_points` plus `adjustment_points`.")]
    table_points: int
    adjustment_points: int
    games: int
    hands: int
    wins: int
    win_rate: Annotated[
        float | None, Meta(description="From 0 to 1. Where tables differ in size, as at a table of four.")
    ]
    mean_winning_points: float | None
    best_hand: int | None
    longest_streak: int
    mean_place: Annotated[float | None, Meta(description="Where tables differ in size, from 1 to 4.")]
    rating: Annotated[float | None, Meta(description="Estimated points a hand against this board's average opponents.")]
    rating_uncertainty: Annotated[float | None, Meta(description="One standard deviation of `rating`.")]
    points_per_hand: Annotated[float | None, Meta(description="Table points a hand, without games of totals only.")]


class LeftOut(Struct):
    """Each game or hand is counted under one reason. The hands of an open, void or unranked game are not counted."""

    open_games: int = 0
    void_games: int = 0
    unranked_games: int = 0
    abandoned_games: int = 0
    low_evidence_games: int = 0
    unreadable_games: int = 0
    illegal_hands: int = 0
    incomplete_hands: int = 0
    low_evidence_hands: int = 0


class Leaderboard(Struct):
    rows: list[Standing]
    # Of the rows on all pages.
    count: int
    left_out: LeftOut
    freshness: Freshness


def columns_of(scope: Scope | None) -> dict[str, object]:
    """A meet has no ratings."""
    return {key: label for key, label in COLUMNS.items() if not (key == "rating" and scope and scope.meet)}


def read_leaderboard(
    scope: Scope, sort: Column = "net_points", order: Order | None = None, rows: slice = _EVERY_ROW
) -> Leaderboard:
    with totals_of(scope) as totals:
        if board := _current_board(totals):
            found, count = _stored_page(board, scope.min_games, sort, order, rows), board.rows.count()
        else:
            everyone = ranked(standings_in(totals, totals.ratings())[0].values(), sort, order)
            found, count = everyone[rows], len(everyone)
        return Leaderboard(found, count, LeftOut(**totals.left_out()), totals.freshness)


def standing_of(totals: Totals, player: Player) -> tuple[Standing, TableSizes]:
    """Their row, ranked by net points, and how the board's figures are scaled."""
    least = totals.scope.min_games
    if board := _current_board(totals):
        rows, sizes = _standings(board.rows.filter(player=player), least), TableSizes.restored(board.sizes)
        _rank_stored(board, [row for row in rows if row.qualified and row.games], least, "net_points")
    else:
        standings, sizes = standings_in(totals, totals.ratings([player.pk]))
        rows = [row for row in ranked(standings.values()) if row.player.id == player.public_id]
    return rows[0] if rows else standing(Contestant(player.public_id, player.name), least, sizes, {}), sizes


def standings_in(
    totals: Totals,
    ratings: Mapping[int, tuple[float, float]],
    players: Collection[int] | None = None,
    sizes: TableSizes | None = None,
) -> tuple[dict[int, Standing], TableSizes]:
    """Everyone, or those of `players`, with a game or an adjustment; and how their figures were scaled."""
    scope, figures, adjusted = totals.scope, totals.figures(players), totals.adjustments
    sizes = sizes or TableSizes(figures.values())
    listed = (
        figures.keys() | adjusted.keys()
        if players is None
        else {pk for pk in players if pk in figures or pk in adjusted}
    )
    named = Player.objects.filter(Q(pk__in=listed) if len(listed) <= _MOST_LOOKED_UP else Q(club=scope.club))
    return {
        pk: standing(
            Contestant(public_id, name),
            scope.min_games,
            sizes,
            figures.get(pk, {}),
            ratings.get(pk),
            adjusted.get(pk, 0),
        )
        for pk, public_id, name in named.values_list("pk", "public_id", "name")
        if pk in listed
    }, sizes


def standing(
    player: Contestant,
    min_games: int,
    sizes: TableSizes,
    by_size: Mapping[int, Figures],
    rating: tuple[float, float] | None = None,
    adjusted: int = 0,
) -> Standing:
    figures = reduce(add, by_size.values()) if by_size else Figures()
    return Standing(
        player=player,
        qualified=figures.games >= min_games,
        net_points=figures.points + adjusted,
        table_points=figures.points,
        adjustment_points=adjusted,
        games=figures.games,
        hands=figures.hands,
        wins=figures.wins,
        win_rate=sizes.win_rate({seats: each.wins for seats, each in by_size.items()}, figures.hands),
        mean_winning_points=ratio(figures.winning_points, figures.scored_wins),
        best_hand=figures.best_hand if figures.scored_wins else None,
        longest_streak=figures.longest_streak,
        mean_place=sizes.mean_place(by_size),
        rating=rating[0] if rating else None,
        rating_uncertainty=rating[1] if rating else None,
        points_per_hand=ratio(figures.hand_points, figures.hands),
    )


def best_first(sort: Column) -> Order:
    return "asc" if sort == "mean_place" else "desc"


def ranked(standings: Iterable[Standing], sort: Column = "net_points", order: Order | None = None) -> list[Standing]:
    """Those with a rank come first, in either order; equals go by name."""
    rows = list(standings)
    values = {row.player.id: value for row in rows if (value := getattr(row, sort)) is not None}
    _rank([row for row in rows if row.qualified and row.games and row.player.id in values], sort)
    direction = 1 if (order or best_first(sort)) == "asc" else -1

    def position(row: Standing) -> tuple[bool, bool, float, str, str]:
        player = row.player.id
        return row.rank is None, player not in values, direction * values.get(player, 0), row.player.name, player

    return sorted(rows, key=position)


def _rank(rows: Sequence[Standing], sort: Column) -> dict[int, int]:
    """Among themselves. Returns the ranks by place in `rows`."""
    sign = 1 if best_first(sort) == "desc" else -1
    ranks = shared_ranks({place: sign * getattr(row, sort) for place, row in enumerate(rows)})
    for place, row in enumerate(rows):
        row.rank = ranks[place]
    return ranks


def _current_board(totals: Totals) -> Board | None:
    """The stored rows, if they are up with the totals and the adjustments. Otherwise a reader ranks everyone."""
    board = totals.board
    is_current = board and board.counted_version >= board.changed_version and board.adjustments() == totals.adjustments
    return board if is_current else None


def _stored_page(board: Board, min_games: int, sort: Column, order: Order | None, page: slice) -> list[Standing]:
    """In the order of `ranked`."""
    has_value, has_games = Q(**{f"{sort}__isnull": False}), Q(games__gte=max(min_games, 1))
    ordering = sort if (order or best_first(sort)) == "asc" else f"-{sort}", "player__name", "player__public_id"
    found: list[Standing] = []
    start, stop = page.start or 0, page.stop or _NO_END
    for group in (has_value & has_games, has_value & ~has_games, ~has_value):
        rows = board.rows.filter(group)
        found += (taken := _standings(rows.order_by(*ordering)[start:stop], min_games))
        if group == has_value & has_games:
            _rank_stored(board, taken, min_games, sort)
        if len(taken) == stop - start:
            break
        passed = start + len(taken) if taken else rows.count()
        start, stop = max(start - passed, 0), stop - passed
    return found


def _standings(rows: QuerySet[BoardRow], min_games: int) -> list[Standing]:
    return [
        Standing(
            player=Contestant(row.pop("player__public_id"), row.pop("player__name")),
            qualified=row["games"] >= min_games,
            **row,
        )
        for row in cast(Any, rows.values("player__public_id", "player__name", *ROW_COLUMNS))
    ]


def _rank_stored(board: Board, rows: Sequence[Standing], min_games: int, sort: Column) -> None:
    """`rows` are neighbours on the board, so only those ahead of and level with the best of them are not at hand."""
    ranks = _rank(rows, sort)
    if not (best := [row for row in rows if row.rank == 1]):
        return
    rivals, value = board.rows.filter(games__gte=max(min_games, 1)), getattr(best[0], sort)
    ahead = rivals.filter(**{f"{sort}__{'gt' if best_first(sort) == 'desc' else 'lt'}": value}).count()
    level_elsewhere = rivals.filter(**{sort: value}).count() - len(best) if len(best) < len(rows) else 0
    for place, row in enumerate(rows):
        row.rank = ranks[place] + ahead + (level_elsewhere if ranks[place] > 1 else 0)


def ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def leaderboard_sheet(rows: Iterable[Standing]) -> Sheet:
    header = [_("Rank"), _("Player"), *_FIRST_COLUMNS.values(), _("Player id"), *_LAST_COLUMNS.values()]
    return Sheet(gettext("Leaderboard"), list(map(str, header)), map(_cells, rows))


def file_name(scope: Scope) -> str:
    named = scope.season or scope.meet
    when = [named.name] if named else [str(day) for day in (scope.first, scope.last) if day]
    return "-".join(
        [scope.club.slug, "leaderboard", scope.variant, *when, *([f"{scope.seats}p"] if scope.seats else [])]
    )


def _cells(row: Standing) -> list[Cell]:
    def rounded(columns: Iterable[str]) -> list[Cell]:
        return [(value := getattr(row, column)) and round(value, DECIMALS) for column in columns]

    return [row.rank, row.player.name, *rounded(_FIRST_COLUMNS), row.player.id, *rounded(_LAST_COLUMNS)]
