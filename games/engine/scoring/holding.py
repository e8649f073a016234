"""One player's hand as scoring sees it, and the checks that such a hand is possible."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from msgspec import Struct

from games.engine.record import HintsRequest, Meld, MeldType, ShownHand
from games.engine.texts import Message
from games.engine.tiles import NAMES, Roles, Tile, count_tiles, fifth_copy, parse_tile, parse_tiles
from games.engine.verdict import Refusal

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


class Holding(Struct, kw_only=True, gc=False):
    """`tiles` are the concealed ones, the winning tile included. A variant may add fields in a subclass."""

    roles: Roles
    tiles: list[Tile]
    melds: list[DeclaredSet]
    winning_tile: Tile | None = None
    bonus_tiles: int = 0
    chain: int = 0
    wild_run: int = 0
    heavenly: bool = False
    declared: Sequence[str] = ()  # D3

    @classmethod
    def shown(cls, shown: ShownHand, roles: Roles) -> Self:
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


def impossibility(hand: Holding, max_pungs: int, bonus_tile_blooms: bool) -> Refusal | None:
    """Why no play could have led to this hand. A move log needs no such check: its moves were checked in turn."""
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
