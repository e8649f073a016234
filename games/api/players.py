"""A club's players."""

from datetime import datetime
from typing import Annotated, Self

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, Struct, UnsetType

from games.api.framework import ClubView, Page, endpoint
from games.api.games import PlayerRef
from games.archive.players import (
    create_player,
    delete_player,
    find_player,
    merge_players,
    name_key,
    undo_merge,
    update_player,
)
from games.archive.submit import PublicId
from games.common.structs import from_row
from games.erasure.erase import erase_player
from games.models import Player, PlayerName, Role

ExternalId = Annotated[str, Meta(description="Their id in your system. Unique in the club, and shown only to members.")]
Hidden = Annotated[bool, Meta(description="Left out of lists until their next game. Their points stay.")]


class PlayerIn(Struct, forbid_unknown_fields=True):
    name: str
    aliases: list[str] = []
    external_id: ExternalId | None = None


class PlayerPatch(Struct, forbid_unknown_fields=True):
    """`aliases` replaces the list. A rename without it keeps the old name as an alias. Null clears `external_id`."""

    name: str | None = None
    aliases: list[str] | None = None
    external_id: ExternalId | UnsetType | None = UNSET
    hidden: Hidden | None = None


class MergeIn(Struct, forbid_unknown_fields=True):
    into: Annotated[PublicId, Meta(description="The id of the player who remains.")]


class ErasureIn(Struct, forbid_unknown_fields=True):
    reason: str


class PlayerQuery(Struct):
    name: Annotated[str, Meta(description="A name or alias, matched as in a record.")] | None = None
    merged: Annotated[bool, Meta(description="True lists those who were merged into another instead.")] = False
    hidden: Annotated[bool, Meta(description="True lists the hidden instead. A search finds them anyway.")] = False
    external_id: ExternalId | None = None


class PlayerOut(Struct):
    id: str
    name: str
    aliases: list[str]
    external_id: ExternalId | None
    merged_into: PlayerRef | None
    hidden: Hidden
    created_at: datetime

    @classmethod
    def of(cls, player: Player) -> Self:
        return from_row(
            cls,
            player,
            aliases=[spelling.name for spelling in player.names.all() if spelling.is_alias],
            external_id=player.external_id or None,
            merged_into=PlayerRef.of(player.merged_into) if player.merged_into else None,
            hidden=player.is_hidden,
        )


class PlayerView(ClubView):
    def players(self) -> QuerySet[Player]:
        names = Prefetch("names", PlayerName.objects.order_by("pk"))
        return self.club.players.select_related("merged_into").prefetch_related(names)

    def player(self) -> Player:
        return get_object_or_404(self.players(), public_id=self.kwargs["player_id"])


class PlayerList(PlayerView):
    @endpoint("listPlayers", public=True)
    def get(self, query: PlayerQuery) -> Page[PlayerOut]:
        """List a club's players, oldest first."""
        players = self.players().filter(merged_into__isnull=not query.merged)
        if query.name or query.external_id:
            named = self.club.players.all()
            if query.name:
                named = named.filter(names__club=self.club, names__key=name_key(query.name))
            if query.external_id:
                self.actor.require(Role.VIEWER)
                named = named.filter(external_id=query.external_id.strip())
            players = players.filter(pk__in=[player.pk if query.merged else player.main_id for player in named])
        if query.hidden or not (query.name or query.external_id or query.merged):
            players = players.filter(is_hidden=query.hidden)
        return self.paginate(players, PlayerOut.of, order=("pk",))

    @endpoint("createPlayer", role=Role.RECORDER, status=201, example={"name": "Player A", "aliases": ["A"]})
    def post(self, body: PlayerIn) -> PlayerOut:
        """Make a player.

        A new name in a record makes one too, so this is mostly for a second player of the same name.
        """
        return PlayerOut.of(create_player(self.club, body.name, self.actor.name, body.aliases, body.external_id or ""))


class PlayerDetail(PlayerView):
    @endpoint("getPlayer", public=True)
    def get(self) -> PlayerOut:
        """Read a player."""
        return PlayerOut.of(self.player())

    @endpoint("updatePlayer", role=Role.REFEREE, example={"name": "Player E"})
    def patch(self, body: PlayerPatch) -> PlayerOut:
        """Rename or hide a player, or set their aliases or external id. No record changes."""
        external_id = None if body.external_id is UNSET else body.external_id or ""
        update_player(
            self.player(),
            self.actor.name,
            name=body.name,
            aliases=body.aliases,
            external_id=external_id,
            is_hidden=body.hidden,
        )
        return PlayerOut.of(self.player())

    @endpoint("deletePlayer", role=Role.REFEREE)
    def delete(self) -> None:
        """Delete a player whom no game or adjustment names. Any other is 409 `player_in_use`, and can be hidden."""
        delete_player(self.player(), self.actor.name)


class Merge(PlayerView):
    @endpoint("mergePlayer", role=Role.REFEREE)
    def post(self, body: MergeIn) -> PlayerOut:
        """Count this player's games and names for another. Two who sat at one table cannot be merged."""
        player = self.player()
        into = find_player(self.club, body.into, "/into")
        return PlayerOut.of(merge_players(player, into, self.actor.name))


class Unmerge(PlayerView):
    @endpoint("unmergePlayer", role=Role.REFEREE)
    def post(self) -> PlayerOut:
        """Undo a merge, giving this player back the games that were recorded under their names."""
        return PlayerOut.of(undo_merge(self.player(), self.actor.name))


class Erase(PlayerView):
    @endpoint("erasePlayer", role=Role.OWNER, example={"reason": "They asked to be forgotten."})
    def post(self, body: ErasureIn) -> PlayerOut:
        """Replace a person's names with a label, for good, also those of players merged with this one.

        Their games' revisions are rewritten with no metadata, and get new digests. Points stay.
        """
        erase_player(self.player(), self.actor, reason=body.reason)
        return PlayerOut.of(self.player())
