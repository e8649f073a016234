"""The checks of one game: that it is intact, that it replays as claimed, that its deals are new, and what-ifs."""

import hashlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from struct import Struct
from typing import Any

from msgspec.structs import replace

from games import engine
from games.models import Club, Game
from replays.audits.stored import DAMAGE, StoredGame, StoredRevision, stored_games
from replays.models.audits import AuditedHand, Finding, FindingDetails, HandChange
from replays.standings.counting import least_evidence, seat_points

# Fingerprint, game, revision, hand. A chunk stores these as one blob, since a row each would cost more than the replay.
DEAL = Struct("<16sqII")
BATCH = 500


@dataclass
class Report:
    """What one chunk of an audit has found so far."""

    counts: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)
    deals: bytearray = field(default_factory=bytearray)
    tallies: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    luck: defaultdict[int, engine.Luck] = field(default_factory=lambda: defaultdict(engine.Luck))

    def add(
        self,
        game: StoredGame,
        kind: Finding.Kind,
        *,
        revision: int | None = None,
        hand: int | None = None,
        proposal: str = "",
        **facts: Any,
    ) -> None:
        details = FindingDetails(**facts)
        finding = Finding(
            game_id=game.pk,
            revision=game.revision_number if revision is None else revision,
            hand=hand,
            move=details.error.move if details.error else None,
            kind=kind,
            data=engine.dump(details),
            proposal=proposal,
        )
        self.findings.append(finding)

    def add_luck(self, revision: StoredRevision, lucks: Sequence[engine.Luck]) -> None:
        if lucks[0].hands:
            self.counts["hands_tested"] += lucks[0].hands
            for player, luck in zip(revision.players() or (), lucks, strict=True):
                self.luck[player] += luck


def replay_game(game: StoredGame, report: Report) -> None:
    """The ordinary audit of one game: compare a replay with the table's claims and the stored verdict."""
    record, revision = check_integrity(game, report), game.current
    if record is None or revision is None:
        return
    verdict = engine.verify(record)
    if engine.dump_verdict(verdict) != revision.verdict_json():
        _compare_verdicts(game, revision, verdict, report)
    # Voiding is how a referee deals with a bad or repeated game, so its play is not reported again.
    if game.state == Game.State.VOID:
        return
    _note_deals(game, record, verdict, report.deals)
    report.add_luck(revision, engine.luck(record, verdict))
    if verdict.imbalance:
        note = engine.Note.of("unbalanced", total=verdict.imbalance)
        report.add(game, Finding.Kind.WRONG_SCORE, imbalance=verdict.imbalance, note=note)
    for number, hand in enumerate(verdict.hands):
        if kind := _fault_in(hand):
            claim, paid = record.hands[number].claim, engine.paid_deltas(record, verdict, number)
            report.add(
                game,
                kind,
                hand=number,
                error=hand.error,
                seat=hand.winner,
                claimed_points=claim.points if claim else None,
                points=hand.points,
                paid=paid,
                owed=hand.deltas,
                imbalance=hand.imbalance,
                note=next((note for note in hand.notes if note.code in ("unbalanced", "winner_pays")), None),
            )
            for player, got, owed in zip(revision.players() or (), paid or hand.deltas, hand.deltas, strict=True):
                if got != owed:
                    report.tallies[player].update(hands=1, overpaid=max(got - owed, 0), underpaid=max(owed - got, 0))


def check_integrity(game: StoredGame, report: Report) -> engine.Record | None:
    """Check every revision, and return the current record. A damaged one is withheld: a replay would mislead."""
    _check_chain(game, report)
    record = None
    for revision in game.revisions:
        canonical = _check_digest(game, revision, report)
        if canonical is not None and revision.number == game.revision_number:
            record = _open(game, revision, canonical, report)
    return record


