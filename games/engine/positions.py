"""The table after a log so far, for entering a hand one move at a time."""

from copy import copy

from msgspec.structs import asdict

from games.engine.frames import Frame, frame_of
from games.engine.judge import settle
from games.engine.outcome import play_out, stated_dealer
from games.engine.record import Move, PositionRequest
from games.engine.table import Table
from games.engine.tiles import NAMES, UNSEEN
from games.engine.trials import legal_moves
from games.engine.variants.registry import variant_for
from games.engine.verdict import Fault, HandVerdict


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
    variant, hand = variant_for(request.rules), request.hand
    dealer = request.dealer if request.dealer is not None else stated_dealer(hand) or 0
    tables: list[Table] = []
    outcome = play_out(variant, hand, dealer, request.streak, lambda table: tables.append(copy(table)))
    table, index = tables[-1], len(tables) - 1
    before, move = (tables[-2], hand.moves[index - 1]) if index and hand.moves else (None, None)
    roles = table.roles
    return Position(
        **asdict(frame_of(before, move, table, index, None)),
        after_unseen_draw=_after_unseen_draw(table),
        indicator=None if roles.indicator is None else NAMES[roles.indicator],
        wild=NAMES[roles.wild],
        bonus_tile=None if roles.bonus is None else NAMES[roles.bonus],
        error=outcome.fault,
        verdict=settle(variant, hand, outcome),
    )


def _after_unseen_draw(table: Table) -> list[Move]:
    if table.to_draw is None or table.wall is not None or not table.tiles_left:
        return []
    trial = table.trial()
    trial.play(Move("draw", table.to_draw, UNSEEN))
    return legal_moves(trial)
