"""A disputed hand and a dispute's events, each with what is needed to show it."""

from collections import Counter
from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from games import engine
from games.archive.contents import Content, content_of
from games.disputes.history import assessment_in, history_of, ruling_in
from games.disputes.rulings import RulingInForce
from games.models import Dispute, DisputeEvent
from replays.web import words


@dataclass(frozen=True)
class Exhibit:
    """`table` is how a logged hand stood at the disputed move, or at its fault."""

    hand: engine.Hand
    indicator: str | None
    move_text: str
    table: engine.Frame | None


def exhibit_of(record: engine.Record, index: int, move: int | None = None) -> Exhibit:
    if record.totals:
        return Exhibit(engine.Hand(), None, "", None)
    hand = record.hands[index]
    replay = engine.HandReplayer(record, index).replay()
    if move is None and replay.error:
        move = replay.error.move
    table = None
    # A good win shows its own tiles. An illegal log has no frames past its fault.
    if replay.frames and (move is not None or replay.verdict.reading is None):
        table = replay.frames[-1] if move is None else replay.frames[min(move, len(replay.frames) - 1)]
    text = move_choices(hand, record.seating)[move][1] if hand.moves and move is not None else ""
    return Exhibit(hand, replay.indicator, text, table)


def move_choices(hand: engine.Hand, seating: engine.Seating) -> list[tuple[int, str]]:
    """The log in words, illegal moves included. Moves count from 1."""
    wording = _("Move %(number)d: %(move)s")
    described = (describe_move(move, seating) for move in hand.moves or ())
    return [(number, wording % {"number": number, "move": move}) for number, move in enumerate(described, 1)]


def action_name(kind: str) -> str:
    return _("Chow") if kind == "chow" else str(capfirst(words.say(engine.Message(f"action.{kind}"))))


def describe_move(move: engine.Move, seating: engine.Seating) -> str:
    parts = [
        str(words.SEAT_NAMES[seating.wind(move.seat)]),
        action_name(move.type),
        words.tile_name(move.tile) if move.tile else "",
    ]
    return " · ".join(filter(None, parts))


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
