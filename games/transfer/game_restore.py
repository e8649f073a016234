"""Restoring a game from an envelope with its history, adjustments and disputes: all of it, or none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _
from msgspec import UnsetType

from games import engine
from games.archive.adjustments import follow_games, restore_adjustments, tie_to_game
from games.archive.contents import Content
from games.archive.identity import ORIGIN, Identity, KnownGames, external_key, identify
from games.archive.old_revisions import trace, trace_side_effects
from games.archive.players import check_different
from games.archive.policy import Policy, seats_of, summarise
from games.archive.storage import draft_columns
from games.archive.submit import Judged, NewRows, Stored, judge
from games.clubs.changes import game_change, lock_club, log_change
from games.common.problems import BadRequest, Problem
from games.common.structs import to_row
from games.disputes.history import advance, event_for
from games.disputes.photos import attach_photos
from games.erasure.erase import erase_again
from games.models import (
    Adjustment,
    Change,
    Club,
    Dispute,
    DisputeEvent,
    Draft,
    Game,
    GameEdit,
    GameEvent,
    Player,
    Revision,
    StoredVerdict,
)
from games.models.blobs import pack
from games.models.revisions import SideEffects
from games.transfer import checks
from games.transfer.checks import CheckedDispute, CheckedRevision
from games.transfer.club_restore import restore_meet
from games.transfer.envelope import AdjustmentLine, GameLine
from games.transfer.export import WITHHELD
from games.transfer.outcomes import Outcome
from games.transfer.snapshots import EditSnapshot, player_ids_in


@dataclass(frozen=True, slots=True)
class ReadyGame:
    line: GameLine
    revisions: list[CheckedRevision]
    # The current engine's verdict on each revision, which counts in place of the file's.
    replayed: list[engine.Verdict]
    draft: Judged | None
    record: engine.Record
    identity: Identity
    disputes: list[CheckedDispute]

    @property
    def withheld(self) -> Identity:
        """A visitor's copy lists no keys. They are worked out again, for retries and searches by external id."""
        game = self.line.game
        is_redacted = (game.draft or game.revisions[0]).author == WITHHELD and not game.keys
        return identify(self.record, self.record) if is_redacted and game.state != "void" else Identity()

    @property
    def overruled(self) -> bool:
        pairs = zip(self.revisions, self.replayed, strict=True)
        return not all(engine.same_outcome(revision.accepted, verdict) for revision, verdict in pairs)


def make_ready(line: GameLine) -> ReadyGame:
    """The slow part, which needs no database and so is done before the club is locked."""
    snapshot = line.game
    revisions, draft = checks.check_snapshot(snapshot), None
    if snapshot.draft:
        so_far = checks.read_stored_record(snapshot.draft.record, "/draft/record", may_be_open=True)
        draft = judge(engine.with_rules(so_far))
        checks.check_tracking(snapshot.draft.tracking, draft.record, "/draft/tracking")
        checks.check_commitments(snapshot, draft.record)
    record = draft.record if draft else revisions[-1].record
    checks.check_edits(snapshot, [revision.record for revision in revisions] or [record])
    checks.check_club_rules(snapshot.club_rules or "{}", record.variant)
    replayed = [engine.verify(revision.record) for revision in revisions]
    # A club holds each key once, so the keys that a file lists never join two of its games, as content could.
    external = external_key(record.external_id or "")
    others = sorted(set(snapshot.keys) - {external}, key=lambda key: (not key.startswith(ORIGIN), key))
    identity = Identity((ORIGIN + snapshot.id, *others), external if external in snapshot.keys else None)
    return ReadyGame(line, revisions, replayed, draft, record, identity, checks.check_line_disputes(line, revisions))


