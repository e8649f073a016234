"""A disputed hand, prepared for display to a referee."""

from dataclasses import dataclass

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from games import engine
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
