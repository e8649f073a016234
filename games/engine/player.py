"""One seat's tiles during a hand."""

from msgspec import Struct
from msgspec.structs import replace

from games.engine.scoring.holding import DeclaredSet
from games.engine.tiles import UNSEEN_TILE, Tile, count_tiles


class Player(Struct):
    held: list[int]  # known copies of each kind
    unseen: int = 0  # B2: further tiles, whose kinds nobody saw
    melds: list[DeclaredSet] = []
    discards: list[Tile] = []  # without those that were claimed
    bonus_tiles: int = 0
    pungs: int = 0
    wild_runs: list[int] = []  # P8: the length of each series of thrown wilds
    last_discard: Tile | None = None

    @classmethod
    def dealt(cls, tiles: list[Tile]) -> "Player":
        if UNSEEN_TILE not in tiles:
            return cls(count_tiles(tiles))
        return cls(count_tiles(tile for tile in tiles if tile != UNSEEN_TILE), tiles.count(UNSEEN_TILE))

    def __copy__(self) -> "Player":
        held, melds, discards, runs = self.held.copy(), self.melds.copy(), self.discards.copy(), self.wild_runs.copy()
        return replace(self, held=held, melds=melds, discards=discards, wild_runs=runs)

    def unseen_needed(self, tile: Tile, copies: int) -> int:
        """B2: how many unseen tiles must be of this kind for the player to have `copies`. Known ones come first."""
        return max(copies - self.held[tile], 0)

    def reveal(self, tile: Tile, copies: int) -> None:
        self.unseen -= copies
        self.held[tile] += copies

    def wild_run(self, counted: str) -> int:
        if not self.wild_runs or counted == "none":
            return 0
        return self.wild_runs[-1] if counted == "latest" else max(self.wild_runs)
