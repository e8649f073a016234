"""Erasing a player from their own rows and their games. Points stay, so nobody else's totals move.

Their games are found by the player's id. A game keeps its keys, which are hashes, so that an old record that is sent
again is still recognised.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal

from games import engine
from games.archive.identity import KnownGames, identify
from games.archive.players import games_naming, names_of, player_change
from games.archive.storage import lock_game, save_game
from games.clubs.access import Actor
from games.clubs.changes import lock_club, log_changes
from games.common.text import clean_text
from games.common.transactions import overwrite_old_pages
from games.erasure.masks import LONGEST_TITLE, Mask
from games.models import (
    DisputeEvent,
    Draft,
    Erasure,
    Game,
    GameEdit,
    GameEvent,
    Player,
    PlayerName,
    Revision,
    Role,
    StoredAnswer,
)
from games.models.blobs import DamagedBlob, pack, unpack

# A shorter external id, such as "7", would mask figures in free text.
SHORTEST_MASKED_ID = 3
_PUBLIC_ID = re.compile(r"\b[a-z2-7]{16}\b")

# Sent with `erased` inside the transaction, for what other apps hold.
player_erased = Signal()


@dataclass
class Erased:
    """One person, who is a player and all who were merged into them."""

    players: list[Player]
    mask: Mask
    # By each rewritten game's public id: the mask, with the names that they had in that game.
    games: dict[str, Mask] = field(default_factory=dict)
    # The new digest for each old one.
    digests: dict[str, str] = field(default_factory=dict)

    @property
    def ids(self) -> set[str]:
        return {player.public_id for player in self.players}

    def relabelled(self, names: Sequence[str], player_ids: Sequence[int]) -> list[str]:
        labels = {player.pk: label_of(player) for player in self.players}
        return [labels.get(player_id, name) for name, player_id in zip(names, player_ids, strict=True)]


def label_of(player: Player) -> str:
    """ "Anonymous". It is in records, so it does not depend on the language of whoever erases."""
    return player.name if player.is_erased else f"匿名-{player.public_id[:6]}"


def same_person(player: Player) -> list[Player]:
    """The player who remains of any merges, and then those who were merged into them."""
    return [player.main, *Player.objects.filter(counts_as=player.main_id).order_by("pk")]


def games_of(players: list[Player]) -> QuerySet[Game]:
    """Also those in which they sat only until an open game was reseated."""
    club, ids = players[0].club, {player.pk for player in players}
    reseatings = GameEdit.objects.filter(game__club=club).exclude(players_before=F("players_after"))
    left = {game for game, before in reseatings.values_list("game", "players_before") if ids.intersection(before)}
    return club.games.filter(pk__in=games_naming(club, ids) | left).order_by("pk")


@transaction.atomic
def erase_player(player: Player, actor: Actor, *, reason: str) -> None:
    actor.require(Role.OWNER)
    reason = clean_text(reason, "/reason")
    lock_club(player.club)
    player.refresh_from_db()
    erase(same_person(player), actor.name, reason)


def erase(players: list[Player], author: str, reason: str) -> None:
    """Needs the club's lock."""
    if all(each.is_erased for each in players):
        return
    club, erased = players[0].club, Erased(players, _mask_for(players))

    for game in games_of(players):
        lock_game(game)
        _rewrite_game(game, erased, author, reason)
    erased.mask = erased.mask.adding(name for mask in erased.games.values() for name in mask.names)
    _mask_columns(club.adjustments.filter(player__in=players), erased.mask, "reason", "cancel_reason")
    _rewrite_answers(erased)
    player_erased.send(Player, erased=erased)

    club.memberships.filter(player__in=players).update(player=None)
    PlayerName.objects.filter(player__in=players).delete()
    for each in players:
        each.name, each.external_id = label_of(each), ""
        each.save(update_fields=["name", "external_id"])
        PlayerName.objects.bulk_create(names_of(each))
        Erasure.objects.get_or_create(player=each, defaults={"author": author, "reason": erased.mask.text(reason)})
    log_changes(club, [player_change(each, "erased", author) for each in players])
    transaction.on_commit(overwrite_old_pages, robust=True)


def erase_again(game: Game, player: Player, author: str) -> None:
    """For a game that has arrived in an export, which may be from before the erasure. Needs the club's lock."""
    _rewrite_game(game, Erased([player], Mask(player.name, ())), author, player.erasure.reason)


def _mask_for(players: list[Player]) -> Mask:
    names = set(PlayerName.objects.filter(player__in=players).values_list("name", flat=True))
    everyone = PlayerName.objects.filter(club=players[0].club_id).values_list("name", flat=True)
    longer = [other for other in everyone if any(name.casefold() in other.casefold() for name in names)]
    ids = [player.external_id for player in players if len(player.external_id) >= SHORTEST_MASKED_ID]
    return Mask(label_of(players[0]), [*names, *ids], [*longer, *map(label_of, players)])


