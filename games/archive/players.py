"""A club's players: naming, seating, merging and hiding them.

A revision holds players by id, so none of this rewrites a record.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import combinations, count

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.clubs.changes import lock_club, log_changes
from games.common.limits import record_limits
from games.common.problems import BadRequest, Conflict
from games.common.rows import Lookup, insert_rows
from games.common.text import clean_name
from games.models import Change, Club, Game, Player, PlayerName, Revision, Seat

# A player's public id for each seat, or None to go by the name in the record.
PlayerIds = Sequence[str | None]


MAX_ALIASES = 50
_SPELLINGS = Lookup(PlayerName, "key", ["player"])
_NUMBER = re.compile(r"(?<=.) \(\d+\)\Z")
# Zero-width and direction marks and emoji selectors, which come along when a name is copied from a chat.
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")


@lru_cache(maxsize=1 << 10)
def name_key(name: str) -> str:
    """The same for a name in any width, case or spacing. Hashed, since one character can unfold into eighteen."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).casefold())
    return sha256(" ".join(folded.split()).encode()).hexdigest()


def seat_names(names: Sequence[str], ids: PlayerIds | None) -> list[str]:
    """A record's names must differ, so namesakes with different ids are numbered: "Ann", "Ann [2]".

    They are numbered in order of id, so that each keeps their number when they change seats.
    """
    found, longest = list(names), record_limits().name_length
    seats: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for seat, (name, public_id) in enumerate(zip(names, ids or (), strict=False)):
        seats[name_key(name)].append((public_id or "", seat))
    for namesakes in seats.values():
        if len(dict(namesakes)) == len(namesakes):
            for _id, seat in sorted(namesakes)[1:]:
                suffixes = (f" [{number}]" for number in count(2))
                choices = (names[seat].strip()[: longest - len(suffix)] + suffix for suffix in suffixes)
                found[seat] = next(name for name in choices if name_key(name) not in map(name_key, found))
    return found


