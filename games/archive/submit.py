"""Storing a new game: read the record, verify it with no lock held, then write it in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, partial
from hashlib import sha256
from typing import Annotated, Any, NamedTuple

import msgspec
from django.db import transaction
from django.utils import timezone

from games import engine
from games.archive.contents import Content
from games.archive.identity import Identity, ImportKey, KnownGames, identify
from games.archive.meets import find_meet
from games.archive.players import PlayerIds, Roster, ids_of, player_change, seat_names, set_hidden, unnumbered
from games.archive.policy import Policy, seats_of, summarise
from games.clubs.access import Actor
from games.clubs.changes import game_change, lock_club, log_changes
from games.common.limits import record_limits
from games.common.problems import Problem
from games.common.rows import Values, insert_rows, insert_values
from games.models import (
    Change,
    Club,
    Draft,
    Game,
    GameEdit,
    GameEvent,
    GameKey,
    Meet,
    Player,
    Revision,
    Role,
    Seat,
    StoredVerdict,
)
from games.models.blobs import pack

PublicId = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9]+$", max_length=32)]
SeatIds = Annotated[
    list[PublicId | None],
    msgspec.Meta(
        min_length=2,
        max_length=engine.MOST_PLAYERS,
        description="An id for each of the players, or null to go by the name.",
    ),
]
_Names = Annotated[list[str], msgspec.Meta(max_length=engine.MOST_PLAYERS)]
MeetKey = Annotated[str, msgspec.Meta(min_length=1, description="The id or name of one of the club's meets.")]


class Submission(NamedTuple):
    record: engine.Record
    player_ids: PlayerIds | None
    meet: str | None = None


@dataclass(frozen=True, slots=True)
class Judged:
    """A record with every rule written out, and its verdict, in the forms that are stored."""

    record: engine.Record
    canonical: bytes
    digest: str
    data: bytes
    verdict: engine.Verdict
    verdict_data: bytes


@dataclass(frozen=True, slots=True)
class Prepared:
    """A submission that is ready to store."""

    sent: engine.Record
    player_ids: PlayerIds | None
    import_key: ImportKey | None
    policy: Policy
    arrived_at: datetime
    judged: Judged
    identity: Identity
    meet: str | None
    request_key: str

    @property
    def record(self) -> engine.Record:
        return self.judged.record

    @property
    def verdict(self) -> engine.Verdict:
        return self.judged.verdict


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
    """The rows of a batch of new games, so that each table takes one INSERT."""

    games: list[Game] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    revisions: list[Revision] = field(default_factory=list)
    verdicts: list[StoredVerdict] = field(default_factory=list)
    seats: list[Values] = field(default_factory=list)
    edits: list[GameEdit] = field(default_factory=list)
    events: list[GameEvent] = field(default_factory=list)
    keys: list[Values] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    now: datetime = field(default_factory=timezone.now)

    def save(self, club: Club, *, reserved: int = 0) -> None:
        """Parents go before their children, which need their primary keys."""
        for rows in (self.games, self.drafts, self.revisions, self.verdicts, self.edits, self.events):
            insert_rows(rows)
        insert_values(Seat, self.seats)
        insert_values(GameKey, self.keys)
        log_changes(club, self.changes, reserved=reserved)


def submit(
    club: Club,
    record: engine.Record,
    actor: Actor,
    *,
    player_ids: PlayerIds | None = None,
    meet: str | None = None,
    request_key: str = "",
) -> Stored:
    """Verify and store a record, or find the game that it already is. With no hands or totals, it opens a game."""
    entry = prepare(record, Policy.of(club), player_ids=player_ids, meet=meet, request_key=request_key)
    return submit_prepared(club, entry, actor)


def prepare(
    record: engine.Record,
    policy: Policy,
    *,
    player_ids: PlayerIds | None = None,
    meet: str | None = None,
    import_key: ImportKey | None = None,
    request_key: str = "",
) -> Prepared:
    """Do the work that needs no database, before the club is locked. Either key tells a twin from a retry."""
    arrived_at = timezone.now()
    judged = judge(policy.fill_rules(record, arrived_at))
    identity = identify(record, judged.record, import_key, request_key)
    return Prepared(record, player_ids, import_key, policy, arrived_at, judged, identity, meet, request_key)


def judge(record: engine.Record) -> Judged:
    canonical = engine.canonical_json(record)
    verdict = engine.verify(record)
    verdict_data = pack(engine.dump_verdict(verdict))
    return Judged(record, canonical, sha256(canonical).hexdigest(), pack(canonical), verdict, verdict_data)


def submit_prepared(club: Club, entry: Prepared, actor: Actor, *, sealed: bool = True) -> Stored:
    actor.require(Role.RECORDER)
    [result] = store(club, [entry], actor.name, sealed_by=actor.credential if sealed else "")
    if isinstance(result, Problem):
        raise result
    return result


@transaction.atomic(savepoint=False)
def store(
    club: Club,
    batch: Sequence[Prepared],
    author: str,
    *,
    seen: dict[str, str] | None = None,
    sealed_by: str = Draft.NOBODY,
) -> list[Stored | Problem]:
    """Store a batch in one transaction, in order. A refused entry is returned as its problem and leaves nothing.

    A dry run, which its caller rolls back, gives in `seen` the keys that its earlier batches held.
    """
    lock_club(club, reserve=len(batch))
    if any(entry.policy.version != club.settings_version for entry in batch):
        # The rules or seasons changed between preparing and locking.
        batch = list(map(partial(_prepare_again, Policy.of(club)), batch))
    batch = [_with_labels_read(club, entry) for entry in batch]
    known = KnownGames(club, [entry.identity for entry in batch], seen)
    roster = Roster(club, ((entry.record.players, entry.player_ids) for entry in batch))
    meets = cache(partial(find_meet, club))

    results: list[Stored | Problem] = []
    for entry in batch:
        try:
            # A retry is looked for first, so that it succeeds even if one of its names has become ambiguous.
            if game := known.find(entry.identity):
                known.remember(entry.identity.keys, game)
                results.append(Stored(game, created=False))
                continue
            entry.policy.check_date(entry.record)
            game = _new_game(club, entry, meets(entry.meet) if entry.meet else None)
            players, new_players = roster.seat(entry.record.players, entry.player_ids)
            known.add(entry.identity, game)
            results.append(Stored(game, created=True, new_players=new_players, players=players))
        except Problem as problem:
            results.append(problem)

    # A revision holds its players' primary keys, so they are saved first.
    roster.save()
    rows = NewRows(keys=known.new_keys)
    for entry, result in zip(batch, results, strict=True):
        if isinstance(result, Stored) and result.players:
            rows.changes += [player_change(player, "created", author) for player in result.new_players]
            result.content = _add_rows(rows, result.game, entry, result.players, author, sealed_by)
    rows.save(club, reserved=len(batch))
    # Whoever plays again is listed again.
    seated = [player.main for result in results if isinstance(result, Stored) for player in result.players or ()]
    set_hidden(club, seated, False, author)
    return results


def _prepare_again(policy: Policy, entry: Prepared) -> Prepared:
    engine.check_record(policy.fill_rules(entry.sent, entry.arrived_at))
    return prepare(
        entry.sent,
        policy,
        player_ids=entry.player_ids,
        meet=entry.meet,
        import_key=entry.import_key,
        request_key=entry.request_key,
    )


def _with_labels_read(club: Club, entry: Prepared) -> Prepared:
    """Text from this club numbers a table's namesakes as pages do. It means those players, and may be a stored game."""
    labels = entry.record.players
    bare = list(map(unnumbered, labels))
    names = [name if bare.count(name) > 1 else label for name, label in zip(bare, labels, strict=True)]
    if names == labels or any(entry.player_ids or ()) or not any(ids := ids_of(club, labels)):
        return entry
    sent, stored = (
        msgspec.structs.replace(each, players=seat_names(names, ids)) for each in (entry.sent, entry.record)
    )
    keys = entry.identity.content + identify(sent, stored, entry.import_key).content
    return replace(entry, player_ids=ids, identity=replace(entry.identity, content=keys))


