"""Whether disputes from a file fit the revisions that they name. Needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from django.utils.translation import gettext as _

from games import engine
from games.models import Dispute
from games.problems import BadRequest, Conflict
from games.services.disputes.assessments import Assessment, Proposal, check_place, with_hand
from games.services.disputes.effects import effect_of
from games.services.disputes.history import ASSESSED, Kind, Ruling, Step, advance, check_turn
from games.services.disputes.snapshots import DisputeEventSnapshot, DisputeSnapshot
from games.services.snapshot_checks import CheckedRevision
from games.text import clean_text

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class CheckedDispute:
    snapshot: DisputeSnapshot
    events: list[Step]


def check_disputes(snapshots: Sequence[DisputeSnapshot], revisions: Sequence[CheckedRevision]) -> list[CheckedDispute]:
    return [_check_dispute(snapshot, revisions, f"/{place}") for place, snapshot in enumerate(snapshots)]


def _check_dispute(snapshot: DisputeSnapshot, revisions: Sequence[CheckedRevision], pointer: str) -> CheckedDispute:
    dispute, steps = Dispute(), list[Step]()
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


def _read_step(event: DisputeEventSnapshot, pointer: str) -> Step:
    clean_text(event.author, f"{pointer}/author", required=False)
    if not 1970 <= event.created_at.year < 9999:
        raise BadRequest("invalid_time", _("A time in this game is out of range."), pointer=f"{pointer}/created_at")
    return Step(
        event.kind,
        clean_text(event.text, f"{pointer}/text", required=False),
        _load(event.assessment, Assessment, f"{pointer}/assessment") if event.kind in ASSESSED else None,
        _load(event.ruling, Ruling, f"{pointer}/ruling") if event.kind == Kind.RULED else None,
    )


def _load(data: msgspec.Raw, kind: type[T], pointer: str) -> T:
    try:
        value = engine.load(bytes(data), kind)
        for language in engine.LANGUAGES:  # Its messages must be ones that can be put into words.
            engine.to_json(value, language)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise BadRequest("unreadable_dispute", _("This part of a dispute cannot be read."), pointer=pointer) from error
    return value


def _can_follow(dispute: Dispute, step: Step) -> bool:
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
        corrected = with_hand(revision.record, found.hand, found.proposal.hand) if found.proposal else None
    except (BadRequest, engine.Unreadable, ValueError):
        return False
    verdicts = [verdict for verdict in revision.verdicts if verdict.hands[found.hand] == found.verdict]
    if found.digest != revision.snapshot.digest or not verdicts:
        return False
    # The explanation is taken as written, since a release may find better ones without changing any verdict.
    # A proposal's figures can only be asked again of the engine that gave them.
    if corrected is None or found.proposal is None or found.engine != engine.VERSION:
        return True
    return _proposal_fits(found.proposal, found.hand, verdicts, engine.verify(corrected))


def _proposal_fits(proposal: Proposal, hand: int, befores: Sequence[engine.Verdict], after: engine.Verdict) -> bool:
    as_proposed = msgspec.structs.replace(
        after, hands=[*after.hands[:hand], proposal.verdict, *after.hands[hand + 1 :]]
    )
    return engine.same_outcome(after, as_proposed) and proposal.effect in [effect_of(each, after) for each in befores]


def _ruling_fits(step: Step, revisions: Sequence[CheckedRevision]) -> bool:
    ruling = step.ruling
    assert ruling
    if (ruling.points is not None) != (ruling.outcome == Dispute.Outcome.ADJUSTED):
        return False
    if ruling.outcome != Dispute.Outcome.CORRECTED:
        return (ruling.new_revision, ruling.new_digest, ruling.effect) == (None, None, None)
    if ruling.new_revision != ruling.revision + 1 or ruling.revision >= len(revisions):
        return False
    before, after = revisions[ruling.revision - 1 : ruling.revision + 1]
    effects = [effect_of(old, new) for old in before.verdicts for new in after.verdicts]
    return (ruling.new_digest, step.text) == (after.snapshot.digest, after.snapshot.reason) and ruling.effect in effects
