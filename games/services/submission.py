"""Taking new games into a club, singly or in batches."""

import logging
from collections.abc import Sequence
from functools import partial
from weakref import WeakValueDictionary

from django.db import InterfaceError, OperationalError, connection, transaction

from games import engine
from games.actors import Actor
from games.models import Club, Game, Player, Role
from games.problems import Problem
from games.services.changes import game_change, lock_club
from games.services.contents import Content
from games.services.gathering import Gathering
from games.services.identity import KnownGames
from games.services.new_rows import NewRows, Stored
from games.services.players import player_change
from games.services.policy import Policy
from games.services.preparation import PlayerIds, Prepared, prepare
from games.services.roster import Roster
from games.services.summaries import seats_of, summarise

logger = logging.getLogger(__name__)

# An entry with its author.
_Signed = tuple[Prepared, str]
_submitting: WeakValueDictionary[int, Gathering[_Signed, Stored | Problem | None]] = WeakValueDictionary()


def submit(club: Club, record: engine.Record, actor: Actor, *, player_ids: PlayerIds | None = None) -> Stored:
    """Verify and store a record, or find the game that it already is. A record with no hands opens a game."""
    return submit_prepared(club, prepare(record, Policy.of(club), player_ids=player_ids), actor)


def submit_prepared(club: Club, entry: Prepared, actor: Actor) -> Stored:
    actor.require(Role.RECORDER)
    # Inside the caller's own transaction, the game must stand or fall with that.
    if not connection.in_atomic_block:
        gathering = _submitting.setdefault(club.pk, Gathering())
        shared = gathering.join((entry, actor.name), partial(_store_shared, club))
        if isinstance(shared, Stored):
            return shared
        # A refusal left nothing, and may be worded in another request's language. Asking alone gets our own.
    [result] = store(club, [entry], actor.name)
    if isinstance(result, Problem):
        raise result
    return result


def store(
    club: Club, batch: Sequence[Prepared], author: str, *, seen: dict[str, str] | None = None
) -> list[Stored | Problem]:
    """Store a batch in one transaction, in order. A refused entry is returned as its problem and leaves nothing.

    A dry run, which its caller rolls back, gives in `seen` the keys that its earlier batches held.
    """
    return _store(club, [(entry, author) for entry in batch], seen)


def _store_shared(club: Club, signed: Sequence[_Signed]) -> Sequence[Stored | Problem | None]:
    """None for all if the transaction was rolled back by what may be the fault of just one."""
    try:
        return _store(club, signed)
    except Exception as error:
        # When the database fails, the commit may have been made, and a game with no keys would be stored twice.
        if len(signed) == 1 or isinstance(error, OperationalError | InterfaceError):
            raise
        logger.warning("%d uploads failed together, and are tried singly: %r", len(signed), error)
        return [None] * len(signed)


@transaction.atomic
def _store(club: Club, signed: Sequence[_Signed], seen: dict[str, str] | None = None) -> list[Stored | Problem]:
    lock_club(club)
    batch = _under_current_settings(club, [entry for entry, _author in signed])
    known = KnownGames(club, (entry.identity for entry in batch), seen)
    roster = Roster(club, ((entry.record.players, entry.player_ids) for entry in batch))
    results = [_admit(club, entry, known, roster) for entry in batch]

    roster.save()
    rows = NewRows(keys=known.new_keys)
    for entry, (_entry, author), result in zip(batch, signed, results, strict=True):
        if isinstance(result, Stored) and result.players:
            rows.changes += [player_change(player, "created", author) for player in result.new_players]
            result.content = _add_rows(rows, result.game, entry, result.players, author)
    rows.save(club)
    return results


def _under_current_settings(club: Club, batch: Sequence[Prepared]) -> Sequence[Prepared]:
    """The rules or seasons can change between preparing and locking. Then, rarely, the work is done again."""
    if all(entry.policy.version == club.settings_version for entry in batch):
        return batch
    policy = Policy.of(club)
    return [prepare(entry.sent, policy, player_ids=entry.player_ids, import_key=entry.import_key) for entry in batch]


def _admit(club: Club, entry: Prepared, known: KnownGames, roster: Roster) -> Stored | Problem:
    try:
        # A repeat is looked for first, so that a retry succeeds even if one of its names has become ambiguous.
        if game := known.find(entry.identity):
            result = Stored(game, created=False)
        else:
            players, new_players = roster.seat(entry.record.players, entry.player_ids)
            result = Stored(_new_game(club, entry), created=True, new_players=new_players, players=players)
    except Problem as problem:
        return problem
    known.remember(entry.identity, result.game)
    return result


def _new_game(club: Club, entry: Prepared) -> Game:
    state, number = (Game.State.FINISHED, 1) if entry.record.hands else (Game.State.OPEN, 0)
    game = Game(club=club, state=state, revision_number=number, created_at=entry.arrived_at)
    summarise(game, entry.record, entry.verdict)
    entry.policy.admit(game)
    return game


def _add_rows(rows: NewRows, game: Game, entry: Prepared, players: list[Player], author: str) -> Content:
    revision = None
    if game.state == Game.State.OPEN:
        rows.drafts.append(entry.judged.draft(game, players, author))
    else:
        revision, verdict = entry.judged.revision(game, players, author)
        rows.revisions.append(revision)
        rows.verdicts.append(verdict)
    rows.games.append(game)
    rows.seats += seats_of(game, players)
    rows.changes.append(game_change(game, "created" if revision else "opened", author))
    return Content(game, revision, entry.judged.canonical, entry.verdict, [player.pk for player in players])
