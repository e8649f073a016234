"""Checking the snapshots in a file against each other and the engine. Needs no database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any, TypeVar

import msgspec
from django.utils.translation import gettext as _

from games import engine
from games.archive.commitments import is_truthful
from games.common.images import Photo, reread_photo
from games.common.limits import engine_language, record_limits
from games.common.problems import BadRequest, Conflict, Problem
from games.common.text import clean_text
from games.disputes.assessments import Assessment, Proposal, check_place, edits_for, hand_verdicts
from games.disputes.history import ASSESSED, EventContent, Kind, Ruling, advance, check_turn
from games.models import Dispute
from games.transfer.envelope import GameLine
from games.transfer.snapshots import (
    NULL,
    DisputeEventSnapshot,
    DisputeSnapshot,
    EditSnapshot,
    GameSnapshot,
    PhotoSnapshot,
    RevisionSnapshot,
    VerdictSnapshot,
)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class CheckedRevision:
    snapshot: RevisionSnapshot
    record: engine.Record
    canonical: bytes
    verdicts: list[engine.Verdict]

    @property
    def tracking(self) -> engine.Tracking:
        return self.snapshot.tracking or engine.Tracking.load(None, len(self.record.hands))

    @property
    def accepted(self) -> engine.Verdict:
        return self.verdicts[[each.accepted for each in self.snapshot.verdicts].index(True)]


def check_snapshot(snapshot: GameSnapshot) -> list[CheckedRevision]:
    """The game's revisions, after checking their digests and their chain. Verdicts are read, not replayed."""
    has_revisions = bool(snapshot.revisions)
    if has_revisions == bool(snapshot.draft) or snapshot.state == ("open" if has_revisions else "finished"):
        raise BadRequest("inconsistent_game", _("The game's state does not fit its revisions."), pointer="/state")
    check_times([snapshot.created_at], "/created_at")
    if snapshot.draft:
        clean_text(snapshot.draft.author, "/draft", required=False)
    for place, event in enumerate(snapshot.events):
        _check_signed(f"/events/{place}", event.created_at, event.author, event.reason)
    checked, previous = [], ""
    for place, revision in enumerate(snapshot.revisions):
        pointer = f"/revisions/{place}"
        if (revision.number, revision.previous_digest) != (place + 1, previous):
            raise BadRequest("broken_chain", _("This revision does not follow the one before it."), pointer=pointer)
        checked.append(_check_revision(revision, pointer))
        previous = revision.digest
        check_tracking(revision.tracking, checked[-1].record, f"{pointer}/tracking")
    if checked:
        check_commitments(snapshot, checked[-1].record)
    return checked


def check_commitments(snapshot: GameSnapshot, record: engine.Record) -> None:
    for place, commitment in enumerate(snapshot.commitments or ()):
        if not is_truthful(commitment, record.hands):
            detail = _("The hand's wall does not bear out what this commitment says.")
            raise BadRequest("wrong_commitment", detail, pointer=f"/commitments/{place}")


def check_tracking(tracking: engine.Tracking | msgspec.UnsetType, record: engine.Record, pointer: str) -> None:
    if tracking and not tracking.fits(record):
        raise BadRequest("inconsistent_game", _("These ids do not fit the record's hands."), pointer=pointer)


def check_edits(snapshot: GameSnapshot, records: Sequence[engine.Record]) -> None:
    for place, edit in enumerate(snapshot.edits or ()):
        pointer = f"/edits/{place}"
        is_in_order = edit.revision_number <= len(snapshot.revisions) and (edit.undoes or 0) <= place
        if not (is_in_order and edit.change.is_consistent and _is_readable(edit, records)):
            raise BadRequest("inconsistent_game", _("This edit does not fit the game."), pointer=pointer)
        _check_signed(pointer, edit.created_at, edit.author, edit.reason, edit.source)


