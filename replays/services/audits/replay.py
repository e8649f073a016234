"""The ordinary audit of one game: replay it, and compare the result with the table's claims and the stored verdict."""

import hashlib

from games import engine
from games.models import Game
from replays.models.audits import Finding, HandChange, HandOutcome
from replays.services.audits.deals import note_deals
from replays.services.audits.integrity import check_integrity
from replays.services.audits.report import Report
from replays.services.audits.stored import StoredGame, StoredRevision


def replay_game(game: StoredGame, report: Report) -> None:
    record, revision = check_integrity(game, report), game.current
    if record is None or revision is None:
        return
    verdict = engine.verify(record)
    if engine.dump_verdict(verdict) != revision.verdict_json():
        _compare_verdicts(game, revision, verdict, report)
    # Voiding is how a referee deals with a bad or repeated game, so its play is not reported again.
    if game.state == Game.State.VOID:
        return
    note_deals(game, record, verdict, report.deals)
    for number, hand in enumerate(verdict.hands):
        if kind := _fault_in(hand):
            claim, paid = record.hands[number].claim, engine.paid_deltas(record, verdict, number)
            report.add(
                game,
                kind,
                hand=number,
                error=hand.error,
                claimed_points=claim.points if claim else None,
                points=hand.points,
                paid=paid,
                owed=hand.deltas,
            )
            for player, got, owed in zip(revision.players() or (), paid or hand.deltas, hand.deltas, strict=True):
                if got != owed:
                    report.tallies[player].update(hands=1, overpaid=max(got - owed, 0), underpaid=max(owed - got, 0))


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
        outcomes = zip(map(HandOutcome.of, stored.hands), map(HandOutcome.of, verdict.hands), strict=True)
        changes = [HandChange(number, old, new) for number, (old, new) in enumerate(outcomes) if old != new]
        first = changes[0].hand if changes else None
        proposal = proposal_of(revision, verdict)
        report.add(game, Finding.Kind.VERDICT_CHANGED, hand=first, changes=changes, proposal=proposal)