def numbered(players: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Labels by id, from ids and names in order of joining. Namesakes are numbered, as in "Ann (2)"."""
    keys = [name_key(name) for _id, name in players]
    counts, labels = Counter(keys), {}
    seen: Counter[str] = Counter()
    for (public_id, name), key in zip(players, keys, strict=True):
        seen[key] += 1
        labels[public_id] = name if counts[key] == 1 else f"{name} ({seen[key]})"
    return labels


def player_labels(club: Club | int, names: Iterable[str]) -> dict[str, str]:
    """By id, for the players who have one of these names as their own."""
    keys = {name_key(name) for name in names}
    rows = PlayerName.objects.filter(club=club, key__in=keys, is_alias=False, player__merged_into=None)
    return numbered(list(rows.order_by("player").values_list("player__public_id", "player__name")))


def labels_of(players: Sequence[Player]) -> list[str]:
    """Today's names for one list. Namesakes within it have the numbers that they have in the whole club."""
    mains = [player.main for player in players]
    holders = Counter(name_key(main.name) for main in mains)
    shared = [main.name for main in mains if holders[name_key(main.name)] > 1]
    labels = player_labels(mains[0].club_id, shared) if shared else {}
    return [labels.get(main.public_id, main.name) for main in mains]


def unnumbered(label: str) -> str:
    return _NUMBER.sub("", label)


def ids_of(club: Club, labels: Sequence[str]) -> list[str | None]:
    """The id of the player whom each label means. A name that several share means none of them."""
    ids = {label: public_id for public_id, label in player_labels(club, [*labels, *map(unnumbered, labels)]).items()}
    return [ids.get(label) for label in labels]


def find_player(club: Club, public_id: str, pointer: str = "/player") -> Player:
    if player := Player.objects.filter(club=club, public_id=public_id).first():
        return player
    raise _unknown_player(pointer)


def _erased(player: Player, pointer: str) -> Conflict:
    detail = _("%(name)s has been erased, and takes no other name. Make a new player instead.")
    return Conflict("player_erased", detail % {"name": player.name}, pointer=pointer)


def check_erased_stay(before: Sequence[Player], after: Sequence[Player], player_ids: PlayerIds | None) -> None:
    """A name in an erased player's place is probably theirs, from an old copy of the record. Only an id is trusted."""
    chosen = player_ids or ()
    by_name = [seat for seat, each in enumerate(after) if each not in before and each.public_id not in chosen]
    if by_name and (erased := next((each for each in before if each not in after and each.is_erased), None)):
        detail = _("%(name)s has been erased. Keep that label in their seat, or choose another player of the club.")
        raise Conflict("player_erased", detail % {"name": erased.name}, pointer=f"/players/{by_name[0]}")


def _unknown_player(pointer: str) -> BadRequest:
    return BadRequest("unknown_player", _("The club has no player with this id."), pointer=pointer)


@transaction.atomic
def create_player(club: Club, name: str, author: str, aliases: Sequence[str] = (), external_id: str = "") -> Player:
    """Make a player, also when another has the name."""
    player = Player(club=club, name=clean_name(name, "/name"))
    names = names_of(player, _clean_aliases(aliases))
    lock_club(club)
    player.external_id = _free_external_id(player, external_id)
    player.save()
    PlayerName.objects.bulk_create(names)
    log_changes(club, [player_change(player, "created", author)])
    return player


@transaction.atomic
def update_player(
    player: Player,
    author: str,
    *,
    name: str | None = None,
    aliases: Sequence[str] | None = None,
    external_id: str | None = None,
    is_hidden: bool | None = None,
) -> Player:
    """`aliases` replaces the list. Without it the old name becomes an alias, so that old score sheets still match."""
    lock_club(player.club)
    player.refresh_from_db()
    if player.is_erased and (name not in (None, player.name) or aliases or external_id):
        raise _erased(player, "/name")
    names = PlayerName.objects.filter(player=player).order_by("pk")
    aliases = list(names.values_list("name", flat=True)) if aliases is None else _clean_aliases(aliases)
    if name is not None:
        player.name = clean_name(name, "/name")
    if external_id is not None:
        player.external_id = _free_external_id(player, external_id)
    if is_hidden is not None:
        player.is_hidden = is_hidden
    player.save()
    names.delete()
    PlayerName.objects.bulk_create(names_of(player, aliases))
    log_changes(player.club, [player_change(player, "updated", author)])
    return player


def set_hidden(club: Club, players: Iterable[Player], is_hidden: bool, author: str) -> None:
    """Needs the club's lock."""
    changed = list({player.pk: player for player in players if player.is_hidden != is_hidden}.values())
    if not changed:
        return
    for player in changed:
        player.is_hidden = is_hidden
    Player.objects.bulk_update(changed, ["is_hidden"], batch_size=500)
    log_changes(club, [player_change(player, "updated", author) for player in changed])


def unused_players(club: Club) -> QuerySet[Player]:
    """Those who have only void games and cancelled adjustments, and into whom nobody is merged."""
    seated = Seat.objects.filter(game__club=club).exclude(game__state=Game.State.VOID).values("bound_player")
    adjusted = club.adjustments.filter(cancelled_at=None).values("player")
    return club.players.filter(merged_players=None).exclude(pk__in=seated).exclude(pk__in=adjusted)


@transaction.atomic
def hide_unused(club: Club, public_ids: Collection[str], author: str) -> None:
    """For the players that an import created, once it has been undone."""
    lock_club(club)
    set_hidden(club, unused_players(club).in_bulk(public_ids, field_name="public_id").values(), True, author)


@transaction.atomic
def delete_player(player: Player, author: str) -> None:
    lock_club(player.club)
    if games_naming(player.club, {player.pk}) or player.adjustments.exists():
        detail = _("A game or an adjustment names %(name)s, who can therefore be hidden but not deleted.")
        raise Conflict("player_in_use", detail % {"name": player.name})
    if other := player.merged_players.first():
        detail = _("%(other)s has been merged into %(name)s. Undo that merge first.")
        raise Conflict("player_in_use", detail % {"name": player.name, "other": other.name})
    log_changes(player.club, [player_change(player, "deleted", author)])
    player.delete()


def games_naming(club: Club, player_ids: set[int]) -> set[int]:
    """The games in which any of these players sits, or sat before a correction."""
    seats = Seat.objects.filter(game__club=club, bound_player__in=player_ids)
    earlier = Revision.objects.filter(game__club=club, game__revision_number__gt=1).values_list("game", "player_ids")
    return {*seats.values_list("game", flat=True), *(game for game, ids in earlier if player_ids.intersection(ids))}


def names_of(player: Player, aliases: Sequence[str] = ()) -> list[PlayerName]:
    """Unsaved rows, one for each spelling that differs."""
    spellings: dict[str, str] = {}
    for name in (player.name, *aliases):
        spellings.setdefault(name_key(name), name)
    return [
        PlayerName(club_id=player.club_id, player=player, name=name, key=key, is_alias=place > 0)
        for place, (key, name) in enumerate(spellings.items())
    ]


def player_change(player: Player, action: str, author: str) -> Change:
    return Change(kind=Change.Kind.PLAYER, action=action, subject=player.public_id, author=author)


def _free_external_id(player: Player, external_id: str) -> str:
    external_id = clean_name(external_id, "/external_id", required=False)
    holders = Player.objects.filter(club=player.club_id, external_id=external_id).exclude(pk=player.pk)
    if external_id and (other := holders.first()):
        detail = _("%(name)s already has this external_id.") % {"name": other.name}
        raise Conflict("external_id_taken", detail, pointer="/external_id", player=other.public_id)
    return external_id


def _clean_aliases(aliases: Sequence[str]) -> list[str]:
    if len(aliases) > MAX_ALIASES:
        detail = _("A player can be given at most %(limit)d aliases.") % {"limit": MAX_ALIASES}
        raise BadRequest("too_many", detail, pointer="/aliases")
    return [clean_name(alias, f"/aliases/{place}") for place, alias in enumerate(aliases)]


class Roster:
    """Finds or creates the players that records name. Needs the club's lock, or two requests could create one twice."""

    def __init__(self, club: Club, tables: Iterable[tuple[Sequence[str], PlayerIds | None]]) -> None:
        self.club = club
        self.new_players: list[Player] = []
        self.by_key: defaultdict[str, list[Player]] = defaultdict(list)
        self.by_id: dict[str, Player] = {}
        seats = [seat for names, ids in tables for seat in zip(names, ids or [None] * len(names), strict=True)]
        if keys := {name_key(name) for name, public_id in seats if public_id is None}:
            for spelling in _SPELLINGS.find_all(keys, club.pk):
                self.by_key[spelling.key].append(spelling.player)
        if ids := {public_id for _name, public_id in seats if public_id is not None}:
            self.by_id = club.players.select_related("erasure").in_bulk(ids, field_name="public_id")

    def seat(self, names: Sequence[str], ids: PlayerIds | None) -> tuple[list[Player], list[Player]]:
        """A table's players, and those of them who are new. A table that is refused adds nobody."""
        newcomers: dict[str, Player] = {}
        players = [
            self._by_name(name, seat, newcomers) if public_id is None else self._by_id(public_id, name, seat)
            for seat, (name, public_id) in enumerate(zip(names, ids or [None] * len(names), strict=True))
        ]
        check_different(names, players)
        for key, player in newcomers.items():
            self.by_key[key].append(player)
            self.new_players.append(player)
        return players, list(newcomers.values())

    def save(self) -> None:
        """Store the new players. Logging them is left to the caller, who knows their authors."""
        insert_rows(self.new_players)
        insert_rows([name for player in self.new_players for name in names_of(player)])

    def _by_id(self, public_id: str, name: str, seat: int) -> Player:
        if not (player := self.by_id.get(public_id)):
            raise _unknown_player(f"/player_ids/{seat}")
        if player.is_erased and name != player.name:
            raise _erased(player, f"/players/{seat}")
        return player

    def _by_name(self, name: str, seat: int, newcomers: dict[str, Player]) -> Player:
        key = name_key(name)
        matches = self.by_key[key]
        if not matches:
            return newcomers.setdefault(key, Player(club_id=self.club.pk, name=name.strip()))
        if len({player.main_id for player in matches}) > 1:
            detail = _("More than one player goes by “%(name)s”. Choose one, or merge them.") % {"name": name}
            raise Conflict("ambiguous_player", detail, pointer=f"/players/{seat}", candidates=_candidates(matches))
        # Bind the seat to the name's owner, not to the player they were merged into, so that a merge can be undone.
        return min(matches, key=lambda player: (player.counts_as_id is not None, player.pk))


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


@transaction.atomic
def merge_players(player: Player, into: Player, author: str) -> Player:
    """From now on `player`'s games and names count for `into`."""
    lock_club(player.club)
    for each in (player, into):
        each.refresh_from_db(fields=["merged_into", "counts_as"])
    if player.merged_into_id == into.pk:
        return player
    _check_mergeable(player, into)
    player.merged_into = player.counts_as = into
    player.save(update_fields=["merged_into", "counts_as"])
    Player.objects.filter(counts_as=player).update(counts_as=into)
    Seat.objects.filter(player=player).update(player=into)
    log_changes(player.club, [player_change(player, "merged", author)])
    return player


@transaction.atomic
def undo_merge(player: Player, author: str) -> Player:
    """Give `player` back every seat that was recorded under their names, also since the merge."""
    lock_club(player.club)
    player.refresh_from_db(fields=["merged_into", "counts_as"])
    if player.counts_as_id is None:
        raise Conflict("not_merged", _("This player has not been merged into another."))
    followers = _merged_into(player)
    Seat.objects.filter(player=player.counts_as_id, bound_player__in=[player.pk, *followers]).update(player=player)
    Player.objects.filter(pk__in=followers).update(counts_as=player)
    player.merged_into = player.counts_as = None
    player.save(update_fields=["merged_into", "counts_as"])
    log_changes(player.club, [player_change(player, "unmerged", author)])
    return player


def _check_mergeable(player: Player, into: Player) -> None:
    if player.pk == into.pk or player.club_id != into.club_id:
        raise Conflict("cannot_merge", _("A player can only be merged into another player of the same club."))
    for each in (player, into):
        if each.counts_as:
            names = {"name": each.name, "other": each.counts_as.name}
            detail = _("%(name)s has already been merged into %(other)s.") % names
            raise Conflict("already_merged", detail, player=each.counts_as.public_id)
    shared = Seat.objects.filter(player=player, game__seats__player=into).values_list("game__public_id", flat=True)
    if game := shared.first():
        detail = _("%(name)s and %(other)s sat at one table, so they are two people.")
        raise Conflict("sat_at_one_table", detail % {"name": player.name, "other": into.name}, game=game)


def _merged_into(player: Player) -> list[int]:
    """Everyone whose chain of merges passes through `player`."""
    found: list[int] = []
    level = [player.pk]
    while level := list(Player.objects.filter(merged_into__in=level).values_list("pk", flat=True)):
        found += level
    return found
