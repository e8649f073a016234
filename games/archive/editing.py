"""The steps that every change to a stored game shares. Call them inside a transaction."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.archive.adjustments import follow_games
from games.archive.contents import Content, content_of
from games.archive.identity import claim_identity, identify
from games.archive.players import PlayerIds, Roster, name_key, player_change
from games.archive.policy import Policy, seats_of, summarise
from games.archive.submit import Judged, read_player_ids
from games.clubs.changes import lock_club, log_change, log_changes, log_game_change
from games.common.problems import Conflict, PreconditionFailed
from games.models import Change, Club, Game, Player, Seat


def lock_game(game: Game, version: int | None = None) -> None:
    """Take the club's lock and read the game again. `version` is the one that the caller last saw."""
    club = game.club
    lock_club(club)
    game.refresh_from_db()
    game.club = club
    if version is not None and version != game.version:
        detail = _("Someone else has changed this game. Reload it and look before you try again.")
        raise PreconditionFailed("game_changed", detail, etag=game.etag, headers={"ETag": game.etag})


def require_state(game: Game, state: Game.State) -> None:
    if game.state == state:
        return
    if game.state == Game.State.OPEN:
        raise Conflict("game_open", _("This game is still open. Fix its hands on the score sheet, or finish it first."))
    if game.state == Game.State.VOID:
        raise Conflict("game_void", _("This game is void. A referee must restore it first."))
    raise Conflict("game_finished", _("This game is finished. Only a referee's correction can change it."))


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


def add_revision(
    game: Game,
    judged: Judged,
    players: Sequence[Player],
    author: str,
    *,
    sent: engine.Record,
    previous_digest: str = "",
    reason: str = "",
) -> Content:
    claim_identity(game, identify(sent, judged.record))
    game.revision_number += 1
    revision, verdict = judged.revision(game, players, author)
    revision.previous_digest, revision.reason = previous_digest, reason
    revision.save()
    verdict.save()
    return Content(game, revision, judged.canonical, judged.verdict, revision.player_ids)


def derive(content: Content) -> None:
    """Work out the game's summary, place and seats from its current content. `save_game` stores the first two."""
    game = content.game
    summarise(game, content.record, content.verdict)
    Policy.of(game.club).place(game)
    Seat.objects.filter(game=game).delete()
    Seat.objects.bulk_create(seats_of(game, content.players))
    follow_games([game])


def save_game(game: Game, action: str, author: str) -> None:
    game.version += 1
    game.save()
    log_game_change(game, action, author)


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
