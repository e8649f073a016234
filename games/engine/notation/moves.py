"""Turns actions as they were written into moves, with the tiles and draws that they leave out (C4 to C6)."""

from collections.abc import Collection, Sequence

from games.engine.implied_draws import drawer_between
from games.engine.notation.lines import LineFault
from games.engine.notation.statements import Step
from games.engine.notation.words import VIDEO_TIME
from games.engine.record import Move

_OWN_KONGS = ("暗杠", "加杠", "补杠")


class MoveLog:
    """The `unseen` seats may leave out a draw's tile, then `unnamed_draw`, and if `implies_draws` the draw too."""

    def __init__(self, unseen: Collection[int], unnamed_draw: str | None, bonus_tile: str, implies_draws: bool) -> None:
        self._unseen, self._unnamed_draw, self._bonus_tile = unseen, unnamed_draw, bonus_tile
        self._implies_draws = implies_draws
        self._last_discard: str | None = None
        self._pungs: set[tuple[int, str | None]] = set()
        self.moves: list[Move] = []
        self.sources: list[int] = []  # for each move, the index of the step that it came from
        self.faults: list[tuple[int, int, LineFault]] = []  # with the index of the move and of the step

    def add_steps(self, steps: Sequence[Step]) -> None:
        for index, step in enumerate(steps):
            try:
                self._add(step, index)
            except LineFault as fault:
                self.faults.append((len(self.moves), index, fault.with_traceback(None)))
        self._imply_draw(None, len(steps))

    def _add(self, step: Step, index: int) -> None:
        first = len(self.moves)
        for move in self._moves_of(step):
            self._imply_draw(move, index)
            self.moves.append(move)
            self.sources.append(index)
        if step.metadata is not None:
            self.moves[-1].metadata = step.metadata  # type: ignore[assignment]  # raw JSON, encoded as it is
        if step.time:
            timed = self.moves[first + (self.moves[first].seat != step.seat)]  # past another seat's replacement
            if timed.metadata is not None:
                raise LineFault(step.at, "invalid_line.time_and_metadata")
            timed.metadata = {VIDEO_TIME: step.time}

    def _imply_draw(self, move: Move | None, index: int) -> None:
        seat = drawer_between(self.moves[-1] if self.moves else None, move)
        if seat is not None and seat in self._unseen and self._implies_draws:
            self.moves.append(Move("draw", seat, self._unnamed_draw))
            self.sources.append(index if move and move.seat == seat else self.sources[-1])

    def _moves_of(self, step: Step) -> list[Move]:
        if step.type == "win":
            return self._win(step)
        tile = step.tile or self._tile_left_out(step)
        if step.type == "discard":
            self._last_discard = tile
        elif step.type == "pung":
            self._pungs.add((step.seat, tile))
        elif step.word == "补杠" and (step.seat, tile) not in self._pungs:
            # Chinese needs no spaces, so with no pung to add to, these are two actions.
            return [Move("bonus", step.seat, self._bonus_tile), Move("kong", step.seat, tile)]
        return [Move(step.type, step.seat, tile)]

    def _win(self, step: Step) -> list[Move]:
        """A win may repeat the tile that it was declared on, and 自摸 is its draw too."""
        win, last = Move("win", step.seat), self.moves[-1] if self.moves else None
        just_drew = last is not None and (last.type, last.seat) == ("draw", step.seat)
        if step.tile and step.word == "自摸" and not just_drew:
            return [Move("draw", step.seat, step.tile), win]
        if step.tile and (last is None or last.tile != step.tile):
            raise LineFault(step.tile_at, "invalid_value.winning_tile")
        return [win]

    def _tile_left_out(self, step: Step) -> str | None:
        if step.type == "bonus":
            return self._bonus_tile
        if step.type == "draw" and step.seat in self._unseen:
            return self._unnamed_draw
        is_open = bool(self.moves) and self.moves[-1].type == "discard"
        is_claim = step.type in ("pung", "chow") or (step.type == "kong" and is_open and step.word not in _OWN_KONGS)
        if is_claim and self._last_discard:
            return self._last_discard
        raise LineFault(step.tile_at, f"required.tile.{step.type if step.type in ('draw', 'kong') else 'claim'}")
