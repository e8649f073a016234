"""What one kind of mahjong decides for itself, and the dealing that all share (W4, W5, Z2)."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from games.engine.record import Claim, Hand, KongPayment, ShownHand
from games.engine.rules import ITEM_IDS, Rules
from games.engine.scoring.holding import HAND_SIZE, Holding, impossible
from games.engine.scoring.shapes import ShapeRules
from games.engine.seating import Seating
from games.engine.texts import Message
from games.engine.tiles import NAMES, Roles, Tile, fifth_copy, optional_tile
from games.engine.verdict import Refusal, Score


class Wall(Struct, gc=False):
    """A wall whose order is known, and the `places` in it that are still to be drawn."""

    tiles: list[Tile]
    places: deque[int]
    stacked: bool

    def __copy__(self) -> "Wall":
        return Wall(self.tiles, self.places.copy(), self.stacked)

    def peek(self, replacement: bool) -> Tile:
        return self.tiles[self.places[self._back() if replacement else 0]]

    def take(self, replacement: bool) -> None:
        del self.places[self._back() if replacement else 0]

    def _back(self) -> int:
        top_is_there = self.stacked and len(self.places) > 1 and self.places[-1] // 2 == self.places[-2] // 2
        return -2 if top_is_there else -1  # W4


class DealtTiles(NamedTuple):
    hands: list[list[Tile]]
    indicator: Tile | None = None
    wall: Wall | None = None


def deal_hands(tiles: list[Tile], dealer: int, seating: Seating) -> list[list[Tile]]:
    """W5, from the first tiles in the order they are drawn."""
    lap = 4 * seating.size
    hands = [
        [*tiles[at : at + 4], *tiles[at + lap : at + lap + 4], *tiles[at + 2 * lap : at + 2 * lap + 4]]
        for at in range(0, lap, 4)
    ]
    for held, tile in zip([*hands, hands[0]], tiles[3 * lap :], strict=False):
        held.append(tile)
    return [hands[seating.after(seat, -dealer)] for seat in seating.seats]


def deal_in_order(tiles: list[Tile], end: int, dealer: int, seating: Seating) -> DealtTiles:
    """Z2, D2: a wall with no stacks, drawn from the front and replaced from just before `end`."""
    left = Wall(tiles, deque(range(seating.tiles_dealt, end)), stacked=False)
    return DealtTiles(deal_hands(tiles, dealer, seating), None, left)


ItemSteps: TypeAlias = tuple[tuple[str, int], ...]  # each item that a reading has, and how many times
USUAL_STAKES = (1, 2, 5, 10)
ITEM_NAMES: dict[str, Message] = {item: Message(f"item.{item}") for item in ITEM_IDS}


class HandTerms(NamedTuple):
    """What one hand adds to the payments for a win."""

    dealer: int | None
    dealer_bonus: int
    side_stakes: Sequence[int] | None


class Miscount(NamedTuple):
    """A wrong count of `item`, as the points that the table would give each item concerned."""

    item: str
    changes: dict[str, int]
    why_not: Message | None  # why the hand does not have that much; None where too little was counted


class Variant(ABC):
    """One variant under one set of house rules, at a table of one size."""

    name: ClassVar[str]
    kinds: ClassVar[frozenset[str]]
    item_values: ClassVar[dict[str, int]]
    foreign_fields: ClassVar[tuple[str, ...]]  # fields of the record format that this variant has no use for
    tiles_in_play: ClassVar[int]  # those that are dealt, drawn or turned up
    needs_winning_tile: ClassVar[bool]
    counts_streak: ClassVar[bool]
    deal_rules: ClassVar[tuple[str, ...]] = ()  # house rules that bear only on the deal
    payment_rules: ClassVar[tuple[str, ...]] = ("stake",)  # house rules that bear on the payments alone

    rules: Rules
    seating: Seating
    shapes: ShapeRules
    max_pungs = 4
    must_lack_suit = False
    minimum_points = 0
    base_points = 0
    kong_points = 0
    own_items: Mapping[str, int] = {}
    max_points: int | None = None
    bonus_tile_blooms = True
    wild_run_counted = "none"

    @abstractmethod
    def __init__(self, rules: Rules, seating: Seating) -> None: ...

    @abstractmethod
    def roles(self, indicator: Tile | None, wild: Tile | None = None) -> Roles:
        """From the tile that was turned up, or else the wild that was named (D2)."""

    @abstractmethod
    def deal_from_wall(self, hand: Hand, wall: list[Tile], dealer: int) -> DealtTiles: ...

    @abstractmethod
    def score(self, hand: Holding) -> Score:
        """The best reading of a hand that is known to be possible."""

    @abstractmethod
    def item_steps(self, hand: Holding) -> list[ItemSteps]:
        """Each reading that would win but for the minimum, whatever its items are worth."""

    @abstractmethod
    def item_points(self, reading: ItemSteps) -> dict[str, int]: ...

    @abstractmethod
    def miscounts(self, hand: Holding) -> list[Miscount]:
        """How a table could miscount a winning hand's items, other than by leaving one out."""

    @abstractmethod
    def other_house_rules(self, claim: Claim, score: Score | None) -> Iterable[tuple[str, Any]]:
        """Settings that another house might have, worth trying on a claim. `score` is None for a refused win."""

    @abstractmethod
    def next_deal(self, dealer: int, streak: int, winner: int | None) -> tuple[int, int]: ...

    def worth(self, item: str) -> int:
        """The points of one step of an item, or 0 if this variant lacks it."""
        return self.item_points(((item, 1),)).get(item, 0) if item in self.item_values else 0

    def rescore(self, hand: Holding) -> Score | None:
        """Scores a win that was played under other rules. None if its record has too little detail for these."""
        return self.score(hand)

    def lower_scores(self, hand: Holding) -> list[Score]:
        """The hand's other winning readings that are worth less, best first."""
        return []

    def at_win(self, hand: Holding, recorded: Hand, seen: list[int]) -> Holding:
        """A log's winning hand, with whatever else the variant takes from the record when a win is declared.

        `seen` counts the copies of each kind that have been dealt and drawn.
        """
        return replace(hand, declared=recorded.declared) if recorded.declared else hand

    def turned_horses(self, hand: Holding) -> list[Tile]:
        return []

    def dealer_bonus(self, streak: int) -> int:
        return 0

    def kong_deltas(self, kongs: list[KongPayment]) -> list[int] | None:
        """Z5, D4. None where kongs are not paid."""
        if not self.kong_points:
            return None
        deltas, each = self.seating.zeros(), self.kong_points * self.rules.stake
        for kong in kongs:
            for payer in self.seating.others(kong.seat) if kong.payer is None else (kong.payer,):
                deltas[payer] -= each
                deltas[kong.seat] += each
        return deltas

    def holding(self, shown: ShownHand, *, has_won: bool = True) -> Holding:
        return Holding.shown(shown, self.roles(optional_tile(shown.indicator), optional_tile(shown.wild)))

    def impossibility(self, hand: Holding) -> Refusal | None:
        """Why no play could have led to this hand. A log needs no such check: its moves were checked in turn."""
        if hand.size != HAND_SIZE:
            return impossible("W5", "count", count=hand.size)
        if hand.winning_tile is not None and hand.winning_tile not in hand.tiles:
            return impossible("P6", "winning_tile", tile=NAMES[hand.winning_tile])
        return self.impossibility_at_any_size(hand)

    def impossibility_at_any_size(self, hand: Holding) -> Refusal | None:
        if (tile := fifth_copy(hand.accounted_for())) is not None:
            return impossible("T1", "fifth_copy", tile=NAMES[tile])
        pungs = 0
        for meld in hand.melds:
            if meld.tile in (hand.roles.wild, hand.roles.bonus):
                return impossible("T3" if meld.tile == hand.roles.wild else "T4", "meld", tile=NAMES[meld.tile])
            pungs += meld.type in ("pung", "added_kong")
        if pungs > self.max_pungs:
            return impossible("P3", "pungs", count=pungs, limit=self.max_pungs)
        if hand.chain and hand.chain > (links := len(hand.kongs) + hand.bonus_tiles * self.bonus_tile_blooms):
            return impossible("P7", "chain", count=hand.chain, limit=links)
        if hand.heavenly and (hand.wild_run or hand.open_melds):
            return impossible("P6", "heavenly")
        return None

    def score_shown(self, hand: Holding) -> Score:
        """Scores a hand that has no move log, after checking that it is possible."""
        refusal = self.impossibility(hand)
        return refused(hand, refusal) if refusal else self.score(hand)

    def capped(self, points: int) -> int:
        return points if self.max_points is None else min(points, self.max_points)

    def settle(self, points: int, winner: int, terms: HandTerms) -> list[int]:
        """S2, D5, D6."""
        dealer, bonus, sides = terms.dealer, terms.dealer_bonus, terms.side_stakes or self.seating.zeros()
        each, stake = points + self.base_points + sides[winner], self.rules.stake
        deltas = [
            -stake * (each + side + (bonus if dealer in (seat, winner) else 0)) for seat, side in enumerate(sides)
        ]
        deltas[winner] -= sum(deltas)
        return deltas

    def points_for_take(self, take: int, winner: int, terms: HandTerms) -> int | None:
        """The points of the win that pays `take` to its winner in all, if there is one."""
        points, rest = divmod(take - self.settle(0, winner, terms)[winner], self.rules.stake * (self.seating.size - 1))
        return None if rest or points < 0 else points

    def points_paid(self, deltas: list[int], winner: int, terms: HandTerms) -> int | None:
        """The reverse of `settle`: the points of the win that gives exactly `deltas`, if there is one."""
        points = self.points_for_take(deltas[winner], winner, terms)
        return points if points is not None and self.settle(points, winner, terms) == deltas else None

    def terms(self, dealer: int | None, streak: int, side_stakes: Sequence[int] | None) -> HandTerms:
        return HandTerms(dealer, self.dealer_bonus(streak), side_stakes)


def refused(hand: Holding, refusal: Refusal) -> Score:
    return Score(valid=False, wild=NAMES[hand.roles.wild], error=refusal)
