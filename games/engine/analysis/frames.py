"""The table after a move: as all see it, as one seat did, or as someone beside the table does."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import asdict

from games.engine.analysis.hints import legal_moves
from games.engine.judge import Deal, HandOutcome, play_out, settle, stated_dealer
from games.engine.record import Hand, MeldType, Move, PositionRequest
from games.engine.scoring.holding import HAND_SIZE
from games.engine.table import Table
from games.engine.texts import Message
from games.engine.tiles import NAMES, UNSEEN, list_tiles, names_of, optional_name, optional_tile
from games.engine.variants import variant_of
from games.engine.verdict import Fault, HandVerdict

_NO_SEAT = -1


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


def frame_of(table: Table, moves: Sequence[Move], viewer: int | None) -> Frame:
    """`moves` have been played on the table. `viewer` is a seat, or None to show everything."""
    move, text = None, table.seating.message("move.deal", seat=table.dealer)
    if moves:
        move, text = _last_move(table, moves, viewer)
    return Frame(
        index=len(moves),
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


def _last_move(table: Table, moves: Sequence[Move], viewer: int | None) -> tuple[Move, Message]:
    last, message = moves[-1], table.seating.message
    action: str = last.type
    if action == "win":
        return Move("win", last.seat), message("move.win", seat=last.seat)
    if action == "draw" and moves[-2].type in ("kong", "bonus"):
        action = "replacement"
    tile = optional_name(table.last_drawn) if last.type == "draw" else last.tile
    if (last.type == "draw" or _is_concealed_kong(table, last)) and viewer not in (None, last.seat):
        tile = None
    if tile in (None, UNSEEN):
        return Move(last.type, last.seat, tile), message(f"move.{action}.hidden", seat=last.seat)
    return Move(last.type, last.seat, tile), message(f"move.{action}", seat=last.seat, tile=tile)


def _is_concealed_kong(table: Table, move: Move) -> bool:
    return move.type == "kong" and ("concealed_kong", optional_tile(move.tile)) in table.players[move.seat].melds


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


def position(request: PositionRequest, *, look_ahead: bool = True) -> Position:
    """Without `look_ahead`, `after_unseen_draw` is left empty."""
    table, moves, outcome = _played(request)
    return Position(
        **asdict(frame_of(table, moves, None)),
        after_unseen_draw=_after_unseen_draw(table) if look_ahead else [],
        indicator=optional_name(table.roles.indicator),
        wild=NAMES[table.roles.wild],
        bonus_tile=optional_name(table.roles.bonus),
        error=outcome.fault,
        verdict=settle(table.variant, request.hand, outcome),
    )


def _after_unseen_draw(table: Table) -> list[Move]:
    if table.to_draw is None or table.wall is not None or not table.tiles_left:
        return []
    trial = table.trial()
    trial.play(Move("draw", table.to_draw, UNSEEN))
    return legal_moves(trial)


def is_in_progress(hand: Hand, position: Position) -> bool:
    """Play goes on after an illegal move. It ends with a declared win, even a false one (S4), the wall or D7."""
    has_win = any(move.type == "win" for move in hand.moves or ())
    return position.tiles_left > 0 and not has_win and not hand.abandoned


def onlooker_frame(request: PositionRequest) -> Frame:
    """The table after the last legal move."""
    table, moves, _ = _played(request)
    return frame_of(table, moves, _NO_SEAT)


def onlooker_log(request: PositionRequest) -> Hand:
    """The hand with `?` for every tile that was dealt or drawn, and with no wall, claim or metadata.

    It stops before an illegal move, whose fault could name a tile, and before a concealed kong, which must name one.
    """
    table, moves, _ = _played(request)
    in_view = takewhile(lambda move: not _is_concealed_kong(table, move), moves)
    return Hand(
        dealer=request.hand.dealer,
        streak=request.hand.streak,
        side_stakes=request.hand.side_stakes,
        wild=request.hand.wild,
        indicator=optional_name(table.roles.indicator),
        deal=[[UNSEEN] * (HAND_SIZE - (seat != table.dealer)) for seat in table.seating.seats],
        moves=[Move(move.type, move.seat, UNSEEN if move.type == "draw" else move.tile) for move in in_view],
    )


def _played(request: PositionRequest) -> tuple[Table, list[Move], HandOutcome]:
    """The table after the legal moves, those moves, and how the hand stands."""
    hand, moves = request.hand, request.hand.moves or []
    dealer = request.dealer if request.dealer is not None else stated_dealer(hand) or 0
    outcome = play_out(variant_of(request), hand, Deal(dealer, request.streak))
    assert outcome.table is not None
    return outcome.table, moves[: outcome.fault.move or 0] if outcome.fault else moves, outcome
