"""Storing a new game: read it, verify it with no lock held, then write it in one transaction."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from hashlib import sha256
from typing import Annotated, Any, Generic, NamedTuple, TypeVar
from weakref import WeakValueDictionary

import msgspec
from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from games import engine
from games.archive.contents import Content
from games.archive.identity import Identity, KnownGames, identify
from games.archive.players import PlayerIds, Roster, player_change
from games.archive.policy import Policy, seats_of, summarise
from games.clubs.access import Actor
from games.clubs.changes import game_change, lock_club, log_changes
from games.common.limits import record_limits
from games.common.problems import Problem
from games.models import Change, Club, Draft, Game, GameEvent, GameKey, Player, Revision, Role, Seat, Verdict
from games.models.blobs import pack
from games.models.inserts import insert_rows

# Reading what is submitted: a record, and what may stand beside it.


PublicId = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9]+$", max_length=32)]
FourPlayerIds = Annotated[
    list[PublicId | None],
    msgspec.Meta(min_length=4, max_length=4, description="A player's id for each seat, or null to go by the name."),
]


class Submission(NamedTuple):
    record: engine.Record
    player_ids: PlayerIds | None


class _Outline(msgspec.Struct):
    player_ids: msgspec.Raw = msgspec.Raw()
    hands: list[msgspec.Raw] | None = None


class _Seating(msgspec.Struct):
    player_ids: FourPlayerIds | None


def read_submission(data: bytes | Mapping[str, Any]) -> Submission:
    """A record with `player_ids` beside its keys. One with no hands opens a game."""
    limits = record_limits()
    if isinstance(data, bytes) and _is_plain_record(data):
        return Submission(engine.read_record(data, limits), None)
    body = engine.read_as(data, dict[str, Any], limits)
    seating = engine.read_as({"player_ids": body.pop("player_ids", None)}, _Seating, limits)
    return Submission(read_unfinished(body), seating.player_ids)


def read_correction(data: bytes, variant: str) -> engine.Record:
    """A record that names no variant is in its game's, just as the other rules that it leaves out are the game's."""
    limits = record_limits()
    try:
        body = engine.read_as(data, dict[str, Any], limits)
        if isinstance(rules := body.setdefault("rules", {}), dict):
            rules.setdefault("variant", variant)
        return engine.read_record(body, limits)
    except engine.Unreadable as error:
        raise error.under("/record") from None


def read_unfinished(body: Mapping[str, Any]) -> engine.Record:
    """The record of an open game, which alone may have no hands."""
    if body.get("hands", []) != []:
        return engine.read_record(body, record_limits())
    # Every variant allows an exhausted hand, so one stands in while the rest is read.
    record = engine.read_record({**body, "hands": [{"exhausted": True}]}, record_limits())
    return msgspec.structs.replace(record, hands=[])


def _is_plain_record(data: bytes) -> bool:
    """A skim that builds nothing, so that the usual submission is parsed only once."""
    try:
        outline = msgspec.json.decode(data, type=_Outline)
    except (ValueError, RecursionError):
        return True  # The record's reader says what is wrong with it.
    return bool(outline.hands) and not outline.player_ids


# All the work on a record that needs no database, so that it can be done before the club is locked.


@dataclass(frozen=True, slots=True)
class Judged:
    """A record with every rule written out, and its verdict, in the forms that are stored."""

    record: engine.Record
    canonical: bytes
    digest: str
    data: bytes
    verdict: engine.Verdict
    verdict_data: bytes

    def draft(self, game: Game, players: Sequence[Player], author: str) -> Draft:
        ids = [player.pk for player in players]
        return Draft(game=game, data=self.data, verdict_data=self.verdict_data, player_ids=ids, author=author)

    def revision(self, game: Game, players: Sequence[Player], author: str) -> tuple[Revision, Verdict]:
        """Unsaved rows for the game's `revision_number`."""
        revision = Revision(
            game=game,
            number=game.revision_number,
            data=self.data,
            digest=self.digest,
            player_ids=[player.pk for player in players],
            author=author,
        )
        return revision, Verdict(revision=revision, data=self.verdict_data, engine=self.verdict.engine, author=author)


def judge(record: engine.Record) -> Judged:
    canonical = engine.canonical_json(record)
    verdict = engine.verify(record)
    verdict_data = pack(engine.dump_verdict(verdict))
    return Judged(record, canonical, sha256(canonical).hexdigest(), pack(canonical), verdict, verdict_data)


@dataclass(frozen=True, slots=True)
class Prepared:
    """A submission that is ready to store."""

    sent: engine.Record
    player_ids: PlayerIds | None
    import_key: str
    policy: Policy
    arrived_at: datetime
    judged: Judged
    identity: Identity

    @property
    def record(self) -> engine.Record:
        return self.judged.record

    @property
    def verdict(self) -> engine.Verdict:
        return self.judged.verdict

    @property
    def digest(self) -> str:
        return self.judged.digest


def prepare(
    record: engine.Record, policy: Policy, *, player_ids: PlayerIds | None = None, import_key: str = ""
) -> Prepared:
    """`import_key` names the record's place in an imported file, which is all that some records can be known by."""
    arrived_at = timezone.now()
    judged = judge(policy.fill_rules(record, arrived_at))
    identity = identify(record, judged.record, import_key)
    return Prepared(record, player_ids, import_key, policy, arrived_at, judged, identity)


# Group commit: requests that would queue for the same lock are served by one transaction.


Entry = TypeVar("Entry")
Result = TypeVar("Result")


class Gathering(Generic[Entry, Result]):
    """Threads take turns, and each does the work of all who are waiting by then. Nobody waits for company."""

    def __init__(self) -> None:
        # Not held during the work: whoever has been served must not queue behind later turns to hear of it.
        self._state = threading.Condition()
        self._busy = False
        self._waiting: list[tuple[Entry, Future[Result]]] = []

    def join(self, entry: Entry, work: Callable[[Sequence[Entry]], Sequence[Result]]) -> Result:
        """`work` gives a result for each entry, in order. If it raises, so does every call that it was serving."""
        own: Future[Result] = Future()
        with self._state:
            self._waiting.append((entry, own))
            self._state.wait_for(lambda: own.done() or not self._busy)
            if own.done():
                return own.result()
            entries, futures = zip(*self._waiting, strict=True)
            self._busy, self._waiting = True, []
        try:
            served = list(zip(futures, work(entries), strict=True))
        except BaseException as error:
            for future in futures:
                future.set_exception(error)
        else:
            for future, result in served:
                future.set_result(result)
        finally:
            with self._state:
                self._busy = False
                self._state.notify_all()
        return own.result()


# Writing new games with one INSERT a table, however many there are.


@dataclass(slots=True)
class Stored:
    """What became of a record. `content` and `players` are given for a game that was just made from it."""

    game: Game
    created: bool
    new_players: list[Player] = field(default_factory=list)
    content: Content | None = None
    players: list[Player] | None = None


@dataclass(slots=True)
class NewRows:
    games: list[Game] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    revisions: list[Revision] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    seats: list[Seat] = field(default_factory=list)
    events: list[GameEvent] = field(default_factory=list)
    keys: list[GameKey] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    def save(self, club: Club) -> None:
        """In an order that gives each row its parent's key. An empty list costs no query."""
        for rows in (self.games, self.drafts, self.revisions, self.verdicts, self.seats, self.events, self.keys):
            insert_rows(rows)
        log_changes(club, self.changes)


# Taking new games into a club, singly or in batches.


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
