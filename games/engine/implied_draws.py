"""The draws that a log need not write (C5). They follow from the moves as written, legal or not."""

from collections.abc import Collection, Sequence

from games.engine.record import Hand, Move
from games.engine.tiles import SEATS, UNSEEN


def unseen_seats(hand: Hand) -> list[int]:
    return [seat for seat, held in zip(SEATS, hand.deal or (), strict=False) if UNSEEN in held]


def drawer_between(last: Move | None, move: Move | None) -> int | None:
    """The seat whose draw is due after `last`, unless `move` is that draw or claims the discard in its place."""
    if last is None:
        return None
    if last.type in ("kong", "bonus"):
        return None if move and move.type == "draw" and move.seat == last.seat else last.seat
    if last.type != "discard" or move is None or move.seat != (last.seat + 1) % 4:
        return None
    is_claim = move.type in ("pung", "chow") or (move.type == "kong" and move.tile == last.tile)
    return None if is_claim or move.type == "draw" else move.seat


def with_unseen_draws(moves: Sequence[Move], seats: Collection[int]) -> list[Move]:
    """The moves with a draw of "?" wherever one of `seats` is due one."""
    full: list[Move] = []
    for last, move in zip([None, *moves], [*moves, None], strict=True):
        if (seat := drawer_between(last, move)) is not None and seat in seats:
            full.append(Move("draw", seat, UNSEEN))
        if move:
            full.append(move)
    return full
