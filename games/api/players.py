"""A club's players."""

from datetime import datetime
from typing import Annotated, Self

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from games.api.core.endpoints import Page, endpoint
from games.api.core.views import ClubView
from games.api.games import PlayerRef
from games.archive.players import create_player, find_player, merge_players, name_key, undo_merge, update_player
from games.archive.submission import PublicId
from games.models import Player, PlayerName, Role


class PlayerIn(Struct, forbid_unknown_fields=True):
    name: str
    aliases: list[str] = []


class PlayerPatch(Struct, forbid_unknown_fields=True):
    """`aliases` replaces the list. A rename without it keeps the old name as an alias."""

    name: str | None = None
    aliases: list[str] | None = None


class MergeIn(Struct, forbid_unknown_fields=True):
    into: Annotated[PublicId, Meta(description="The id of the player who remains.")]


class PlayerQuery(Struct):
    name: Annotated[str, Meta(description="A name or alias, matched as in a record.")] | None = None
    merged: Annotated[bool, Meta(description="True lists those who were merged into another instead.")] = False


class PlayerOut(Struct):
    id: str
    name: str
    aliases: list[str]
    merged_into: PlayerRef | None
    created_at: datetime

    @classmethod
    def of(cls, player: Player) -> Self:
        aliases = [spelling.name for spelling in player.names.all() if spelling.is_alias]
        merged_into = PlayerRef.of(player.merged_into) if player.merged_into else None
        return cls(player.public_id, player.name, aliases, merged_into, player.created_at)


class PlayerView(ClubView):
    def players(self) -> QuerySet[Player]:
        names = Prefetch("names", PlayerName.objects.order_by("pk"))
        return self.club.players.select_related("merged_into").prefetch_related(names)

    def player(self) -> Player:
        return get_object_or_404(self.players(), public_id=self.kwargs["player_id"])


class PlayerList(PlayerView):
    @endpoint("listPlayers", role=Role.VIEWER, public=True, query=PlayerQuery, returns=Page[PlayerOut])
    def get(self, request: Request) -> Page[PlayerOut]:
        """List a club's players, oldest first."""
        query = self.read_query(PlayerQuery)
        players = self.players().filter(merged_into__isnull=not query.merged)
        if query.name:
            named = self.club.players.filter(names__key=name_key(query.name))
            players = players.filter(pk__in=[player.pk if query.merged else player.main_id for player in named])
        return self.paginate(players, PlayerOut.of, order=("pk",))

    @endpoint(
        "createPlayer",
        role=Role.RECORDER,
        body=PlayerIn,
        returns={201: PlayerOut},
        example={"name": "Player A", "aliases": ["A"]},
    )
    def post(self, request: Request) -> PlayerOut:
        """Make a player.

        A new name in a record makes one too, so this is mostly for a second player of the same name.
        """
        given = self.read(PlayerIn)
        return PlayerOut.of(create_player(self.club, given.name, self.actor.name, given.aliases))


class PlayerDetail(PlayerView):
    @endpoint("getPlayer", role=Role.VIEWER, public=True, returns=PlayerOut)
    def get(self, request: Request) -> PlayerOut:
        """Read a player."""
        return PlayerOut.of(self.player())

    @endpoint("updatePlayer", role=Role.REFEREE, body=PlayerPatch, returns=PlayerOut, example={"name": "Player E"})
    def patch(self, request: Request) -> PlayerOut:
        """Rename a player or set their aliases. No record changes."""
        changes = self.read(PlayerPatch)
        update_player(self.player(), self.actor.name, name=changes.name, aliases=changes.aliases)
        return PlayerOut.of(self.player())


class Merge(PlayerView):
    @endpoint("mergePlayer", role=Role.REFEREE, body=MergeIn, returns=PlayerOut, problems=(409,))
    def post(self, request: Request) -> PlayerOut:
        """Count this player's games and names for another. Two who sat at one table cannot be merged."""
        player = self.player()
        into = find_player(self.club, self.read(MergeIn).into, "/into")
        return PlayerOut.of(merge_players(player, into, self.actor.name))


class Unmerge(PlayerView):
    @endpoint("unmergePlayer", role=Role.REFEREE, returns=PlayerOut, problems=(409,))
    def post(self, request: Request) -> PlayerOut:
        """Undo a merge, giving this player back the games that were recorded under their names."""
        return PlayerOut.of(undo_merge(self.player(), self.actor.name))
