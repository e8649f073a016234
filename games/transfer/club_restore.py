"""Restoring a club's settings, meets, seasons and players. What the club has set for itself is never overwritten."""

import base64
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import asdict

from games import engine
from games.archive.meets import import_meet
from games.archive.players import merge_players, name_key, names_of, player_change, set_hidden, unused_players
from games.archive.seasons import create_season
from games.archive.settings import update_club
from games.clubs.access import Actor
from games.clubs.changes import lock_club, log_changes
from games.common.problems import BadRequest, Conflict
from games.common.text import clean_name
from games.models import Club, Erasure, Meet, Player, PlayerName
from games.transfer.checks import check_times
from games.transfer.envelope import ExportedMeet, ExportedPlayer, Header, HouseRules, PlayersLine, SeasonLine
from games.transfer.outcomes import Outcome


def restore_settings(club: Club, header: Header, actor: Actor) -> Outcome:
    for meet in header.meets or ():
        restore_meet(club, meet, actor.name)
    club.refresh_from_db()
    exported = header.club
    settings = {
        name: getattr(exported, name) for name in ("time_zone", "house_rules", "min_evidence", "max_side_stake")
    }
    if all(getattr(club, name) == value for name, value in settings.items()):
        return Outcome("existing")
    if club.games.exists():
        detail = _(
            "The club already has games, so it keeps its time zone, house rules and least evidence. The file's differ."
        )
        return Outcome("skipped", code="settings_kept", detail=detail)
    house_rules: HouseRules = {variant: {} for variant in engine.VARIANTS} | exported.house_rules
    settings["house_rules"] = house_rules
    update_club(club, actor, **settings)
    return Outcome("created")


def restore_meet(club: Club, exported: ExportedMeet, author: str) -> Meet:
    check_times([exported.created_at], "/meet/created_at")
    return import_meet(club, exported.name, exported.created_at, author)


def restore_season(club: Club, line: SeasonLine, actor: Actor) -> Outcome:
    fields = asdict(line)
    season = next((each for each in club.seasons.all() if each.name == line.name), None)
    if season is None:
        create_season(club, actor, **fields)
        return Outcome("created")
    if all(getattr(season, name) == value for name, value in fields.items()):
        return Outcome("existing")
    detail = _("The club has a season of this name with other dates or rules, and keeps it.")
    return Outcome("existing", code="differs", detail=detail)


class RestoredPlayers(NamedTuple):
    players: dict[str, Player]  # by their ids in the envelope
    new_players: list[Player]


@transaction.atomic
def restore_players(club: Club, line: PlayersLine, author: str) -> RestoredPlayers:
    """Matches the envelope's players to the club's and adds the rest. Existing players keep their names and merges."""
    exported = {each.id: each for each in line.players}
    if len(exported) < len(line.players):
        raise BadRequest("duplicate_player", _("Two players in this file have the same id."), pointer="/players")
    lock_club(club)
    players = _match(club, line.players)
    new: dict[str, Player] = {}
    names: list[PlayerName] = []
    for place, each in enumerate(line.players):
        if each.id not in players:
            new[each.id] = _new_player(club, each, f"/players/{place}")
            names += names_of(new[each.id], [clean_name(alias, f"/players/{place}/aliases") for alias in each.aliases])
    updated = [player for player in _give_external_ids(club, line.players, players | new) if player.pk]
    Player.objects.bulk_update(updated, ["external_id"], batch_size=500)
    Player.objects.bulk_create(new.values())
    PlayerName.objects.bulk_create(names)
    Erasure.objects.bulk_create(Erasure(player=new[key], author=author) for key in new if exported[key].erased)
    log_changes(club, [player_change(player, "imported", author) for player in new.values()])
    log_changes(club, [player_change(player, "updated", author) for player in updated])
    # Undoing an earlier import of this file hid them.
    listed = {players[each.id].pk for each in line.players if each.id in players and not each.hidden}
    set_hidden(club, [each for each in unused_players(club).filter(is_hidden=True) if each.pk in listed], False, author)
    players |= new
    # The far end of a chain of merges goes first, because nobody can be merged into a merged player.
    for public_id in sorted(new, key=lambda public_id: -_merge_depth(public_id, exported)):
        if into := players.get(exported[public_id].merged_into or ""):
            with suppress(Conflict):  # Raised only by a cycle of merges.
                merge_players(new[public_id], into.main, author)
    return RestoredPlayers(players, list(new.values()))


