"""A game and its disputes as plain data with no primary keys, for exports and case files."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, cast

import msgspec
from django.db.models import Q

from games import engine
from games.archive.commitments import Commitment, commitments_of
from games.disputes.photos import MAX_PHOTOS, photos_in
from games.models import DisputeEvent, Draft, Game, GameEdit, GameEvent, GameKey, Player, Revision, Verdict
from games.models.blobs import unpack
from games.models.games import State

Time = Annotated[datetime, msgspec.Meta(tz=True)]
GameId = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9]+$", max_length=32)]
SeatIds = Annotated[list[str], msgspec.Meta(min_length=2, max_length=engine.MOST_PLAYERS)]
RankedRules = Annotated[str, msgspec.Meta(pattern=r"^(side_stakes [0-9]{1,5}|[a-z]+ \{[^\x00]*)$")]
Key = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9:]+$", max_length=64)]


class VerdictSnapshot(msgspec.Struct):
    verdict: msgspec.Raw
    accepted: bool
    author: str
    created_at: Time


class RevisionSnapshot(msgspec.Struct):
    number: int
    record: msgspec.Raw
    digest: str
    previous_digest: str
    player_ids: SeatIds
    author: str
    reason: str
    created_at: Time
    verdicts: list[VerdictSnapshot]
    tracking: engine.Tracking | msgspec.UnsetType = msgspec.UNSET


class EditSnapshot(msgspec.Struct):
    """A player who has been deleted since is null."""

    revision_number: Annotated[int, msgspec.Meta(ge=0)]
    action: Annotated[str, msgspec.Meta(pattern=r"^[a-z_]+$", max_length=20)]
    change: engine.RecordChange
    players_before: list[str | None]
    players_after: list[str | None]
    totals_before: list[int]
    totals_after: list[int]
    undoes: Annotated[int, msgspec.Meta(ge=1)] | None
    source: str
    author: str
    reason: str
    created_at: Time


class EventSnapshot(msgspec.Struct):
    kind: GameEvent.Kind
    reason: str
    author: str
    created_at: Time


class DraftSnapshot(msgspec.Struct):
    record: msgspec.Raw
    player_ids: SeatIds
    author: str
    tracking: engine.Tracking | msgspec.UnsetType = msgspec.UNSET
    sealed: bool = True


class GameSnapshot(msgspec.Struct):
    id: GameId
    state: State
    created_at: Time
    ranked_override: bool | None
    keys: list[Key]
    revisions: list[RevisionSnapshot]
    events: list[EventSnapshot]
    draft: DraftSnapshot | None = None
    # Left out by a file that does not have them, for which they are worked out from the revisions.
    edits: list[EditSnapshot] | msgspec.UnsetType = msgspec.UNSET
    ranked_rules: list[RankedRules] | None = None
    # In place of `ranked_rules` in older files: the club's rules that the game was measured against.
    club_rules: str | None = None
    # The games before and after a swap. Each names the other, since either may come first in a file.
    previous: GameId | msgspec.UnsetType = msgspec.UNSET
    next: GameId | msgspec.UnsetType = msgspec.UNSET
    commitments: list[Commitment] | msgspec.UnsetType = msgspec.UNSET


def player_ids_in(snapshot: GameSnapshot) -> set[str]:
    ids = {public_id for revision in snapshot.revisions for public_id in revision.player_ids}
    ids |= {key for edit in snapshot.edits or () for key in (*edit.players_before, *edit.players_after) if key}
    return ids | set(snapshot.draft.player_ids if snapshot.draft else ())


def take_snapshots(games: Iterable[Game], credential: str | None = None) -> list[GameSnapshot]:
    """In the order given, with the same number of queries for any number of games.

    A sealed hand is whole only for the `credential` that sealed it.
    """
    snapshots = {
        game.pk: GameSnapshot(
            game.public_id,
            cast(State, game.state),
            game.created_at,
            game.ranked_override,
            [],
            [],
            [],
            ranked_rules=game.ranked_rules,
            commitments=commitments_of(game) or msgspec.UNSET,
        )
        for game in games
    }
    ids = list(snapshots)
    # Drafts are read first, so that a game that is finished meanwhile is seen twice rather than not at all.
    drafts = list(Draft.objects.filter(game__in=ids))
    revisions = list(Revision.objects.filter(game__in=ids).order_by("number"))
    verdicts = _verdicts_by_revision(ids)
    contents: list[Draft | Revision] = [*drafts, *revisions]
    bound = {player_id for content in contents for player_id in content.player_ids}
    edits = list(GameEdit.objects.filter(game__in=ids).order_by("number"))
    bound |= {player_id for edit in edits for player_id in (*edit.players_before, *edit.players_after)}
    public_ids = dict(Player.objects.filter(pk__in=bound).values_list("pk", "public_id"))

    for draft in drafts:
        player_ids = [public_ids[player_id] for player_id in draft.player_ids]
        record = msgspec.Raw(draft.canonical_for(credential))
        snapshots[draft.game_id].draft = DraftSnapshot(
            record, player_ids, draft.author, _tracking_of(draft), bool(draft.sealed_by)
        )
    for revision in revisions:
        snapshot = snapshots[revision.game_id]
        snapshot.draft, snapshot.state = None, "void" if snapshot.state == "void" else "finished"
        snapshot.revisions.append(
            RevisionSnapshot(
                number=revision.number,
                record=msgspec.Raw(revision.canonical),
                digest=revision.digest,
                previous_digest=revision.previous_digest,
                player_ids=[public_ids[player_id] for player_id in revision.player_ids],
                author=revision.author,
                reason=revision.reason,
                created_at=revision.created_at,
                verdicts=verdicts[revision.pk],
                tracking=_tracking_of(revision),
            )
        )
    for edit in edits:
        fields = {name: getattr(edit, name) for name in EditSnapshot.__struct_fields__}
        fields |= {name: [public_ids.get(key) for key in fields[name]] for name in ("players_before", "players_after")}
        snapshots[edit.game_id].edits = [*(snapshots[edit.game_id].edits or ()), EditSnapshot(**fields)]
    for event in GameEvent.objects.filter(game__in=ids).order_by("pk"):
        kind = GameEvent.Kind(event.kind)
        snapshots[event.game_id].events.append(EventSnapshot(kind, event.reason, event.author, event.created_at))
    for game_id, key in GameKey.objects.filter(game__in=ids).order_by("key").values_list("game_id", "key"):
        snapshots[game_id].keys.append(key)
    swaps = Game.objects.filter(Q(pk__in=ids) | Q(previous__in=ids), previous__isnull=False)
    for earlier, earlier_id, later, later_id in swaps.values_list("previous", "previous__public_id", "pk", "public_id"):
        if earlier in snapshots:
            snapshots[earlier].next = later_id
        if later in snapshots:
            snapshots[later].previous = earlier_id
    return list(snapshots.values())


def _tracking_of(content: Draft | Revision) -> engine.Tracking | msgspec.UnsetType:
    return msgspec.UNSET if content.tracking is None else engine.Tracking.load(content.tracking, 0)


def _verdicts_by_revision(game_ids: list[int]) -> dict[int, list[VerdictSnapshot]]:
    verdicts: defaultdict[int, list[VerdictSnapshot]] = defaultdict(list)
    for row in Verdict.objects.filter(revision__game__in=game_ids).order_by("pk"):
        # A damaged verdict that a referee has replaced must not keep its game out of every export.
        if not row.accepted and not _is_readable(row):
            continue
        verdict = msgspec.Raw(unpack(row.data))
        verdicts[row.revision_id].append(VerdictSnapshot(verdict, row.accepted, row.author, row.created_at))
    return verdicts


def _is_readable(row: Verdict) -> bool:
    try:
        engine.load_verdict(unpack(row.data))
    except ValueError:
        return False
    return True


NULL = msgspec.Raw(b"null")


class PhotoSnapshot(msgspec.Struct):
    data: bytes
    width: int
    height: int


class DisputeEventSnapshot(msgspec.Struct):
    kind: DisputeEvent.Kind
    text: str
    author: str
    created_at: Time
    assessment: msgspec.Raw = NULL
    ruling: msgspec.Raw = NULL
    adjustments: list[str] = []
    # Left out where there are none, so that a case file without photos keeps its digest.
    photos: Annotated[list[PhotoSnapshot], msgspec.Meta(max_length=MAX_PHOTOS)] | msgspec.UnsetType = msgspec.UNSET


class DisputeSnapshot(msgspec.Struct):
    """Its state is not written down, since the events decide it."""

    id: str
    events: Annotated[list[DisputeEventSnapshot], msgspec.Meta(min_length=1)]


def take_dispute_snapshots(games: Iterable[Game]) -> dict[int, list[DisputeSnapshot]]:
    """By each game's primary key, oldest first, with the same number of queries for any number of games."""
    found: dict[int, dict[str, DisputeSnapshot]] = {game.pk: {} for game in games}
    events = DisputeEvent.objects.filter(dispute__game__in=list(found)).select_related("dispute")
    for event in events.prefetch_related("adjustments", "photos").order_by("dispute_id", "pk"):
        public_id = event.dispute.public_id
        snapshot = found[event.dispute.game_id].setdefault(public_id, DisputeSnapshot(public_id, []))
        snapshot.events.append(_snapshot_of(event))
    return {game_id: list(disputes.values()) for game_id, disputes in found.items()}


def _snapshot_of(event: DisputeEvent) -> DisputeEventSnapshot:
    data = msgspec.Raw(unpack(event.data)) if event.data else NULL
    return DisputeEventSnapshot(
        kind=DisputeEvent.Kind(event.kind),
        text=event.text,
        author=event.author,
        created_at=event.created_at,
        assessment=data if event.kind != DisputeEvent.Kind.RULED else NULL,
        ruling=data if event.kind == DisputeEvent.Kind.RULED else NULL,
        adjustments=sorted(adjustment.public_id for adjustment in event.adjustments.all()),
        photos=[PhotoSnapshot(*photo) for photo in photos_in(event)] or msgspec.UNSET,
    )