@transaction.atomic
def restore_lines(club: Club, batch: Sequence[ReadyGame], players: Mapping[str, Player], author: str) -> list[Outcome]:
    """`players` gives this club's player for each id in the file. A game that the club has is left as it is."""
    lock_club(club)
    named = {key for ready in batch for key in player_ids_in(ready.line.game)}
    named |= {each.player_id for ready in batch for each in ready.line.adjustments}
    # Read again under the lock, since a merge decides whom a seat counts for.
    fresh = club.players.select_related("erasure").in_bulk([players[key].pk for key in named & players.keys()])
    players = {key: fresh[players[key].pk] for key in named & players.keys() if players[key].pk in fresh}

    results: list[Stored | Problem] = []
    for has_more, group in groupby(batch, lambda ready: bool(ready.line.adjustments or ready.disputes)):
        if has_more:
            results += [_restore_alone(club, ready, players, author) for ready in group]
        else:
            results += _restore_games(club, list(group), players, author)
    for ready, result in zip(batch, results, strict=True):
        if isinstance(result, Stored) and result.created:
            for player in (players[key] for key in player_ids_in(ready.line.game) if players[key].is_erased):
                erase_again(result.game, player, author)
    return list(_outcomes(batch, results))


def _restore_alone(club: Club, ready: ReadyGame, players: Mapping[str, Player], author: str) -> Stored | Problem:
    try:
        with transaction.atomic():
            [result] = _restore_games(club, [ready], players, author)
            if isinstance(result, Stored) and result.created:
                rows = {each.id: _adjustment_row(club, each, players, result.game) for each in ready.line.adjustments}
                restore_adjustments(club, list(rows.values()), author)
                follow_games([result.game])  # This club's time zone may give the game another day.
                _restore_side_effects(result.game, ready.line.game.edits or (), rows)
                for dispute in ready.disputes:
                    _restore_dispute(result.game, dispute, author, rows)
                for event in DisputeEvent.objects.filter(dispute__game=result.game, kind=DisputeEvent.Kind.RULED):
                    trace_side_effects(event)
    except Problem as problem:
        return problem
    return result


def _restore_games(
    club: Club, entries: Sequence[ReadyGame], players: Mapping[str, Player], author: str
) -> list[Stored | Problem]:
    policy = Policy.current(club)
    known = KnownGames(club, [each for entry in entries for each in (entry.identity, entry.withheld)])
    rows = NewRows(keys=known.new_keys)
    results: list[Stored | Problem] = []
    for entry in entries:
        try:
            results.append(_restore(entry, policy, players, known, rows, author))
        except Problem as problem:
            results.append(problem)
    rows.changes = [game_change(game, "imported", author) for game in rows.games]
    rows.save(club)
    for entry, result in zip(entries, results, strict=True):
        if isinstance(result, Stored) and result.created:
            _link_swap(club, entry.line.game.previous, entry.line.game.id)
            _link_swap(club, entry.line.game.id, entry.line.game.next)
    return results


def _link_swap(club: Club, earlier_id: str | UnsetType, later_id: str | UnsetType) -> None:
    """Once both games have arrived. Only a later game can follow, so no file can make a ring of them."""
    if earlier_id and later_id:
        earlier, later = (
            Game.objects.filter(keys__club=club, keys__key=ORIGIN + key) for key in (earlier_id, later_id)
        )
        if game := earlier.filter(next_games=None).first():
            later.filter(previous=None, created_at__gt=game.created_at).update(previous=game)