def _is_readable(edit: EditSnapshot, records: Sequence[engine.Record]) -> bool:
    """The history shows what an edit holds, and undoing puts it back. So each side must read as part of a record."""

    def reads(body: dict[str, Any]) -> bool:
        try:
            engine.read_record(engine.dump(body), record_limits(), may_be_open=True)
        except engine.Unreadable:
            return False
        return True

    change, rule_sets = edit.change, {engine.dump(record.rules): record.rules for record in records}.values()
    written = [each for each in change.hands if each.action != "dealt" and not each.is_sealed]
    for side, (ids, totals) in enumerate(
        [(edit.players_before, edit.totals_before), (edit.players_after, edit.totals_after)]
    ):
        hands = [hand.as_recorded for each in written if (hand := (each.before, each.after)[side])]
        players = [str(seat) for seat in range(len(ids))]
        body = {"players": players, "hands": hands, "totals": None if hands else [0] * len(ids)}
        body |= {name: sides[side] for name, sides in change.details.items() if sides[side] is not None}
        if len(ids) != len(totals) or not any(reads({"rules": rules} | body) for rules in rule_sets):
            return False
    return True


def read_stored_record(data: msgspec.Raw, pointer: str, *, may_be_open: bool = False) -> engine.Record:
    try:
        return engine.read_record(bytes(data), record_limits(), may_be_open=may_be_open)
    except engine.Unreadable as error:
        raise first_fault(error, pointer) from error


def first_fault(error: engine.Unreadable, under: str = "") -> BadRequest:
    fault = error.faults[0]
    return BadRequest(fault.code, fault.message.text(engine_language()), pointer=under + fault.pointer)


def check_club_rules(text: str, variant: str) -> None:
    try:
        engine.read_rules(text.encode(), variant, record_limits())
    except engine.Unreadable as error:
        raise BadRequest("unreadable", _("These are not house rules."), pointer="/club_rules") from error


def check_times(times: Iterable[datetime], pointer: str) -> None:
    if not all(1970 <= time.year < 9999 for time in times):
        raise BadRequest("invalid_time", _("A time here is out of range."), pointer=pointer)


def _check_revision(revision: RevisionSnapshot, pointer: str) -> CheckedRevision:
    _check_signed(pointer, revision.created_at, revision.author, revision.reason)
    record = read_stored_record(revision.record, f"{pointer}/record")
    canonical = engine.canonical_json(record)
    if sha256(canonical).hexdigest() != revision.digest:
        raise BadRequest("wrong_digest", _("This record does not match its digest."), pointer=f"{pointer}/digest")
    if len(revision.player_ids) != len(record.players):
        detail = _("A revision has one id for each of its players.")
        raise BadRequest("inconsistent_game", detail, pointer=f"{pointer}/player_ids")
    if sum(verdict.accepted for verdict in revision.verdicts) != 1:
        detail = _("A revision has exactly one accepted verdict.")
        raise BadRequest("inconsistent_game", detail, pointer=f"{pointer}/verdicts")
    verdicts = [_read_verdict(each, record, f"{pointer}/verdicts/{n}") for n, each in enumerate(revision.verdicts)]
    return CheckedRevision(revision, record, canonical, verdicts)


def _read_verdict(snapshot: VerdictSnapshot, record: engine.Record, pointer: str) -> engine.Verdict:
    _check_signed(pointer, snapshot.created_at, snapshot.author)
    refusal = BadRequest("unreadable_verdict", _("This is not a verdict on this record."), pointer=pointer)
    try:
        verdict = engine.load_verdict(bytes(snapshot.verdict))
        engine.to_json(verdict)  # Fails on a message that has no text.
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise refusal from error
    seats = record.seating.seats
    rows = [verdict.totals, *(hand.deltas for hand in verdict.hands)]
    figures = [figure for row in rows for figure in row] + [hand.points or 0 for hand in verdict.hands]
    if (
        len(verdict.hands) != len(record.hands)
        or (verdict.evidence == "totals") != bool(record.totals)
        or any(len(row) != len(record.players) for row in rows)
        or any(abs(figure) > 2**53 for figure in figures)
        or any(hand.dealer not in seats or hand.winner not in (None, *seats) for hand in verdict.hands)
        or not (verdict.engine.isprintable() and len(verdict.engine) <= 40)
    ):
        raise refusal
    return verdict