def _rewrite_game(game: Game, erased: Erased, author: str, reason: str) -> None:
    """A value that is damaged stays as it is, and so does a digest that was wrong, for an audit to report."""
    revisions, draft = list(game.revisions.order_by("number")), Draft.objects.filter(game=game).first()
    records: dict[Revision | Draft, engine.Record] = {}
    versions: list[Revision | Draft] = [*revisions, *([draft] if draft else [])]
    for row in versions:
        with suppress(ValueError):
            records[row] = engine.load_record(unpack(row.data))
    seatings = [(record.players, row.player_ids) for row, record in records.items()]
    if seatings:
        seatings += _relabel_edits(game, erased, seatings[-1][0])
    seats = [pair for names, ids in seatings for pair in zip(names, erased.relabelled(names, ids), strict=True)]
    mask = erased.mask.adding((old for old, new in seats if old != new), (new for _old, new in seats))
    if not mask.names:
        return
    erased.games[game.public_id] = mask

    def rewritten(record: engine.Record, player_ids: list[int]) -> engine.Record:
        return msgspec.structs.replace(
            engine.without_metadata(record),
            players=erased.relabelled(record.players, player_ids),
            title=record.title and mask.text(record.title, LONGEST_TITLE),
            external_id=record.external_id and mask.text(record.external_id, LONGEST_TITLE),
        )

    digests = {}
    for revision in revisions:
        new: dict[str, Any] = {
            "previous_digest": erased.digests.get(revision.previous_digest, revision.previous_digest)
        }
        if revision in records:
            canonical = engine.canonical_json(rewritten(records[revision], revision.player_ids))
            new["data"] = pack(canonical)
            if sha256(revision.canonical).hexdigest() == revision.digest:
                new["digest"] = erased.digests[revision.digest] = sha256(canonical).hexdigest()
        digests[revision.number] = new.get("digest", revision.digest)
        game.revisions.filter(pk=revision.pk).update(**new)
    if draft and draft in records:
        draft.data = pack(engine.canonical_json(rewritten(records[draft], draft.player_ids)))
        draft.save(update_fields=["data"])
    _rewrite_blobs(Draft.objects.filter(game=game), "live_data", mask.json)
    _rewrite_blobs(game.edits.all(), "data", lambda change: _masked_change(change, mask))
    dispute_events = DisputeEvent.objects.filter(dispute__game=game)
    _rewrite_blobs(dispute_events, "data", lambda data: _with_digests(mask.json(data), digests))

    for rows in (game.revisions, game.edits, game.events):
        _mask_columns(rows.all(), mask, "reason")
    _mask_columns(game.adjustments.all(), mask, "reason", "cancel_reason")
    _mask_columns(game.disputes.all(), mask, "statement")
    _mask_columns(dispute_events, mask, "text")

    if records:
        row, record = records.popitem()
        _claim_keys(game, rewritten(record, row.player_ids))
    game.title, game.external_id = (mask.text(text, LONGEST_TITLE) for text in (game.title, game.external_id))
    game.events.create(kind=GameEvent.Kind.ERASED, reason=mask.text(reason), author=author)
    save_game(game, "erased", author)


def _relabel_edits(game: Game, erased: Erased, names: list[str]) -> list[tuple[list[str], list[int]]]:
    """Returns each earlier seating, from the game's present `names` backwards.

    An edit that gave a seat to a namesake changed no name. Now it does, or undoing it would bring the name back.
    """
    seatings = []
    for edit in game.edits.order_by("-number"):
        with suppress(ValueError):
            change = edit.change
            before, after = change.details.pop("players", (names, names))
            old, new = erased.relabelled(before, edit.players_before), erased.relabelled(after, edit.players_after)
            if old != new:
                change.details["players"] = old, new
            edit.data, names = pack(engine.dump(change)), before
            edit.save(update_fields=["data"])
            seatings.append((before, edit.players_before))
    return seatings


def _masked_change(change: dict[str, Any], mask: Mask) -> dict[str, Any]:
    details = change["details"]
    details.pop("metadata", None)
    for name in details.keys() & {"title", "external_id"}:
        details[name] = [text and mask.text(text, LONGEST_TITLE) for text in details[name]]
    return change | {"hands": mask.json(change["hands"])}


def _with_digests(data: dict[str, Any], digests: Mapping[int, str]) -> dict[str, Any]:
    """By number, because two revisions that had one digest may now differ."""
    numbers = {"digest": "revision", "new_digest": "new_revision"}
    return data | {name: digests.get(data[number], data[name]) for name, number in numbers.items() if data.get(name)}


def _claim_keys(game: Game, record: engine.Record) -> None:
    """So that the record as it is now is recognised too. A game whose import was undone has no keys, and gets none."""
    if game.keys.exists():
        identity = identify(record, record)
        KnownGames(game.club, [identity]).claim(identity.all_keys, game)


def _rewrite_answers(erased: Erased) -> None:
    """Those that name the player, or one of their games or its disputes. Deleting them would let a retry act twice."""
    disputes = erased.players[0].club.disputes.values_list("public_id", "game__public_id")
    masks = dict.fromkeys(erased.ids, erased.mask) | erased.games
    masks |= {dispute: masks[game] for dispute, game in disputes if game in masks}
    for answer in StoredAnswer.objects.exclude(compressed_body=b"").iterator(100):
        with suppress(DamagedBlob):
            body = unpack(answer.compressed_body)
            ids = _PUBLIC_ID.findall(answer.path + body.decode())
            if mask := next((masks[each] for each in ids if each in masks), None):
                masked = mask.json(msgspec.json.decode(body), erased.ids, erased.digests)
                answer.compressed_body = pack(msgspec.json.encode(masked))
                answer.save(update_fields=["compressed_body"])


def _rewrite_blobs(rows: QuerySet[Any], column: str, change: Callable[[Any], object]) -> None:
    for pk, packed in rows.values_list("pk", column):
        with suppress(DamagedBlob):
            data = change(msgspec.json.decode(unpack(packed or b"")))
            rows.filter(pk=pk).update(**{column: pack(msgspec.json.encode(data, order="sorted"))})


def _mask_columns(rows: QuerySet[Any], mask: Mask, *columns: str) -> None:
    for row in rows.values("pk", *columns):
        if changed := {name: text for name in columns if (text := mask.text(row[name])) != row[name]}:
            rows.filter(pk=row["pk"]).update(**changed)
