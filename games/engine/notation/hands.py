"""Completes a drafted hand (C3 to C8): its dealer, its level of evidence, and the tiles and draws left out."""

from collections.abc import Collection, Sequence
from typing import Any

from games.engine.notation.drafts import HandLines, label
from games.engine.notation.lines import LineFault, TextPlace
from games.engine.notation.statements import WrittenAction
from games.engine.notation.values import DEALT_SIZES
from games.engine.notation.words import SHOWDOWN_FIELDS, VIDEO_TIME
from games.engine.reader.faults import ReadFault
from games.engine.reader.move_order import drawer_between
from games.engine.record import Hand, Move
from games.engine.seating import Seating
from games.engine.tiles import COPIES, NAMES, TILES, UNSEEN, parse_tiles
from games.engine.variants.base import Variant

_OWN_KONGS = ("暗杠", "加杠", "补杠")


class MoveLog:
    """The `unseen` seats may leave out a draw's tile, then `unnamed_draw`, and if `implies_draws` the draw too."""

    def __init__(
        self, seating: Seating, unseen: Collection[int], unnamed_draw: str | None, bonus_tile: str, implies_draws: bool
    ) -> None:
        self._unseen, self._unnamed_draw, self._bonus_tile = unseen, unnamed_draw, bonus_tile
        self._seating, self._implies_draws = seating, implies_draws
        self._last_discard: str | None = None
        self._pungs: set[tuple[int, str | None]] = set()
        self.moves: list[Move] = []
        self.sources: list[int] = []  # for each move, the index of the step that it came from
        self.faults: list[tuple[int, int, LineFault]] = []  # with the index of the move and of the step

    def add_steps(self, steps: Sequence[WrittenAction]) -> None:
        for index, step in enumerate(steps):
            try:
                self._add(step, index)
            except LineFault as fault:
                self.faults.append((len(self.moves), index, fault.with_traceback(None)))
        self._imply_draw(None, len(steps))

    def _add(self, step: WrittenAction, index: int) -> None:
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
        seat = drawer_between(self.moves[-1] if self.moves else None, move, self._seating)
        if seat is not None and seat in self._unseen and self._implies_draws:
            self.moves.append(Move("draw", seat, self._unnamed_draw))
            self.sources.append(index if move and move.seat == seat else self.sources[-1])

    def _moves_of(self, step: WrittenAction) -> list[Move]:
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

    def _win(self, step: WrittenAction) -> list[Move]:
        """A win may repeat the tile that it was declared on, and 自摸 is its draw too."""
        win, last = Move("win", step.seat), self.moves[-1] if self.moves else None
        just_drew = last is not None and (last.type, last.seat) == ("draw", step.seat)
        if step.tile and step.word == "自摸" and not just_drew:
            return [Move("draw", step.seat, step.tile), win]
        if step.tile and (last is None or last.tile != step.tile):
            raise LineFault(step.tile_at, "invalid_value.winning_tile")
        return [win]

    def _tile_left_out(self, step: WrittenAction) -> str | None:
        if step.type == "bonus":
            return self._bonus_tile
        if step.type == "draw" and step.seat in self._unseen:
            return self._unnamed_draw
        is_open = bool(self.moves) and self.moves[-1].type == "discard"
        is_claim = step.type in ("pung", "chow") or (step.type == "kong" and is_open and step.word not in _OWN_KONGS)
        if is_claim and self._last_discard:
            return self._last_discard
        raise LineFault(step.tile_at, f"required.tile.{step.type if step.type in ('draw', 'kong') else 'claim'}")


_OTHERS_HOLD, _DEALER_HOLDS = DEALT_SIZES
_BEFORE_PLAY = {"dealer", "streak", "side_stakes", "abandoned", "metadata"}
_CLAIM_PARTS = ("deltas", "items")