def _check_signed(pointer: str, time: datetime, *texts: str) -> None:
    check_times([time], pointer)
    for text in texts:
        clean_text(text, pointer, required=False)


@dataclass(frozen=True, slots=True)
class CheckedDispute:
    snapshot: DisputeSnapshot
    events: list[EventContent]


def check_disputes(snapshots: Sequence[DisputeSnapshot], revisions: Sequence[CheckedRevision]) -> list[CheckedDispute]:
    return [_check_dispute(snapshot, revisions, f"/{place}") for place, snapshot in enumerate(snapshots)]


def check_line_disputes(line: GameLine, revisions: Sequence[CheckedRevision]) -> list[CheckedDispute]:
    """Also decodes each photo, and re-encodes in place any that this service could not have stored. Slow."""
    for place, snapshot in enumerate(line.disputes):
        for number, event in enumerate(snapshot.events):
            if event.photos:
                pointer = f"/{place}/events/{number}/photos"
                event.photos = [PhotoSnapshot(*reread_photo(photo.data, pointer)) for photo in event.photos]
    disputes = check_disputes(line.disputes, revisions)
    standing = {each.id for each in line.adjustments if each.cancelled_at is None}
    for edit in line.game.edits or ():
        if edit.side_effects and not edit.source:  # Undoing a ruling brings back what it had replaced.
            standing -= set(edit.side_effects.added)
    for place, dispute in enumerate(disputes):
        earlier: set[str] = set()
        for number, (event, step) in enumerate(zip(dispute.snapshot.events, dispute.events, strict=True)):
            if step.ruling and step.ruling.replaces_earlier and not earlier.isdisjoint(standing):
                detail = _("This ruling replaces an earlier one, whose bonus or penalty has not been cancelled.")
                raise BadRequest("wrong_ruling", detail, pointer=f"/{place}/events/{number}/ruling")
            earlier.update(event.adjustments)
    return disputes


def _check_dispute(snapshot: DisputeSnapshot, revisions: Sequence[CheckedRevision], pointer: str) -> CheckedDispute:
    dispute, steps = Dispute(), list[EventContent]()
    for place, event in enumerate(snapshot.events):
        here = f"{pointer}/events/{place}"
        step = _read_step(event, here)
        if (step.kind == Kind.OPENED) != (place == 0) or not _can_follow(dispute, step):
            raise BadRequest("impossible_history", _("This event cannot follow the one before it."), pointer=here)
        if step.assessment and not _assessment_fits(step.assessment, revisions):
            detail = _("This is not what the engine said of that hand in that revision.")
            raise BadRequest("wrong_assessment", detail, pointer=f"{here}/assessment")
        if step.ruling and not (step.ruling.revision == dispute.revision_number and _ruling_fits(step, revisions)):
            raise BadRequest("wrong_ruling", _("This ruling does not fit the revisions."), pointer=f"{here}/ruling")
        advance(dispute, step)
        steps.append(step)
    return CheckedDispute(snapshot, steps)


def _read_step(event: DisputeEventSnapshot, pointer: str) -> EventContent:
    clean_text(event.author, f"{pointer}/author", required=False)
    check_times([event.created_at], f"{pointer}/created_at")
    has_log = event.kind == Kind.COMMENTED and event.assessment != NULL
    return EventContent(
        event.kind,
        clean_text(event.text, f"{pointer}/text", required=False),
        _load(event.assessment, Assessment, f"{pointer}/assessment") if event.kind in ASSESSED or has_log else None,
        _load(event.ruling, Ruling, f"{pointer}/ruling") if event.kind == Kind.RULED else None,
        [Photo(photo.data, photo.width, photo.height) for photo in event.photos or ()],
    )


def _load(data: msgspec.Raw, kind: type[T], pointer: str) -> T:
    try:
        value = engine.load(bytes(data), kind)
        for language in engine.LANGUAGES:  # Fails on a message that has no text.
            engine.to_json(value, language)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise BadRequest("unreadable_dispute", _("This part of a dispute cannot be read."), pointer=pointer) from error
    return value


