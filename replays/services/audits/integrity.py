"""Whether what is stored is still what was written."""

import hashlib
from typing import Any

from games import engine
from replays.models.audits import Finding
from replays.services.audits.report import Report
from replays.services.audits.stored import DAMAGE, StoredGame, StoredRevision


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
    if revision.players() is None:
        report.add(game, Finding.Kind.UNREADABLE, unreadable="players")
        return None
    try:
        record = engine.load_record(canonical)
    except DAMAGE:
        report.add(game, Finding.Kind.UNREADABLE, unreadable="record")
        return None
    report.hands += len(record.hands)
    return record
