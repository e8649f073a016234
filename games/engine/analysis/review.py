"""A hand's discards compared with the best (复盘). Only a clear loss of speed is marked as a mistake."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from games.engine.analysis.advice import set_aside
from games.engine.analysis.waits import Discard, Sight, any_win, discards
from games.engine.scoring.distance import Goal, reach
from games.engine.scoring.holding import Holding
from games.engine.scoring.shapes import ShapeRules
from games.engine.texts import Message
from games.engine.tiles import HONOURS, NAMES, TILES, Tile, names_of

# "Many fewer" useful tiles: at least this share of the best discard's are lost, and at least this many.
_LOST_SHARE, _LOST_TILES = 0.4, 4


class Option(Struct):
    """A discard, with the distance and the number of unseen useful tiles that it leaves."""

    tile: str
    distance: int
    useful: int


class Turn(Struct, kw_only=True):
    """One discard, made from `tiles` as held at `frame`. A `choice` is slower, but heads for a more valuable hand."""

    frame: int
    tiles: list[str]
    thrown: Option
    best: Option
    mark: Literal["best", "close", "choice", "mistake"]
    message: Message

    @property
    def cost(self) -> tuple[int, float]:
        """Steps lost, then the share of useful tiles lost, which weighs more the nearer the win."""
        thrown, best = self.thrown, self.best
        steps = thrown.distance - best.distance
        return steps, (1 if steps else 1 - thrown.useful / max(best.useful, 1)) / best.distance


def judge_discard(sight: Sight, frame: int, tile: Tile) -> Turn | None:
    """None where no discard could lead to a win."""
    ranked = discards(sight)
    best, thrown = ranked[0], next(each for each in ranked if each.tile == NAMES[tile])
    if best.distance is None:
        return None
    turn = Turn(
        frame=frame,
        tiles=names_of(sight.hand.tiles),
        thrown=_option(thrown),
        best=_option(best),
        mark="mistake",
        message=Message("review.bonus", tile=thrown.tile),
    )
    both = {"tile": thrown.tile, "other_tile": best.tile}
    if tile == sight.hand.roles.bonus and set_aside(sight):
        return replace(turn, best=turn.thrown)
    if (turn.thrown.distance, thrown.prospect) == (best.distance, best.prospect) and thrown.outs >= best.outs:
        return replace(turn, mark="best", message=Message("review.best", tile=thrown.tile))
    if not _is_clear_loss(turn.thrown, turn.best) or _only_gives_up_scattered(sight, turn, ranked):
        return replace(turn, mark="close", message=Message("review.close", **both))
    if item := _heads_for(sight, tile, turn.thrown.distance):
        return replace(turn, mark="choice", message=Message("review.choice", item=item, **both))
    if thrown.outs and thrown.prospect * best.outs > 1.5 * best.prospect * thrown.outs:
        return replace(turn, mark="choice", message=Message("review.dearer", **both))
    if turn.thrown.distance > best.distance:
        return replace(turn, message=Message("review.further", steps=thrown.distance, best=best.distance, **both))
    shapes = {useful.tile for useful in thrown.useful}
    if not thrown.waits and (refused := [miss.error.message for miss in thrown.near_misses if miss.tile in shapes]):
        return replace(turn, message=Message("review.refused", best=best.outs, parts=refused[:1], **both))
    return replace(turn, message=Message("review.fewer", count=thrown.outs, best=best.outs, **both))


def _option(discard: Discard) -> Option:
    assert discard.distance is not None
    return Option(discard.tile, discard.distance, discard.outs)


def _is_clear_loss(thrown: Option, best: Option) -> bool:
    if thrown.distance != best.distance:
        return thrown.distance > best.distance and best.useful > 0  # to step back from a dead wait loses nothing
    return best.useful - thrown.useful >= max(_LOST_TILES, _LOST_SHARE * best.useful)


def _only_gives_up_scattered(sight: Sight, turn: Turn, ranked: list[Discard]) -> bool:
    """Thirteen Scattered is often the nearest shape at first, but needs rare tiles. It is no mistake to pass it by."""
    goal = any_win(sight.variant)
    if not goal.shapes.thirteen_scattered:
        return False
    goal = goal._replace(shapes=replace(goal.shapes, thirteen_scattered=False))
    options = {}
    for discard in ranked:
        steps, tiles = reach(sight.without(TILES[discard.tile]), goal)
        options[discard.tile] = Option(discard.tile, steps or 0, sum(sight.unseen[tile] for tile in tiles))
    best = min(options.values(), key=lambda option: (option.distance, -option.useful))
    is_open = 2 < turn.best.distance >= best.distance - 1
    return is_open and not _is_clear_loss(options[turn.thrown.tile], best)


def _heads_for(sight: Sight, tile: Tile, steps: int) -> str | None:
    """A valuable hand that is within reach, and that this discard leaves as near as it was."""
    hand, variant = sight.hand, sight.variant
    if tile == hand.roles.wild:
        return "wild_discard" if variant.worth("wild_discard") else None
    goal, suits = any_win(variant), range(HONOURS)
    sets_or_pairs = ShapeRules()
    # Each with the greatest distance at which it is a plan, and how much further than the nearest shape it may be.
    plans = {
        "all_honours": (Goal(replace(goal.shapes, thirteen_scattered=False), ((HONOURS,),)), 5, 3),
        "full_flush": (Goal(sets_or_pairs, tuple((suit,) for suit in suits)), 5, 3),
        "thirteen_scattered": (Goal(ShapeRules(False, thirteen_scattered=True), goal.families, standard=False), 4, 1),
        "seven_pairs": (Goal(sets_or_pairs, goal.families, standard=False), 3, 1),
        "half_flush": (Goal(sets_or_pairs, tuple((suit, HONOURS) for suit in suits)), 4, 2),
    }
    for item, (plan, furthest, slack) in plans.items():
        if variant.worth(item) and _keeps(hand, sight.without(tile), plan, min(furthest, steps + slack)):
            return item
    return None


def _keeps(before: Holding, after: Holding, plan: Goal, furthest: int) -> bool:
    steps = reach(after, plan).distance
    return steps is not None and steps <= furthest and steps == max(reach(before, plan).distance or 0, 1)
