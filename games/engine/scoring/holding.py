"""All that scoring needs to know about one player."""

from typing import NamedTuple

from msgspec import Struct

from games.engine.notation import parse_tile, parse_tiles
from games.engine.record import Meld, MeldType, ShownHand
from games.engine.tiles import Roles, Tile, count_tiles

HAND_SIZE = 14


class DeclaredSet(NamedTuple):
    type: MeldType
    tile: Tile

    @classmethod
    def shown(cls, meld: Meld) -> "DeclaredSet":
        return cls(meld.type, parse_tile(meld.tile))

    @property
    def size(self) -> int:
        return 3 if self.type == "pung" else 4


class Horses(Struct, frozen=True):
    """Z4. From a recorded wall the winner turns as many as are due; otherwise `tiles` are those turned."""

    tiles: list[Tile]
    from_wall: bool = False
    seen: list[int] | None = None  # copies of each kind dealt and drawn, where a log tells


_NO_HORSES = Horses([])


class Holding(Struct, kw_only=True, gc=False):
    """`tiles` are the concealed ones, the winning tile included. `horses` is None until they are turned."""

    roles: Roles
    tiles: list[Tile]
    melds: list[DeclaredSet]
    winning_tile: Tile | None = None
    bonus_tiles: int = 0
    chain: int = 0
    wild_run: int = 0
    heavenly: bool = False
    horses: Horses | None = None

    @classmethod
    def shown(cls, shown: ShownHand, roles: Roles) -> "Holding":
        winning = None if shown.complete_as_dealt else shown.winning_tile
        return cls(
            roles=roles,
            tiles=parse_tiles(shown.tiles),
            melds=list(map(DeclaredSet.shown, shown.melds)) if shown.melds else [],
            winning_tile=None if winning is None else parse_tile(winning),
            bonus_tiles=shown.bonus_tiles,
            chain=shown.chain,
            wild_run=shown.wild_run,
            heavenly=shown.heavenly,
            horses=Horses(parse_tiles(shown.horses)) if shown.horses else _NO_HORSES,
        )

    @property
    def size(self) -> int:
        return len(self.tiles) + 3 * len(self.melds)

    @property
    def kongs(self) -> list[Tile]:
        return [meld.tile for meld in self.melds if meld.type != "pung"]

    @property
    def open_melds(self) -> list[Tile]:
        return [meld.tile for meld in self.melds if meld.type != "concealed_kong"]

    @property
    def hard(self) -> bool:
        return self.roles.wild not in self.tiles

    def copies(self, tile: Tile) -> int:
        """Among the concealed tiles and the melds."""
        count = self.tiles.count(tile)
        for meld in self.melds:
            if meld.tile == tile:
                count += meld.size
        return count

    def accounted_for(self) -> list[int]:
        """Copies of each kind that this player alone can place: held, melded, set aside, thrown or turned up."""
        counts = count_tiles(self.tiles)
        for meld in self.melds:
            counts[meld.tile] += meld.size
        counts[self.roles.wild] += self.wild_run
        if self.roles.bonus is not None:
            counts[self.roles.bonus] += self.bonus_tiles
        if self.roles.indicator is not None:
            counts[self.roles.indicator] += 1
        return counts
