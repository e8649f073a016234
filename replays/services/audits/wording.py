"""A finding's facts as a sentence in the active language. Hands count from 1 in sentences."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from games.limits import engine_language
from replays.models.audits import Finding, FindingDetails, HandChange


def message_of(finding: Finding) -> str:
    details, revision = finding.details, {"revision": finding.revision}
    if details.error:
        return details.error.message.text(engine_language())
    match finding.kind:
        case Finding.Kind.WRONG_SCORE:
            return _wrong_score(details)
        case Finding.Kind.INCOMPLETE_HAND:
            return _("The log stops before the hand is over, so the hand pays nothing.")
        case Finding.Kind.DIGEST_MISMATCH:
            return (
                _("Revision %(revision)d no longer matches its digest: it was changed after it was stored.") % revision
            )
        case Finding.Kind.BROKEN_CHAIN if details.stored_digest is not None:
            return _("Revision %(revision)d does not name the digest of the revision before it.") % revision
        case Finding.Kind.BROKEN_CHAIN:
            return _("Revision %(revision)d is missing from the game's history.") % revision
        case Finding.Kind.VERDICT_CHANGED:
            return _changed_verdict(details.changes or [])
        case Finding.Kind.DUPLICATE_DEAL:
            other = {"hand": (details.other_hand or 0) + 1, "game": details.other_game}
            return _("This is the same wall or deal as hand %(hand)d of game %(game)s.") % other
        case Finding.Kind.SCORE_CHANGED if details.changes:
            return _("The payments would change from %(before)s to %(after)s.") % _payments(details.changes[0])
    if details.unreadable == "verdict":
        return _("The stored verdict cannot be read.")
    if details.unreadable == "replay":
        return _("The game could not be replayed. The server's log has the cause.")
    if details.unreadable == "players":
        return _("The list of players in revision %(revision)d cannot be read.") % revision
    return _("The record of revision %(revision)d cannot be read.") % revision


def signed(deltas: Sequence[int] | None) -> str:
    return " / ".join(f"{delta:+d}" if delta else "0" for delta in deltas or [])


def _wrong_score(details: FindingDetails) -> str:
    if details.claimed_points not in (None, details.points):
        points = {"claimed": details.claimed_points, "points": details.points}
        return _("The table counted %(claimed)s points, but the hand is worth %(points)s.") % points
    payments = {"paid": signed(details.paid), "owed": signed(details.owed)}
    return _("The table paid %(paid)s, but should have paid %(owed)s.") % payments


def _changed_verdict(changes: Sequence[HandChange]) -> str:
    if moved := [change for change in changes if change.before.deltas != change.after.deltas]:
        facts = _payments(moved[0]) | {"hand": moved[0].hand + 1}
        return _("Today's engine gives another verdict: hand %(hand)d pays %(after)s instead of %(before)s.") % facts
    return _("Today's engine gives another verdict, with the same payments for each hand.")


def _payments(change: HandChange) -> dict[str, object]:
    return {"before": signed(change.before.deltas), "after": signed(change.after.deltas)}
