"""Whether a snapshot from a file can be trusted to be what it says. Needs no database."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from games import engine
from games.limits import engine_language, record_limits
from games.problems import BadRequest
from games.services.reading import read_unfinished
from games.services.snapshots import GameSnapshot, RevisionSnapshot, VerdictSnapshot
from games.text import clean_text


@dataclass(frozen=True, slots=True)
class CheckedRevision:
    snapshot: RevisionSnapshot
    record: engine.Record
    canonical: bytes
    verdicts: list[engine.Verdict]

    @property
    def accepted(self) -> engine.Verdict:
        return self.verdicts[[each.accepted for each in self.snapshot.verdicts].index(True)]


def check_snapshot(snapshot: GameSnapshot) -> list[CheckedRevision]:
    """The game's revisions, once their digests and their chain are found good. Verdicts are read, not replayed."""
    has_revisions = bool(snapshot.revisions)
    if has_revisions == bool(snapshot.draft) or snapshot.state == ("open" if has_revisions else "finished"):
        raise BadRequest("inconsistent_game", _("The game's state does not fit its revisions."), pointer="/state")
    _check_texts(snapshot)
    checked, previous = [], ""
    for place, revision in enumerate(snapshot.revisions):
        pointer = f"/revisions/{place}"
        if (revision.number, revision.previous_digest) != (place + 1, previous):
            raise BadRequest("broken_chain", _("This revision does not follow the one before it."), pointer=pointer)
        checked.append(_check_revision(revision, pointer))
        previous = revision.digest
    return checked


def read_stored_record(data: msgspec.Raw, pointer: str, *, in_progress: bool = False) -> engine.Record:
    try:
        if in_progress:
            return read_unfinished(engine.read_as(bytes(data), dict[str, Any], record_limits()))
        return engine.read_record(bytes(data), record_limits())
    except engine.Unreadable as error:
        fault = error.faults[0]
        raise BadRequest(fault.code, fault.message.text(engine_language()), pointer=pointer + fault.pointer) from error


def check_club_rules(text: str, variant: str) -> None:
    try:
        engine.read_rules(text.encode(), variant, record_limits())
    except engine.Unreadable as error:
        raise BadRequest("unreadable", _("These are not house rules."), pointer="/club_rules") from error


def check_times(times: Iterable[datetime], pointer: str) -> None:
    if not all(1970 <= time.year < 9999 for time in times):
        raise BadRequest("invalid_time", _("A time here is out of range."), pointer=pointer)


def _check_revision(revision: RevisionSnapshot, pointer: str) -> CheckedRevision:
    record = read_stored_record(revision.record, f"{pointer}/record")
    canonical = engine.canonical_json(record)
    if sha256(canonical).hexdigest() != revision.digest:
        raise BadRequest("wrong_digest", _("This record does not match its digest."), pointer=f"{pointer}/digest")
    if sum(verdict.accepted for verdict in revision.verdicts) != 1:
        detail = _("A revision has exactly one accepted verdict.")
        raise BadRequest("inconsistent_game", detail, pointer=f"{pointer}/verdicts")
    verdicts = [_read_verdict(each, record, f"{pointer}/verdicts/{n}") for n, each in enumerate(revision.verdicts)]
    return CheckedRevision(revision, record, canonical, verdicts)


def _read_verdict(snapshot: VerdictSnapshot, record: engine.Record, pointer: str) -> engine.Verdict:
    refusal = BadRequest("unreadable_verdict", _("This is not a verdict on this record."), pointer=pointer)
    try:
        verdict = engine.load_verdict(bytes(snapshot.verdict))
        engine.to_json(verdict)  # Its messages must be ones that can be put into words.
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise refusal from error
    rows = [verdict.totals, *(hand.deltas for hand in verdict.hands)]
    figures = [figure for row in rows for figure in row] + [hand.points or 0 for hand in verdict.hands]
    if (
        len(verdict.hands) != len(record.hands)
        or any(len(row) != 4 for row in rows)
        or any(abs(figure) > 2**53 for figure in figures)
        or any(hand.dealer not in range(4) or hand.winner not in (None, *range(4)) for hand in verdict.hands)
        or not (verdict.engine.isprintable() and len(verdict.engine) <= 40)
    ):
        raise refusal
    return verdict


def _check_texts(snapshot: GameSnapshot) -> None:
    texts = [("/draft", snapshot.draft.author)] if snapshot.draft else []
    for place, event in enumerate(snapshot.events):
        texts += [(f"/events/{place}", text) for text in (event.author, event.reason)]
    for place, revision in enumerate(snapshot.revisions):
        authors = [verdict.author for verdict in revision.verdicts]
        texts += [(f"/revisions/{place}", text) for text in (revision.author, revision.reason, *authors)]
    for pointer, text in texts:
        clean_text(text, pointer, required=False)
    times = [snapshot.created_at, *(event.created_at for event in snapshot.events)]
    times += [each.created_at for revision in snapshot.revisions for each in (revision, *revision.verdicts)]  # type: ignore[attr-defined]
    check_times(times, "/created_at")
