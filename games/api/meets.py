"""Meets, swapping a player, and the links that show a meet's or a game's result outside the club."""

from dataclasses import replace
from datetime import date, datetime
from typing import Annotated, Any, Self

from django.shortcuts import get_object_or_404
from django.urls import reverse
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.framework import ClubView, Page, endpoint
from games.api.games import GameOut, GameView, PlayerRef
from games.archive import meets
from games.archive.contents import content_of
from games.archive.meet_games import swap_players
from games.archive.results import Total, result_of
from games.archive.sharing import revoke_link, share
from games.archive.submit import MeetKey, SeatIds
from games.clubs.access import Actor
from games.common.structs import from_row
from games.common.transactions import snapshot_transaction
from games.models import Game, Meet, Role


class MeetIn(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(description="Different from the club's other meets.")]


class MeetSummary(Struct, kw_only=True):
    """Void games are not counted."""

    id: str
    name: str
    created_at: datetime
    game_count: int
    open_games: int
    first_day: date | None
    last_day: date | None

    @classmethod
    def of(cls, meet: Meet, **more: Any) -> Self:
        """`meet` comes from `summarised_meets`."""
        return from_row(cls, meet, **more)


class MeetTotal(Struct):
    rank: int
    player: PlayerRef
    net_points: Annotated[int, Meta(description="`table_points` plus `adjustment_points`.")]
    table_points: int
    adjustment_points: int
    games: int

    @classmethod
    def of(cls, total: Total) -> Self:
        return from_row(cls, total, player=PlayerRef.of(total.player), net_points=total.points)


class MeetOut(MeetSummary, kw_only=True):
    totals: Annotated[list[MeetTotal], Meta(description="Best first, with open and unranked games and both variants.")]


class SwapIn(Struct, forbid_unknown_fields=True):
    players: Annotated[list[str], Meta(min_length=2, max_length=4, description="The next game's, in seat order.")]
    player_ids: SeatIds | None = None
    meet: MeetKey | None = None


class MeetView(ClubView):
    def meet(self) -> Meet:
        return get_object_or_404(self.club.meets, public_id=self.kwargs["meet_id"])

    def present(self, meet: Meet) -> MeetOut:
        with snapshot_transaction():
            meet = get_object_or_404(meets.summarised_meets(self.club), pk=meet.pk)
            return MeetOut.of(meet, totals=list(map(MeetTotal.of, result_of(meet).totals)))


class MeetList(MeetView):
    @endpoint("listMeets", public=True)
    def get(self) -> Page[MeetSummary]:
        """List meets, newest first."""
        return self.paginate(meets.summarised_meets(self.club), MeetSummary.of, meets.ORDER)

    @endpoint("createMeet", role=Role.RECORDER, status=201, example={"name": "春节赛"})
    def post(self, body: MeetIn) -> MeetOut:
        """Add a meet: a club night or a tournament. Games join it by `meet`."""
        return self.present(meets.create_meet(self.club, self.actor, body.name))


class MeetDetail(MeetView):
    @endpoint("getMeet", public=True)
    def get(self) -> MeetOut:
        """Read a meet with everyone's total so far."""
        return self.present(self.meet())

    @endpoint("updateMeet", role=Role.RECORDER, example={"name": "元宵赛"})
    def patch(self, body: MeetIn) -> MeetOut:
        """Rename a meet."""
        return self.present(meets.rename_meet(self.meet(), self.actor, body.name))

    @endpoint("deleteMeet", role=Role.REFEREE)
    def delete(self) -> None:
        """Delete a meet. Its games stay."""
        meets.delete_meet(self.meet(), self.actor)


class Swap(GameView):
    @endpoint(
        "swapPlayers",
        role=Role.RECORDER,
        returns={201: GameOut, 200: GameOut},
        example={"players": ["Player A", "Player E", "Player C", "Player D"]},
    )
    def post(self, body: SwapIn) -> Response:
        """Finish an open game and open the next with other players, or more or fewer, in one step.

        The answer is the next game. It has the same rules, ranking and meet, and starts with the dealer and streak
        that were due. A meet is made if there is none. Sending the same players again answers 200 with that game.
        """
        stored = swap_players(
            self.game, body.players, self.actor, player_ids=body.player_ids, meet=body.meet, version=self.version_seen
        )
        content = replace(content_of(stored.game, reader=self.actor), new_players=stored.new_players)
        headers = {"Location": reverse("api:game", args=[stored.game.public_id])}
        return Response(self.present(content), 201 if stored.created else 200, headers=headers)


class ShareLinkIn(Struct, forbid_unknown_fields=True):
    expires_at: (
        Annotated[datetime | None, Meta(description="Null for never. By default, 30 days after it is made.")]
        | UnsetType
    ) = UNSET


class ShareLinkOut(Struct):
    url: Annotated[str, Meta(description="A page for anyone who has it, with the result and its replays.")]
    created_by: str
    created_at: datetime
    expires_at: datetime | None


_MADE_OR_FOUND = {201: ShareLinkOut, 200: ShareLinkOut}


class GameLink(GameView):
    @endpoint("shareGame", role=Role.RECORDER, returns=_MADE_OR_FOUND, example={"expires_at": None})
    def post(self, body: ShareLinkIn) -> Response:
        """Make a link to a finished game's result, or get the one that it has."""
        return _shared(self.request, self.game, self.actor, body)

    @endpoint("unshareGame", role=Role.RECORDER)
    def delete(self) -> None:
        """Revoke the game's link, if it has one."""
        revoke_link(self.game, self.actor)


class MeetLink(MeetView):
    @endpoint("shareMeet", role=Role.RECORDER, returns=_MADE_OR_FOUND, example={"expires_at": None})
    def post(self, body: ShareLinkIn) -> Response:
        """Make a link to a meet's result and finished games, or get the one that it has."""
        return _shared(self.request, self.meet(), self.actor, body)

    @endpoint("unshareMeet", role=Role.RECORDER)
    def delete(self) -> None:
        """Revoke the meet's link, if it has one."""
        revoke_link(self.meet(), self.actor)


def _shared(request: Request, subject: Game | Meet, actor: Actor, body: ShareLinkIn) -> Response:
    link, is_new = share(subject, actor, body.expires_at)
    url = request.build_absolute_uri(reverse("shared", args=[link.secret]))
    return Response(from_row(ShareLinkOut, link, url=url), 201 if is_new else 200)
