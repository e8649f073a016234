"""Completes a drafted hand (C3, C8): its dealer, its unseen seats, and which level of evidence its fields make."""

from typing import Any

from games.engine.messages import Message
from games.engine.notation.drafts import HandDraft, label
from games.engine.notation.lines import Place
from games.engine.notation.moves import MoveLog
from games.engine.notation.values import DEALT_SIZES
from games.engine.notation.words import SHOWDOWN_FIELDS, VIDEO_TIME
from games.engine.reader.faults import ReadFault
from games.engine.record import Hand, Move
from games.engine.spelling import parse_tiles
from games.engine.tiles import COPIES, NAMES, SEATS, TILES, UNSEEN
from games.engine.variants.base import Variant

_OTHERS_HOLD, _DEALER_HOLDS = DEALT_SIZES
_CLAIM_PARTS = ("deltas", "items")


class HandBuilder:
    """`plain` is the hand's JSON form, unchecked. `due` is the dealer by S3, or None if that is not known."""

    def __init__(self, draft: HandDraft, variant: Variant, due: int | None, pointer: str) -> None:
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
        is_shown = not self.plain.keys().isdisjoint(("shown", *SHOWDOWN_FIELDS))
        if draft.steps or draft.deal or "wall" in self.plain:
            self._build_log()
        elif is_shown:
            self._build_showdown()
        elif self.plain.keys() <= {"indicator", "dealer", "streak", "metadata"} and "indicator" in self.plain:
            self._build_log()  # one that has only just begun

    @property
    def is_payment(self) -> bool:
        return self.winner is None and "moves" not in self.plain and not self.plain.get("exhausted")

    def place_of_move(self, index: int, *, tile: bool = False) -> Place:
        source = self._sources[index]
        step = self.draft.steps[source]
        return self.draft.step_lines[source].shifted(step.tile_at if tile and step.tile else step.at)

    def place_of(self, pointer: str) -> Place:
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

    def _fault(self, field: str, wording: str, place: Place | None = None, **params: Any) -> None:
        place = place or self.place_of(f"/{field}")
        self.faults.append(place.fault(f"{self.pointer}/{field}", Message(wording, **params)))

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
        inside = [name for name in (*names, "indicator", "horses", *SHOWDOWN_FIELDS) if name in self.plain]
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
            deal.get(seat) or [UNSEEN] * (_DEALER_HOLDS if seat == self.dealer else _OTHERS_HOLD) for seat in SEATS
        ]

    def _complete_moves(self) -> None:
        deal = self.plain.get("deal")
        unseen = [seat for seat in SEATS if deal is None or UNSEEN in deal[seat]]
        log = MoveLog(unseen, None if deal is None else UNSEEN, self._bonus_tile(), self._implies_draws)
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
        roles = variant.roles(indicator or 0)
        return NAMES[roles.wild if roles.bonus is None else roles.bonus]