def _check_chain(game: StoredGame, report: Report) -> None:
    digests = {0: ""} | {revision.number: revision.digest for revision in game.revisions}
    for revision in game.revisions:
        expected = digests.get(revision.number - 1)
        if expected is None:
            report.add(game, Finding.Kind.BROKEN_CHAIN, revision=max(revision.number - 1, 0))
        elif revision.previous_digest != expected:
            facts: dict[str, Any] = {"stored_digest": str(revision.previous_digest), "expected_digest": str(expected)}
            report.add(game, Finding.Kind.BROKEN_CHAIN, revision=revision.number, **facts)
    if game.revision_number != max(digests):
        report.add(game, Finding.Kind.BROKEN_CHAIN, revision=max(game.revision_number, *digests))


def _check_digest(game: StoredGame, revision: StoredRevision, report: Report) -> bytes | None:
    canonical = revision.canonical()
    if canonical is None:
        report.add(game, Finding.Kind.UNREADABLE, revision=revision.number, unreadable="record")
        return None
    digest = hashlib.sha256(canonical).hexdigest()
    if digest != revision.digest:
        facts: dict[str, Any] = {"stored_digest": str(revision.digest), "expected_digest": digest}
        report.add(game, Finding.Kind.DIGEST_MISMATCH, revision=revision.number, **facts)
        return None
    return canonical


def _open(game: StoredGame, revision: StoredRevision, canonical: bytes, report: Report) -> engine.Record | None:
    try:
        record = engine.load_record(canonical)
    except DAMAGE:
        report.add(game, Finding.Kind.UNREADABLE, unreadable="record")
        return None
    if len(revision.players() or ()) != len(record.players):
        report.add(game, Finding.Kind.UNREADABLE, unreadable="players")
        return None
    report.counts["hands"] += len(record.hands)
    return record


def _note_deals(game: StoredGame, record: engine.Record, verdict: engine.Verdict, deals: bytearray) -> None:
    for number, fingerprint in engine.deal_fingerprints(record, verdict):
        deals += DEAL.pack(fingerprint, game.pk, game.revision_number, number)


def repeated_deals(blobs: Iterable[bytes]) -> Iterator[list[Finding]]:
    """A finding for each repeat, naming the first hand that had the deal. Batches come in the same order every time."""
    # With no name, SQLite keeps a database in a temporary file, and it sorts on disk what does not fit its cache.
    with closing(sqlite3.connect("")) as scratch:
        scratch.execute("CREATE TABLE deal (fingerprint, game, revision, hand)")
        for blob in blobs:
            scratch.executemany("INSERT INTO deal VALUES (?, ?, ?, ?)", DEAL.iter_unpack(blob))
        scratch.execute("CREATE INDEX in_order ON deal (fingerprint, game, hand)")
        # A hand can repeat both a wall and a deal, and is reported once. SQLite takes the row that has the minimum.
        repeats = scratch.execute("""
            SELECT game, revision, hand, min(first_game), first_hand FROM (
                SELECT game, revision, hand,
                    first_value(game) OVER same AS first_game, first_value(hand) OVER same AS first_hand
                FROM deal WHERE fingerprint IN (SELECT fingerprint FROM deal GROUP BY fingerprint HAVING count(*) > 1)
                WINDOW same AS (PARTITION BY fingerprint ORDER BY game, hand)
            ) WHERE (game, hand) != (first_game, first_hand) GROUP BY game, hand ORDER BY game, hand
        """)
        while rows := repeats.fetchmany(BATCH):
            public_ids = dict(Game.objects.filter(pk__in={row[3] for row in rows}).values_list("pk", "public_id"))
            yield [
                Finding(
                    game_id=game,
                    revision=revision,
                    hand=hand,
                    kind=Finding.Kind.DUPLICATE_DEAL,
                    data=engine.dump(FindingDetails(other_game=public_ids[first_game], other_hand=first_hand)),
                )
                for game, revision, hand, first_game, first_hand in rows
            ]


