from datetime import datetime
from typing import Annotated, Any, Self

import msgspec
from django.utils.translation import gettext as _
from msgspec import UNSET, Meta, UnsetType

from games import engine
from games.api.framework import ApiView, ClubView, Page, endpoint, stated
from games.archive.settings import update_club
from games.clubs import directory
from games.clubs.visitors import for_visitor
from games.common.problems import Forbidden
from games.common.structs import from_row
from games.models import Club, Role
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
