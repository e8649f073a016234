"""The slips that a recorder could have made, each as the fix that would undo it.

Only fixes that could bear on the fault are offered. Whether one is legal is for a replay to say.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from games.engine.record import Hand, Move, MoveType
from games.engine.table import Table
from games.engine.tiles import NAMES, TILES, UNSEEN, in_order
from games.engine.verdict import Fault

RepairKind: TypeAlias = Literal[
    "tile_changed", "tile_unseen", "move_added", "move_removed", "seat_changed", "action_changed", "moves_swapped"
]

_REACH = 5  # a slip in the order of play shows within this many moves
_ORDER_FAULTS = ("out_of_turn", "not_self_drawn", "move_after_end", "chow_not_allowed", "wall_empty")
_WITH_TILE: tuple[MoveType, ...] = ("draw", "discard", "pung", "kong", "bonus")
_CLAIMS: tuple[MoveType, ...] = ("pung", "kong")


class MoveFix(Struct, gc=False):
    """`new` in place of `old`, from move `at`. A lower `rarity` is a likelier slip."""

    kind: RepairKind
    rarity: float
    at: int
    old: Sequence[Move]
    new: Sequence[Move]

    def applied(self, hand: Hand) -> Hand:
        moves = hand.moves or []
        return replace(hand, moves=[*moves[: self.at], *self.new, *moves[self.at + len(self.old) :]])


class TileFix(Struct, gc=False):
    """One tile changed outside the moves. `seat` says whose, in a deal."""

    kind: RepairKind
    rarity: float
    field: Literal["deal", "indicator", "wild", "shown", "horses", "wall"]
    seat: int | None
    index: int
    old: str
    new: str

    def applied(self, hand: Hand) -> Hand:
        if self.field in ("indicator", "wild"):
            return replace(hand, **{self.field: self.new})
        deal = list(hand.deal or ())
        tiles = list(getattr(hand, self.field) if self.seat is None else deal[self.seat])
        tiles[self.index] = self.new
        if self.field in ("deal", "shown"):
            tiles = in_order(tiles)
        if self.seat is None:
            return replace(hand, **{self.field: tiles})
        deal[self.seat] = tiles
        return replace(hand, deal=deal)


Fix: TypeAlias = MoveFix | TileFix


class FixGroup(Struct, eq=False):
    """Edits that differ only in their tiles. `given_up` is the tile that a seat with none unseen would lose by each."""

    fixes: Iterator[Fix]
    given_up: str | None = None


class Suspects:
    """`tables` has the table before each move up to the faulty one."""

    def __init__(self, hand: Hand, fault: Fault, tables: Sequence[Table]) -> None:
        self.hand, self.fault, self.tables = hand, fault, tables
        self.moves = hand.moves or []
        self.seats = tables[0].seating.seats
        self.kinds = in_order(tables[0].variant.kinds)
        self.hidden = [UNSEEN] if hand.deal else []
        named = fault.message.params
        self.fault_tiles = [named[key] for key in ("tile", "other_tile") if key in named] + named.get("tiles", [])
        self.seat = None if fault.move is None else self.moves[fault.move].seat
        self.is_false_win = (
            fault.move is not None and self.moves[fault.move].type == "win" and fault.code not in _ORDER_FAULTS
        )
        draws = [move.seat for move in self.moves if move.tile == UNSEEN]
        self.partly_seen = {*draws, *(seat for seat, held in enumerate(hand.deal or ()) if UNSEEN in held)}

    def groups(self) -> Iterator[FixGroup]:
        """Nearest the fault first, in case the budget runs out."""
        end = self.fault.move
        if end is not None:
            for at in range(end, max(end - _REACH, -1), -1):
                yield from self._rearrangements(at, (end - at) / 10)
                yield from self._additions(at, (end - at) / 10)
            yield from self._missed_turns(end)
            yield from self._replacement_as_bonus(end)
        if self.fault.code in _ORDER_FAULTS:
            return
        if self.is_false_win:
            yield from self._misread_at_win("shown")
            yield from self._misread_at_win("horses")
        for at in range(-1 if end is None else end, -1, -1):
            yield from self._misread_moves(at)
            yield from self._missed_bonus(at)
        yield from self._misread_at_deal()

    def _rearrangements(self, at: int, distance: float) -> Iterator[FixGroup]:
        move, turn = self.moves[at], self._turn(at)
        fixes = []
        for old in [[move], turn] if len(turn) > 1 else [[move]]:
            rarity = distance + len(old) / 2
            fixes.append(MoveFix("move_removed", rarity + 0.7, at, old, []))
            for seat in self.seats:
                if seat != move.seat:
                    fixes.append(MoveFix("seat_changed", rarity + 0.5, at, old, [replace(m, seat=seat) for m in old]))
        if move.tile in TILES:
            retyped = [replace(move, type=other) for other in _WITH_TILE if other != move.type]
            fixes += [MoveFix("action_changed", distance + 1.5, at, [move], [new]) for new in retyped]
        if len(pair := self.moves[at : at + 2]) == 2:
            fixes.append(MoveFix("moves_swapped", distance + 1, at, pair, pair[::-1]))
        return (FixGroup(iter([fix])) for fix in fixes)

    def _turn(self, at: int) -> list[Move]:
        """This seat's moves from here to its discard or win."""
        turn = [self.moves[at]]
        for move in self.moves[at + 1 : at + _REACH]:
            if move.seat != turn[0].seat or turn[-1].type == "discard":
                break
            turn.append(move)
        return turn

    def _additions(self, at: int, distance: float) -> Iterator[FixGroup]:
        for choices in self._next_moves(self.tables[at]):
            yield FixGroup(MoveFix("move_added", distance + 1, at, [], [move]) for move in choices)

    def _next_moves(self, table: Table) -> Iterator[list[Move]]:
        """Each action that might come next, with the tiles that it might have."""
        if table.to_draw is not None:
            yield [Move("draw", table.to_draw, tile) for tile in self.hidden + self.kinds]
        if table.open_discard is not None:
            yield from ([Move(claim, seat, NAMES[table.open_discard])] for claim in _CLAIMS for seat in self.seats)
        if (seat := table.to_discard) is not None:
            yield [Move("discard", seat, tile) for tile in self._may_hold(table, seat)]
            yield [Move("kong", seat, tile) for tile in self._may_hold(table, seat)]
            if (bonus := table.roles.bonus) is not None:
                yield from ([Move("bonus", other, NAMES[bonus])] for other in self.seats)

    def _may_hold(self, table: Table, seat: int) -> list[str]:
        player = table.players[seat]
        return [tile for tile in self.kinds if player.unseen or player.held[TILES[tile]]]

    def _missed_turns(self, at: int) -> Iterator[FixGroup]:
        table = self.tables[at]
        if (seat := table.to_draw) is None or self.fault.code not in _ORDER_FAULTS:
            return
        held = self._may_hold(table, seat)
        draws = self.hidden if table.players[seat].unseen else self.kinds
        yield FixGroup(
            MoveFix("move_added", 2, at, [], [Move("draw", seat, drawn), Move("discard", seat, thrown)])
            for drawn in draws
            for thrown in (held if drawn in (*held, UNSEEN) else [drawn, *held])
        )
        for other in self.seats if table.open_discard is not None else ():
            pung = Move("pung", other, NAMES[table.open_discard or 0])
            turns = ([pung, Move("discard", other, tile)] for tile in self._may_hold(table, other))
            yield FixGroup(MoveFix("move_added", 2.5, at, [], turn) for turn in turns)

    def _replacement_as_bonus(self, at: int) -> Iterator[FixGroup]:
        """Players say "补东" for a bonus tile whose replacement was 东."""
        move, bonus = self.moves[at], self.tables[at].roles.bonus
        if move.type == "bonus" and bonus is not None and move.tile != NAMES[bonus]:
            new = [replace(move, tile=NAMES[bonus]), replace(move, type="draw")]
            yield FixGroup(iter([MoveFix("action_changed", 0.2, at, [move], new)]))

    def _missed_bonus(self, at: int) -> Iterator[FixGroup]:
        """A bonus tile set aside and its replacement, both left out, show only when that tile is needed."""
        bonus, seat = self.tables[at].roles.bonus, self.seat
        if bonus is None or seat is None or not self.tables[at].players[seat].held[bonus]:
            return
        if at == 0 or self.moves[at - 1] == Move("draw", seat, NAMES[bonus]):
            tiles = self.kinds if self.is_false_win else self.fault_tiles
            pairs = ([Move("bonus", seat, NAMES[bonus]), Move("draw", seat, tile)] for tile in tiles)
            yield FixGroup(MoveFix("move_added", 1.5, at, [], pair) for pair in pairs)

    def _misread_moves(self, at: int) -> Iterator[FixGroup]:
        """The tile of this move alone, or of the next too: a tile is read once, though drawn, thrown and claimed."""
        move = self.moves[at]
        if move.tile is None or move.tile == UNSEEN:
            return
        tiles = self._other_tiles(move.tile, move.seat, may_hide=move.type == "draw")
        given_up = move.tile if move.type == "draw" and move.seat not in self.partly_seen else None
        nearness = 0 if at == self.fault.move else 0.2
        old = [move]
        while True:
            yield FixGroup(_retiled(at, old, tiles, nearness + (len(old) - 1) / 2), given_up)
            following = self.moves[at + len(old) : at + len(old) + 1]
            if not following or not _same_tile(old[-1], following[0]):
                return
            old, tiles, given_up = old + following, [tile for tile in tiles if tile != UNSEEN], None

    def _misread_at_win(self, field: Literal["shown", "horses"]) -> Iterator[FixGroup]:
        listed = getattr(self.hand, field) or []
        for tile in dict.fromkeys(listed):
            yield FixGroup(
                _refilled(TileFix("tile_changed", 0.3, field, None, listed.index(tile), tile, tile), self.kinds)
            )

    def _misread_at_deal(self) -> Iterator[FixGroup]:
        hand = self.hand
        for seat, held in enumerate(hand.deal or ()):
            for tile in dict.fromkeys(tile for tile in held if tile != UNSEEN):
                tiles = self._other_tiles(tile, seat, may_hide=True)
                fix = TileFix("tile_changed", 0.3, "deal", seat, held.index(tile), tile, tile)
                yield FixGroup(_refilled(fix, tiles), None if seat in self.partly_seen else tile)
        if named := hand.indicator or hand.wild:
            fix = TileFix("tile_changed", 0.5, "indicator" if hand.indicator else "wild", None, 0, named, named)
            yield FixGroup(_refilled(fix, self.kinds))
        for index, tile in enumerate(hand.wall or () if self.fault.move is None else ()):
            if tile in self.fault_tiles:
                yield FixGroup(_refilled(TileFix("tile_changed", 0.3, "wall", None, index, tile, tile), self.kinds))

    def _other_tiles(self, tile: str, seat: int, *, may_hide: bool) -> list[str]:
        """What a tile could really have been, for that to matter to the fault."""
        hidden = self.hidden if may_hide else []
        # Any of a winner's tiles can spoil the win, and any of a partly seen seat's can use up an unseen one.
        any_may_matter = self.is_false_win or (self.fault.code == "tile_not_held" and seat in self.partly_seen)
        if tile in self.fault_tiles or (seat == self.seat and any_may_matter):
            return hidden + self.kinds
        return hidden + self.fault_tiles if seat == self.seat else []


