"""The one move to recommend, with its reason. It aims at a quick win, and knows what this game pays for."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from games.engine.analysis.waits import Discard, Sight, Waiting, any_win, discards, distance, waiting
from games.engine.scoring.distance import reach
from games.engine.scoring.holding import DeclaredSet
from games.engine.texts import Message
from games.engine.tiles import COPIES, HONOURS, NAMES, SUITS, TILES, Tile
from games.engine.verdict import Score

# A win that is put off for a round is often lost to another seat, so it must promise this many times the points.
_WORTH_THE_RISK = 1.5


class Advice(Struct):
    """What to do now. `pass` is to let an open discard go."""

    type: Literal["win", "bonus", "kong", "pung", "pass", "discard"]
    tile: str | None
    message: Message


def on_turn(sight: Sight, now: Score, ranked: list[Discard]) -> Advice:
    if now.valid:
        return _win_or_throw_wild(sight, now, ranked)
    return set_aside(sight) or _own_kong(sight, ranked[0]) or _discard(sight, ranked[0])


def set_aside(sight: Sight) -> Advice | None:
    """A bonus tile is worth keeping only for Thirteen Scattered."""
    bonus = sight.hand.roles.bonus
    if bonus is None or bonus not in sight.hand.tiles or not sight.tiles_left:
        return None
    if distance(sight.variant, sight.without(bonus)) != distance(sight.variant, sight.hand):
        return None
    return Advice("bonus", NAMES[bonus], Message("advice.bonus", tile=NAMES[bonus]))


def on_open_discard(sight: Sight, now: Waiting, tile: Tile, claims: dict[Literal["kong", "pung"], Sight]) -> Advice:
    """`claims` has the hand after each legal claim. One that loses 门清 must leave a better wait to be worth it."""
    name = NAMES[tile]
    cost = 0 if sight.hand.open_melds else sight.variant.worth("concealed")
    nearer = False
    for action, claimed in claims.items():
        after = discards(claimed)[0] if action == "pung" else Waiting(**waiting(claimed, claimed.hand))
        # A kong brings a draw, so it is enough that it does no harm.
        if after.distance and now.distance and after.distance < now.distance + (action == "kong"):
            nearer = True
            if after.outs and (not cost or after.prospect > now.prospect):
                code = "advice.claim.costly" if cost else "advice.claim"
                return Advice(action, name, Message(code, action=action, tile=name, points=cost, parts=[after.message]))
    code = f"advice.pass.{'costly' if nearer else 'no_gain'}" if cost else "advice.pass"
    return Advice("pass", name, Message(code, tile=name, points=cost))


def _win_or_throw_wild(sight: Sight, now: Score, ranked: list[Discard]) -> Advice:
    thrown = next((each for each in ranked if each.throws_wild and each.outs and each.waits), None)
    has_another_draw = sight.tiles_left >= sight.variant.seating.size
    if thrown and has_another_draw and thrown.prospect > _WORTH_THE_RISK * now.points * sum(sight.unseen):
        figures = {"points": now.points, "more": round(thrown.prospect / thrown.outs), "count": thrown.outs}
        return Advice("discard", thrown.tile, Message("advice.throw_wild.instead", tile=thrown.tile, **figures))
    return Advice("win", None, Message("advice.win", points=now.points))


def _own_kong(sight: Sight, best: Discard) -> Advice | None:
    hand = sight.hand
    for tile in sorted({*hand.tiles} - {hand.roles.wild, hand.roles.bonus}) if sight.tiles_left else ():
        if hand.copies(tile) == COPIES:
            melds = [*(meld for meld in hand.melds if meld.tile != tile), DeclaredSet("concealed_kong", tile)]
            after = replace(hand, tiles=[other for other in hand.tiles if other != tile], melds=melds)
            if distance(sight.variant, after) == best.distance:
                return Advice("kong", NAMES[tile], Message("advice.kong", tile=NAMES[tile]))
    return None


def _discard(sight: Sight, best: Discard) -> Advice:
    tile, code, more = TILES[best.tile], "advice.discard", {}
    if best.throws_wild and sight.run_if_thrown:
        code = "advice.throw_wild"
    elif _suit_must_go(sight, tile):
        code, more = "advice.discard.suit", {"suit": SUITS[tile // 9]}
    return Advice("discard", best.tile, Message(code, tile=best.tile, parts=[best.message], **more))


def _suit_must_go(sight: Sight, tile: Tile) -> bool:
    """H5: the hand has all three suits, and is as near a win as it can be without this tile's."""
    hand, suit, goal = sight.hand, tile // 9, any_win(sight.variant)
    held = {other // 9 for other in (*hand.tiles, *(meld.tile for meld in hand.melds)) if other != hand.roles.wild}
    if not sight.variant.must_lack_suit or suit == HONOURS or not held.issuperset(range(HONOURS)):
        return False
    without = reach(hand, goal._replace(families=tuple(each for each in goal.families if suit not in each)))
    return without.distance is not None and without.distance == reach(hand, goal).distance
