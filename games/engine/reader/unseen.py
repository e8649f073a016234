"""B4: a win must name its tile, and the tiles that the log never showed."""

from collections import Counter

from games.engine.reader.faults import Faults
from games.engine.record import Hand, Move
from games.engine.tiles import COPIES, UNSEEN


def check_win_is_seen(hand: Hand, pointer: str, faults: Faults) -> None:
    """For a hand with canonical tiles. Only its first win is judged, so only that one matters."""
    moves = hand.moves or []
    end = next((index for index, move in enumerate(moves) if move.type == "win"), None)
    if end is None or hand.deal is None:
        return
    seat = moves[end].seat
    draw = _winning_draw(moves[:end], seat)
    if draw is not None and moves[draw].tile == UNSEEN:
        faults.add(f"{pointer}/moves/{draw}/tile", "required.winning_draw", seat=seat)
    if hand.shown is None and _unseen_left(list(hand.deal[seat]), moves[:end], seat) > 0:
        faults.add(f"{pointer}/shown", "required.shown", seat=seat)


def _winning_draw(moves: list[Move], seat: int) -> int | None:
    for index, move in reversed(list(enumerate(moves))):
        if move.seat == seat or move.type == "discard":
            return index if move.type == "draw" else None
    return None


def _unseen_left(dealt: list[str], moves: list[Move], seat: int) -> int:
    """B2's count for one seat. Whether its moves are legal is for the table to say."""
    held: Counter[str | None] = Counter(dealt)
    punged = set()
    for before, move in zip([None, *moves], moves, strict=False):
        if move.seat != seat:
            continue
        if move.type == "draw":
            held[move.tile] += 1
            continue
        copies = 1
        if move.type == "pung":
            copies = 2
            punged.add(move.tile)
        elif move.type == "kong" and move.tile not in punged:
            copies = 3 if before and before.type == "discard" else COPIES
        known = min(held[move.tile], copies)
        held[move.tile] -= known
        held[UNSEEN] -= copies - known
    return held[UNSEEN]
