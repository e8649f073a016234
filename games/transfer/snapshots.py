"""A game and its disputes as plain data with no primary keys, for exports and case files."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from typing import Annotated, Any, cast

from django.db.models import Q
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from games import engine
from games.archive.commitments import Commitment, commitments_of
from games.archive.submit import PublicId
from games.common.structs import from_row
from games.disputes.photos import MAX_PHOTOS, photos_in
from games.models import DisputeEvent, Draft, Game, GameEdit, GameEvent, GameKey, Player, Revision, StoredVerdict
from games.models.blobs import unpack
from games.models.games import State
from games.models.revisions import SideEffects

Time = Annotated[datetime, Meta(tz=True)]
SeatIds = Annotated[list[str], Meta(min_length=2, max_length=engine.MOST_PLAYERS)]
# Hands can add up to more than a record may state.
Totals = list[Annotated[int, Meta(ge=-(2**53), le=2**53)]]
RankedRules = Annotated[str, Meta(pattern=r"^(side_stakes [0-9]{1,5}|[a-z]+ \{[^\x00]*)$")]
Key = Annotated[str, Meta(pattern=r"^[a-z0-9:]+$", max_length=64)]
NULL = Raw(b"null")


class VerdictSnapshot(Struct):
    verdict: Raw
    accepted: bool
    author: str
    created_at: Time


class RevisionSnapshot(Struct):
    number: int
    record: Raw
    digest: str
    previous_digest: str
    player_ids: SeatIds
    author: str
    reason: str
    created_at: Time
    verdicts: list[VerdictSnapshot]
    tracking: engine.Tracking | UnsetType = UNSET


class EditSnapshot(Struct):
    """A player who has been deleted since is null."""

    revision_number: Annotated[int, Meta(ge=0)]
    action: Annotated[str, Meta(pattern=r"^[a-z_]+$", max_length=20)]
    change: engine.RecordChange
    players_before: list[str | None]
    players_after: list[str | None]
    totals_before: Totals
    totals_after: Totals
    undoes: Annotated[int, Meta(ge=1)] | None
    source: str
    author: str
    reason: str
    created_at: Time
    side_effects: SideEffects | UnsetType = UNSET


class EventSnapshot(Struct):
    kind: GameEvent.Kind
    reason: str
    author: str
    created_at: Time


class DraftSnapshot(Struct):
    record: Raw
    player_ids: SeatIds
    author: str
    tracking: engine.Tracking | UnsetType = UNSET
    sealed: bool = True


class GameSnapshot(Struct):
    id: PublicId
    state: State
    created_at: Time
    ranked_override: bool | None
    keys: list[Key]
    revisions: list[RevisionSnapshot]
    events: list[EventSnapshot]
    draft: DraftSnapshot | None = None
    # Left out by a file that does not have them, for which they are worked out from the revisions.
    edits: list[EditSnapshot] | UnsetType = UNSET
    ranked_rules: list[RankedRules] | None = None
    # In place of `ranked_rules` in older files: the club's rules that the game was measured against.
    club_rules: str | None = None
    # The games before and after a swap. Each names the other, since either may come first in a file.
    previous: PublicId | UnsetType = UNSET
    next: PublicId | UnsetType = UNSET
    commitments: list[Commitment] | UnsetType = UNSET


def player_ids_in(snapshot: GameSnapshot) -> set[str]:
    ids = {public_id for revision in snapshot.revisions for public_id in revision.player_ids}
    ids |= {key for edit in snapshot.edits or () for key in (*edit.players_before, *edit.players_after) if key}
    return ids | set(snapshot.draft.player_ids if snapshot.draft else ())


class PhotoSnapshot(Struct):
    data: bytes
    width: int
    height: int


class DisputeEventSnapshot(Struct):
    kind: DisputeEvent.Kind
    text: str
    author: str
    created_at: Time
    assessment: Raw = NULL
    ruling: Raw = NULL
    adjustments: list[str] = []
    # Left out where there are none, so that a case file without photos keeps its digest.
    photos: Annotated[list[PhotoSnapshot], Meta(max_length=MAX_PHOTOS)] | UnsetType = UNSET


class DisputeSnapshot(Struct):
    """Its state is not written down, since the events decide it."""

    id: str
    events: Annotated[list[DisputeEventSnapshot], Meta(min_length=1)]


def take_snapshots(games: Iterable[Game], credential: str | None = None) -> list[GameSnapshot]:
    """In the order given, with the same number of queries for any number of games. Call it in a snapshot transaction.

    A sealed hand is whole only for the `credential` that sealed it.
    """
    snapshots = {game.pk: _bare_snapshot(game) for game in games}
    ids = list(snapshots)
    drafts = Draft.objects.filter(game__in=ids)
    revisions = Revision.objects.filter(game__in=ids).order_by("number")
    edits = GameEdit.objects.filter(game__in=ids).order_by("number")
    seatings = [row.player_ids for rows in (drafts, revisions) for row in rows]
    seatings += [edit.players_before + edit.players_after for edit in edits]
    public_ids = dict(Player.objects.filter(pk__in=set().union(*seatings)).values_list("pk", "public_id"))

    def seating_of(row: Draft | Revision) -> dict[str, Any]:
        tracking = UNSET if row.tracking is None else engine.Tracking.load(row.tracking, 0)
        return {"player_ids": [public_ids[key] for key in row.player_ids], "tracking": tracking}

    for draft in drafts:
        record, sealed = Raw(draft.canonical_for(credential)), bool(draft.sealed_by)
        snapshots[draft.game_id].draft = DraftSnapshot(record, author=draft.author, sealed=sealed, **seating_of(draft))
    verdicts = _verdicts_by_revision(ids)
    for revision in revisions:
        own = {"record": Raw(revision.canonical), "verdicts": verdicts[revision.pk], **seating_of(revision)}
        snapshots[revision.game_id].revisions.append(from_row(RevisionSnapshot, revision, **own))
    for edit in edits:
        before, after = (list(map(public_ids.get, side)) for side in (edit.players_before, edit.players_after))
        side_effects = edit.side_effects or UNSET
        taken = from_row(EditSnapshot, edit, players_before=before, players_after=after, side_effects=side_effects)
        snapshots[edit.game_id].edits = [*(snapshots[edit.game_id].edits or ()), taken]
    for event in GameEvent.objects.filter(game__in=ids).order_by("pk"):
        snapshots[event.game_id].events.append(from_row(EventSnapshot, event))
    for game_id, key in GameKey.objects.filter(game__in=ids).order_by("key").values_list("game_id", "key"):
        snapshots[game_id].keys.append(key)
    swaps = Game.objects.filter(Q(pk__in=ids) | Q(previous__in=ids), previous__isnull=False)
    for earlier, earlier_id, later, later_id in swaps.values_list("previous", "previous__public_id", "pk", "public_id"):
        if earlier in snapshots:
            snapshots[earlier].next = later_id
        if later in snapshots:
            snapshots[later].previous = earlier_id
    return list(snapshots.values())


def _bare_snapshot(game: Game) -> GameSnapshot:
    own = game.public_id, cast(State, game.state), game.created_at, game.ranked_override
    return GameSnapshot(*own, [], [], [], ranked_rules=game.ranked_rules, commitments=commitments_of(game) or UNSET)


def _verdicts_by_revision(game_ids: list[int]) -> dict[int, list[VerdictSnapshot]]:
    verdicts: defaultdict[int, list[VerdictSnapshot]] = defaultdict(list)
    for row in StoredVerdict.objects.filter(revision__game__in=game_ids).order_by("pk"):
        # A damaged verdict that a referee has replaced must not keep its game out of every export.
        if row.accepted or _is_readable(row):
            verdicts[row.revision_id].append(from_row(VerdictSnapshot, row, verdict=Raw(unpack(row.data))))
    return verdicts


def _is_readable(row: StoredVerdict) -> bool:
    try:
        engine.load_verdict(unpack(row.data))
    except ValueError:
        return False
    return True


def take_dispute_snapshots(games: Iterable[Game]) -> dict[int, list[DisputeSnapshot]]:
    """By each game's primary key, oldest first, with the same number of queries for any number of games."""
    found: dict[int, list[DisputeSnapshot]] = {game.pk: [] for game in games}
    events = DisputeEvent.objects.filter(dispute__game__in=list(found)).select_related("dispute")
    events = events.prefetch_related("adjustments", "photos").order_by("dispute_id", "pk")
    for dispute, own in groupby(events, lambda event: event.dispute):
        found[dispute.game_id].append(DisputeSnapshot(dispute.public_id, list(map(_event_snapshot, own))))
    return found


def _event_snapshot(event: DisputeEvent) -> DisputeEventSnapshot:
    data, is_ruling = Raw(unpack(event.data)) if event.data else NULL, event.kind == DisputeEvent.Kind.RULED
    return from_row(
        DisputeEventSnapshot,
        event,
        assessment=NULL if is_ruling else data,
        ruling=data if is_ruling else NULL,
        adjustments=sorted(adjustment.public_id for adjustment in event.adjustments.all()),
        photos=[PhotoSnapshot(*photo) for photo in photos_in(event)] or UNSET,
    )
