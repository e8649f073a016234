"""Clubs: their settings, their seasons, and the feed that clients poll to keep a copy up to date."""

from datetime import date, datetime
from typing import Annotated, Any, Self

import msgspec
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from msgspec import UNSET, Meta, Struct, UnsetType

from games import engine
from games.api.framework import ApiView, ClubView, Page, endpoint, stated
from games.archive import seasons
from games.archive.settings import update_club
from games.clubs import directory
from games.clubs.feed import ChangeOut, FeedPosition, check_position, latest_position, visible_changes
from games.clubs.visitors import for_visitor
from games.common.problems import BadRequest, Forbidden
from games.common.structs import from_row
from games.engine import Evidence
from games.models import Club, Role, Season
from games.models.clubs import DEFAULT_MIN_EVIDENCE, DEFAULT_TIME_ZONE

# The service checks the values, so that rules sent without their variant get its advice and not a type error.
HouseRules = Annotated[
    dict[str, Any],
    Meta(
        description="By variant, the house rules that differ from the defaults; `rules/` lists them. A change replaces "
        "the rules of each variant that it names.",
        extra_json_schema={
            "propertyNames": {"enum": list(engine.VARIANTS)},
            "additionalProperties": msgspec.json.schema(engine.StatedRules),
        },
        examples=[{"zongyang": {"max_pungs": 2}}],
    ),
]
MinEvidence = Annotated[
    engine.Evidence, Meta(description="The weakest evidence that counts outside a season. A new season starts with it.")
]
MaxSideStake = Annotated[engine.SideStake, Meta(description="A game with a side stake above this is not ranked.")]


class ClubIn(msgspec.Struct, forbid_unknown_fields=True):
    slug: Annotated[str, Meta(extra_json_schema={"pattern": directory.SLUG_PATTERN})]
    name: str
    time_zone: str = DEFAULT_TIME_ZONE
    is_public: bool = False
    house_rules: HouseRules = {}
    min_evidence: MinEvidence = DEFAULT_MIN_EVIDENCE
    max_side_stake: MaxSideStake = 0


class ClubPatch(msgspec.Struct, forbid_unknown_fields=True):
    name: str | UnsetType = UNSET
    time_zone: str | UnsetType = UNSET
    is_public: bool | UnsetType = UNSET
    house_rules: HouseRules | UnsetType = UNSET
    min_evidence: MinEvidence | UnsetType = UNSET
    max_side_stake: MaxSideStake | UnsetType = UNSET


class ClubOut(msgspec.Struct):
    """`role` is the caller's, or null for someone from outside."""

    slug: str
    name: str
    time_zone: str
    is_public: bool
    is_demo: bool
    house_rules: HouseRules
    min_evidence: MinEvidence
    max_side_stake: MaxSideStake
    created_at: datetime
    role: Role | None

    @classmethod
    def of(cls, club: Club, role: Role | None) -> Self:
        whole = from_row(cls, club, role=role)
        return whole if role else for_visitor(whole)


class ClubList(ApiView):
    @endpoint("listClubs")
    def get(self) -> Page[ClubOut]:
        """List the caller's clubs and the public ones."""
        roles = directory.roles_held(self.user, self.token)
        return self.paginate(
            directory.visible_clubs(roles), lambda club: ClubOut.of(club, roles.get(club.pk)), ["slug"]
        )

    @endpoint("createClub", status=201, example={"slug": "riverside", "name": "江边棋牌社"})
    def post(self, body: ClubIn) -> ClubOut:
        """Make a club.

        For someone who is signed in and already owns a club, unless the server lets any user do it.
        """
        user = self.signed_in_user()
        if not directory.can_create_club(user):
            raise Forbidden("cannot_create_club", _("Ask whoever runs this server to make your club."))
        return ClubOut.of(directory.create_club(owner=user, **stated(body)), Role.OWNER)


class ClubDetail(ClubView):
    @endpoint("getClub", public=True)
    def get(self) -> ClubOut:
        """Read a club's settings."""
        return ClubOut.of(self.club, self.actor.role)

    @endpoint("updateClub", role=Role.OWNER, example={"is_public": True})
    def patch(self, body: ClubPatch) -> ClubOut:
        """Change a club's settings.

        New house rules never change a stored game's record or verdict.
        """
        return ClubOut.of(update_club(self.club, self.actor, **stated(body)), self.actor.role)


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


ChangeNumber = Annotated[int, Meta(ge=0, le=2**53, description="The `number` of the last change that you have.")]


class ChangeQuery(Struct):
    after: ChangeNumber = 0
    after_id: Annotated[str, Meta(description="The `id` of that change. Required unless `after` is 0.")] = ""


class ChangeList(ClubView):
    @endpoint("listChanges", public=True, problems=[410])
    def get(self, query: ChangeQuery) -> Page[ChangeOut]:
        """List what has changed in a club, oldest first.

        Numbers are in commit order, so a client that always asks for those after its last misses none. If that change
        was lost when a backup was restored, the answer is 410 `position_lost`, and the client must start again.
        """
        if query.after and not query.after_id:
            detail = _(
                "Send that change's id as after_id too. Its number alone cannot show that a backup was restored."
            )
            raise BadRequest("after_id_required", detail, pointer="/after_id")
        check_position(self.club, query.after, query.after_id)
        changes = visible_changes(self.club, self.actor).filter(number__gt=query.after)
        return self.paginate(changes, ChangeOut.of, ("number",))


class LatestPosition(ClubView):
    @endpoint("getFeedPosition", public=True)
    def get(self) -> FeedPosition:
        """Read where the feed ends now.

        Ask for this before copying a club, and follow the feed from it afterwards.
        """
        return latest_position(self.club, self.actor)
