"""The horses (码) that a winner turns (Z4)."""

from msgspec import Struct
from msgspec.structs import asdict

from games.engine.messages import Message
from games.engine.scoring.holding import Holding, impossible
from games.engine.spelling import parse_tiles
from games.engine.tiles import NAMES, Tile, fifth_copy, names_of
from games.engine.variants.base import ITEM_NAMES, Miscount
from games.engine.verdict import Item, Refusal

FIRST_HORSE = 106  # Z2: its place in the wall
_HITS = frozenset(parse_tiles("159m 159p 159s C"))


class Horses(Struct, frozen=True):
    """From a recorded wall the winner turns as many as are due. Otherwise `tiles` are those that were turned."""

    tiles: list[Tile]
    from_wall: bool = False
    seen: list[int] | None = None  # copies of each kind dealt and drawn, if there is a log


class HoldingWithHorses(Holding, kw_only=True, gc=False):
    """A hand whose horses are known. A plain `Holding` is scored without any."""

    horses: Horses


def with_horses(hand: Holding, horses: Horses) -> HoldingWithHorses:
    """For a plain `Holding`."""
    return HoldingWithHorses(**asdict(hand), horses=horses)


def horses_refusal(hand: Holding, due: int) -> Refusal | None:
    if not isinstance(hand, HoldingWithHorses) or hand.horses.from_wall:
        return None
    if len(hand.horses.tiles) != due:
        return impossible("Z4", "horses", needed=due, count=len(hand.horses.tiles))
    counts = hand.accounted_for() if hand.horses.seen is None else hand.horses.seen.copy()
    for horse in hand.horses.tiles:
        counts[horse] += 1
    extra = fifth_copy(counts)
    return None if extra is None else impossible("Z4", "fifth_copy", tile=NAMES[extra])


def horses_item(turned: list[Tile]) -> Item | None:
    hits = [tile for tile in turned if tile in _HITS]
    reason = Message("reason.horses", tiles=names_of(turned), other_tiles=names_of(hits))
    return Item("horses", ITEM_NAMES["horses"], len(hits), reason) if hits else None


def horses_miscounts(turned: list[Tile]) -> list[Miscount]:
    hits = sum(tile in _HITS for tile in turned)
    return [
        Miscount("horses", {"horses": count}, Message("lacks.horses", count=hits) if count > hits else None)
        for count in range(1, len(turned) + 1)
        if count != hits
    ]
