"""Simulated players."""

from random import Random

from games.engine.analysis.hints import hints_at
from games.engine.record import Move
from games.engine.scoring.holding import DeclaredSet
from games.engine.scoring.packed import ONE, WILDS_NEEDED, by_family, pack
from games.engine.table import Table
from games.engine.tiles import COPIES, HONOURS, NAMES, Tile, list_tiles


class Bot:
    """It drops a suit, keeps what is nearest to sets, and wins when it can."""

    def __init__(self, table: Table, seat: int, rng: Random) -> None:
        self.table, self.seat, self.rng = table, seat, rng
        self.player = table.players[seat]
        self.unwanted_suit: int | None = None
        if table.variant.must_lack_suit:
            self.unwanted_suit = min(range(HONOURS), key=lambda suit: sum(self.player.held[9 * suit : 9 * suit + 9]))

    def set_aside(self) -> Move | None:
        bonus = self.table.roles.bonus
        if bonus is not None and self.player.held[bonus] and self.table.tiles_left:
            return Move("bonus", self.seat, NAMES[bonus])
        return None

    def claim(self, tile: Tile) -> Move | None:
        held = self.player.held[tile]
        if held < 2 or not self._wants(tile):
            return None
        if held == 3 and self.table.tiles_left:
            return Move("kong", self.seat, NAMES[tile])
        if self.player.pungs < self.table.variant.max_pungs and self.rng.random() < 0.4:
            return Move("pung", self.seat, NAMES[tile])
        return None

    def act(self) -> Move:
        table, player, wild = self.table, self.player, self.table.roles.wild
        tiles = [tile for tile in list_tiles(player.held) if tile != wild]
        families = by_family(pack(tiles))
        needed = [WILDS_NEEDED[family](held)[0] for family, held in enumerate(families)]
        may_win = table.drawn is not None or not table.any_discard
        if may_win and self._wins(sum(needed)):
            if player.held[wild] > 1 and table.tiles_left > 20 and self._dares_throw_wild():
                return Move("discard", self.seat, NAMES[wild])
            return Move("win", self.seat)
        if move := self.set_aside():
            return move
        kinds = list(dict.fromkeys(tiles))
        for tile in kinds if table.tiles_left else ():
            if (player.held[tile] == COPIES or DeclaredSet("pung", tile) in player.melds) and self._wants(tile):
                return Move("kong", self.seat, NAMES[tile])

        def worth(tile: Tile) -> float:
            family = tile // 9
            rest = families[family] - ONE[tile % 9]
            gain = WILDS_NEEDED[family](rest)[0] - needed[family] + (player.held[tile] > 1) / 2
            return gain - 9 * (not self._wants(tile)) - (family == HONOURS) / 4 + self.rng.random() / 4

        return Move("discard", self.seat, NAMES[min(kinds, key=worth, default=wild)])

    def _wants(self, tile: Tile) -> bool:
        return tile // 9 != self.unwanted_suit and tile not in (self.table.roles.wild, self.table.roles.bonus)

    def _wins(self, needed: int) -> bool:
        wilds = self.player.held[self.table.roles.wild]
        singles = sum(count % 2 for count in self.player.held) - wilds % 2
        near = needed <= wilds + 1 or singles <= wilds
        return near and self.table.variant.score(self.table.holding(self.seat)).valid

    def _dares_throw_wild(self) -> bool:
        return self.table.variant.wild_run_counted != "none" and not self.player.wild_runs and self.rng.random() < 0.3


class AdvisedBot(Bot):
    """It does whatever the hints advise."""

    def set_aside(self) -> Move | None:
        move = super().set_aside()
        return move if move and move == self._advised() else None

    def claim(self, tile: Tile) -> Move | None:
        return self._advised() if self.player.held[tile] > 1 else None

    def act(self) -> Move:
        move = self._advised()
        assert move is not None
        return move

    def _advised(self) -> Move | None:
        advice = hints_at(self.table, self.seat).advice
        return None if advice is None or advice.type == "pass" else Move(advice.type, self.seat, advice.tile)
