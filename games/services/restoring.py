"""Putting whole games back from their snapshots, with their history, authors and times."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from games import engine
from games.models import Club, Game, GameEvent, Player, Revision, Verdict
from games.models.blobs import pack
from games.problems import BadRequest, Problem
from games.services.changes import game_change, lock_club
from games.services.identity import ORIGIN, Identity, KnownGames, external_key, identify
from games.services.new_rows import NewRows, Stored
from games.services.policy import Policy
from games.services.preparation import Judged, judge
from games.services.roster import check_different
from games.services.snapshot_checks import CheckedRevision, check_club_rules, check_snapshot, read_stored_record
from games.services.snapshots import GameSnapshot
from games.services.summaries import seats_of, summarise


@dataclass(frozen=True, slots=True)
class _Checked:
    snapshot: GameSnapshot
    revisions: list[CheckedRevision]
    draft: Judged | None
    record: engine.Record
    identity: Identity


def restore_games(
    club: Club,
    snapshots: Sequence[GameSnapshot],
    players: Mapping[str, Player],
    author: str,
    *,
    dry_run: bool = False,
) -> list[Stored | Problem]:
    """`players` gives this club's player for each id in the snapshots. A game that the club has is left as it is."""
    entries = [_check(snapshot) for snapshot in snapshots]
    with transaction.atomic():
        lock_club(club)
        policy = Policy.current(club)
        # Read again under the lock, since a merge decides whom a seat counts for.
        wanted = {public_id for snapshot in snapshots for public_id in _player_ids(snapshot)} & players.keys()
        fresh = Player.objects.filter(club=club).in_bulk([players[public_id].pk for public_id in wanted])
        players = {public_id: fresh[players[public_id].pk] for public_id in wanted}
        identities = [entry.identity for entry in entries if isinstance(entry, _Checked)]
        known = KnownGames(club, identities)
        known.add_originals(identities)
        rows = NewRows(keys=known.new_keys)
        results: list[Stored | Problem] = []
        for entry in entries:
            try:
                results.append(entry if isinstance(entry, Problem) else _restore(entry, policy, players, known, rows))
            except Problem as problem:
                results.append(problem)
        rows.changes = [game_change(game, "imported", author) for game in rows.games]
        rows.save(club)
        transaction.set_rollback(dry_run)
    return results


def _check(snapshot: GameSnapshot) -> _Checked | Problem:
    try:
        revisions, draft = check_snapshot(snapshot), None
        if snapshot.draft:
            draft = judge(
                engine.with_rules(read_stored_record(snapshot.draft.record, "/draft/record", in_progress=True))
            )
        record = draft.record if draft else revisions[-1].record
        check_club_rules(snapshot.club_rules, record.variant)
    except Problem as problem:
        return problem
    external = external_key(record.external_id) if record.external_id else None
    keys = {ORIGIN + snapshot.id, *snapshot.keys}
    if revisions:
        keys |= identify(record, revisions[-1].snapshot.digest).content
    return _Checked(snapshot, revisions, draft, record, Identity(frozenset(keys - {external or ""}), external))


def _restore(
    entry: _Checked, policy: Policy, players: Mapping[str, Player], known: KnownGames, rows: NewRows
) -> Stored:
    if existing := known.find(entry.identity):
        return Stored(existing, created=False)
    snapshot = entry.snapshot
    if not _player_ids(snapshot) <= players.keys():
        raise BadRequest("unknown_player", _("This game names a player who is not in the file."))
    seated = [players[public_id] for public_id in (snapshot.draft or snapshot.revisions[-1]).player_ids]
    check_different(entry.record.players, seated)

    game = Game(
        club=known.club,
        state=snapshot.state,
        revision_number=len(entry.revisions),
        created_at=snapshot.created_at,
        ranked_override=snapshot.ranked_override,
        club_rules=snapshot.club_rules,
    )
    summarise(game, entry.record, entry.draft.verdict if entry.draft else entry.revisions[-1].accepted)
    policy.place(game)
    known.remember(entry.identity, game)
    rows.games.append(game)
    rows.seats += seats_of(game, seated)
    rows.events += [
        GameEvent(game=game, kind=event.kind, reason=event.reason, author=event.author, created_at=event.created_at)
        for event in snapshot.events
    ]
    if entry.draft and snapshot.draft:
        rows.drafts.append(entry.draft.draft(game, seated, snapshot.draft.author))
    for revision in entry.revisions:
        _add_revision(rows, game, revision, players)
    return Stored(game, created=True)


def _add_revision(rows: NewRows, game: Game, checked: CheckedRevision, players: Mapping[str, Player]) -> None:
    saved = checked.snapshot
    revision = Revision(
        game=game,
        number=saved.number,
        data=pack(checked.canonical),
        digest=saved.digest,
        previous_digest=saved.previous_digest,
        player_ids=[players[public_id].pk for public_id in saved.player_ids],
        author=saved.author,
        reason=saved.reason,
        created_at=saved.created_at,
    )
    rows.revisions.append(revision)
    rows.verdicts += [
        Verdict(
            revision=revision,
            data=pack(engine.dump_verdict(verdict)),
            engine=verdict.engine,
            accepted=each.accepted,
            author=each.author,
            created_at=each.created_at,
        )
        for each, verdict in zip(saved.verdicts, checked.verdicts, strict=True)
    ]


def _player_ids(snapshot: GameSnapshot) -> set[str]:
    ids = {public_id for revision in snapshot.revisions for public_id in revision.player_ids}
    return ids | set(snapshot.draft.player_ids if snapshot.draft else ())
