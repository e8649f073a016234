"""One player's hand as scoring sees it, and the refusals that all variants share."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from msgspec import Struct

from games.engine.record import HintsRequest, MeldType, ShownHand
from games.engine.texts import Message
from games.engine.tiles import NAMES, Roles, Tile, count_tiles, optional_tile, parse_tile, parse_tiles
from games.engine.verdict import Refusal

HAND_SIZE = 14


class DeclaredSet(NamedTuple):
    type: MeldType
    tile: Tile

    @property
    def size(self) -> int:
        return 3 if self.type == "pung" else 4


class Horses(Struct, frozen=True):
    """From a recorded wall the winner turns as many as are due. Otherwise `tiles` are those that were turned."""

    tiles: list[Tile]
    from_wall: bool = False
    seen: list[int] | None = None  # copies of each kind dealt and drawn, if there is a log


class Holding(Struct, kw_only=True, gc=False):
    """`tiles` are the concealed ones, the winning tile included."""

    roles: Roles
    tiles: list[Tile]
    melds: list[DeclaredSet]
    winning_tile: Tile | None = None
    bonus_tiles: int = 0
    chain: int = 0
    wild_run: int = 0
    heavenly: bool = False
    declared: Sequence[str] = ()  # D3
    horses: Horses | None = None  # Z4. Without them, a hand is scored before any are turned.

    @classmethod
    def shown(cls, shown: ShownHand, roles: Roles) -> Self:
        return cls(
            roles=roles,
            tiles=parse_tiles(shown.tiles),
            melds=[DeclaredSet(meld.type, parse_tile(meld.tile)) for meld in shown.melds] if shown.melds else [],
            winning_tile=optional_tile(None if shown.complete_as_dealt else shown.winning_tile),
            bonus_tiles=shown.bonus_tiles,
            chain=shown.chain,
            wild_run=shown.wild_run,
            heavenly=shown.heavenly,
            declared=shown.declared if isinstance(shown, HintsRequest) else (),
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


def impossible(rule: str, wording: str, **params: object) -> Refusal:
    return Refusal("impossible_hand", rule, Message(f"impossible.{wording}", **params))


def no_shape(hand: Holding) -> Refusal:
    bonus = hand.roles.bonus
    if bonus is not None and bonus in hand.tiles:
        return Refusal("bonus_tile_in_hand", "T4", Message("bonus_tile_in_hand", tile=NAMES[bonus]))
    tiles = [NAMES[tile] for tile in sorted(hand.tiles)]
    return Refusal("no_winning_shape", "H1", Message("no_winning_shape", tiles=tiles))
