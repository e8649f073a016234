"""The ways to read a hand's red dragons (T5). Each leaves plain tiles and a number of wilds."""

from collections.abc import Sequence

from msgspec import Struct

from games.engine.scoring.holding import Holding
from games.engine.scoring.packed import ONE, count, pack
from games.engine.scoring.sets import Set
from games.engine.tiles import RED, Tile
from games.engine.verdict import Shape


class View(Struct, gc=False):
    plain: int  # packed concealed tiles that are not wild, by the kind they are read as
    wilds: int
    meld_kinds: list[Tile]
    meld_sizes: list[int]  # tiles of each family in the melds
    reds: int  # real red dragons read as such, melds included
    waits: tuple[Tile, ...]  # the kinds that a winning tile, if not wild, can be read as
    won_on_wild: bool

    def waiting_pair(self, sets: Sequence[Set]) -> Set | None:
        """The pair that is the winning tile with a wild held before it, if `sets` can have one."""
        for group in sets:
            if group.type == "pair" and (self.won_on_wild or group.kind in self.waits):
                wilds = sum([other.packed for other in sets]) - self.plain
                if count(wilds, group.kind) > self.won_on_wild:
                    return group
        return None


class Pattern(Struct, gc=False):
    """All that scoring can tell apart between readings of one hand."""

    shape: Shape
    sizes: list[int]  # tiles of each family, melds included
    reds: int
    any_tile_wait: bool = False
    straight: bool = False


def views(holding: Holding) -> list[View]:
    wild, red_stands_in = holding.roles.wild, holding.roles.red_stands_in
    wilds = holding.tiles.count(wild)
    packed = pack(holding.tiles) - wilds * ONE[wild]
    held = holding.tiles.count(RED) if red_stands_in else 0
    melded = holding.copies(RED) - held if red_stands_in and holding.melds else 0
    winning = holding.winning_tile
    waits: tuple[Tile, ...] = () if winning is None or winning == wild else (winning,)
    if not held and not holding.melds:
        return [View(packed, wilds, [], [0, 0, 0, 0], 0, waits, winning == wild)]
    found = []
    for meld_read_as in (RED, wild) if melded else (RED,):
        kinds, sizes = [], [0, 0, 0, 0]
        for meld in holding.melds:
            kinds.append(meld_read_as if meld.tile == RED else meld.tile)
            sizes[kinds[-1] // 9] += meld.size
        for standing_in in range(held + 1):
            if winning == RED and held:
                waits = (RED,) * (standing_in < held) + (wild,) * (standing_in > 0)
            plain = packed + standing_in * (ONE[wild] - ONE[RED])
            reds = held - standing_in + (melded if meld_read_as == RED else 0)
            found.append(View(plain, wilds, kinds, sizes, reds, waits, winning == wild))
    return found
