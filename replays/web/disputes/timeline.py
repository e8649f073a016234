"""A dispute's events, each with what is needed to show it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import zip_longest

from games import engine
from games.archive.contents import Content, content_of
from games.archive.hand_corrections import without_deal
from games.disputes.assessments import Assessment
from games.disputes.consequences import Consequence, in_force
from games.disputes.history import Ruling, assessment_in, history_of, ruling_in
from games.models import Dispute, DisputeEvent


@dataclass(frozen=True)
class CorrectedHand:
    number: int
    old: engine.Hand | None
    hand: engine.Hand
    verdict: engine.HandVerdict


@dataclass
class Entry:
    """`record` is that of the event's own revision, and `revised` the one that a ruling made: seats can differ."""

    event: DisputeEvent
    assessment: Assessment | None
    ruling: Ruling | None
    consequence: Consequence | None
    record: engine.Record | None = None
    revised: engine.Record | None = None
    corrected_hands: list[CorrectedHand] = field(default_factory=list)


def timeline_of(dispute: Dispute) -> list[Entry]:
    content_at = cache(partial(content_of, dispute.game))
    consequences = {each.event.pk: each for each in in_force(dispute)}
    entries = []
    for event in history_of(dispute).filter(version__lte=dispute.version):
        entry = Entry(event, assessment_in(event), ruling_in(event), consequences.get(event.pk))
        if held := entry.assessment or entry.ruling:
            entry.record = content_at(held.revision).record
        if entry.record and entry.ruling and entry.ruling.new_revision:
            after = content_at(entry.ruling.new_revision)
            entry.revised, entry.corrected_hands = after.record, _corrected_hands(entry.record, after)
        entries.append(entry)
    return entries


def net_adjustments(entries: list[Entry]) -> list[tuple[str, int]]:
    """Each player's name, with the sum of their bonuses and penalties that are in force."""
    sums: Counter[tuple[int, str]] = Counter()
    for entry in entries:
        for adjustment in entry.consequence.adjustments if entry.consequence else ():
            sums[adjustment.player.main_id, adjustment.player.main.name] += adjustment.points
    return [(name, points) for (_key, name), points in sums.items()]


def _corrected_hands(before: engine.Record, after: Content) -> list[CorrectedHand]:
    """The first hand that differs, and any later one that did more than keep its deal."""
    found: list[CorrectedHand] = []
    for index, (old, new) in enumerate(zip_longest(before.hands, after.record.hands)):
        if new and new != old and not (found and old and without_deal(old) == without_deal(new)):
            found.append(CorrectedHand(index + 1, old, new, after.verdict.hands[index]))
    return found
