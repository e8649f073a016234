"""A referee's penalties and bonuses."""

from datetime import date, datetime
from typing import Annotated, Any, Self

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from games.api.framework import ClubView, Page, endpoint, stated
from games.api.games import PlayerRef
from games.api.revisions import MembersOnly
from games.archive.adjustments import MAX_POINTS, ORDER, cancel_adjustment, find_adjustments, make_adjustment
from games.archive.meets import find_meet
from games.archive.players import find_player
from games.archive.search import Variant
from games.archive.submit import PublicId
from games.common.problems import BadRequest
from games.common.structs import from_row
from games.models import Adjustment, Role


class AdjustmentIn(Struct, forbid_unknown_fields=True):
    """`variant` and `day` default to those of the game or the meet's last game, or else to Zongyang and today."""

    player: Annotated[PublicId, Meta(description="A player's id.")]
    points: Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS, description="Negative for a penalty. Never 0.")]
    reason: str
    variant: Variant | None = None
    day: Annotated[date, Meta(description="Decides which season and date ranges it counts in.")] | None = None
    game: Annotated[PublicId, Meta(description="The id of the game that it is about.")] | None = None
    meet: Annotated[str, Meta(description="The id or name of a meet to count it in.")] | None = None


class CancellationIn(Struct, forbid_unknown_fields=True):
    reason: str


class AdjustmentQuery(Struct):
    player: Annotated[str, Meta(description="A player's id.")] | None = None
    variant: Variant | None = None
    date_from: date | None = None
    date_to: date | None = None
    meet: Annotated[str, Meta(description="A meet's id or name.")] | None = None
    cancelled: bool | None = None


class Cancellation(Struct):
    reason: MembersOnly
    author: MembersOnly
    created_at: datetime


class AdjustmentOut(Struct):
    id: str
    player: Annotated[PlayerRef, Meta(description="After merges.")]
    points: int
    reason: MembersOnly
    variant: Variant
    day: date
    game: Annotated[str | None, Meta(description="Null once it is detached from its game.")]
    meet: Annotated[str | None, Meta(description="The meet that it counts in: its own, or its game's.")]
    counts: Annotated[bool, Meta(description="False once it is cancelled, and while its game is void.")]
    author: MembersOnly
    created_at: datetime
    cancellation: Cancellation | None

    @classmethod
    def of(cls, adjustment: Adjustment) -> Self:
        cancelled_at = adjustment.cancelled_at
        return from_row(
            cls,
            adjustment,
            player=PlayerRef.of(adjustment.player.main),
            game=adjustment.named_game.public_id if adjustment.named_game else None,
            meet=adjustment.counts_in.public_id if adjustment.counts_in else None,
            cancellation=cancelled_at and Cancellation(adjustment.cancel_reason, adjustment.cancelled_by, cancelled_at),
        )


class AdjustmentView(ClubView):
    def adjustment(self) -> Adjustment:
        return get_object_or_404(find_adjustments(self.club), public_id=self.kwargs["adjustment_id"])


class AdjustmentList(AdjustmentView):
    @endpoint("listAdjustments", public=True)
    def get(self, query: AdjustmentQuery) -> Page[AdjustmentOut]:
        """List penalties and bonuses, latest day first."""
        player = find_player(self.club, query.player) if query.player else None
        meet = find_meet(self.club, query.meet) if query.meet else None
        found = find_adjustments(
            self.club, player=player, variant=query.variant, first=query.date_from, last=query.date_to, meet=meet
        )
        if query.cancelled is not None:
            found = found.filter(cancelled_at__isnull=not query.cancelled)
        return self.paginate(found, AdjustmentOut.of, order=ORDER)

    @endpoint(
        "createAdjustment",
        role=Role.REFEREE,
        status=201,
        example={"player": "k3v9x2m7q4c8t5w6", "points": -10, "reason": "Declared a false win."},
    )
    def post(self, body: AdjustmentIn) -> AdjustmentOut:
        """Give a player a penalty or a bonus. The leaderboard shows it apart from points won at the table."""
        game = self.club.games.filter(public_id=body.game).first() if body.game else None
        if body.game is not None and game is None:
            raise BadRequest("unknown_game", _("The club has no game with this id."), pointer="/game")
        player = find_player(self.club, body.player)
        meet = None if body.meet is None else find_meet(self.club, body.meet)
        given: dict[str, Any] = stated(body) | {"player": player, "game": game, "meet": meet}
        return AdjustmentOut.of(make_adjustment(self.club, self.actor, **given))


class AdjustmentDetail(AdjustmentView):
    @endpoint("getAdjustment", public=True)
    def get(self) -> AdjustmentOut:
        """Read a penalty or bonus."""
        return AdjustmentOut.of(self.adjustment())


class CancelAdjustment(AdjustmentView):
    @endpoint("cancelAdjustment", role=Role.REFEREE, example={"reason": "Given to the wrong player."})
    def post(self, body: CancellationIn) -> AdjustmentOut:
        """Stop a penalty or bonus from counting. It stays in the list."""
        return AdjustmentOut.of(cancel_adjustment(self.adjustment(), self.actor, reason=body.reason))
