"""Following a log by the order of play alone. Nothing is judged, so a log can be continued past an illegal move."""

from collections.abc import Collection, Sequence

from games.engine.record import Hand, Move
from games.engine.seating import Seating
from games.engine.tiles import COPIES, UNSEEN


def due_move(moves: Sequence[Move], dealer: int, seating: Seating) -> Move | None:
    """The draw or discard that comes next unless someone claims or declares (P1, P5). None after a win."""
    if not moves:
        return Move("discard", dealer)
    last = moves[-1]
    match last.type:
        case "win":
            return None
        case "discard":
            return Move("draw", seating.after(last.seat))
        case "kong" | "bonus":
            return Move("draw", last.seat)
        case "draw" if is_opening(moves):
            return Move("discard", dealer)
        case _:
            return Move("discard", last.seat)


def is_opening(moves: Sequence[Move]) -> bool:
    """P5: until the first discard, any seat may set bonus tiles aside."""
    return all(move.type != "discard" for move in moves)


def tiles_held(dealt: Sequence[str], moves: Sequence[Move], seat: int) -> list[str]:
    """B2: the concealed tiles of `seat` after `moves`, with a `?` for each that nobody saw."""
    held = list(dealt)
    for index, move in enumerate(moves):
        if move.seat != seat or move.tile is None:
            continue
        if move.type == "draw":
            held.append(move.tile)
            continue
        for _ in range(_tiles_spent(moves, index)):
            if (spent := move.tile if move.tile in held else UNSEEN) in held:
                held.remove(spent)
    return held


def _tiles_spent(moves: Sequence[Move], index: int) -> int:
    move = moves[index]
    if move.type != "kong":
        return 2 if move.type in ("pung", "chow") else 1
    if index and moves[index - 1].type == "discard":
        return COPIES - 1
    was_punged = any((each.type, each.seat, each.tile) == ("pung", move.seat, move.tile) for each in moves[:index])
    return 1 if was_punged else COPIES


def unseen_seats(hand: Hand) -> list[int]:
    return [seat for seat, held in enumerate(hand.deal or ()) if UNSEEN in held]


def drawer_between(last: Move | None, move: Move | None, seating: Seating) -> int | None:
    """The seat whose draw is due after `last`, unless `move` is that draw or claims the discard in its place."""
    if last is None:
        return None
    if last.type in ("kong", "bonus"):
        return None if move and move.type == "draw" and move.seat == last.seat else last.seat
    if last.type != "discard" or move is None or move.seat != seating.after(last.seat):
        return None
    is_claim = move.type in ("pung", "chow") or (move.type == "kong" and move.tile == last.tile)
    return None if is_claim or move.type == "draw" else move.seat


def with_unseen_draws(moves: Sequence[Move], seats: Collection[int], seating: Seating) -> list[Move]:
    """The moves with a draw of "?" wherever one of `seats` is due one."""
    full: list[Move] = []
    for last, move in zip([None, *moves], [*moves, None], strict=True):
        if (seat := drawer_between(last, move, seating)) is not None and seat in seats:
            full.append(Move("draw", seat, UNSEEN))
        if move:
            full.append(move)
    return full
