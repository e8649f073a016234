"""Finding the players whom records name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from django.utils.translation import gettext as _

from games.models import Club, Player, PlayerName
from games.problems import BadRequest, Conflict
from games.services.players import name_key, names_of
from games.services.preparation import PlayerIds

BY_NAME = (None, None, None, None)


class Roster:
    """The players that some tables may mean, loaded at once. Needs the club's lock, or two requests make one twice."""

    def __init__(self, club: Club, tables: Iterable[tuple[Sequence[str], PlayerIds | None]]) -> None:
        self.club = club
        self.new_players: list[Player] = []
        self.by_key: defaultdict[str, list[Player]] = defaultdict(list)
        self.by_id: dict[str, Player] = {}
        seats = [seat for names, ids in tables for seat in zip(names, ids or BY_NAME, strict=True)]
        if keys := {name_key(name) for name, public_id in seats if public_id is None}:
            for player in _find_named(club, keys):
                self.by_key[player.name_key].append(player)
        if ids := {public_id for _name, public_id in seats if public_id is not None}:
            self.by_id = {player.public_id: player for player in Player.objects.filter(club=club, public_id__in=ids)}

    def seat(self, names: Sequence[str], ids: PlayerIds | None) -> tuple[list[Player], list[Player]]:
        """A table's four players, and those of them who are new. A table that is refused adds nobody."""
        strangers: dict[str, Player] = {}
        players = [
            self._by_name(name, seat, strangers) if public_id is None else self._by_id(public_id, seat)
            for seat, (name, public_id) in enumerate(zip(names, ids or BY_NAME, strict=True))
        ]
        check_different(names, players)
        for key, player in strangers.items():
            self.by_key[key].append(player)
            self.new_players.append(player)
        return players, list(strangers.values())

    def save(self) -> None:
        """Store the new players. Logging them is left to the caller, who knows their authors."""
        if self.new_players:
            Player.objects.bulk_create(self.new_players)
            PlayerName.objects.bulk_create(name for player in self.new_players for name in names_of(player))

    def _by_id(self, public_id: str, seat: int) -> Player:
        if public_id not in self.by_id:
            raise BadRequest("unknown_player", _("The club has no player with this id."), pointer=f"/player_ids/{seat}")
        return self.by_id[public_id]

    def _by_name(self, name: str, seat: int, strangers: dict[str, Player]) -> Player:
        key = name_key(name)
        matches = self.by_key[key]
        if not matches:
            return strangers.setdefault(key, Player(club_id=self.club.pk, name=name.strip()))
        if len({player.main_id for player in matches}) > 1:
            detail = _("More than one player goes by “%(name)s”. Say which in player_ids.") % {"name": name}
            raise Conflict("ambiguous_player", detail, pointer=f"/players/{seat}", candidates=_candidates(matches))
        # The seat is bound to whose name it is, not to whom they were merged into, so that a merge can be undone.
        return min(matches, key=lambda player: (player.counts_as_id is not None, player.pk))


def _find_named(club: Club, keys: set[str]) -> Iterable[Any]:
    """Players, each with the `name_key` that found them. Written out, because every submission asks this."""
    return Player.objects.raw(
        "SELECT player.*, name.key AS name_key"
        " FROM games_playername name JOIN games_player player ON player.id = name.player_id"
        f" WHERE name.club_id = %s AND name.key IN ({', '.join(['%s'] * len(keys))})",
        [club.pk, *keys],
    )


def check_different(names: Sequence[str], players: Sequence[Player]) -> None:
    for (first, one), (second, other) in combinations(enumerate(players), 2):
        if one is other or (one.pk and one.main_id == other.main_id):
            detail = _("“%(name)s” and “%(other)s” are the same player, who cannot take two seats.")
            raise Conflict(
                "same_player_twice",
                detail % {"name": names[first], "other": names[second]},
                pointer=f"/players/{second}",
                candidates=_candidates([one] if one.pk else []),
            )


def _candidates(players: Sequence[Player]) -> list[dict[str, str]]:
    mains = {player.main_id: player.main for player in players}
    return [{"id": main.public_id, "name": main.name} for _id, main in sorted(mains.items())]