def _same_tile(move: Move, following: Move) -> bool:
    passed_on = (move.type, following.type) in (("draw", "discard"), ("discard", "pung"), ("discard", "kong"))
    return passed_on and move.tile == following.tile


def _retiled(at: int, old: list[Move], tiles: list[str], rarity: float) -> Iterator[Fix]:
    was = old[0].tile or ""
    for tile in tiles:
        if tile != was:
            new = [replace(move, tile=tile) for move in old]
            yield MoveFix(_kind(tile), rarity + _unlikeness(was, tile), at, old, new)


def _refilled(fix: TileFix, tiles: list[str]) -> Iterator[Fix]:
    for tile in tiles:
        if tile != fix.old:
            yield replace(fix, kind=_kind(tile), new=tile, rarity=fix.rarity + _unlikeness(fix.old, tile))


def _kind(tile: str) -> RepairKind:
    return "tile_unseen" if tile == UNSEEN else "tile_changed"


def _unlikeness(one: str, other: str) -> float:
    """Tiles are mostly mistaken for their neighbours, for the same rank of another suit, or one honour for another."""
    if other == UNSEEN:
        return 3
    if len(one) != len(other):
        return 2.5
    if len(one) == 1 or one[0] == other[0]:
        return 1.4
    if one[1] == other[1]:
        return 1 if abs(int(one[0]) - int(other[0])) == 1 else 1.8
    return 2.5