def _new_game(club: Club, entry: Prepared, meet: Meet | None) -> Game:
    state, number = (Game.State.FINISHED, 1) if entry.record.hands or entry.record.totals else (Game.State.OPEN, 0)
    game = Game(club=club, state=state, revision_number=number, created_at=entry.arrived_at, meet=meet)
    summarise(game, entry.record, entry.verdict)
    entry.policy.place(game)
    return game


def _add_rows(
    rows: NewRows, game: Game, entry: Prepared, players: list[Player], author: str, sealed_by: str
) -> Content:
    judged, ids, revision = entry.judged, [player.pk for player in players], None
    shared = {"game": game, "data": judged.data, "player_ids": ids, "author": author}
    if game.state == Game.State.OPEN:
        rows.drafts.append(Draft(**shared, verdict_data=judged.verdict_data, sealed_by=sealed_by))
    else:
        revision = Revision(**shared, number=1, digest=judged.digest, created_at=rows.now)
        written = {"engine": entry.verdict.engine, "author": author, "created_at": rows.now}
        rows.revisions.append(revision)
        rows.verdicts.append(StoredVerdict(revision=revision, data=judged.verdict_data, **written))
    rows.games.append(game)
    rows.seats += seats_of(game, players)
    rows.changes.append(game_change(game, "created" if revision else "opened", author))
    return Content(game, revision, judged.canonical, entry.verdict, ids, sealed_by="" if revision else sealed_by)


