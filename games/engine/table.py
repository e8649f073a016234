"""A hand in play (P1 to P9). `Table.play` is the one function that plays a move."""

from collections.abc import Callable
from copy import copy
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from games.engine.record import Hand, KongPayment, Move
from games.engine.scoring.holding import DeclaredSet, Holding
from games.engine.texts import Message
from games.engine.tiles import (
    COPIES,
    NAMES,
    TILES,
    UNSEEN,
    UNSEEN_TILE,
    Tile,
    count_tiles,
    fifth_copy,
    list_tiles,
    names_of,
    optional_tile,
    parse_tiles,
)
from games.engine.variants.base import DealtTiles, Variant
from games.engine.verdict import Fault, Refusal, Score


class SeatTiles(Struct):
    held: list[int]  # known copies of each kind
    unseen: int = 0  # B2: further tiles, whose kinds nobody saw
    melds: list[DeclaredSet] = []
    discards: list[Tile] = []  # without those that were claimed
    bonus_tiles: int = 0
    pungs: int = 0
    wild_runs: list[int] = []  # P8: the length of each series of thrown wilds
    last_discard: Tile | None = None

    @classmethod
    def dealt(cls, tiles: list[Tile]) -> "SeatTiles":
        if UNSEEN_TILE not in tiles:
            return cls(count_tiles(tiles))
        return cls(count_tiles(tile for tile in tiles if tile != UNSEEN_TILE), tiles.count(UNSEEN_TILE))

    def __copy__(self) -> "SeatTiles":
        held, melds, discards, runs = self.held.copy(), self.melds.copy(), self.discards.copy(), self.wild_runs.copy()
        return replace(self, held=held, melds=melds, discards=discards, wild_runs=runs)

    def unseen_needed(self, tile: Tile, copies: int) -> int:
        """B2: how many unseen tiles must be of this kind for the player to have `copies`. Known ones come first."""
        return max(copies - self.held[tile], 0)

    def wild_run(self, counted: str) -> int:
        if not self.wild_runs or counted == "none":
            return 0
        return self.wild_runs[-1] if counted == "latest" else max(self.wild_runs)


_NO_TILE = -1
_TILE_NAMED: dict[str | None, Tile] = {None: _NO_TILE, UNSEEN: UNSEEN_TILE} | TILES


