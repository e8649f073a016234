"""Checks that a hand's fields belong together and fit its table, and gives its tiles their canonical names."""

from collections.abc import Sized

from games.engine.reader.faults import Faults
from games.engine.reader.move_order import tiles_held
from games.engine.reader.structure import refuse_key
from games.engine.reader.values import check_metadata, check_seat
from games.engine.record import (
    Claim,
    ExplainRequest,
    Hand,
    HintsRequest,
    KongPayment,
    Limits,
    Move,
    ScoreRequest,
    ShownHand,
)
from games.engine.rules import ITEM_IDS
from games.engine.seating import FOUR_SEATS
from games.engine.texts import excerpt
from games.engine.tiles import COPIES, UNSEEN, UnknownTileError, in_order, names_of, parse_tile, parse_tiles
from games.engine.variants.base import Variant

_LONGEST_SPELLING = 1000  # characters: ample for a whole wall in any spelling
_LONGEST_LIST = 200

# Beside `dealer`, `streak`, `side_stakes`, `claim` and `metadata`, which any hand may have: (required, optional).
_FIELDS = {
    "wall": (("wall", "dice", "moves"), ("wild", "shown", "declared", "abandoned")),
    "moves": (("deal", "indicator", "moves"), ("wild", "horses", "shown", "declared", "abandoned")),
    "showdown": (("showdown",), ("kong_payments", "declared")),
    "exhausted": (("exhausted",), ("kong_payments", "declared")),
    "reported": (("winner", "claim"), ("kong_payments",)),
    "abandoned": (("abandoned",), ("kong_payments", "declared")),
}
_SET_THE_WILD = ("dice", "indicator")  # D2: a named `wild` takes their place
_EVIDENCE_FIELDS = sorted({name for fields in _FIELDS.values() for name in (*fields[0], *fields[1])} - {"claim"})
_DEFAULTS = [(name, getattr(Hand(), name)) for name in _EVIDENCE_FIELDS]


