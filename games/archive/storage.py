"""The steps that every write to a stored game shares. Call them inside a transaction.

A hand in progress is kept whole in `Draft.live_data`, where a move is added without reading the other hands. Of a
sealed game, everything else that is stored has only what an onlooker sees. So a reader learns no concealed tile unless
it asks `content_of` on behalf of whoever sealed the game.
"""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.adjustments import follow_games
from games.archive.commitments import follow_walls
from games.archive.contents import Content, content_of
from games.archive.identity import claim_identity, identify
from games.archive.players import PlayerIds, Roster, name_key, player_change
from games.archive.policy import Policy, seats_of, summarise
from games.archive.submit import read_player_ids
from games.clubs.changes import game_change, lock_club, log_change, log_changes
from games.common.limits import record_limits
from games.common.problems import Conflict, Forbidden, PreconditionFailed, TooLarge
from games.common.rows import insert_values
from games.models import Change, Club, Draft, Game, Player, Revision, Seat
from games.models.blobs import pack
from games.models.revisions import LiveHand


def lock_game(game: Game, version: int | None = None, *, to_write: bool = True) -> None:
    """Take the club's lock, if `to_write`, and read the game again. `version` is the one that the caller last saw.

    The game's row is locked too, since a routine move takes only that lock.
    """
    if to_write:
        lock_club(game.club)
    game.reload(locking=to_write)
    require_version(game, version)


def require_version(game: Game, version: int | None) -> None:
    if version is not None and version != game.version:
        raise game_changed(game)


def game_changed(game: Game) -> PreconditionFailed:
    detail = _("Someone else has changed this game. Reload it and look before you try again.")
    etag = game.etag
    return PreconditionFailed("game_changed", detail, etag=etag, headers={"ETag": etag})


def require_state(game: Game, state: Game.State) -> None:
    if game.state == state:
        return
    if game.state == Game.State.OPEN:
        raise Conflict("game_open", _("This game is still open. Fix its hands on the score sheet, or finish it first."))
    if game.state == Game.State.VOID:
        raise Conflict("game_void", _("This game is void. A referee must restore it first."))
    raise Conflict("game_finished", _("This game is finished. Only a referee's correction can change it."))


def require_whole(content: Content) -> None:
    """A change that was made from an onlooker's view would lose the tiles, or could be used to find them out."""
    if content.is_concealed:
        raise game_sealed()


def game_sealed() -> Forbidden:
    detail = _("This game is sealed. Until the hand in progress ends, only whoever opened the game can change it.")
    return Forbidden("game_sealed", detail)


def check_size(record_bytes: int) -> None:
    if record_bytes > (limit := record_limits().record_bytes):
        detail = _("The limit is %(limit)d bytes a record. Finish this game and open another.") % {"limit": limit}
        raise TooLarge("too_large", detail, limit=limit)


def seat_again(
    before: Content, names: Sequence[str], player_ids: PlayerIds | None, author: str
) -> tuple[list[Player], list[Player]]:
    """The players for a game's new names, and those of them who had to be created.

    A name that the game already has is not looked up again, since it may mean someone else by now.
    """
    seated = list(zip(before.record.players, before.players, strict=True))
    exact = {name: player.public_id for name, player in seated}
    alike = {name_key(name): player.public_id for name, player in seated}
    given = read_player_ids(player_ids, len(names)) or [None] * len(names)
    ids = [chosen or exact.get(name) or alike.get(name_key(name)) for name, chosen in zip(names, given, strict=True)]
    roster = Roster(before.game.club, [(names, ids)])
    players, new_players = roster.seat(names, ids)
    roster.save()
    log_changes(before.game.club, [player_change(player, "created", author) for player in new_players])
    return players, new_players


def add_revision(content: Content, author: str, *, previous_digest: str = "", reason: str = "") -> Content:
    game, verdict = content.game, content.verdict
    claim_identity(game, identify(content.record, content.record))
    follow_walls(content, is_live=False)
    game.revision_number += 1
    revision = Revision.objects.create(
        game=game,
        number=game.revision_number,
        data=pack(content.canonical),
        digest=sha256(content.canonical).hexdigest(),
        previous_digest=previous_digest,
        tracking=content.stored_tracking,
        player_ids=content.player_ids,
        author=author,
        reason=reason,
    )
    revision.verdicts.create(data=pack(engine.dump_verdict(verdict)), engine=verdict.engine, author=author)
    return replace(content, revision=revision, sealed_by="")


def write_draft(content: Content) -> None:
    columns = draft_columns(content)
    follow_walls(content, is_live=columns["live_data"] is not None)
    Draft.objects.filter(game=content.game).update(**columns)


def draft_columns(content: Content) -> dict[str, Any]:
    require_whole(content)
    live, canonical, verdict = _live_hand(content), content.canonical, content.verdict
    if live and content.sealed_by:
        hands = [*content.record.hands[:-1], engine.onlooker_log(live.log)]
        seen = msgspec.structs.replace(content.record, hands=hands)
        canonical, verdict = engine.canonical_json(seen), engine.verify(seen)
    return {
        "data": pack(canonical),
        "verdict_data": pack(engine.dump_verdict(verdict)),
        "live_data": live and live.pack(),
        "tracking": content.stored_tracking,
        "player_ids": content.player_ids,
        "sealed_by": content.sealed_by,
    }


def live_hand_id(content: Content) -> int | None:
    return content.hand_ids[-1] if _live_hand(content) else None


def _live_hand(content: Content) -> LiveHand | None:
    """The last hand, if it is still being played."""
    live = last_hand(content)
    return live if live and engine.is_in_progress(live.log.hand, engine.position(live.log, look_ahead=False)) else None


def last_hand(content: Content) -> LiveHand | None:
    """With what is needed to replay it alone, if it has a move log."""
    record = content.record
    if not record.hands or (hand := record.hands[-1]).moves is None:
        return None
    dealer, streak = engine.deal_due(record, len(record.hands) - 1)
    log = engine.PositionRequest(hand=hand, rules=record.rules, dealer=dealer, streak=streak, seats=record.seating.size)
    return LiveHand(log, content.verdict.hands[-1], len(content.canonical) - len(engine.dump(hand)), content.reader)


def derive(content: Content) -> None:
    """Work out the game's summary, place and seats from its current content. `save_game` stores the first two."""
    game = content.game
    summarise(game, content.record, content.verdict)
    Policy.of(game.club).place(game)
    Seat.objects.filter(game=game).delete()
    insert_values(Seat, seats_of(game, content.players))
    follow_games([game])


def save_game(game: Game, action: str, author: str) -> None:
    game.advance()
    game.save()
    log_changes(game.club, [game_change(game, action, author)])


def reindex_club(club: Club, author: str) -> int:
    """Derive every game's columns again, each in its own transaction. Returns the number of games."""
    ids = list(club.games.order_by("pk").values_list("pk", flat=True))
    for game_id in ids:
        game = Game(pk=game_id, club=club)
        with transaction.atomic():
            lock_game(game)
            derive(content_of(game))
            game.save()
    with transaction.atomic():
        log_change(club, Change.Kind.CLUB, "reindexed", author=author)
    return len(ids)