class HandBuilder:
    """`plain` is the hand's JSON form, unchecked. `due` is the dealer by S3, or None if that is not known."""

    def __init__(self, draft: HandLines, variant: Variant, due: int | None, pointer: str) -> None:
        self.draft, self.variant, self.pointer = draft, variant, pointer
        self.plain: dict[str, Any] = dict(draft.fields)
        self.faults: list[ReadFault] = []
        self.moves: list[Move] = []
        self._sources: list[int] = []
        holders = [seat for seat, held in draft.deal.items() if held and len(held) == _DEALER_HOLDS]
        self.dealer: int | None = holders[0] if holders else self.plain.get("dealer", due)
        self.winner: int | None = self.plain.get("winner")
        self._implies_draws = self.plain.pop("implied_draws", True)
        if draft.time:
            self.plain.setdefault("metadata", {VIDEO_TIME: draft.time})
        self._gather_claim()
        if draft.steps or draft.deal or "wall" in self.plain:
            self._build_log()
        elif not self.plain.keys().isdisjoint(("shown", *SHOWDOWN_FIELDS)):
            self._build_showdown()
        elif self.plain.keys() - _BEFORE_PLAY in ({"indicator"}, {"wild"}):
            self._build_log()  # one that has only just begun

    @property
    def moves_the_deal(self) -> bool:
        was_played = self.winner is not None or "moves" in self.plain or self.plain.get("exhausted", False)
        return was_played and not self.plain.get("abandoned")

    def place_of_move(self, index: int, *, tile: bool = False) -> TextPlace:
        source = self._sources[index]
        step = self.draft.steps[source]
        return self.draft.step_lines[source].shifted(step.tile_at if tile and step.tile else step.at)

    def place_of(self, pointer: str) -> TextPlace:
        """Where the value at a JSON Pointer into the hand was written, or else the nearest line."""
        path = pointer.split("/")[1:]
        if path[:1] == ["moves"] and self.moves:
            index = int(path[1]) if len(path) > 1 else len(self.moves) - 1
            return self.place_of_move(index, tile=path[2:] == ["tile"])
        if path[:1] == ["showdown"]:
            path = [{"tiles": "shown", "seat": "winner"}.get(name, name) for name in path[1:]]
        elif path[:1] == ["claim"] and path[1:2] and path[1] in self.draft.places:
            path = path[1:]
        places = self.draft.places
        if place := places.get("/".join(path[:2])) or places.get("".join(path[:1])):
            return place
        if path == ["shown"] and (wins := [index for index, move in enumerate(self.moves) if move.type == "win"]):
            return self.place_of_move(wins[0])
        full = [seat for seat, held in self.draft.deal.items() if held and len(held) == _DEALER_HOLDS]
        return places[f"deal/{full[-1]}"] if path in (["deal"], ["dealer"]) and full else self.draft.start

    def _fault(self, field: str, wording: str, place: TextPlace | None = None, **params: Any) -> None:
        place = place or self.place_of(f"/{field}")
        self.faults.append(place.fault(f"{self.pointer}/{field}", self.variant.seating.message(wording, **params)))

    def _gather_claim(self) -> None:
        for name in _CLAIM_PARTS:
            if name in self.plain:
                if name in self.plain.get("claim", ()):
                    self._fault(f"claim/{name}", "duplicate_key", key=label(name))
                self.plain["claim"] = {**self.plain.get("claim", {}), name: self.plain.pop(name)}

    def _build_showdown(self) -> None:
        names = {"winner": "seat", "shown": "tiles"}
        for name in sorted(names.keys() - self.plain.keys()):
            self._fault(name, "required.line", key=label(name))
        inside = [name for name in (*names, "indicator", "wild", "horses", *SHOWDOWN_FIELDS) if name in self.plain]
        self.plain["showdown"] = {names.get(name, name): self.plain.pop(name) for name in inside}

    def _build_log(self) -> None:
        for name in SHOWDOWN_FIELDS:
            if self.plain.pop(name, None) is not None:
                self._fault(name, "mixed_evidence.log", key=label(name))
        if self.draft.deal or "wall" not in self.plain:
            self._complete_deal()
        self._complete_moves()
        # A note of how the log ended is welcome, as long as the moves agree with it.
        self.winner = self.moves[-1].seat if self.moves and self.moves[-1].type == "win" else None
        if self.plain.pop("winner", self.winner) != self.winner:
            self._fault("winner", "mixed_evidence.winner")
        if self.plain.pop("exhausted", False) and self.winner is not None:
            self._fault("exhausted", "mixed_evidence.exhausted")

    def _complete_deal(self) -> None:
        deal = self.draft.deal
        if self.dealer is None:
            self._fault("dealer", "required.line", key=label("dealer"))
        elif len(deal.get(self.dealer) or ()) == _OTHERS_HOLD:
            self._fault(f"deal/{self.dealer}", "wrong_count.dealer", seat=self.dealer)
        self.plain["deal"] = [
            deal.get(seat) or [UNSEEN] * (_DEALER_HOLDS if seat == self.dealer else _OTHERS_HOLD)
            for seat in self.variant.seating.seats
        ]

    def _complete_moves(self) -> None:
        deal = self.plain.get("deal")
        unseen = [seat for seat in self.variant.seating.seats if deal is None or UNSEEN in deal[seat]]
        unnamed_draw = None if deal is None else UNSEEN
        log = MoveLog(self.variant.seating, unseen, unnamed_draw, self._bonus_tile(), self._implies_draws)
        log.add_steps(self.draft.steps)
        self.plain["moves"] = self.moves = log.moves
        self._sources = log.sources
        for move, step, fault in log.faults:
            place = self.draft.step_lines[step].shifted(fault.at)
            self.faults.append(place.fault(f"{self.pointer}/moves/{move}", fault.message))

    def _bonus_tile(self) -> str:
        """Where the hand has none, or cannot be read, any tile will do: the move is refused either way."""
        variant, indicator = self.variant, TILES.get(self.plain.get("indicator", ""))
        wall, dice = self.plain.get("wall", ()), self.plain.get("dice")
        if len(wall) == len(variant.kinds) * COPIES and dice:
            indicator = variant.deal_from_wall(Hand(dice=dice), parse_tiles(wall), self.dealer or 0).indicator
        roles = variant.roles(indicator or 0, TILES.get(self.plain.get("wild", "")))
        return NAMES[roles.wild if roles.bonus is None else roles.bonus]
