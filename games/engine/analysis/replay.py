"""One hand of a record, move by move: its frames, hints at any of them, and its review."""

from collections import Counter
from copy import copy

from msgspec import Struct
from msgspec.structs import replace

from games.engine.analysis.frames import Frame, frame_of
from games.engine.analysis.hints import Hints, hints_at, score_if_declared
from games.engine.analysis.luck import Luck, luck
from games.engine.analysis.review import Turn, judge_discard
from games.engine.analysis.waits import Sight, distance
from games.engine.judge import deal_due, play_out, settle, verify
from games.engine.record import Claim, Move, Record
from games.engine.table import Table
from games.engine.texts import Message
from games.engine.tiles import TILES, optional_name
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


class SeatReview(Struct):
    """`turns` has each discard that the seat made while all its tiles were known, and `costliest` up to three."""

    seat: int
    turns: list[Turn]
    costliest: list[Turn]


class HandReview(Struct, kw_only=True):
    """`distances` has each seat's distance as dealt and after each of its turns: null while a tile of its is unseen."""

    message: Message
    seats: list[SeatReview]
    missed_wins: list[MissedWin]
    distances: list[list[int | None]]


class HandReplayer:
    """Plays one hand once, keeping the table after each legal move. An index out of range raises IndexError."""

    def __init__(self, record: Record, hand_index: int) -> None:
        variant, due = variant_of(record), deal_due(record, hand_index)
        self._hand = record.hands[hand_index]
        self._moves = self._hand.moves or []
        self._tables: list[Table] = []
        outcome = play_out(variant, self._hand, due, lambda table: self._tables.append(copy(table)))
        self.frame_count = len(self._tables)
        self.verdict = settle(variant, self._hand, outcome)
        self._roles = outcome.table.roles if outcome.table else None
        if self._hand.showdown:
            self._roles = variant.holding(self._hand.showdown).roles

    def replay(self, seat: int | None = None) -> Replay:
        indicator, bonus = (self._roles.indicator, self._roles.bonus) if self._roles else (None, None)
        return Replay(
            seat=seat,
            dice=self._hand.dice,
            indicator=optional_name(indicator),
            wild=self.verdict.wild,
            bonus_tile=optional_name(bonus),
            frames=[self.frame(index, seat) for index in range(self.frame_count)],
            error=self.verdict.error,
            claim=self._hand.claim,
            verdict=self.verdict,
        )

    def frame(self, index: int, seat: int | None = None) -> Frame:
        return frame_of(self._table(index), self._moves[:index], seat)

    def hints(self, index: int, seat: int | None = None) -> Hints:
        """For `seat`, or else for whoever moves next."""
        table = self._table(index)
        if seat is None:
            seat = table.turn if table.to_draw is None else table.to_draw
        return hints_at(table, seat)

    def review(self, seat: int | None = None) -> HandReview:
        """For `seat`, or else for all."""
        seats = self._tables[0].seating.seats if self._tables else ()
        return HandReview(
            message=Message("review.note"),
            seats=[self._review_seat(each) for each in seats if seat in (None, each)],
            missed_wins=[missed for missed in self.missed_wins() if seat in (None, missed.seat)],
            distances=[self._distances(each) for each in seats],
        )

    def _review_seat(self, seat: int) -> SeatReview:
        turns = [
            turn
            for index, (table, move) in enumerate(zip(self._tables[:-1], self._moves, strict=False))
            if move.type == "discard" and move.seat == seat and move.tile and not table.players[seat].unseen
            if (turn := judge_discard(Sight.at(table, seat), index, TILES[move.tile]))
        ]
        mistakes = sorted((turn for turn in turns if turn.mark == "mistake"), key=lambda turn: turn.cost, reverse=True)
        return SeatReview(seat, turns, mistakes[:3])

    def _distances(self, seat: int) -> list[int | None]:
        played = zip(self._tables[1:], self._moves, strict=False)
        after_turns = [table for table, move in played if move.seat == seat and move.type in ("discard", "win")]
        return [
            None if table.players[seat].unseen or table.misdeal() else distance(table.variant, table.holding(seat))
            for table in (self._tables[0], *after_turns)
        ]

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

    def _table(self, index: int) -> Table:
        if not 0 <= index < len(self._tables):
            raise IndexError(index)
        return self._tables[index]


class SeatSummary(Struct, kw_only=True):
    """How many of a seat's reviewed `discards` had each mark. The rest were close to the best."""

    seat: int
    discards: int
    best: int
    choices: int
    mistakes: int
    missed_wins: int
    luck: Luck


class GameReview(Struct):
    hands: list[HandReview]
    seats: list[SeatSummary]


def review_game(record: Record, seat: int | None = None) -> GameReview:
    """For `seat`, or else for all."""
    review = GameReview([HandReplayer(record, index).review(seat) for index in range(len(record.hands))], [])
    for each, its_luck in enumerate(luck(record, verify(record))):
        if seat in (None, each):
            turns = [turn for hand in review.hands for one in hand.seats if one.seat == each for turn in one.turns]
            marks = Counter(turn.mark for turn in turns)
            summary = SeatSummary(
                seat=each,
                discards=len(turns),
                best=marks["best"],
                choices=marks["choice"],
                mistakes=marks["mistake"],
                missed_wins=sum(missed.seat == each for hand in review.hands for missed in hand.missed_wins),
                luck=its_luck,
            )
            review.seats.append(summary)
    return review
