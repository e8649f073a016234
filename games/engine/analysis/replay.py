"""One hand of a record, move by move: its frames, hints at any of them, and the wins that were passed up."""

from msgspec import Struct
from msgspec.structs import replace

from games.engine.analysis.frames import Frame, frame_at, play_keeping_tables
from games.engine.analysis.hints import Hints, hints_at, score_if_declared
from games.engine.judge import settle, verify
from games.engine.record import Claim, Move, Record
from games.engine.tiles import NAMES
from games.engine.variants import variant_of
from games.engine.verdict import Fault, HandVerdict, Item


class Replay(Struct, kw_only=True):
    """An illegal hand has its frames up to the fault, then `error`. A hand with no move log has no frames."""

    seat: int | None
    dice: list[list[int]] | None
    indicator: str | None
    wild: str | None
    bonus_tile: str | None
    frames: list[Frame]
    error: Fault | None
    claim: Claim | None
    verdict: HandVerdict


class MissedWin(Struct):
    """At `frame`, `seat` could have won. In Hongzhong `points` is before any horse.

    `instead` is the move that it made, or null if the hand ended there, on the wall's last tile.
    """

    frame: int
    seat: int
    points: int
    items: list[Item]
    instead: Move | None


class HandReplayer:
    """Plays one hand once, keeping the table after each legal move. An index out of range raises IndexError."""

    def __init__(self, record: Record, hand_index: int) -> None:
        if not 0 <= hand_index < len(record.hands):
            raise IndexError(hand_index)
        self._hand = record.hands[hand_index]
        variant, so_far = variant_of(record), verify(replace(record, hands=record.hands[:hand_index]))
        self._tables, outcome = play_keeping_tables(variant, self._hand, so_far.next_dealer, so_far.next_streak)
        self.verdict = settle(variant, self._hand, outcome)
        self._roles = outcome.table.roles if outcome.table else None
        if self._hand.showdown:
            self._roles = variant.holding(self._hand.showdown).roles

    @property
    def frame_count(self) -> int:
        return len(self._tables)

    def replay(self, seat: int | None = None) -> Replay:
        indicator, bonus = (self._roles.indicator, self._roles.bonus) if self._roles else (None, None)
        return Replay(
            seat=seat,
            dice=self._hand.dice,
            indicator=None if indicator is None else NAMES[indicator],
            wild=self.verdict.wild,
            bonus_tile=None if bonus is None else NAMES[bonus],
            frames=[self.frame(index, seat) for index in range(self.frame_count)],
            error=self.verdict.error,
            claim=self._hand.claim,
            verdict=self.verdict,
        )

    def frame(self, index: int, seat: int | None = None) -> Frame:
        return frame_at(self._tables, self._hand, self._checked(index), seat)

    def hints(self, index: int, seat: int | None = None) -> Hints:
        """For `seat`, or else for whoever moves next."""
        table = self._tables[self._checked(index)]
        if seat is None:
            seat = table.turn if table.to_draw is None else table.to_draw
        return hints_at(table, seat)

    def missed_wins(self) -> list[MissedWin]:
        missed = []
        played: list[Move | None] = [replace(move, metadata=None) for move in self._moves[: self.frame_count - 1]]
        if self.verdict.status not in ("illegal", "incomplete") and not self._hand.abandoned:
            played.append(None)
        for index, (table, move) in enumerate(zip(self._tables, played, strict=False)):
            seat = table.to_discard
            if seat is not None and (move is None or (move.seat == seat and move.type != "win")):
                score = score_if_declared(table, seat)
                if score.valid:
                    missed.append(MissedWin(index, seat, score.points, score.items, move))
        return missed

    @property
    def _moves(self) -> list[Move]:
        return self._hand.moves or []

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self._tables):
            raise IndexError(index)
        return index
