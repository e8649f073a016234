"""The ways to read a hand's red dragons (T5). Each leaves plain tiles and a number of wilds."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from games.engine.scoring.holding import Holding
from games.engine.scoring.packed import ONE, count, pack
from games.engine.tiles import RED, Tile

# A concealed group by its type and lowest kind, before it is known which of its tiles are wilds.
Set: TypeAlias = tuple[Literal["run", "triplet", "pair"], Tile]


class View(Struct, gc=False):
    plain: int  # packed concealed tiles that are not wild, by the kind they are read as
    wilds: int
    meld_kinds: list[Tile]
    meld_sizes: list[int]  # tiles of each family in the melds
    reds: int  # real red dragons read as such, melds included
    waits: tuple[Tile, ...]  # the kinds that a winning tile, if not wild, can be read as
    won_on_wild: bool

    def waiting_pair(self, sets: list[Set]) -> Set | None:
        """The pair that is the winning tile with a wild held before it, if `sets` can have one."""
        for group in sets:
            if group[0] == "pair" and (self.won_on_wild or group[1] in self.waits):
                slots = sum(kinds_of(other).count(group[1]) for other in sets)
                if slots - count(self.plain, group[1]) > self.won_on_wild:
                    return group
        return None


class Pattern(NamedTuple):
    """All that scoring can tell apart between readings of one hand."""

    shape: Literal["standard", "seven_pairs", "thirteen_scattered", "all_honours"]
    sizes: tuple[int, ...]  # tiles of each family, melds included
    reds: int
    any_tile_wait: bool = False
    straight: int | None = None  # its suit

    @property
    def suits(self) -> int:
        return 3 - self.sizes[:3].count(0)


def kinds_of(group: Set) -> list[Tile]:
    kind = group[1]
    return [kind, kind + 1, kind + 2] if group[0] == "run" else [kind] * (2 if group[0] == "pair" else 3)


def views(holding: Holding) -> Iterator[View]:
    wild, _, red_stands_in, _ = holding.roles
    packed = pack(holding.tiles)
    wilds = count(packed, wild)
    packed -= wilds * ONE[wild]
    held = count(packed, RED) if red_stands_in else 0
    melded = holding.copies(RED) - held if red_stands_in else 0
    winning = holding.winning_tile
    for meld_read_as in (RED, wild) if melded else (RED,):
        kinds = [meld_read_as if meld.tile == RED else meld.tile for meld in holding.melds]
        sizes = [0, 0, 0, 0]
        for kind, meld in zip(kinds, holding.melds, strict=True):
            sizes[kind // 9] += meld.size
        for standing_in in range(held + 1):
            waits: tuple[Tile, ...] = () if winning is None or winning == wild else (winning,)
            if winning == RED and standing_in:
                waits = (RED, wild) if standing_in < held else (wild,)
            plain = packed + standing_in * (ONE[wild] - ONE[RED])
            reds = held - standing_in + (melded if meld_read_as == RED else 0)
            yield View(plain, wilds, kinds, sizes, reds, waits, winning == wild)