def _restore(
    entry: ReadyGame, policy: Policy, players: Mapping[str, Player], known: KnownGames, rows: NewRows, author: str
) -> Stored:
    if existing := known.find(entry.identity):
        return Stored(existing, created=False)
    snapshot = entry.line.game
    if not player_ids_in(snapshot) <= players.keys():
        raise BadRequest("unknown_player", _("This game names a player who is not in the file."))
    seated = [players[public_id] for public_id in (snapshot.draft or snapshot.revisions[-1]).player_ids]
    check_different(entry.record.players, seated)

    game = Game(
        club=known.club,
        state=snapshot.state,
        revision_number=len(entry.revisions),
        created_at=snapshot.created_at,
        ranked_override=snapshot.ranked_override,
        # The salt of a hand in play stays with the server that made it.
        commitments=engine.to_builtins([each for each in snapshot.commitments or () if each.is_settled]),
        meet=restore_meet(known.club, entry.line.meet, author) if entry.line.meet else None,
    )
    summarise(game, entry.record, entry.draft.verdict if entry.draft else entry.replayed[-1])
    stated = snapshot.ranked_rules
    game.ranked_rules = [policy.standard_for(game, snapshot.club_rules)] if stated is None else stated
    policy.place(game)
    known.remember(entry.identity.keys + entry.withheld.keys, game)
    rows.games.append(game)
    rows.seats += seats_of(game, seated)
    rows.events += [to_row(GameEvent, event, game=game) for event in snapshot.events]
    if entry.draft and snapshot.draft:
        content = Content(
            game,
            None,
            entry.draft.canonical,
            entry.draft.verdict,
            [player.pk for player in seated],
            sealed_by=Draft.NOBODY if snapshot.draft.sealed else "",
            stored_tracking=engine.to_builtins(snapshot.draft.tracking or None),
        )
        rows.drafts.append(Draft(game=game, author=snapshot.draft.author, **draft_columns(content)))
    revisions = [_revision(game, checked, players) for checked in entry.revisions]
    for revision, checked, replayed in zip(revisions, entry.revisions, entry.replayed, strict=True):
        rows.verdicts += _verdicts(revision, checked, replayed, author)
    rows.revisions += revisions
    if snapshot.edits:
        rows.edits += [_edit(game, number, edit, players) for number, edit in enumerate(snapshot.edits, 1)]
    elif len(revisions) > 1:
        totals = [verdict.totals for verdict in entry.replayed]
        rows.edits += [GameEdit(game=game, **fields) for fields in trace(revisions, totals)]
    return Stored(game, created=True)


def _edit(game: Game, number: int, edit: EditSnapshot, players: Mapping[str, Player]) -> GameEdit:
    # No player has the key 0, just as none has a deleted player's.
    seatings = edit.players_before, edit.players_after
    before, after = ([players[key].pk if key else 0 for key in seating] for seating in seatings)
    data = pack(engine.dump(edit.change))
    return to_row(GameEdit, edit, game=game, number=number, data=data, players_before=before, players_after=after)


def _revision(game: Game, checked: CheckedRevision, players: Mapping[str, Player]) -> Revision:
    saved = checked.snapshot
    tracking, ids = engine.to_builtins(saved.tracking or None), [players[key].pk for key in saved.player_ids]
    return to_row(Revision, saved, game=game, data=pack(checked.canonical), tracking=tracking, player_ids=ids)


def _verdicts(
    revision: Revision, checked: CheckedRevision, replayed: engine.Verdict, author: str
) -> list[StoredVerdict]:
    """The file's verdicts are history. One stays accepted only if it is the replayed one in every byte."""
    current, rows = engine.dump_verdict(replayed), []
    for saved, verdict in zip(checked.snapshot.verdicts, checked.verdicts, strict=True):
        data = engine.dump_verdict(verdict)
        row = to_row(StoredVerdict, saved, revision=revision, data=pack(data), engine=verdict.engine)
        row.accepted &= data == current
        rows.append(row)
    if not any(row.accepted for row in rows):
        rows.append(StoredVerdict(revision=revision, data=pack(current), engine=replayed.engine, author=author))
    return rows


def _restore_side_effects(game: Game, edits: Sequence[EditSnapshot], adjustments: Mapping[str, Adjustment]) -> None:
    """They name adjustments, which have new ids in this club."""

    def ids_here(ids: list[str]) -> list[str]:
        return [adjustments[each].public_id for each in ids if each in adjustments]

    for number, edit in enumerate(edits, 1):
        if saved := edit.side_effects:
            effects = SideEffects(ids_here(saved.cancelled), ids_here(saved.added), saved.state)
            game.edits.filter(number=number).update(side_data=engine.to_builtins(effects))