class HandChecker:
    def __init__(self, variant: Variant, limits: Limits, faults: Faults) -> None:
        self.variant, self.seating, self.limits, self.faults = variant, variant.seating, limits, faults

    def check_hand(self, hand: Hand, pointer: str) -> None:
        self._check_fields(hand, pointer)
        seats_fit = self.check_fits_table(hand, pointer)
        if hand.wall is not None:
            hand.wall = self._tiles(hand.wall, f"{pointer}/wall", sizes=(len(self.variant.kinds) * COPIES,))
        if hand.indicator is not None:
            hand.indicator = self._tile(hand.indicator, f"{pointer}/indicator")
        if hand.wild is not None:
            hand.wild = self._tile(hand.wild, f"{pointer}/wild")
        if hand.deal and seats_fit:
            self._check_deal(hand, hand.deal, pointer)
        if hand.moves:
            self._check_moves(hand.moves, f"{pointer}/moves", known_wall=hand.deal is None)
        if hand.shown is not None:
            hand.shown = in_order(self._tiles(hand.shown, f"{pointer}/shown"))
        if hand.abandoned and any(move.type == "win" for move in hand.moves or ()):
            self.faults.add(f"{pointer}/abandoned", "mixed_evidence.abandoned")
        elif seats_fit and hand.evidence == "observed":
            self._check_win_is_seen(hand, pointer)
        if hand.horses is not None:
            hand.horses = self._tiles(hand.horses, f"{pointer}/horses")
        if hand.showdown is not None:
            self._check_shown(hand.showdown, f"{pointer}/showdown")
        if hand.winner is not None and hand.claim and hand.claim.points is None:
            if hand.claim.deltas is None:
                self.faults.add(f"{pointer}/claim", "required.figure")
            elif hand.kong_payments:  # deltas alone stand as written, so nothing can be added to them
                self.faults.add(f"{pointer}/claim/points", "required", key="points")
        if hand.streak is not None:
            self.check_streak(hand.streak, f"{pointer}/streak")
            if hand.dealer is None and hand.deal is None:
                self.faults.add(f"{pointer}/dealer", "required.dealer")
        if hand.metadata is not None:
            check_metadata(hand.metadata, f"{pointer}/metadata", self.limits, self.faults)

    def check_fits_table(self, hand: Hand, pointer: str) -> bool:
        """Its seats, items and payments. Returns whether the seats fit, so that other checks may index by them."""
        seats: dict[str, int | None] = {}
        if self.seating != FOUR_SEATS:  # the types allow no seat beyond the fourth
            seats = {"dealer": hand.dealer, "winner": hand.winner}
            seats["showdown/seat"] = hand.showdown.seat if hand.showdown else None
            seats |= {f"moves/{index}/seat": move.seat for index, move in enumerate(hand.moves or ())}
        fits = [self.check_seat(seat, f"{pointer}/{path}") for path, seat in seats.items()]
        fits.append(self._check_by_seat(hand.deal, f"{pointer}/deal"))
        self._check_by_seat(hand.side_stakes, f"{pointer}/side_stakes")
        self._check_kong_payments(hand.kong_payments, f"{pointer}/kong_payments")
        self._check_declared(hand.declared, f"{pointer}/declared")
        if hand.claim:
            self._check_claim(hand.claim, f"{pointer}/claim")
        return all(fits)

    def check_request(self, request: HintsRequest) -> None:
        self._check_shown(request, "", has_won=isinstance(request, ScoreRequest))
        self._check_declared(request.declared, "/declared")
        if not isinstance(request, ScoreRequest):
            return
        claim = request.claim if isinstance(request, ExplainRequest) else Claim()
        self.check_seat(request.seat, "/seat")
        self.check_seat(request.dealer, "/dealer")
        self._check_by_seat(request.side_stakes, "/side_stakes")
        self._check_kong_payments(request.kong_payments, "/kong_payments")
        self._check_claim(claim, "/claim")
        self.check_streak(request.streak, "/streak")
        if (request.seat is not None or claim.deltas is not None) and request.streak and request.dealer is None:
            self.faults.add("/dealer", "required", key="dealer")
        if request.kong_payments and request.seat is None:
            self.faults.add("/seat", "required", key="seat")

    def check_seat(self, seat: int | None, pointer: str) -> bool:
        return check_seat(seat, self.seating, pointer, self.faults)

    def check_streak(self, streak: int, pointer: str) -> None:
        if streak and not self.variant.counts_streak:
            self.faults.add(pointer, "not_in_variant", key=pointer.rpartition("/")[2], variant=self.variant.name)
        elif streak > self.limits.rule_value:
            self.faults.add(pointer, "value_too_large", limit=self.limits.rule_value)

    def _check_shown(self, shown: ShownHand, pointer: str, *, has_won: bool = True) -> None:
        for name in self.variant.foreign_fields:
            if getattr(shown, name, None):
                self.faults.add(f"{pointer}/{name}", "not_in_variant", key=name, variant=self.variant.name)
        if shown.wild is not None:
            shown.wild = self._tile(shown.wild, f"{pointer}/wild")
        if shown.indicator is not None:
            shown.indicator = self._tile(shown.indicator, f"{pointer}/indicator")
            if shown.wild is not None:
                self.faults.add(f"{pointer}/indicator", "mixed_evidence", key="indicator", other_key="wild")
        elif shown.wild is None and "indicator" not in self.variant.foreign_fields:
            self.faults.add(f"{pointer}/indicator", "required", key="indicator")
        shown.tiles = in_order(self._tiles(shown.tiles, f"{pointer}/tiles"))
        for index, meld in enumerate(shown.melds):
            meld.tile = self._tile(meld.tile, f"{pointer}/melds/{index}/tile")
        if shown.winning_tile is not None:
            shown.winning_tile = self._tile(shown.winning_tile, f"{pointer}/winning_tile")
        elif has_won and self.variant.needs_winning_tile and not shown.complete_as_dealt:
            self.faults.add(f"{pointer}/winning_tile", "required", key="winning_tile")
        if shown.horses is not None:
            shown.horses = self._tiles(shown.horses, f"{pointer}/horses")

    def _check_fields(self, hand: Hand, pointer: str) -> None:
        given = [name for name, default in _DEFAULTS if getattr(hand, name) != default]
        level = next((level for level, (required, _) in _FIELDS.items() if required[0] in given), None)
        if level in (None, "abandoned") and "moves" in given:
            level = "wall" if "dice" in given else "moves"
        if level is None:
            self._check_payment(hand, given, pointer)
            return
        required, optional = _FIELDS[level]
        replaced = _SET_THE_WILD if "wild" in given and "wild" in optional else ()
        for name in given:
            if name in self.variant.foreign_fields:
                self.faults.add(f"{pointer}/{name}", "not_in_variant", key=name, variant=self.variant.name)
            elif name not in required and name not in optional:
                self.faults.add(f"{pointer}/{name}", "mixed_evidence", key=name, other_key=required[0])
            elif name in replaced:
                self.faults.add(f"{pointer}/{name}", "mixed_evidence", key=name, other_key="wild")
        for name in required:
            if getattr(hand, name) is None and name not in (*self.variant.foreign_fields, *replaced):
                self.faults.add(f"{pointer}/{name}", "required", key=name)

    def _check_payment(self, hand: Hand, given: list[str], pointer: str) -> None:
        """A4: a hand with no evidence of play can only be a payment."""
        if given or hand.claim is None or hand.claim.deltas is None:
            self.faults.add(pointer, "no_evidence")
        elif hand.claim.points or hand.claim.items:  # more likely a win whose winner was left out
            self.faults.add(f"{pointer}/winner", "required.winner")

    def _check_deal(self, hand: Hand, deal: list[str | list[str]], pointer: str) -> None:
        for seat, held in enumerate(deal):
            deal[seat] = in_order(self._tiles(held, f"{pointer}/deal/{seat}", sizes=(13, 14), unseen=True))
        sizes = [len(held) for held in deal]
        if 0 in sizes:
            return
        if sizes.count(14) != 1:
            self.faults.add(f"{pointer}/deal", "wrong_count.deal", count=sizes.count(14))
        elif hand.dealer not in (None, sizes.index(14)):
            conflict = self.seating.message("dealer_conflict", seat=hand.dealer, other_seat=sizes.index(14))
            self.faults.add_message(f"{pointer}/dealer", conflict)

    def _check_moves(self, moves: list[Move], pointer: str, *, known_wall: bool) -> None:
        if len(moves) > self.limits.moves:
            self.faults.add(pointer, "too_many_moves", limit=self.limits.moves)
            return
        kinds = self.variant.kinds
        for index, move in enumerate(moves):
            if move.tile in kinds and move.metadata is None and move.type != "win":
                continue
            if move.metadata is not None:
                check_metadata(move.metadata, f"{pointer}/{index}/metadata", self.limits, self.faults)
            if move.tile is None:
                if move.type not in ("win", "") and not (known_wall and move.type == "draw"):
                    self.faults.add(f"{pointer}/{index}/tile", "required", key="tile")
            elif move.type == "win":
                self.faults.add(f"{pointer}/{index}/tile", "unknown_key.win_tile")
            else:
                unseen = move.type == "draw" and not known_wall
                move.tile = self._tile(move.tile, f"{pointer}/{index}/tile", unseen=unseen)

    def _check_win_is_seen(self, hand: Hand, pointer: str) -> None:
        """B4, for a hand with canonical tiles. Only its first win is judged, so only that one matters."""
        moves = hand.moves or []
        end = next((index for index, move in enumerate(moves) if move.type == "win"), None)
        if end is None or hand.deal is None:
            return
        seat = moves[end].seat
        last = next((at for at in reversed(range(end)) if moves[at].seat == seat or moves[at].type == "discard"), end)
        if (moves[last].type, moves[last].tile) == ("draw", UNSEEN):
            self.faults.add(f"{pointer}/moves/{last}/tile", "required.winning_draw", seat=self.seating.wind(seat))
        if hand.shown is None and UNSEEN in tiles_held(hand.deal[seat], moves[:end], seat):
            self.faults.add(f"{pointer}/shown", "required.shown", seat=self.seating.wind(seat))

    def _check_by_seat(self, entries: Sized | None, pointer: str) -> bool:
        if entries is None or len(entries) == self.seating.size:
            return True
        self.faults.add(pointer, "invalid_value.by_seat", expected=self.seating.size, count=len(entries))
        return False

    def _check_claim(self, claim: Claim, pointer: str) -> None:
        self._check_by_seat(claim.deltas, f"{pointer}/deltas")
        for item in claim.items or ():
            if item not in ITEM_IDS and item not in self.variant.own_items:
                refuse_key(item, [*ITEM_IDS, *self.variant.own_items], f"{pointer}/items", self.faults)

    def _check_kong_payments(self, payments: list[KongPayment], pointer: str) -> None:
        if payments and not self.variant.kong_points:
            self.faults.add(pointer, "not_in_variant.kongs")
        for index, payment in enumerate(payments):
            self.check_seat(payment.seat, f"{pointer}/{index}/seat")
            self.check_seat(payment.payer, f"{pointer}/{index}/from")
            if payment.payer == payment.seat:
                self.faults.add(f"{pointer}/{index}/from", "own_kong")

    def _check_declared(self, names: list[str], pointer: str) -> None:
        """D3. In a variant that has no such field, the field itself is refused."""
        for index, name in enumerate(names if "declared" not in self.variant.foreign_fields else ()):
            known = list(self.variant.own_items)
            if name not in known or name in names[:index]:
                wording = "duplicate_item" if name in known else "unknown_item" if known else "unknown_item.none"
                self.faults.add(f"{pointer}/{index}", wording, text=excerpt(name), choices=known)

    def _tile(self, spelling: str, pointer: str, *, unseen: bool = False) -> str:
        names = self._parse(spelling, pointer, single=True, unseen=unseen)
        return names[0] if names else spelling

    def _tiles(
        self, spelling: str | list[str], pointer: str, sizes: tuple[int, ...] = (), *, unseen: bool = False
    ) -> list[str]:
        """The canonical names, or none if any is faulty."""
        if isinstance(spelling, str):
            names = self._parse(spelling, pointer, single=False, unseen=unseen)
        elif len(spelling) > _LONGEST_LIST:
            self.faults.add(pointer, "wrong_count.too_many", limit=_LONGEST_LIST)
            return []
        elif self.variant.kinds.issuperset(spelling):
            names = spelling
        else:
            names = [self._tile(word, f"{pointer}/{index}", unseen=unseen) for index, word in enumerate(spelling)]
            if not self.variant.kinds.issuperset(name for name in names if name != UNSEEN):
                return []
        if names is not None and sizes and len(names) not in sizes:
            self.faults.add(pointer, "wrong_count", count=len(names), expected="/".join(map(str, sizes)))
            return []
        return names or []

    def _parse(self, spelling: str, pointer: str, *, single: bool, unseen: bool) -> list[str] | None:
        if len(spelling) > _LONGEST_SPELLING:
            self.faults.add(pointer, "wrong_count.too_long", limit=_LONGEST_SPELLING)
            return None
        try:
            tiles = [parse_tile(spelling, unseen=unseen)] if single else parse_tiles(spelling, unseen=unseen)
        except UnknownTileError as error:
            self.faults.add_message(pointer, error.message)
            return None
        names = names_of(tiles)
        if foreign := next((name for name in names if name not in self.variant.kinds and name != UNSEEN), None):
            self.faults.add(pointer, "tile.not_in_variant", tile=foreign, variant=self.variant.name)
            return None
        return names
