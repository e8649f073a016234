"""Tries changes on an illegal log by replaying it, within a budget of work rather than of time."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Literal, NamedTuple

from msgspec import Struct

from games.engine.analysis.repairs.suspects import Fix, FixGroup, MoveFix, Suspects
from games.engine.reader.move_order import unseen_seats, with_unseen_draws
from games.engine.record import Hand, Move
from games.engine.seating import Seating
from games.engine.table import Table
from games.engine.tiles import UNSEEN
from games.engine.variants.base import Variant
from games.engine.verdict import Fault

MOST_SLIPS = 3
_LEADS_FOLLOWED = 3

# The budget is in moves replayed. The rest of the work is charged at about what it costs beside a move.
MOVES_A_REQUEST = 500_000
_READ, _COPY, _DEAL, _NO_SHAPE, _SCORE = 3, 20, 50, 80, 300


class Budget:
    """Shared by the hands of one request. Reading a long record has used some of it already."""

    def __init__(self, moves_read: int = 0) -> None:
        self.left = MOVES_A_REQUEST - _READ * moves_read

    @property
    def is_spent(self) -> bool:
        return self.left <= 0


class AppliedFix(NamedTuple):
    """A fix, and the hand before and after it. `after` also has the unseen draws that the fix makes due (C5)."""

    fix: Fix
    before: Hand
    after: Hand


class RepairAttempt(NamedTuple):
    """A replay after `changes`. Those of one `group` differ only in their last fix's tiles."""

    changes: tuple[AppliedFix, ...]
    group: FixGroup
    table: Table
    fault: Fault | None

    @property
    def hand(self) -> Hand:
        return self.changes[-1].after

    @property
    def rarity(self) -> float:
        return sum(change.fix.rarity for change in self.changes)


class RepairSearch:
    def __init__(self, variant: Variant, dealer: int, budget: Budget) -> None:
        self.variant, self.dealer, self.budget = variant, dealer, budget

    def legal_attempts(self, hand: Hand, fault: Fault, made: tuple[AppliedFix, ...] = ()) -> list[RepairAttempt]:
        """Every single fix that makes the log legal. With none, those that get furthest are fixed again."""
        legal = []
        leads: dict[FixGroup, tuple[tuple[int, float], RepairAttempt]] = {}
        for attempt in self._attempts(hand, fault, made):
            if attempt.fault is None:
                legal.append(attempt)
            elif (left := _moves_left(attempt.hand, attempt.fault)) < _moves_left(hand, fault) - 2:
                rank = left, attempt.rarity
                if attempt.group not in leads or rank < leads[attempt.group][0]:
                    leads[attempt.group] = rank, attempt
        if legal or len(made) + 1 == MOST_SLIPS:
            return legal
        for _, lead in sorted(leads.values(), key=lambda entry: entry[0])[:_LEADS_FOLLOWED]:
            assert lead.fault is not None
            legal += self.legal_attempts(lead.hand, lead.fault, lead.changes)
        return legal

    def _attempts(self, hand: Hand, fault: Fault, made: tuple[AppliedFix, ...]) -> Iterator[RepairAttempt]:
        if self.budget.is_spent:
            return
        moves = hand.moves or []
        tables = [Table(self.variant, hand, self.dealer)]
        for move in moves[: fault.move or 0]:
            tables.append(copy(tables[-1]))
            tables[-1].play(move)
        self.budget.left -= _DEAL + _COPY * len(tables)
        seats = unseen_seats(hand)
        implies_draws = bool(seats) and _redrawn(moves, seats, self.variant.seating) == moves
        for group in Suspects(hand, fault, tables).groups():
            for fix in group.fixes:
                if self.budget.is_spent:
                    return
                after = fix.applied(hand)
                table, failure = self._replay(after, tables, fix.at if isinstance(fix, MoveFix) else None)
                if failure and failure.code in ("out_of_turn", "not_self_drawn") and implies_draws:
                    redrawn = _redrawn(after.moves or [], seats, self.variant.seating)
                    self.budget.left -= len(moves)
                    if isinstance(fix, MoveFix) and redrawn not in (after.moves, moves):
                        after.moves = redrawn
                        table, failure = self._replay(after, tables, shared_start(moves, redrawn))
                yield RepairAttempt((*made, AppliedFix(fix, hand, after)), group, table, failure)
                if failure and _is_hopeless(group, fix, failure):
                    break

    def _replay(self, hand: Hand, tables: list[Table], start: int | None) -> tuple[Table, Fault | None]:
        """From the table before move `start`, or with None from a new deal."""
        if start is None:
            start, table = 0, Table(self.variant, hand, self.dealer)
            self.budget.left -= _DEAL
            if misdeal := table.misdeal():
                return table, misdeal
        else:
            start = min(start, len(tables) - 1)
            table = copy(tables[start])
            self.budget.left -= _COPY
        moves = hand.moves or []
        fault = table.play_from(moves, start)
        last = (fault.move or 0) if fault else max(len(moves) - 1, start)
        self.budget.left -= last - start
        if table.winner is not None or (fault and moves[last].type == "win"):
            self.budget.left -= _NO_SHAPE if fault and fault.code in ("no_winning_shape", "shown_differs") else _SCORE
        return table, fault


def _moves_left(hand: Hand, fault: Fault) -> int:
    return len(hand.moves or ()) - (-3 if fault.move is None else fault.move)


def _redrawn(moves: list[Move], seats: list[int], seating: Seating) -> list[Move]:
    """In a log that leaves unseen draws to be implied, one slip also misplaces the draws around it."""
    return with_unseen_draws([move for move in moves if move.tile != UNSEEN or move.seat not in seats], seats, seating)


def _is_hopeless(group: FixGroup, fix: Fix, failure: Fault) -> bool:
    """The seat turns out to need the tile that was changed, so no other tile will do there either."""
    needs_it = failure.code == "tile_not_held" and failure.message.params["tile"] == group.given_up
    return needs_it and fix.kind == "tile_changed"


class PatchStep(Struct, omit_defaults=True):
    """`path` is a JSON Pointer into the hand."""

    op: Literal["add", "remove", "replace"]
    path: str
    value: Move | list[str] | str | int | None = None


def shared_start(one: Sequence[Move], other: Sequence[Move]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def patch_between(before: Hand, after: Hand) -> Iterator[PatchStep]:
    for field in ("indicator", "wild", "wall", "shown", "horses"):
        if getattr(before, field) != getattr(after, field):
            yield PatchStep("replace", f"/{field}", getattr(after, field))
    for seat, (dealt, changed) in enumerate(zip(before.deal or (), after.deal or (), strict=True)):
        if dealt != changed:
            yield PatchStep("replace", f"/deal/{seat}", changed)
    old, new = before.moves or [], after.moves or []
    start = shared_start(old, new)
    shared_end = shared_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - shared_end], new[start : len(new) - shared_end]
    for index, (was, now) in enumerate(zip(old, new, strict=False), start):
        yield from _changed_members(f"/moves/{index}", was, now)
    for index, move in enumerate(new[len(old) :], start + len(old)):
        yield PatchStep("add", f"/moves/{index}", move)
    for _ in old[len(new) :]:
        yield PatchStep("remove", f"/moves/{start + len(new)}")


def _changed_members(path: str, was: Move, now: Move) -> Iterator[PatchStep]:
    """Member by member, so that the move keeps its metadata."""
    for member in ("type", "seat", "tile"):
        old, new = getattr(was, member), getattr(now, member)
        if old != new:
            yield PatchStep("remove" if new is None else "add" if old is None else "replace", f"{path}/{member}", new)