def _restore_dispute(game: Game, checked: CheckedDispute, author: str, adjustments: Mapping[str, Adjustment]) -> None:
    opened = checked.snapshot.events[0]
    dispute = Dispute(
        club=game.club, game=game, statement=checked.events[0].text, author=opened.author, created_at=opened.created_at
    )
    events = []
    for saved, step in zip(checked.snapshot.events, checked.events, strict=True):
        advance(dispute, step)
        events.append(event_for(dispute, step, saved.author, saved.created_at))
    dispute.save()
    DisputeEvent.objects.bulk_create(events)
    for event, saved, step in zip(events, checked.snapshot.events, checked.events, strict=True):
        attach_photos(event, step.photos)
        event.adjustments.add(*(adjustments[each] for each in saved.adjustments if each in adjustments))
    log_change(game.club, Change.Kind.DISPUTE, "imported", dispute.public_id, author=author)


def restore_adjustment(club: Club, line: AdjustmentLine, players: Mapping[str, Player], author: str) -> Outcome:
    """An adjustment is identified by its player and creation time, which every copy keeps."""
    row = _adjustment_row(club, line, players)
    twins = club.adjustments.filter(player=row.player, created_at=row.created_at, points=row.points)
    if (twin := twins.first()) is None:
        row.meet = restore_meet(club, line.meet, author) if line.meet else None
        restore_adjustments(club, [row], author)
        return Outcome("created")
    if twin.is_cancelled == row.is_cancelled:
        return Outcome("existing")
    detail = _("This adjustment is cancelled in only one of the club and the file. The club's was kept.")
    return Outcome("existing", code="differs", detail=detail)


def _adjustment_row(
    club: Club, line: AdjustmentLine, players: Mapping[str, Player], game: Game | None = None
) -> Adjustment:
    if line.player_id not in players:
        raise BadRequest("unknown_player", _("This adjustment names a player who is not in the file."))
    checks.check_times([line.created_at, line.cancelled_at or line.created_at], "/created_at")
    row = to_row(Adjustment, line, club=club, player=players[line.player_id], game=game)
    if line.detached is None:
        # It counted where the file was written, even if its game was void, and so it does here.
        row.detached = game is not None and game.state == Game.State.VOID and not row.is_cancelled
        tie_to_game(row)
    return row


def _outcomes(batch: Sequence[ReadyGame], results: list[Stored | Problem]) -> Iterator[Outcome]:
    known = [result.game.pk for result in results if isinstance(result, Stored) and not result.created]
    adjustments = dict(Adjustment.objects.filter(game__in=known).values_list("game").annotate(Count("pk")))
    events = DisputeEvent.objects.filter(dispute__game__in=known).values_list("dispute__game")
    dispute_events = dict(events.annotate(Count("pk")))
    for ready, result in zip(batch, results, strict=True):
        outcome = Outcome.of(result)
        if isinstance(result, Stored) and result.created and ready.overruled:
            detail = _("Engine %(engine)s gives another verdict than the file. Its verdict counts; the file's is kept.")
            outcome.code, outcome.detail = "verdict_replaced", detail % {"engine": engine.VERSION}
        elif isinstance(result, Stored) and not result.created:
            counts = adjustments.get(result.game.pk, 0), dispute_events.get(result.game.pk, 0)
            if _history(ready) != (*_standing(result.game), *counts):
                outcome.code = "differs"
                outcome.detail = _("The club has this game with another history, and keeps its own.")
        yield outcome


def _standing(game: Game) -> tuple[object, ...]:
    return game.state, game.revision_number, game.hand_count, game.ranked_override


def _history(ready: ReadyGame) -> tuple[object, ...]:
    game, hands = ready.line.game, len(ready.record.hands)
    events = sum(len(dispute.events) for dispute in ready.line.disputes)
    return game.state, len(game.revisions), hands, game.ranked_override, len(ready.line.adjustments), events
