"""Puts the real tiles into the sets of a chosen reading."""

from games.engine.scoring.holding import Holding
from games.engine.scoring.packed import ONE, count
from games.engine.scoring.shapes import Plan
from games.engine.scoring.views import Set, kinds_of
from games.engine.tiles import EAST, NAMES, RED
from games.engine.verdict import Group, Reading


def build_reading(holding: Holding, plan: Plan, sets: list[Set]) -> Reading:
    groups = _grouped(holding, plan, sets) if sets else [_loose(holding, plan)]
    for meld, kind in zip(holding.melds, plan.view.meld_kinds, strict=True):
        groups.append(Group(meld.type, [NAMES[meld.tile]] * meld.size, [NAMES[kind]] * meld.size))
    return Reading(plan.pattern.shape, groups)


def _grouped(holding: Holding, plan: Plan, sets: list[Set]) -> list[Group]:
    wild, plain = holding.roles.wild, plan.view.plain
    sets = sorted(sets, key=lambda group: (group[0] == "pair", group[1]))
    last = []
    if plan.pattern.any_tile_wait and holding.winning_tile is not None and (pair := plan.view.waiting_pair(sets)):
        sets.remove(pair)
        plain -= 0 if plan.view.won_on_wild else ONE[pair[1]]
        last.append(Group("pair", [NAMES[holding.winning_tile], NAMES[wild]], [NAMES[pair[1]]] * 2))
    groups = []
    for group in sets:
        tiles: list[str] = []
        read_as: list[str | None] = []
        for kind in kinds_of(group):
            read_as.append(NAMES[kind])
            if plain & 15 * ONE[kind]:
                plain -= ONE[kind]
                tiles.append(NAMES[RED if kind == wild else kind])  # T5: a plain tile of the wild's kind is a red
            else:
                tiles.append(NAMES[wild])
        groups.append(Group(group[0], tiles, read_as))
    return groups + last


def _loose(holding: Holding, plan: Plan) -> Group:
    wild, view = holding.roles.wild, plan.view
    kinds = [kind for kind in range(len(NAMES)) for _ in range(count(view.plain, kind))]
    tiles = [NAMES[RED if kind == wild else kind] for kind in kinds] + [NAMES[wild]] * view.wilds
    wild_as = None if plan.pattern.shape == "thirteen_scattered" else NAMES[EAST]
    return Group("loose", tiles, [*(NAMES[kind] for kind in kinds), *[wild_as] * view.wilds])
