"""What could be done at a table, found by trying moves on a copy of it."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy

from games.engine.messages import Message
from games.engine.record import Move, MoveType
from games.engine.scoring.holding import HAND_SIZE, Holding
from games.engine.table import IllegalMove, Table
from games.engine.tiles import COPIES, NAMES, SEATS, Tile
from games.engine.variants.base import refused
from games.engine.verdict import Score
from games.engine.waits import Hints, hints_before_discard, hints_before_draw, no_hints


def legal_moves(table: Table) -> list[Move]:
    """A draw is listed without its tile. A seat with unseen tiles has every move that some such tiles would allow."""
    if table.misdeal():
        return []
    legal = [Move("draw", table.to_draw)] if table.to_draw is not None and table.tiles_left else []
    trial = table.trial()
    for move in _conceivable_moves(table):
        with suppress(IllegalMove):
            if move.type == "win" and table.players[move.seat].unseen:
                trial.check_may_win(move.seat)
            else:
                trial.play(move)
            legal.append(move)
            trial = table.trial()
    return legal


def score_if_declared(table: Table, seat: int) -> Score:
    """What declaring a win now would bring. Horses are not turned."""
    trial = table.trial()
    if trial.winner != seat:
        try:
            trial.play(Move("win", seat))
        except IllegalMove as illegal:
            return refused(table.holding(seat), illegal.refusal)
    assert trial.score is not None
    return trial.score


def hints_at(table: Table, seat: int) -> Hints:
    """Hints that use only what `seat` can see."""
    if misdeal := table.misdeal():
        return no_hints(table.holding(seat), misdeal)
    if hidden := table.players[seat].unseen:
        known = table.holding(seat)
        return Hints(
            wild=NAMES[known.roles.wild], size=known.size + hidden, message=Message("hints.unseen", count=hidden)
        )
    unseen = _copies_out_of_sight(table, seat)
    table = table.trial()
    if table.replacing and table.to_draw is not None and (table.to_draw == seat or table.to_draw != table.turn):
        table.begin_draw(table.to_draw)
    hand = table.holding(seat)
    if hand.size < HAND_SIZE - 1:
        # P5: this seat has set a tile aside out of turn, and cannot win on its replacement.
        return Hints(wild=NAMES[hand.roles.wild], size=hand.size, message=Message("hints.replacement_due"))
    if hand.size < HAND_SIZE:
        return hints_before_draw(table.variant, hand, unseen)

    def after_discard(tile: Tile) -> Holding | None:
        trial = copy(table)
        with suppress(IllegalMove):
            trial.play(Move("discard", seat, NAMES[tile]))
            return trial.holding(seat)
        return None

    return hints_before_discard(table.variant, hand, unseen, score_if_declared(table, seat), after_discard, [])


def _conceivable_moves(table: Table) -> Iterator[Move]:
    if table.open_discard is not None:
        claims: tuple[MoveType, ...] = ("pung", "kong")
        yield from (Move(claim, seat, NAMES[table.open_discard]) for seat in SEATS for claim in claims)
        return
    player = table.players[table.turn]
    held = [name for name, count in zip(NAMES, player.held, strict=True) if count or player.unseen]
    held = [name for name in held if name in table.variant.kinds]
    yield Move("win", table.turn)
    if table.roles.bonus is not None:
        yield from (Move("bonus", seat, NAMES[table.roles.bonus]) for seat in SEATS)
    yield from (Move("kong", table.turn, tile) for tile in held)
    yield from (Move("discard", table.turn, tile) for tile in held)


def _copies_out_of_sight(table: Table, seat: int) -> list[int]:
    unseen = [COPIES - count for count in table.players[seat].held]
    if table.roles.indicator is not None:
        unseen[table.roles.indicator] -= 1
    for owner, player in enumerate(table.players):
        for tile in player.discards:
            unseen[tile] -= 1
        for meld in player.melds:
            if owner == seat or meld.type != "concealed_kong":
                unseen[meld.tile] -= meld.size
        if table.roles.bonus is not None:
            unseen[table.roles.bonus] -= player.bonus_tiles
    return [max(count, 0) for count in unseen]
