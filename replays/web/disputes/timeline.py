"""A dispute's events, and other disputes' rulings on its hand, each with what is needed to show it."""

from collections import Counter
from dataclasses import dataclass

from django.utils.functional import cached_property

from games import engine
from games.archive.contents import Content, content_of
from games.disputes.history import assessment_in, history_of, ruling_in
from games.disputes.rulings import RulingInForce
from games.models import Dispute, DisputeEvent


@dataclass
class ShownEvent:
    event: DisputeEvent
    in_force: RulingInForce | None

    def __post_init__(self) -> None:
        self.assessment, self.ruling = assessment_in(self.event), ruling_in(self.event)

    @cached_property
    def content(self) -> Content:
        """The revision that was assessed or ruled on."""
        held = self.assessment or self.ruling
        return content_of(self.event.dispute.game, held.revision if held else None)

    @cached_property
    def revised(self) -> Content:
        """The revision that a ruling made, whose seats can differ, or else the one that it was about."""
        number = self.ruling.new_revision if self.ruling else None
        return content_of(self.event.dispute.game, number) if number else self.content

    @property
    def corrected_hands(self) -> list[tuple[int, engine.Hand | None, engine.Hand, engine.HandVerdict]]:
        """Each one's number, the hand before and after, and its verdict."""
        after, found = self.revised, []
        for change in engine.change_between(self.content.tracked, after.tracked).hands:
            if change.after and change.action != "dealt":
                place, old = after.place_of(change.id), change.before.hand if change.before else None
                found.append((place + 1, old, change.after.hand, after.verdict.hands[place]))
        return found


def timeline_of(dispute: Dispute, rulings: list[RulingInForce]) -> tuple[list[ShownEvent], list[ShownEvent]]:
    """The dispute's history, and the rulings in force on its hand."""
    in_force = {each.event: ShownEvent(each.event, each) for each in rulings}
    events = history_of(dispute).filter(version__lte=dispute.version)
    return [in_force.get(event) or ShownEvent(event, None) for event in events], list(in_force.values())


def net_adjustments(rulings: list[ShownEvent]) -> list[tuple[str, int]]:
    """Each player's name, with the sum of their bonuses and penalties that count."""
    sums: Counter[tuple[int, str]] = Counter()
    for shown in rulings:
        for adjustment in shown.event.adjustments.all():
            if adjustment.counts:
                sums[adjustment.player.main_id, adjustment.player.main.name] += adjustment.points
    return [(name, points) for (_key, name), points in sums.items()]
