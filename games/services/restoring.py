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
from games.services.snapshots import GameSnapshot, player_ids_in
from games.services.summaries import seats_of, summarise


@dataclass(frozen=True, slots=True)
class CheckedGame:
    snapshot: GameSnapshot
    revisions: list[CheckedRevision]
    # What today's engine makes of each revision. This is what counts, whatever the file says.
    replayed: list[engine.Verdict]
    draft: Judged | None
    record: engine.Record
    identity: Identity

    @property
    def overruled(self) -> bool:
        pairs = zip(self.revisions, self.replayed, strict=True)
        return not all(engine.same_outcome(revision.accepted, verdict) for revision, verdict in pairs)


def check_game(snapshot: GameSnapshot) -> CheckedGame:
    """The work that needs no database, so that it can be done before the club is locked."""
    revisions, draft = check_snapshot(snapshot), None
    if snapshot.draft:
        draft = judge(engine.with_rules(read_stored_record(snapshot.draft.record, "/draft/record", in_progress=True)))
    record = draft.record if draft else revisions[-1].record
    check_club_rules(snapshot.club_rules, record.variant)
    external = external_key(record.external_id) if record.external_id else None
    keys = {ORIGIN + snapshot.id, *snapshot.keys}
    if revisions:
        keys |= identify(record, record).content
    replayed = [engine.verify(revision.record) for revision in revisions]
    identity = Identity(frozenset(keys - {external or ""}), external)
    return CheckedGame(snapshot, revisions, replayed, draft, record, identity)


@transaction.atomic
def restore_games(
    club: Club, entries: Sequence[CheckedGame], players: Mapping[str, Player], author: str
) -> list[Stored | Problem]:
    """`players` gives this club's player for each id in the snapshots. A game that the club has is left as it is."""
    lock_club(club)
    policy = Policy.current(club)
    # Read again under the lock, since a merge decides whom a seat counts for.
    wanted = {public_id for entry in entries for public_id in player_ids_in(entry.snapshot) if public_id in players}
    fresh = Player.objects.filter(club=club).in_bulk([players[public_id].pk for public_id in wanted])
    players = {public_id: fresh[players[public_id].pk] for public_id in wanted}
    identities = [entry.identity for entry in entries]
    known = KnownGames(club, identities)
    known.add_originals(identities)
    rows = NewRows(keys=known.new_keys)
    results: list[Stored | Problem] = []
    for entry in entries:
        try:
            results.append(_restore(entry, policy, players, known, rows, author))
        except Problem as problem:
            results.append(problem)
    rows.changes = [game_change(game, "imported", author) for game in rows.games]
    rows.save(club)
    return results


def _restore(
    entry: CheckedGame, policy: Policy, players: Mapping[str, Player], known: KnownGames, rows: NewRows, author: str
) -> Stored:
    if existing := known.find(entry.identity):
        return Stored(existing, created=False)
    snapshot = entry.snapshot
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
        club_rules=snapshot.club_rules,
    )
    summarise(game, entry.record, entry.draft.verdict if entry.draft else entry.replayed[-1])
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
    for checked, replayed in zip(entry.revisions, entry.replayed, strict=True):
        revision = _revision(game, checked, players)
        rows.revisions.append(revision)
        rows.verdicts += _verdicts(revision, checked, replayed, author)
    return Stored(game, created=True)


def _revision(game: Game, checked: CheckedRevision, players: Mapping[str, Player]) -> Revision:
    saved = checked.snapshot
    return Revision(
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


def _verdicts(revision: Revision, checked: CheckedRevision, replayed: engine.Verdict, author: str) -> list[Verdict]:
    """The file's verdicts are history. One stays accepted only if it is the replayed one in every byte."""
    current = engine.dump_verdict(replayed)
    rows = []
    for saved, verdict in zip(checked.snapshot.verdicts, checked.verdicts, strict=True):
        data = engine.dump_verdict(verdict)
        rows.append(
            Verdict(
                revision=revision,
                data=pack(data),
                engine=verdict.engine,
                accepted=saved.accepted and data == current,
                author=saved.author,
                created_at=saved.created_at,
            )
        )
    if not any(row.accepted for row in rows):
        rows.append(Verdict(revision=revision, data=pack(current), engine=replayed.engine, author=author))
    return rows