class IllegalMove(Exception):
    """A move that breaks a rule. The table is as it was before it."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.code)
        self.refusal = refusal


def _seen_in(deal: DealtTiles) -> list[Tile]:
    seen = [tile for held in deal.hands for tile in held if tile != UNSEEN_TILE]
    return seen if deal.indicator is None else [*seen, deal.indicator]


class Table:
    """Each move's checks run in the order of the error codes, and all before anything changes."""

    def __init__(self, variant: Variant, hand: Hand, dealer: int) -> None:
        wall = None if hand.wall is None else parse_tiles(hand.wall)
        if wall is not None:
            deal = variant.deal_from_wall(hand, wall, dealer)
        else:
            dealt = [parse_tiles(held, unseen=True) for held in hand.deal or ()]
            deal = DealtTiles(dealt, optional_tile(hand.indicator))
        self.variant = variant
        self.seating = variant.seating
        self.dealer = dealer
        self.roles = variant.roles(deal.indicator, optional_tile(hand.wild))
        self.players = [SeatTiles.dealt(held) for held in deal.hands]
        self.wall = deal.wall
        self._hand: Hand | None = hand
        self.tiles_left = variant.tiles_in_play - self.seating.tiles_dealt - (deal.indicator is not None)
        self._recorded = count_tiles(wall or _seen_in(deal))  # copies of each kind in the record so far

        self.turn = dealer  # the player to act, or whose discard lies open
        self.to_discard: int | None = dealer  # `turn`, unless a draw is due or the hand is won
        self.to_draw: int | None = None
        self.open_discard: Tile | None = None
        self.replacing: str | None = None  # "kong" or "bonus", while its replacement is due
        self.any_discard = False
        self.drawn: Tile | None = None  # by the player to act, in this turn
        self.last_drawn: Tile | None = None  # by anyone
        self.chain = 0  # P7: replacements in this turn
        self.kong_chain = 0  # those of them since the last bonus tile's
        self.kongs: list[KongPayment] = []
        self.winner: int | None = None
        self.score: Score | None = None

    def __copy__(self) -> "Table":
        twin = object.__new__(Table)
        twin.__dict__.update(self.__dict__)
        twin.players = [copy(player) for player in self.players]
        twin.wall, twin.kongs, twin._recorded = copy(self.wall), self.kongs.copy(), self._recorded.copy()
        return twin

    def trial(self) -> "Table":
        """A copy for trying moves. A win on it ignores what the record says of the real win, such as its horses."""
        twin = copy(self)
        twin._hand = None
        return twin

    def misdeal(self) -> Fault | None:
        """Why no move can be played at all."""
        if (tile := fifth_copy(self._recorded)) is None:
            return None
        return Fault("fifth_copy", None, "T1", Message("fifth_copy.deal", tile=NAMES[tile]))

    def play(self, move: Move) -> None:
        """Plays a move whose tile has its canonical name, or raises `IllegalMove`."""
        if self.winner is not None:
            raise self._illegal("move_after_end", "P6", seat=move.seat, other_seat=self.winner)
        _MOVES[move.type](self, move.seat, _TILE_NAMED[move.tile])

    def play_from(self, moves: list[Move], start: int, watch: Callable[["Table"], None] | None = None) -> Fault | None:
        """Plays up to the first illegal move. `watch` sees the table after each legal one."""
        for index, move in enumerate(moves[start:], start):
            try:
                self.play(move)
            except IllegalMove as illegal:
                return Fault.at(index, illegal.refusal)
            if watch:
                watch(self)
        return None

    def holding(self, seat: int, variant: Variant | None = None) -> Holding:
        """A seat's known tiles as they would be scored now, under this table's rules or others."""
        variant = variant or self.variant
        player, acting = self.players[seat], seat == self.turn and self.open_discard is None
        return Holding(
            roles=self.roles,
            tiles=list_tiles(player.held),
            melds=player.melds.copy(),
            winning_tile=self.drawn if acting and self.drawn != UNSEEN_TILE else None,
            bonus_tiles=player.bonus_tiles,
            chain=(self.chain if variant.bonus_tile_blooms else self.kong_chain) if acting else 0,
            wild_run=player.wild_run(variant.wild_run_counted),
            heavenly=acting and not self.any_discard,
        )

    def winning_hand(self, seat: int, variant: Variant) -> Holding:
        """The hand that `seat` wins with."""
        hand = self.holding(seat, variant)
        return hand if self._hand is None else variant.at_win(hand, self._hand, self._recorded)

    def begin_draw(self, seat: int) -> None:
        """Moves the turn and the chain on for the draw that `seat` is to make, whatever its tile."""
        if self.replacing is None:
            self.turn, self.chain, self.kong_chain, self.open_discard = seat, 0, 0, None
        elif seat == self.turn:  # P5: another seat's replacement leaves the dealer's turn untouched
            self.chain += 1
            self.kong_chain = self.kong_chain + 1 if self.replacing == "kong" else 0
        self.to_discard, self.to_draw, self.replacing = self.turn, None, None

    def _draw(self, seat: int, tile: Tile) -> None:
        if seat != self.to_draw:
            raise self._out_of_turn(seat, "draw")
        if not self.tiles_left:
            raise self._illegal("wall_empty", "P9", seat=seat, action="draw")
        if self.wall is not None:
            next_tile = self.wall.peek(self.replacing is not None)
            if tile != next_tile and tile != _NO_TILE:
                raise self._illegal("wrong_tile.wall", "W4", seat=seat, tile=NAMES[tile], other_tile=NAMES[next_tile])
            self.wall.take(self.replacing is not None)
            tile = next_tile
            self.players[seat].held[tile] += 1
        elif tile == UNSEEN_TILE:
            self.players[seat].unseen += 1
        elif tile == _NO_TILE:
            raise ValueError("A draw needs its tile unless the wall is recorded.")
        elif self._recorded[tile] >= COPIES:
            raise self._illegal("fifth_copy.draw", "T1", seat=seat, tile=NAMES[tile])
        else:
            self._recorded[tile] += 1
            self.players[seat].held[tile] += 1
        self.tiles_left -= 1
        self.last_drawn = tile
        self.begin_draw(seat)
        if seat == self.turn:
            self.drawn = tile

    def _discard(self, seat: int, tile: Tile) -> None:
        if seat != self.to_discard:
            raise self._out_of_turn(seat, "discard")
        player = self.players[seat]
        unseen = not player.held[tile]
        if unseen and not self._can_supply(seat, tile, 1):
            raise self._illegal("tile_not_held.discard", "P1", seat=seat, tile=NAMES[tile])
        if tile == self.roles.wild:
            if player.last_discard == tile:
                player.wild_runs[-1] += 1
            elif player.wild_runs and self.variant.wild_run_counted == "only":
                raise self._illegal("broken_wild_run", "P8", seat=seat, tile=NAMES[tile])
            else:
                player.wild_runs.append(1)
        if unseen:
            self._reveal(seat, tile, 1)
        player.held[tile] -= 1
        player.discards.append(tile)
        player.last_discard = self.open_discard = tile
        self.to_discard, self.to_draw, self.any_discard = None, self.seating.after(seat), True

    def _pung(self, seat: int, tile: Tile) -> None:
        self._check_claim(seat, tile, "pung", 2)
        player = self.players[seat]
        if player.pungs >= self.variant.max_pungs:
            raise self._illegal("pung_limit", "P3", seat=seat, tile=NAMES[tile], limit=self.variant.max_pungs)
        player.pungs += 1
        self._claim(seat, DeclaredSet("pung", tile))

    def _kong(self, seat: int, tile: Tile) -> None:
        player = self.players[seat]
        if self.open_discard is not None:
            self._check_claim(seat, tile, "kong", 3)
            self.kongs.append(KongPayment(seat, self.turn))
            self._claim(seat, DeclaredSet("claimed_kong", tile))
        else:
            if seat != self.to_discard:
                raise self._out_of_turn(seat, "kong")
            self._check_replacement(seat, "kong")
            pung = DeclaredSet("pung", tile)
            needed = 1 if pung in player.melds else COPIES
            self._check_meld(seat, tile, "kong", needed, "P4")
            self._reveal(seat, tile, needed)
            if pung in player.melds:
                player.melds[player.melds.index(pung)] = DeclaredSet("added_kong", tile)
            else:
                player.melds.append(DeclaredSet("concealed_kong", tile))
            player.held[tile] = 0
            self.kongs.append(KongPayment(seat, None))
        self.to_discard, self.to_draw, self.replacing = None, seat, "kong"

    def _bonus(self, seat: int, tile: Tile) -> None:
        if self.to_discard is None or (seat != self.to_discard and self.any_discard):  # P5
            raise self._out_of_turn(seat, "bonus")
        self._check_replacement(seat, "bonus")
        player, bonus = self.players[seat], self.roles.bonus
        if bonus is None:
            raise self._illegal("wrong_tile.no_bonus", "Z1", seat=seat, tile=NAMES[tile])
        if tile != bonus:
            raise self._illegal("wrong_tile.bonus", "T4", seat=seat, tile=NAMES[tile], other_tile=NAMES[bonus])
        if not self._can_supply(seat, tile, 1):
            raise self._illegal("tile_not_held.bonus", "T4", seat=seat, tile=NAMES[tile])
        self._reveal(seat, tile, 1)
        player.held[tile] -= 1
        player.bonus_tiles += 1
        self.to_discard, self.to_draw, self.replacing = None, seat, "bonus"

    def check_may_win(self, seat: int) -> None:
        """Raises unless `seat` may declare a win now, whatever its tiles (P6)."""
        own_replacement_due = self.to_draw == seat
        after_pung = self.any_discard and self.drawn is None
        if seat != self.turn or self.open_discard is not None or own_replacement_due or after_pung:
            raise self._illegal("not_self_drawn", "P6", seat=seat)
        if self.replacing:
            raise self._out_of_turn(seat, "win")

    def breaks_limits_of(self, variant: Variant) -> bool:
        """Whether other house rules would have stopped a pung (P3) or a second wild run (P8) that was played here."""
        most_runs = 1 if variant.wild_run_counted == "only" else COPIES
        return any(player.pungs > variant.max_pungs or len(player.wild_runs) > most_runs for player in self.players)

    def laid_down(self, seat: int) -> "Table":
        """The table once `seat` has declared a win and shown its tiles, before they are scored."""
        self.check_may_win(seat)
        shown = None if self._hand is None else self._hand.shown
        if shown is None and self.players[seat].unseen:
            raise self._illegal("shown_differs.missing", "B4", seat=seat)
        return self if shown is None else self._with_shown(seat, parse_tiles(shown))

    def _win(self, seat: int, tile: Tile) -> None:
        laid_down = self.laid_down(seat)
        score = self.variant.score(laid_down.winning_hand(seat, self.variant))
        if score.error:
            raise IllegalMove(score.error)
        self.players, self._recorded = laid_down.players, laid_down._recorded
        self.winner, self.score, self.to_discard = seat, score, None

    def _with_shown(self, seat: int, shown: list[Tile]) -> "Table":
        """B3: a copy of the table on which the seat's unseen tiles are the rest of `shown`."""
        player, counts = self.players[seat], count_tiles(shown)
        if self.drawn == UNSEEN_TILE:
            raise self._illegal("shown_differs.unseen_draw", "B4", seat=seat)
        if len(shown) != (size := sum(player.held) + player.unseen):
            raise self._illegal("shown_differs.size", "B3", seat=seat, count=len(shown), needed=size)
        if missing := list_tiles([max(known - count, 0) for known, count in zip(player.held, counts, strict=True)]):
            raise self._illegal("shown_differs", "B3", seat=seat, tiles=names_of(missing))
        table = copy(self)
        for tile in sorted(set(shown)):
            table._reveal(seat, tile, counts[tile])
        if (extra := fifth_copy(table._recorded)) is not None:
            raise self._illegal("fifth_copy.unseen", "T1", seat=seat, tile=NAMES[extra])
        return table

    def _chow(self, seat: int, tile: Tile) -> None:
        raise self._illegal("chow_not_allowed", "P2", seat=seat, tile=NAMES[tile])

    def _check_claim(self, seat: int, tile: Tile, action: str, needed: int) -> None:
        if self.open_discard is None or seat == self.turn:
            raise self._out_of_turn(seat, action)
        if action == "kong":
            self._check_replacement(seat, action)
        if tile != self.open_discard:
            raise self._illegal(
                "wrong_tile.claim", "P2", seat=seat, tile=NAMES[tile], other_tile=NAMES[self.open_discard]
            )
        self._check_meld(seat, tile, action, needed, "P2")

    def _check_meld(self, seat: int, tile: Tile, action: str, needed: int, rule: str) -> None:
        supplied = self._can_supply(seat, tile, needed)
        if tile == self.roles.wild:
            raise self._illegal("tile_not_meldable.wild", "T3", seat=seat, tile=NAMES[tile], action=action)
        if tile == self.roles.bonus:
            raise self._illegal("tile_not_meldable.bonus", "T4", seat=seat, tile=NAMES[tile], action=action)
        if not supplied:
            count = self.players[seat].held[tile] + self.players[seat].unseen
            params = {"seat": seat, "tile": NAMES[tile], "action": action, "needed": needed, "count": count}
            raise self._illegal("tile_not_held.meld", rule, **params)

    def _can_supply(self, seat: int, tile: Tile, copies: int) -> bool:
        """B2: whether `seat` has enough known and unseen tiles. Raises if the unseen ones would make a fifth copy."""
        player = self.players[seat]
        unseen = player.unseen_needed(tile, copies)
        if 0 < unseen <= player.unseen and self._recorded[tile] + unseen > COPIES:
            raise self._illegal("fifth_copy.unseen", "T1", seat=seat, tile=NAMES[tile])
        return unseen <= player.unseen

    def _reveal(self, seat: int, tile: Tile, copies: int) -> None:
        """Turns unseen tiles into this kind until `seat` has `copies` known ones."""
        player = self.players[seat]
        unseen = player.unseen_needed(tile, copies)
        player.unseen -= unseen
        player.held[tile] += unseen
        self._recorded[tile] += unseen

    def _check_replacement(self, seat: int, action: str) -> None:
        if not self.tiles_left:
            raise self._illegal("wall_empty", "P5", seat=seat, action=action)

    def _claim(self, seat: int, meld: DeclaredSet) -> None:
        self.players[self.turn].discards.pop()
        self._reveal(seat, meld.tile, meld.size - 1)
        self.players[seat].held[meld.tile] -= meld.size - 1
        self.players[seat].melds.append(meld)
        self.turn = self.to_discard = seat
        self.to_draw = self.open_discard = self.drawn = None
        self.chain = self.kong_chain = 0

    def _illegal(self, wording: str, rule: str, **params: Any) -> IllegalMove:
        return IllegalMove(Refusal(wording.partition(".")[0], rule, self.seating.message(wording, **params)))

    def _out_of_turn(self, seat: int, action: str) -> IllegalMove:
        if self.to_draw is None:
            return self._illegal("out_of_turn.act", "P1", seat=seat, action=action, other_seat=self.turn)
        wording, rule = ("out_of_turn.replacement", "P5") if self.replacing else ("out_of_turn.draw", "P1")
        return self._illegal(wording, rule, seat=seat, action=action, other_seat=self.to_draw)


_MOVES: dict[str, Callable[[Table, int, Tile], None]] = {
    "draw": Table._draw,
    "discard": Table._discard,
    "pung": Table._pung,
    "kong": Table._kong,
    "bonus": Table._bonus,
    "win": Table._win,
    "chow": Table._chow,
}