def read_submission(data: bytes | Mapping[str, Any], policy: Policy | None = None) -> Submission:
    """A record with `player_ids` and `meet` beside its keys. One with no hands or totals opens a game."""
    limits = record_limits()
    fill_rules = partial(policy.fill_rules, arrived_at=timezone.now()) if policy else None
    read = partial(engine.read_record, limits=limits, fill_rules=fill_rules, may_be_open=True)
    if isinstance(data, bytes) and _is_plain_record(data):
        return Submission(read(data), None)
    body = engine.read_as(data, dict[str, Any], limits)
    player_ids, meet = body.pop("player_ids", None), body.pop("meet", None)
    record = read(with_seat_names(body, player_ids))
    meet = engine.read_as({"meet": meet}, _Placing, limits).meet
    return Submission(record, read_player_ids(player_ids, len(record.players)), meet)


def read_text_submission(data: bytes, policy: Policy) -> engine.Log:
    """Text may leave out the dealer, and who is due to deal depends on the club's rules."""
    fill_rules = partial(policy.fill_rules, arrived_at=timezone.now())
    return engine.read_log(data, record_limits(), fill_rules=fill_rules, may_be_open=True)


def with_seat_names(body: dict[str, Any], player_ids: object) -> dict[str, Any]:
    """A record that is yet to be read, with its namesakes told apart."""
    try:
        names, ids = msgspec.convert((body.get("players"), player_ids), tuple[_Names, SeatIds])
    except msgspec.ValidationError:
        return body  # The readers say what is wrong with either.
    return body | {"players": seat_names(names, ids)}


def read_player_ids(given: object, count: int) -> PlayerIds | None:
    """`player_ids`, which must have an entry for each of the record's `count` players."""
    if given is None:
        return None
    ids: PlayerIds = engine.read_as({"player_ids": given}, _seating_of(count), record_limits()).player_ids
    return ids


def read_unfinished(body: Mapping[str, Any]) -> engine.Record:
    """Also accepts the record of an open game, which may have neither hands nor totals."""
    return engine.read_record(body, record_limits(), may_be_open=True)


class _Placing(msgspec.Struct):
    meet: MeetKey | None = None


class _Outline(msgspec.Struct):
    meet: msgspec.Raw = msgspec.Raw()
    player_ids: msgspec.Raw = msgspec.Raw()


@cache
def _seating_of(count: int) -> Any:
    ids = Annotated[list[PublicId | None], msgspec.Meta(min_length=count, max_length=count)]
    return msgspec.defstruct("Seating", [("player_ids", ids)])


def _is_plain_record(data: bytes) -> bool:
    """Whether it has nothing beside the record's keys, so that the engine can read the bytes directly."""
    try:
        outline = msgspec.json.decode(data, type=_Outline)
    except (ValueError, RecursionError):
        return True  # It is text, or the record's reader says what is wrong with it.
    return not (outline.player_ids or outline.meet)
