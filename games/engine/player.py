"""One seat's tiles during a hand."""

from msgspec import Struct
from msgspec.structs import replace

from games.engine.scoring.holding import DeclaredSet
from games.engine.tiles import Tile


class Player(Struct):
    held: list[int]  # copies of each kind
    melds: list[DeclaredSet] = []
    discards: list[Tile] = []  # without those that were claimed
    bonus_tiles: int = 0
    pungs: int = 0
    wild_runs: list[int] = []  # P8: the length of each series of thrown wilds
    last_discard: Tile | None = None

    def __copy__(self) -> "Player":
        held, melds, discards, runs = self.held.copy(), self.melds.copy(), self.discards.copy(), self.wild_runs.copy()
        return replace(self, held=held, melds=melds, discards=discards, wild_runs=runs)

    def wild_run(self, counted: str) -> int:
        if not self.wild_runs or counted == "none":
            return 0
        return self.wild_runs[-1] if counted == "latest" else max(self.wild_runs)
