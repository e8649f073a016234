"""Hands that no play could have led to. A move log needs none of this: its moves were checked one by one."""

from games.engine.messages import Message
from games.engine.scoring.holding import HAND_SIZE, Holding
from games.engine.tiles import NAMES, fifth_copy
from games.engine.verdict import Refusal


def impossible(rule: str, wording: str, **params: object) -> Refusal:
    return Refusal("impossible_hand", rule, Message(f"impossible.{wording}", **params))


def impossibility(hand: Holding, max_pungs: int, bonus_tile_blooms: bool) -> Refusal | None:
    if hand.size != HAND_SIZE:
        return impossible("W5", "count", count=hand.size)
    if hand.winning_tile is not None and hand.winning_tile not in hand.tiles:
        return impossible("P6", "winning_tile", tile=NAMES[hand.winning_tile])
    return impossibility_at_any_size(hand, max_pungs, bonus_tile_blooms)


def impossibility_at_any_size(hand: Holding, max_pungs: int, bonus_tile_blooms: bool) -> Refusal | None:
    if (tile := fifth_copy(hand.accounted_for())) is not None:
        return impossible("T1", "fifth_copy", tile=NAMES[tile])
    pungs = 0
    for meld in hand.melds:
        if meld.tile in (hand.roles.wild, hand.roles.bonus):
            return impossible("T3" if meld.tile == hand.roles.wild else "T4", "meld", tile=NAMES[meld.tile])
        pungs += meld.type in ("pung", "added_kong")
    if pungs > max_pungs:
        return impossible("P3", "pungs", count=pungs, limit=max_pungs)
    if hand.chain and hand.chain > (links := len(hand.kongs) + (hand.bonus_tiles if bonus_tile_blooms else 0)):
        return impossible("P7", "chain", count=hand.chain, limit=links)
    if hand.heavenly and (hand.wild_run or hand.open_melds):
        return impossible("P6", "heavenly")
    return None


def no_shape(hand: Holding) -> Refusal:
    bonus = hand.roles.bonus
    if bonus is not None and bonus in hand.tiles:
        return Refusal("bonus_tile_in_hand", "T4", Message("bonus_tile_in_hand", tile=NAMES[bonus]))
    tiles = [NAMES[tile] for tile in sorted(hand.tiles)]
    return Refusal("no_winning_shape", "H1", Message("no_winning_shape", tiles=tiles))
