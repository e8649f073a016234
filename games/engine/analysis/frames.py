"""The table after a move: as all see it, as one seat did, or as someone beside the table does."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import count

from msgspec import Struct
from msgspec.structs import asdict

from games.engine.analysis.hints import legal_moves
from games.engine.judge import Deal, HandOutcome, play_out, settle, stated_dealer
from games.engine.record import Hand, MeldType, Move, PositionRequest
from games.engine.table import Table
from games.engine.texts import Message
from games.engine.tiles import NAMES, UNSEEN, list_tiles, names_of, optional_name
from games.engine.variants import variant_of
from games.engine.variants.base import Variant
from games.engine.verdict import Fault, HandVerdict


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


def play_keeping_tables(variant: Variant, hand: Hand, due: Deal) -> tuple[list[Table], HandOutcome]:
    """The table after the deal and after each legal move, and how the hand ended."""
    tables: list[Table] = []
    return tables, play_out(variant, hand, due, lambda table: tables.append(copy(table)))


def frame_at(tables: Sequence[Table] | Mapping[int, Table], hand: Hand, index: int, viewer: int | None) -> Frame:
    """`viewer` is a seat, or None to show everything."""
    table = tables[index]
    move, text = None, table.seating.message("move.deal", seat=table.dealer)
    if index and hand.moves:
        move, text = _as_seen(tables[index - 1], hand.moves[index - 1], viewer)
    return Frame(
        index=index,
        move=move,
        text=text,
        seats=[
            _seat(table, seat, visible=viewer in (None, seat) or table.winner == seat) for seat in table.seating.seats
        ],
        tiles_left=table.tiles_left,
        open_discard=optional_name(table.open_discard),
        to_act=table.to_draw if table.to_draw is not None and table.tiles_left else table.to_discard,
        legal_moves=[legal for legal in legal_moves(table) if viewer in (None, legal.seat)],
        winner=table.winner,
    )


def _as_seen(before: Table, move: Move, viewer: int | None) -> tuple[Move, Message]:
    action: str = move.type
    message = before.seating.message
    tile, private = move.tile, False
    if move.type == "draw":
        action, private = "replacement" if before.replacing else "draw", True
        tile = NAMES[before.wall.peek(before.replacing is not None)] if before.wall else tile
    elif move.type == "kong" and before.open_discard is None:
        private = all(NAMES[meld.tile] != tile for meld in before.players[move.seat].melds)
    if private and viewer not in (None, move.seat):
        return Move(move.type, move.seat), message(f"move.{action}.hidden", seat=move.seat)
    if tile == UNSEEN:
        return Move(move.type, move.seat, tile), message(f"move.{action}.hidden", seat=move.seat)
    words = message(f"move.{action}", seat=move.seat, tile=tile) if tile else message("move.win", seat=move.seat)
    return Move(move.type, move.seat, tile), words


def _seat(table: Table, seat: int, *, visible: bool) -> FrameSeat:
    player, bonus = table.players[seat], table.roles.bonus
    just_drew = visible and seat == table.turn and table.open_discard is None and table.to_draw != seat
    return FrameSeat(
        tiles=names_of(list_tiles(player.held)) + [UNSEEN] * player.unseen if visible else None,
        tile_count=sum(player.held) + player.unseen,
        drawn=optional_name(table.drawn) if just_drew else None,
        melds=[
            FrameMeld(meld.type, NAMES[meld.tile] if visible or meld.type != "concealed_kong" else None, meld.size)
            for meld in player.melds
        ],
        discards=names_of(player.discards),
        set_aside=[] if bonus is None else [NAMES[bonus]] * player.bonus_tiles,
    )


class Position(Frame, kw_only=True):
    """The last frame. An illegal log has the last one before its `error`.

    When a draw is due and no wall is recorded, `after_unseen_draw` has the legal moves that follow a draw of `?`.
    """

    after_unseen_draw: list[Move]
    indicator: str | None
    wild: str
    bonus_tile: str | None
    error: Fault | None
    verdict: HandVerdict


def position(request: PositionRequest) -> Position:
    variant, hand = variant_of(request), request.hand
    tables, outcome = _last_tables(request, len(hand.moves or ()))
    table = tables[max(tables)]
    return Position(
        **asdict(frame_at(tables, hand, max(tables), None)),
        after_unseen_draw=_after_unseen_draw(table),
        indicator=optional_name(table.roles.indicator),
        wild=NAMES[table.roles.wild],
        bonus_tile=optional_name(table.roles.bonus),
        error=outcome.fault,
        verdict=settle(variant, hand, outcome),
    )


def _after_unseen_draw(table: Table) -> list[Move]:
    if table.to_draw is None or table.wall is not None or not table.tiles_left:
        return []
    trial = table.trial()
    trial.play(Move("draw", table.to_draw, UNSEEN))
    return legal_moves(trial)


_NO_SEAT = -1


def is_in_progress(hand: Hand, position: Position) -> bool:
    """Play goes on after an illegal move. It ends with a declared win, even a false one (S4), the wall or D7."""
    has_win = any(move.type == "win" for move in hand.moves or ())
    return position.tiles_left > 0 and not has_win and not hand.abandoned


def onlooker_frame(request: PositionRequest) -> Frame:
    """The table after the last legal move."""
    tables, _ = _last_tables(request, len(request.hand.moves or ()))
    return frame_at(tables, request.hand, max(tables), _NO_SEAT)


def onlooker_log(request: PositionRequest) -> Hand:
    """The hand with `?` for every tile that was dealt or drawn, and with no wall, claim or metadata.

    It stops before an illegal move, whose fault could name a tile, and before a concealed kong, which must name one.
    """
    (first, *tables), _ = play_keeping_tables(variant_of(request), request.hand, _due(request))
    moves = []
    for move, table in zip(request.hand.moves or (), tables, strict=False):
        if any(meld.type == "concealed_kong" for meld in table.players[move.seat].melds):
            break
        moves.append(Move(move.type, move.seat, UNSEEN if move.type == "draw" else move.tile))
    return Hand(
        dealer=request.hand.dealer,
        streak=request.hand.streak,
        side_stakes=request.hand.side_stakes,
        wild=request.hand.wild,
        indicator=optional_name(first.roles.indicator),
        deal=[[UNSEEN] * (sum(player.held) + player.unseen) for player in first.players],
        moves=moves,
    )


def _due(request: PositionRequest) -> Deal:
    return Deal(request.dealer if request.dealer is not None else stated_dealer(request.hand) or 0, request.streak)


def _last_tables(request: PositionRequest, last: int) -> tuple[dict[int, Table], HandOutcome]:
    """The tables before and after the last legal move, by frame. Copying every one would take most of the time."""
    tables: dict[int, Table] = {}
    frames = count()

    def watch(table: Table) -> None:
        if (index := next(frames)) >= last - 1:
            tables[index] = copy(table)

    outcome = play_out(variant_of(request), request.hand, _due(request), watch)
    legal = next(frames) - 1
    return _last_tables(request, legal) if 0 <= legal < last else (tables, outcome)
