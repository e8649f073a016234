"""Riichi games for the peers, played by bots that go straight for a win."""

from collections.abc import Iterator
from typing import Any

from riichienv import ActionType, RiichiEnv, calculate_shanten

_PREFERRED = (ActionType.TSUMO, ActionType.RON, ActionType.RIICHI, ActionType.PASS)


def riichi_games(first_seed: int) -> Iterator[list[dict[str, Any]]]:
    """Endless MJAI logs of East-South games."""
    seed = first_seed
    while True:
        table = RiichiEnv(game_mode="4p-red-half", seed=seed)
        views = table.reset()
        while not table.done():
            views = table.step({seat: _choose(view) for seat, view in views.items()})
        yield table.mjai_log
        seed += 1


def _choose(view: Any) -> Any:
    actions = view.legal_actions()
    for kind in _PREFERRED:
        for action in actions:
            if action.action_type == kind:
                return action
    discards = [action for action in actions if action.action_type == ActionType.DISCARD]

    def distance(discard: Any) -> tuple[int, int]:
        rest = [tile for tile in view.hand if tile != discard.tile]
        kind = discard.tile // 4
        return calculate_shanten(rest), -5 if kind >= 27 else -abs(kind % 9 - 4)

    return min(discards, key=distance)