def _match(club: Club, exported: list[ExportedPlayer]) -> dict[str, Player]:
    """The club's player for each of the file's who has one. The surest sign is tried first."""
    players = club.players.select_related("counts_as", "erasure").in_bulk()
    signs: list[tuple[Callable[[ExportedPlayer], object], Callable[[Player], object]]] = [
        (lambda theirs: theirs.id, lambda ours: ours.public_id),
        (lambda theirs: _id_in(club, theirs), lambda ours: ours.public_id),
        (lambda theirs: theirs.external_id, lambda ours: ours.external_id),
        # Every copy keeps the moment of joining, and it is all that is left of someone who was erased.
        (lambda theirs: (theirs.name, theirs.created_at), lambda ours: (ours.name, ours.created_at)),
        (lambda theirs: theirs.created_at, lambda ours: ours.is_erased and ours.created_at),
    ]
    found: dict[str, Player] = {}
    free = dict(players)
    for of_theirs, of_ours in signs:
        bearer = {sign: player for player in free.values() if (sign := of_ours(player))}
        for each in exported:
            if each.id not in found and (player := bearer.pop(of_theirs(each), None)):
                found[each.id] = free.pop(player.pk)

    # Last, a name that only one player has in the file and only one in the club.
    bearers: defaultdict[str, set[int]] = defaultdict(set)
    for key, player_id in PlayerName.objects.filter(club=club).values_list("key", "player"):
        if players[player_id].main_id in free:
            bearers[key].add(players[player_id].main_id)
    uses = Counter(name_key(each.name) for each in exported if not each.merged_into)
    for each in sorted(exported, key=lambda each: bool(each.merged_into)):
        key = name_key(each.name)
        if each.id not in found and uses[key] <= 1 and len(bearers[key]) == 1:
            [player_id] = bearers[key]
            # Their external ids differ if both have one, so they are two people with one name.
            if player_id in free and not (each.external_id and players[player_id].external_id):
                found[each.id] = free.pop(player_id)
    return found


def _give_external_ids(club: Club, exported: list[ExportedPlayer], players: dict[str, Player]) -> list[Player]:
    """Set the file's external id on each player who has none, unless it is taken. Returns those players, unsaved."""
    taken = {"", *club.players.values_list("external_id", flat=True)}
    changed = []
    for place, each in enumerate(exported):
        external_id = clean_name(each.external_id, f"/players/{place}/external_id", required=False)
        if external_id not in taken and not (players[each.id].external_id or players[each.id].is_erased):
            players[each.id].external_id = external_id
            taken.add(external_id)
            changed.append(players[each.id])
    return changed


def _new_player(club: Club, exported: ExportedPlayer, pointer: str) -> Player:
    check_times([exported.created_at], f"{pointer}/created_at")
    name, public_id = clean_name(exported.name, f"{pointer}/name"), _id_in(club, exported)
    return Player(club=club, public_id=public_id, name=name, is_hidden=exported.hidden, created_at=exported.created_at)


def _id_in(club: Club, exported: ExportedPlayer) -> str:
    """Ids are unique across clubs, so a copy needs its own. Deriving it lets a second import find the copy."""
    seed = sha256(f"{club.pk}:{club.created_at.timestamp()}:{exported.id}".encode()).digest()
    return base64.b32encode(seed[:10]).decode().lower()


def _merge_depth(public_id: str, exported: dict[str, ExportedPlayer]) -> int:
    chain: set[str] = set()
    while public_id in exported and public_id not in chain:
        chain.add(public_id)
        public_id = exported[public_id].merged_into or ""
    return len(chain)
