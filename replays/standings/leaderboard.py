"""A scope's players, ranked."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec import Meta, Struct

from games.archive.adjustments import adjustment_points
from games.common.spreadsheets import Cell, Sheet
from replays.standings.counting import shared_ranks
from replays.standings.rating import Rating
from replays.standings.scope import Column, Order, Scope
from replays.standings.table_sizes import TableSizes
from replays.standings.tallies import Figures
from replays.standings.totals import Freshness, Totals, totals_of

DECIMALS = 4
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
    left_out: LeftOut
    freshness: Freshness


def columns_of(scope: Scope | None) -> dict[str, object]:
    """A meet has no ratings."""
    return {key: label for key, label in COLUMNS.items() if not (key == "rating" and scope and scope.meet)}


def read_leaderboard(scope: Scope, sort: Column = "net_points", order: Order | None = None) -> Leaderboard:
    with totals_of(scope) as totals:
        rows = ranked(standings_in(totals)[0], sort, order)
        return Leaderboard(rows, LeftOut(**totals.left_out()), totals.freshness())


def standings_in(totals: Totals) -> tuple[list[Standing], TableSizes]:
    """Everyone with a game or an adjustment, and how their figures were scaled."""
    scope, figures, ratings = totals.scope, totals.figures(), totals.ratings()
    if scope.meet:  # So few games would give a rating that is only noise.
        ratings = {pk: Rating(points_per_hand=rating.points_per_hand) for pk, rating in ratings.items()}
    adjusted = adjustment_points(scope.adjustments)
    sizes = TableSizes(figures.values())
    return [
        standing(
            Contestant(public_id, name),
            scope.min_games,
            sizes,
            figures.get(pk, {}),
            ratings.get(pk),
            adjusted.get(pk, 0),
        )
        for pk, public_id, name in scope.club.players.values_list("pk", "public_id", "name")
        if pk in figures or pk in adjusted
    ], sizes


def standing(
    player: Contestant,
    min_games: int,
    sizes: TableSizes,
    by_size: Mapping[int, Figures],
    rating: Rating | None = None,
    adjusted: int = 0,
) -> Standing:
    figures, rating = sum(by_size.values(), Figures()), rating or Rating()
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
        rating=rating.value,
        rating_uncertainty=rating.uncertainty,
        points_per_hand=rating.points_per_hand,
    )


def ranked(standings: Iterable[Standing], sort: Column = "net_points", order: Order | None = None) -> list[Standing]:
    """Those with a rank come first, in either order; equals go by name."""
    rows = list(standings)
    best_first = "asc" if sort == "mean_place" else "desc"
    values = {row.player.id: value for row in rows if (value := getattr(row, sort)) is not None}
    merit = {player: value if best_first == "desc" else -value for player, value in values.items()}
    ranks = shared_ranks(
        {row.player.id: merit[row.player.id] for row in rows if row.qualified and row.games and row.player.id in merit}
    )
    direction = 1 if (order or best_first) == "asc" else -1

    def position(row: Standing) -> tuple[bool, bool, float, str, str]:
        player = row.player.id
        return row.rank is None, player not in values, direction * values.get(player, 0), row.player.name, player

    for row in rows:
        row.rank = ranks.get(row.player.id)
    return sorted(rows, key=position)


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
