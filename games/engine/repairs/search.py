"""Tries edits on an illegal log by replaying it, within a budget of work rather than of time."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from games.engine.implied_draws import unseen_seats, with_unseen_draws
from games.engine.record import Hand, Move
from games.engine.repairs.edits import Edit, MoveEdit, Site, Suspects
from games.engine.repairs.patches import shared_start
from games.engine.table import IllegalMove, Table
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


class Change(NamedTuple):
    """An edit, and the hand before and after it. `after` also has the unseen draws that the edit makes due (C5)."""

    edit: Edit
    before: Hand
    after: Hand


class Attempt(NamedTuple):
    """A replay after `changes`. Those of one `site` differ only in their last edit's tiles."""

    changes: tuple[Change, ...]
    site: Site
    table: Table
    fault: Fault | None

    @property
    def hand(self) -> Hand:
        return self.changes[-1].after

    @property
    def rarity(self) -> float:
        return sum(change.edit.rarity for change in self.changes)

    @property
    def is_complete(self) -> bool:
        return self.table.winner is not None or not self.table.tiles_left


class Search:
    def __init__(self, variant: Variant, dealer: int, budget: Budget) -> None:
        self.variant, self.dealer, self.budget = variant, dealer, budget

    def legal_attempts(self, hand: Hand, fault: Fault, made: tuple[Change, ...] = ()) -> list[Attempt]:
        """Every single edit that makes the log legal. With none, those that get furthest are edited again."""
        legal = []
        leads: dict[Site, tuple[tuple[int, float], Attempt]] = {}
        for attempt in self._attempts(hand, fault, made):
            if attempt.fault is None:
                legal.append(attempt)
            elif (left := _moves_left(attempt.hand, attempt.fault)) < _moves_left(hand, fault) - 2:
                rank = left, attempt.rarity
                if attempt.site not in leads or rank < leads[attempt.site][0]:
                    leads[attempt.site] = rank, attempt
        if legal or len(made) + 1 == MOST_SLIPS:
            return legal
        for _, lead in sorted(leads.values(), key=lambda entry: entry[0])[:_LEADS_FOLLOWED]:
            assert lead.fault is not None
            legal += self.legal_attempts(lead.hand, lead.fault, lead.changes)
        return legal

    def _attempts(self, hand: Hand, fault: Fault, made: tuple[Change, ...]) -> Iterator[Attempt]:
        if self.budget.is_spent:
            return
        moves = hand.moves or []
        tables = [Table(self.variant, hand, self.dealer)]
        for move in moves[: fault.move or 0]:
            tables.append(copy(tables[-1]))
            tables[-1].play(move)
        self.budget.left -= _DEAL + _COPY * len(tables)
        seats = unseen_seats(hand)
        implies_draws = bool(seats) and _redrawn(moves, seats) == moves
        for site in Suspects(hand, fault, tables).sites():
            for edit in site.edits:
                if self.budget.is_spent:
                    return
                after = edit.applied(hand)
                table, failure = self._replay(after, tables, edit.at if isinstance(edit, MoveEdit) else None)
                if failure and failure.code in ("out_of_turn", "not_self_drawn") and implies_draws:
                    redrawn = _redrawn(after.moves or [], seats)
                    self.budget.left -= len(moves)
                    if isinstance(edit, MoveEdit) and redrawn not in (after.moves, moves):
                        after.moves = redrawn
                        table, failure = self._replay(after, tables, shared_start(moves, redrawn))
                yield Attempt((*made, Change(edit, hand, after)), site, table, failure)
                if failure and _is_hopeless(site, edit, failure):
                    break

    def _replay(self, hand: Hand, tables: list[Table], start: int | None) -> tuple[Table, Fault | None]:
        """From the table before move `start`, or with None from a new deal."""
        if start is None:
            start, table = 0, Table(self.variant, hand, self.dealer)
            self.budget.left -= _DEAL
            if misdeal := table.misdeal():
                return table, Fault.at(None, misdeal)
        else:
            start = min(start, len(tables) - 1)
            table = copy(tables[start])
            self.budget.left -= _COPY
        moves, fault, index = hand.moves or [], None, start
        try:
            for index in range(start, len(moves)):
                table.play(moves[index])
        except IllegalMove as illegal:
            fault = Fault.at(index, illegal.refusal)
        self.budget.left -= index - start
        if table.winner is not None or (fault and moves[index].type == "win"):
            self.budget.left -= _NO_SHAPE if fault and fault.code in ("no_winning_shape", "shown_differs") else _SCORE
        return table, fault


def _moves_left(hand: Hand, fault: Fault) -> int:
    return len(hand.moves or ()) - (-3 if fault.move is None else fault.move)


def _redrawn(moves: list[Move], seats: list[int]) -> list[Move]:
    """In a log that leaves unseen draws to be implied, one slip also misplaces the draws around it."""
    return with_unseen_draws([move for move in moves if move.tile != UNSEEN or move.seat not in seats], seats)


def _is_hopeless(site: Site, edit: Edit, failure: Fault) -> bool:
    """The seat turns out to need the tile that was changed, so no other tile will do there either."""
    needs_it = failure.code == "tile_not_held" and failure.message.params["tile"] == site.given_up
    return needs_it and edit.kind == "tile_changed"
