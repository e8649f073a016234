"""What a hand of 13 is waiting for or needs, and the discards of a hand of 14, best first."""

from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from games.engine.record import Move
from games.engine.scoring.distance import ANY_SUITS, TWO_SUITS, Goal, reach
from games.engine.scoring.holding import Holding, impossible
from games.engine.table import IllegalMove, Table
from games.engine.texts import Message
from games.engine.tiles import COPIES, HONOURS, NAMES, TILES, Tile
from games.engine.variants.base import Variant
from games.engine.verdict import Item, Refusal


class Wait(Struct):
    """A tile that wins. In Hongzhong `points` is before any horse, unless the horses were given."""

    tile: str
    points: int
    unseen: int
    items: list[Item]


class NearMiss(Struct):
    """A tile that completes the shape but does not win."""

    tile: str
    unseen: int
    error: Refusal


class Useful(Struct):
    """A tile whose draw lowers the distance, and how many copies this seat has not seen."""

    tile: str
    unseen: int


class Waiting(Struct, kw_only=True):
    """`distance` is the draws needed to finish a shape: 1 when waiting, null if the melds cover three suits.

    `any_tile`: every tile pairs with a held wild (跑风), and wins unless it is among `near_misses`.
    """

    message: Message
    distance: int | None = None
    useful: list[Useful] = []
    waits: list[Wait] = []
    near_misses: list[NearMiss] = []
    any_tile: bool = False

    @property
    def outs(self) -> int:
        """The unseen tiles that help. Once the hand is waiting, only those that really win do."""
        return sum(each.unseen for each in (self.waits if self.distance == 1 else self.useful))

    @property
    def prospect(self) -> int:
        """The points to expect from one draw, times the number of unseen tiles."""
        return sum(wait.unseen * wait.points for wait in self.waits)


class Discard(Waiting, kw_only=True):
    """The hand after discarding `tile`. The points include a thrown wild's."""

    tile: str
    throws_wild: bool


class Sight(Struct, frozen=True):
    """All that one seat knows. Hints are made from this alone, so they cannot depend on another seat's tiles."""

    variant: Variant
    hand: Holding
    unseen: list[int]  # copies of each kind
    run_if_thrown: int | None  # P8: the wild run after throwing one, or None if that is illegal
    tiles_left: int

    @classmethod
    def at(cls, table: Table, seat: int) -> "Sight":
        run, wild = None, table.roles.wild
        if table.players[seat].held[wild]:
            trial = table.trial()
            with suppress(IllegalMove):
                trial.play(Move("discard", seat, NAMES[wild]))
                run = trial.holding(seat).wild_run
        return cls(table.variant, table.holding(seat), _copies_out_of_sight(table, seat), run, table.tiles_left)

    def without(self, tile: Tile) -> Holding:
        """The hand as it waits for the next turn."""
        tiles = self.hand.tiles.copy()
        tiles.remove(tile)
        run = self.run_if_thrown if tile == self.hand.roles.wild else None
        return replace(self.hand, tiles=tiles, chain=0, heavenly=False, wild_run=run or self.hand.wild_run)


def _copies_out_of_sight(table: Table, seat: int) -> list[int]:
    held = zip(NAMES, table.players[seat].held, strict=True)
    unseen = [COPIES - count if name in table.variant.kinds else 0 for name, count in held]
    if table.roles.indicator is not None:
        unseen[table.roles.indicator] -= 1
    for owner, player in enumerate(table.players):
        for tile in player.discards:
            unseen[tile] -= 1
        for meld in player.melds:
            if owner == seat or meld.type != "concealed_kong":
                unseen[meld.tile] -= meld.size
        if table.roles.bonus is not None:
            unseen[table.roles.bonus] -= player.bonus_tiles
    return [max(count, 0) for count in unseen]


def any_win(variant: Variant) -> Goal:
    return Goal(variant.shapes, TWO_SUITS if variant.must_lack_suit else ANY_SUITS)


