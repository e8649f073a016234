"""A hand in progress as someone beside the table sees it: discards and open melds, and no concealed tile."""

from copy import copy

from games.engine.frames import Frame, frame_of
from games.engine.outcome import play_out, stated_dealer
from games.engine.positions import Position
from games.engine.record import Hand, Move, PositionRequest
from games.engine.table import Table
from games.engine.tiles import NAMES, UNSEEN
from games.engine.variants.registry import variant_for

_NO_SEAT = -1


def is_in_progress(hand: Hand, position: Position) -> bool:
    """Play goes on after an illegal move. It ends with a declared win, even a false one (S4), or the wall (P9)."""
    return position.tiles_left > 0 and all(move.type != "win" for move in hand.moves or ())


def onlooker_frame(request: PositionRequest) -> Frame:
    """The table after the last legal move."""
    tables = _tables(request)
    index = len(tables) - 1
    before, move = (tables[-2], request.hand.moves[index - 1]) if index and request.hand.moves else (None, None)
    return frame_of(before, move, tables[-1], index, _NO_SEAT)


def onlooker_log(request: PositionRequest) -> Hand:
    """The hand with `?` for every tile that was dealt or drawn, and with no wall, claim or metadata.

    It stops before an illegal move, whose fault could name a tile, and before a concealed kong, which must name one.
    """
    first, *tables = _tables(request)
    moves = []
    for move, table in zip(request.hand.moves or (), tables, strict=False):
        if any(meld.type == "concealed_kong" for meld in table.players[move.seat].melds):
            break
        moves.append(Move(move.type, move.seat, UNSEEN if move.type == "draw" else move.tile))
    return Hand(
        dealer=request.hand.dealer,
        streak=request.hand.streak,
        indicator=None if first.roles.indicator is None else NAMES[first.roles.indicator],
        deal=[[UNSEEN] * (sum(player.held) + player.unseen) for player in first.players],
        moves=moves,
    )


def _tables(request: PositionRequest) -> list[Table]:
    """After the deal, and after each legal move."""
    hand = request.hand
    dealer = request.dealer if request.dealer is not None else stated_dealer(hand) or 0
    tables: list[Table] = []
    play_out(variant_for(request.rules), hand, dealer, request.streak, lambda table: tables.append(copy(table)))
    return tables
