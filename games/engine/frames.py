"""The table after each move, as all see it or as one seat did."""

from msgspec import Struct

from games.engine.messages import Message
from games.engine.record import MeldType, Move
from games.engine.table import Table
from games.engine.tiles import NAMES, SEATS, UNSEEN, list_tiles, names_of
from games.engine.trials import legal_moves


class FrameMeld(Struct):
    """`tile` is null for another seat's concealed kong."""

    type: MeldType
    tile: str | None
    size: int


class FrameSeat(Struct):
    """`tiles` is null where hidden, and has a `?` for each that nobody saw. `drawn` is the one just drawn."""

    tiles: list[str] | None
    tile_count: int
    drawn: str | None
    melds: list[FrameMeld]
    discards: list[str]
    set_aside: list[str]


class Frame(Struct, kw_only=True):
    """The table after `index` moves, so frame 0 is the deal. `to_act` is null once nobody has to move."""

    index: int
    move: Move | None
    text: Message
    seats: list[FrameSeat]
    tiles_left: int
    open_discard: str | None
    to_act: int | None
    legal_moves: list[Move]
    winner: int | None


def frame_of(before: Table | None, move: Move | None, table: Table, index: int, viewer: int | None) -> Frame:
    """`viewer` is a seat, or None to show everything."""
    text = Message("move.deal", seat=table.dealer)
    if before is not None and move is not None:
        move, text = _as_seen(before, move, viewer)
    return Frame(
        index=index,
        move=move,
        text=text,
        seats=[_seat(table, seat, visible=viewer in (None, seat) or table.winner == seat) for seat in SEATS],
        tiles_left=table.tiles_left,
        open_discard=None if table.open_discard is None else NAMES[table.open_discard],
        to_act=table.to_draw if table.to_draw is not None and table.tiles_left else table.to_discard,
        legal_moves=[legal for legal in legal_moves(table) if viewer in (None, legal.seat)],
        winner=table.winner,
    )


def _as_seen(before: Table, move: Move, viewer: int | None) -> tuple[Move, Message]:
    action: str = move.type
    tile, private = move.tile, False
    if move.type == "draw":
        action, private = "replacement" if before.replacing else "draw", True
        tile = NAMES[before.wall.peek(before.replacing is not None)] if before.wall else tile
    elif move.type == "kong" and before.open_discard is None:
        private = all(NAMES[meld.tile] != tile for meld in before.players[move.seat].melds)
    if private and viewer not in (None, move.seat):
        return Move(move.type, move.seat), Message(f"move.{action}.hidden", seat=move.seat)
    if tile == UNSEEN:
        return Move(move.type, move.seat, tile), Message(f"move.{action}.hidden", seat=move.seat)
    words = Message(f"move.{action}", seat=move.seat, tile=tile) if tile else Message("move.win", seat=move.seat)
    return Move(move.type, move.seat, tile), words


def _seat(table: Table, seat: int, *, visible: bool) -> FrameSeat:
    player, bonus = table.players[seat], table.roles.bonus
    just_drew = visible and seat == table.turn and table.open_discard is None and table.to_draw != seat
    return FrameSeat(
        tiles=names_of(list_tiles(player.held)) + [UNSEEN] * player.unseen if visible else None,
        tile_count=sum(player.held) + player.unseen,
        drawn=names_of([table.drawn])[0] if just_drew and table.drawn is not None else None,
        melds=[
            FrameMeld(meld.type, NAMES[meld.tile] if visible or meld.type != "concealed_kong" else None, meld.size)
            for meld in player.melds
        ],
        discards=names_of(player.discards),
        set_aside=[] if bonus is None else [NAMES[bonus]] * player.bonus_tiles,
    )