def distance(variant: Variant, hand: Holding) -> int | None:
    return reach(hand, any_win(variant)).distance


def discards(sight: Sight) -> list[Discard]:
    """By distance, then by the points to expect where the hand is waiting, then by unseen useful tiles."""
    hand, roles = sight.hand, sight.hand.roles

    def use(tile: Tile) -> tuple[int, bool]:
        """Among equals the loneliest tile goes first: it is the least likely to be wanted later."""
        if tile == roles.wild:
            return len(hand.tiles) ** 2, True
        if tile // 9 == HONOURS:
            return 3 * hand.tiles.count(tile) * (tile != roles.bonus), False
        in_suit = [other for other in hand.tiles if other // 9 == tile // 9 and other != roles.wild]
        return sum(max(3 - abs(tile - other), 0) + 1 for other in in_suit), 1 < tile % 9 < 7

    found = [
        Discard(tile=NAMES[tile], throws_wild=tile == roles.wild, **waiting(sight, sight.without(tile)))
        for tile in sorted(set(hand.tiles))
        if tile != roles.wild or sight.run_if_thrown is not None
    ]

    def rank(each: Discard) -> tuple[object, ...]:
        unseen = sum(useful.unseen for useful in each.useful)
        return each.distance, -each.prospect, -unseen, () if each.waits else use(TILES[each.tile])

    return sorted(found, key=rank)


def waiting(sight: Sight, hand: Holding) -> dict[str, Any]:
    """The fields of `Waiting` for a hand of 13."""
    variant, unseen, roles = sight.variant, sight.unseen, hand.roles
    steps, tiles = reach(hand, any_win(variant))
    useful = [
        Useful(NAMES[tile], unseen[tile])
        for tile in tiles
        if NAMES[tile] in variant.kinds and hand.copies(tile) + (tile == roles.indicator) < COPIES
    ]
    waits, near_misses = _tiles_that_finish(sight, hand)
    other_kinds = variant.kinds.difference([wait.tile for wait in waits], [miss.tile for miss in near_misses])
    any_tile = roles.wild in hand.tiles and bool(waits) and all(TILES[kind] == roles.bonus for kind in other_kinds)
    exceptions = [miss.tile for miss in near_misses if miss.unseen]
    if any_tile:
        message = Message("hints.nearly_any_tile", tiles=exceptions) if exceptions else Message("hints.any_tile")
    elif waits:
        message = Message("hints.waits", tiles=[wait.tile for wait in waits])
    elif steps is None or steps == 1:
        message = Message("hints.three_suits" if steps is None else "hints.none")
    else:
        message = Message("hints.distance", steps=steps - 1, count=sum(each.unseen for each in useful))
    wins = {"waits": waits, "near_misses": near_misses, "any_tile": any_tile}
    return {"message": message, "distance": steps, "useful": useful, **wins}


def _tiles_that_finish(sight: Sight, hand: Holding) -> tuple[list[Wait], list[NearMiss]]:
    """Each draw that finishes a shape is scored, so a hint cannot disagree with a verdict."""
    waits: list[Wait] = []
    near_misses: list[NearMiss] = []
    steps, tiles = reach(hand, Goal(sight.variant.shapes, ANY_SUITS))
    if steps != 1:
        return waits, near_misses
    accounted_for = hand.accounted_for()
    for tile in tiles:
        if (name := NAMES[tile]) in sight.variant.kinds:
            score = sight.variant.score(replace(hand, tiles=[*hand.tiles, tile], winning_tile=tile))
            if error := score.error if accounted_for[tile] < COPIES else impossible("T1", "fifth_copy", tile=name):
                near_misses.append(NearMiss(name, sight.unseen[tile], error))
            else:
                waits.append(Wait(name, score.points, sight.unseen[tile], score.items))
    return waits, near_misses