def report_repeats(findings: list[Finding]) -> Report:
    """A repeated deal is not a new shuffle, so the luck that the chunks counted for it is taken out again."""
    report, repeats = Report(findings=findings), defaultdict(list)
    for finding in findings:
        repeats[finding.game_id, finding.revision].append(finding.hand or 0)
    for game in stored_games(sorted({pk for pk, _ in repeats})):
        for revision in game.revisions:
            if (hands := repeats.get((game.pk, revision.number))) and (canonical := revision.canonical()):
                record = engine.load_record(canonical)
                verdict = engine.verify(record)
                lucks = engine.luck(
                    replace(record, hands=[record.hands[hand] for hand in hands]),
                    replace(verdict, hands=[verdict.hands[hand] for hand in hands]),
                )
                report.add_luck(revision, [-luck for luck in lucks])
    return report


def proposal_of(revision: StoredRevision, verdict: engine.Verdict) -> str:
    return hashlib.sha256((revision.verdict_json() or b"") + engine.dump_verdict(verdict)).hexdigest()


def _fault_in(hand: engine.HandVerdict) -> Finding.Kind | None:
    if hand.status == "illegal":
        return Finding.Kind.FALSE_WIN if hand.error and engine.is_false_win(hand.error) else Finding.Kind.ILLEGAL_MOVE
    if hand.status == "score_mismatch":
        return Finding.Kind.WRONG_SCORE
    return Finding.Kind.INCOMPLETE_HAND if hand.status == "incomplete" else None


def _compare_verdicts(game: StoredGame, revision: StoredRevision, verdict: engine.Verdict, report: Report) -> None:
    stored = revision.verdict()
    if stored is None or len(stored.hands) != len(verdict.hands):
        report.add(game, Finding.Kind.UNREADABLE, unreadable="verdict", proposal=proposal_of(revision, verdict))
    elif not engine.same_outcome(stored, verdict):
        outcomes = zip(map(AuditedHand.of, stored.hands), map(AuditedHand.of, verdict.hands), strict=True)
        changes = [HandChange(number, old, new) for number, (old, new) in enumerate(outcomes) if old != new]
        first = changes[0].hand if changes else None
        proposal = proposal_of(revision, verdict)
        report.add(game, Finding.Kind.VERDICT_CHANGED, hand=first, changes=changes, proposal=proposal)


class WhatIf:
    """Compares a game's stored verdict, which the leaderboard counts, with one under other rules."""

    def __init__(self, club: Club, variant: str | None, rules: Mapping[str, Any]) -> None:
        self.variant, self.rules = variant, rules
        self.least_evidence = {
            (season.pk if season else None): least_evidence(club, season) for season in (None, *club.seasons.all())
        }

    def check(self, game: StoredGame, report: Report) -> None:
        record = check_integrity(game, report)
        if game.current is None or (players := game.current.players()) is None:
            return
        before = game.current.verdict()
        if before is None:
            report.add(game, Finding.Kind.UNREADABLE, unreadable="verdict")
            return
        if len(players) != len(before.totals):
            return  # The integrity check has reported the list of players.
        # A game that was corrected to another variant after the audit chose it has left this leaderboard.
        if before.rules.variant != self.variant:
            return
        # A game whose record is damaged is still on the leaderboard, so it counts as it stands.
        after = engine.rescore(record, self._changes_to(record)) if record else before
        report.counts.update(
            hands_not_rescored=sum(hand.has_note("not_rescored") for hand in after.hands),
            games_not_rescored=int(after.evidence == "totals"),
        )
        changes = [
            HandChange(number, AuditedHand.of(old), AuditedHand.of(new))
            for number, (old, new) in enumerate(zip(before.hands, after.hands, strict=True))
            if (old.points, old.deltas) != (new.points, new.deltas)
        ]
        for change in changes:
            report.add(game, Finding.Kind.SCORE_CHANGED, hand=change.hand, changes=[change])
        evidence = self.least_evidence.get(game.season_id) or self.least_evidence[None]
        if old_points := seat_points(before, evidence):
            for player, old, new in zip(players, old_points, seat_points(after, evidence) or old_points, strict=True):
                report.tallies[player].update(games=1, before=old, after=new)

    def _changes_to(self, record: engine.Record) -> dict[str, Any]:
        """`points` and `excludes` keep the game's entries for the items that they do not name."""
        return {
            rule: record.rules.get(rule, {}) | value if isinstance(value, dict) else value
            for rule, value in self.rules.items()
        }
