"""Which board is asked for."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated, Literal

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games import engine
from games.archive.adjustments import find_adjustments
from games.archive.meets import find_meet
from games.archive.search import Variant
from games.archive.seasons import find_season
from games.common.problems import BadRequest
from games.models import Adjustment, Club, Meet, Season

Column = Literal[
    "net_points",
    "rating",
    "points_per_hand",
    "table_points",
    "adjustment_points",
    "games",
    "hands",
    "wins",
    "win_rate",
    "mean_winning_points",
    "best_hand",
    "longest_streak",
    "mean_place",
]
Order = Literal["asc", "desc"]
# With these parameters, standings are worked out and not just read.
COSTLY = ("date_from", "date_to", "seats")


class ScopeQuery(Struct, kw_only=True):
    """All time, unless a season, a meet or dates are given."""

    variant: Variant = engine.DEFAULT_VARIANT
    season: Annotated[str, Meta(description="A season's id or name. Not together with dates.")] | None = None
    meet: Annotated[str, Meta(description="A meet's id or name. Not together with a season or dates.")] | None = None
    date_from: Annotated[date, Meta(description="The first day, in the club's zone.")] | None = None
    date_to: Annotated[date, Meta(description="The last day, in the club's zone.")] | None = None
    seats: Annotated[int, Meta(ge=2, le=4, description="Only games of this many players.")] | None = None
    min_games: (
        Annotated[int, Meta(ge=0, le=1_000_000, description="Games needed for a rank. By default the season's, or 0.")]
        | None
    ) = None


class BoardQuery(ScopeQuery, kw_only=True):
    sort: Annotated[Column, Meta(description="The column that players are ranked by.")] = "net_points"
    order: Annotated[Order, Meta(description="Best first if left out. It does not change the ranks.")] | None = None


@dataclass(frozen=True)
class Scope:
    """With a season, `first` and `last` are its days. A meet has neither: its games count whenever they were played."""

    club: Club
    variant: str = engine.DEFAULT_VARIANT
    season: Season | None = None
    first: date | None = None
    last: date | None = None
    min_games: int = 0
    meet: Meet | None = None
    seats: int | None = None

    @property
    def adjustments(self) -> QuerySet[Adjustment]:
        return find_adjustments(
            self.club, variant=self.variant, first=self.first, last=self.last, meet=self.meet, seats=self.seats
        )


def scope_of(club: Club, query: ScopeQuery) -> Scope:
    scope = Scope(club, query.variant, min_games=query.min_games or 0, seats=query.seats)
    first, last = query.date_from, query.date_to
    if first and last and first > last:
        raise BadRequest("invalid_dates", _("The last day cannot come before the first."), pointer="/date_to")
    if query.meet:
        if query.season or first or last:
            raise BadRequest("meet_and_dates", _("Give a meet without a season or dates."), pointer="/meet")
        return replace(scope, meet=find_meet(club, query.meet))
    if not query.season:
        return replace(scope, first=first, last=last)
    if first or last:
        raise BadRequest("season_and_dates", _("Give either a season or dates, not both."), pointer="/season")
    season = find_season(club, query.season)
    min_games = season.min_games if query.min_games is None else query.min_games
    return replace(scope, season=season, first=season.starts_on, last=season.ends_on, min_games=min_games)