def _can_follow(dispute: Dispute, step: EventContent) -> bool:
    try:
        check_turn(dispute, step.kind)
    except Conflict:
        return False
    return True


def _assessment_fits(found: Assessment, revisions: Sequence[CheckedRevision]) -> bool:
    if not 1 <= found.revision <= len(revisions):
        return False
    revision = revisions[found.revision - 1]
    try:
        check_place(revision.record, found.hand, found.move)
        corrected = _as_proposed(revision, found.hand, found.proposal) if found.proposal else []
    except (Problem, engine.Unreadable, engine.CannotEdit, ValueError):
        return False
    verdicts = [verdict for verdict in revision.verdicts if hand_verdicts(verdict)[found.hand] == found.verdict]
    if found.digest != revision.snapshot.digest or not verdicts:
        return False
    # The explanation is taken as written, since a release may find better ones without changing any verdict.
    # A proposal's figures can be checked only by the engine version that gave them.
    if found.proposal is None or found.engine != engine.VERSION:
        return True
    return any(_proposal_fits(found.proposal, found.hand, verdicts, engine.verify(record)) for record in corrected)


def _as_proposed(revision: CheckedRevision, hand: int, proposal: Proposal) -> list[engine.Record]:
    """The record with the proposal's hands as written, both with its kept deals released and with them standing."""
    records = []
    for tracking in (revision.tracking, engine.Tracking.load(None, len(revision.record.hands))):
        tracked = engine.TrackedRecord(revision.record, tracking)
        record = engine.apply_edits(tracked, edits_for(tracked, hand, proposal.correction, proposal.added_hands)).record
        if record.hands:
            record.hands[hand] = proposal.hand
        records.append(engine.read_record(engine.canonical_json(record), record_limits()))
    return records


def _proposal_fits(proposal: Proposal, hand: int, befores: Sequence[engine.Verdict], after: engine.Verdict) -> bool:
    hands = hand_verdicts(after)
    claimed = list(hands)
    claimed[hand] = proposal.verdict
    claimed[len(hands) - len(proposal.added) :] = [each.verdict for each in proposal.added]
    same = engine.same_outcome(*(msgspec.structs.replace(after, hands=each) for each in (hands, claimed)))
    return same and _is_among(proposal.effect, [engine.effect_of(each, after) for each in befores])


def _ruling_fits(step: EventContent, revisions: Sequence[CheckedRevision]) -> bool:
    ruling = step.ruling
    assert ruling
    if (ruling.points is not None) != (ruling.outcome == Dispute.Outcome.ADJUSTED):
        return False
    if ruling.points is not None and len(ruling.points) != len(revisions[ruling.revision - 1].record.players):
        return False
    undoes_correction = ruling.replaces_earlier and ruling.new_revision is not None
    if ruling.outcome != Dispute.Outcome.CORRECTED and not undoes_correction:
        return (ruling.new_revision, ruling.new_digest, ruling.effect) == (None, None, None)
    if ruling.new_revision != ruling.revision + 1 or ruling.revision >= len(revisions):
        return False
    before, after = revisions[ruling.revision - 1 : ruling.revision + 1]
    if len(before.record.players) != len(after.record.players):
        return False
    # A ruling from before hands had ids compared them by position.
    matchings = (before.tracking.ids, after.tracking.ids), (None, None)
    effects = [
        engine.effect_of(old, new, *ids) for old in before.verdicts for new in after.verdicts for ids in matchings
    ]
    is_its_revision = (ruling.new_digest, step.text) == (after.snapshot.digest, after.snapshot.reason)
    return is_its_revision and _is_among(ruling.effect, effects)


def _is_among(effect: engine.Effect | None, effects: Sequence[engine.Effect]) -> bool:
    """What it did to the game after a swap cannot be checked from this game."""
    return any(effect and msgspec.structs.replace(each, next_game=effect.next_game) == effect for each in effects)
