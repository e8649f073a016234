"""What the scoring items may know of a reading."""

from msgspec import Struct

from games.engine.scoring.holding import Holding
from games.engine.scoring.packed import ONE, kinds_with_four, lowest, pack
from games.engine.scoring.views import Pattern
from games.engine.tiles import HONOURS, NAMES, SUITS, WHITE, Tile
from games.engine.verdict import Shape


class Facts(Struct, frozen=True, gc=False):
    """All that decides a reading's points. It is hashable, so that points can be cached by it."""

    shape: Shape
    suits: int
    honours: bool
    nine_of_a_suit: bool
    straight: bool
    any_tile_wait: bool
    reds: int  # real ones, read as such; 0 if fewer than three
    whites: int  # likewise
    four_alike: bool
    concealed: bool
    hard: bool
    replacements: int
    chain: int
    wild_run: int
    heavenly: bool


class Win(Struct, gc=False):
    """One reading of one hand, with the details that reasons point at."""

    hand: Holding
    pattern: Pattern

    def facts(self) -> Facts:
        hand, pattern = self.hand, self.pattern
        characters, dots, bamboo, honours = pattern.sizes
        whites = self.whites if honours > 2 else 0
        return Facts(
            shape=pattern.shape,
            suits=(characters > 0) + (dots > 0) + (bamboo > 0),
            honours=honours > 0,
            nine_of_a_suit=characters >= 9 or dots >= 9 or bamboo >= 9,
            straight=pattern.straight,
            any_tile_wait=pattern.any_tile_wait,
            reds=pattern.reds if pattern.reds > 2 else 0,
            whites=whites if whites > 2 else 0,
            four_alike=pattern.shape == "seven_pairs" and self.four_alike is not None,
            concealed=not (hand.melds and hand.open_melds),
            hard=hand.roles.wild not in hand.tiles,
            replacements=hand.bonus_tiles + (len(hand.kongs) if hand.melds else 0),
            chain=hand.chain,
            wild_run=hand.wild_run,
            heavenly=hand.heavenly,
        )

    @property
    def wild(self) -> str:
        return NAMES[self.hand.roles.wild]

    @property
    def winning_tile(self) -> str | None:
        return None if self.hand.winning_tile is None else NAMES[self.hand.winning_tile]

    @property
    def longest(self) -> int:
        return max(self.pattern.sizes[:HONOURS])

    @property
    def longest_suit(self) -> str:
        return SUITS[self.pattern.sizes.index(self.longest)]

    @property
    def whites(self) -> int:
        return 0 if self.hand.roles.wild == WHITE else self.hand.copies(WHITE)

    @property
    def four_alike(self) -> Tile | None:
        fours = kinds_with_four(pack(self.hand.tiles)) & ~ONE[self.hand.roles.wild]
        return lowest(fours) if fours else None

    @property
    def suits_held(self) -> tuple[bool, bool, bool]:
        characters, dots, bamboo, _ = self.pattern.sizes
        return characters > 0, dots > 0, bamboo > 0
