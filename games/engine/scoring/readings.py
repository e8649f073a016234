"""Puts the real tiles into the sets of a chosen reading."""

from operator import attrgetter

from games.engine.scoring.holding import Holding
from games.engine.scoring.packed import ONE, count
from games.engine.scoring.sets import Set
from games.engine.scoring.shapes import Plan
from games.engine.tiles import EAST, NAMES, RED
from games.engine.verdict import Group, Reading

_PAIRS_LAST = attrgetter("order")


def build_reading(holding: Holding, plan: Plan, sets: list[Set]) -> Reading:
    groups = _grouped(holding, plan, sets) if sets else [_loose(holding, plan)]
    for place, meld in enumerate(holding.melds):
        read_as = NAMES[plan.view.meld_kinds[place]]
        groups.append(Group(meld.type, [NAMES[meld.tile]] * meld.size, [read_as] * meld.size))
    return Reading(plan.pattern.shape, groups)


def _grouped(holding: Holding, plan: Plan, sets: list[Set]) -> list[Group]:
    wild, view = holding.roles.wild, plan.view
    wilds = 0  # the kinds that they stand for, packed
    if view.wilds:
        for group in sets:
            wilds += group.packed
        wilds -= view.plain
    sets = sorted(sets, key=_PAIRS_LAST)
    last = []
    if plan.pattern.any_tile_wait and holding.winning_tile is not None and (pair := view.waiting_pair(sets)):
        sets.remove(pair)
        wilds -= (1 + view.won_on_wild) * ONE[pair.kind]
        last.append(Group("pair", [NAMES[holding.winning_tile], NAMES[wild]], [*pair.names]))
    groups = []
    for group in sets:
        tiles = group.names.copy()
        if wild in group.kinds:
            tiles = [NAMES[RED if kind == wild else kind] for kind in group.kinds]  # T5
        if wilds and wilds & group.mask:
            for place, one, bits in group.places:
                if wilds & bits:
                    wilds -= one
                    tiles[place] = NAMES[wild]
        groups.append(Group(group.type, tiles, [*group.names]))
    return groups + last


def _loose(holding: Holding, plan: Plan) -> Group:
    wild, view = holding.roles.wild, plan.view
    kinds = [kind for kind in range(len(NAMES)) for _ in range(count(view.plain, kind))]
    tiles = [NAMES[RED if kind == wild else kind] for kind in kinds] + [NAMES[wild]] * view.wilds
    wild_as = None if plan.pattern.shape == "thirteen_scattered" else NAMES[EAST]
    return Group("loose", tiles, [*(NAMES[kind] for kind in kinds), *[wild_as] * view.wilds])
