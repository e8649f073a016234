from datetime import date
from typing import Annotated, Self

import msgspec
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, UnsetType

from games.api.clubs import HouseRules
from games.api.framework import ClubView, Page, endpoint, stated
from games.archive import seasons
from games.common.structs import from_row
from games.engine import Evidence
from games.models import Role, Season

MinGames = Annotated[int, Meta(ge=0, le=seasons.MOST_MIN_GAMES, description="Games a player needs to be ranked.")]


class SeasonIn(msgspec.Struct, forbid_unknown_fields=True):
    """Both dates are included, in the club's time zone."""

    name: str
    starts_on: date
    ends_on: date
    house_rules: HouseRules = {}
    min_games: MinGames = 0
    min_evidence: Annotated[Evidence, Meta(description="By default, the club's.")] | UnsetType = UNSET


class SeasonPatch(msgspec.Struct, forbid_unknown_fields=True):
    name: str | UnsetType = UNSET
    starts_on: date | UnsetType = UNSET
    ends_on: date | UnsetType = UNSET
    house_rules: HouseRules | UnsetType = UNSET
    min_games: MinGames | UnsetType = UNSET
    min_evidence: Evidence | UnsetType = UNSET


class SeasonOut(msgspec.Struct):
    id: str
    name: str
    starts_on: date
    ends_on: date
    house_rules: HouseRules
    min_games: MinGames
    min_evidence: Evidence

    @classmethod
    def of(cls, season: Season) -> Self:
        return from_row(cls, season)


class SeasonList(ClubView):
    @endpoint("listSeasons", public=True)
    def get(self) -> Page[SeasonOut]:
        """List seasons, latest first."""
        return self.paginate(self.club.seasons.all(), SeasonOut.of, ["-starts_on"])

    @endpoint(
        "createSeason",
        role=Role.OWNER,
        status=201,
        example={"name": "2026 春季赛", "starts_on": "2026-03-01", "ends_on": "2026-05-31", "min_games": 5},
    )
    def post(self, body: SeasonIn) -> SeasonOut:
        """Add a season.

        Games already stored on its days join it. Seasons cannot overlap.
        """
        return SeasonOut.of(seasons.create_season(self.club, self.actor, **stated(body)))


class SeasonDetail(ClubView):
    def season(self) -> Season:
        return get_object_or_404(self.club.seasons, public_id=self.kwargs["season_id"])

    @endpoint("getSeason", public=True)
    def get(self) -> SeasonOut:
        """Read a season."""
        return SeasonOut.of(self.season())

    @endpoint("updateSeason", role=Role.OWNER, example={"ends_on": "2026-06-30"})
    def patch(self, body: SeasonPatch) -> SeasonOut:
        """Change a season."""
        return SeasonOut.of(seasons.update_season(self.season(), self.actor, **stated(body)))

    @endpoint("deleteSeason", role=Role.OWNER)
    def delete(self) -> None:
        """Delete a season. Its games stay."""
        seasons.delete_season(self.season(), self.actor)
