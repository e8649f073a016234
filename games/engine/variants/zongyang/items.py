"""The scoring items of Zongyang mahjong: for each, its value, when it holds, and what to tell a player."""

from collections.abc import Callable
from functools import cache
from itertools import compress

from msgspec import Struct

from games.engine.rules import ZongyangItemId, ZongyangRules
from games.engine.scoring.holding import Holding
from games.engine.scoring.sets import ONE, kinds_with_four, lowest, pack
from games.engine.scoring.shapes import Pattern
from games.engine.texts import Message
from games.engine.tiles import HONOURS, NAMES, SUITS, WHITE, Tile, names_of, optional_name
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
        return optional_name(self.hand.winning_tile)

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


class ScoringItem(Struct, frozen=True):
    id: ZongyangItemId
    value: int  # of one step, unless the house sets another
    steps: Callable[[Facts, ZongyangRules], int]  # 0 where the item does not hold
    reason: Callable[[Win], Message]
    why_not: Callable[[Win], Message]
    replaces: tuple[ZongyangItemId, ...] = ()
    pricing: Callable[[ZongyangRules, int], int] | None = None

    def points(self, rules: ZongyangRules, steps: int) -> int:
        if self.pricing:
            return self.pricing(rules, steps)
        return steps * rules.points.get(self.id, self.value)  # type: ignore[arg-type]


def _says(code: str) -> Callable[[Win], Message]:
    message = Message(code)
    return lambda win: message


def _replacements_reason(win: Win) -> Message:
    kongs, bonus = names_of(win.hand.kongs), win.hand.roles.bonus
    if bonus is None or not win.hand.bonus_tiles:
        return Message("reason.replacements.kongs", tiles=kongs)
    if not kongs:
        return Message("reason.replacements.bonus", tile=NAMES[bonus], count=win.hand.bonus_tiles)
    return Message("reason.replacements.both", tiles=kongs, tile=NAMES[bonus], count=win.hand.bonus_tiles)


def _why_no_flush(win: Win) -> Message:
    if win.facts().suits == 1:
        return Message("lacks.no_honours" if win.pattern.sizes[HONOURS] else "lacks.honours")
    return _suits_held(win)


def _suits_held(win: Win) -> Message:
    return Message("lacks.flush", suits=list(compress(SUITS, win.suits_held))) if win.longest else Message("lacks.suit")


@cache
def _suits_missing(held: tuple[bool, ...]) -> Message:
    return Message("reason.missing_suits", suits=[suit for suit, has in zip(SUITS, held, strict=True) if not has])


ITEMS = (
    ScoringItem("win", 1, lambda facts, rules: 1, _says("reason.win"), _says("lacks.shape")),
    ScoringItem(
        "missing_suits",
        1,
        lambda facts, rules: 3 - facts.suits,
        lambda win: _suits_missing(win.suits_held),
        _suits_held,
    ),
    ScoringItem(
        "concealed",
        3,
        lambda facts, rules: facts.concealed,
        _says("reason.concealed"),
        lambda win: Message("lacks.concealed", tiles=names_of(win.hand.open_melds)),
    ),
    ScoringItem(
        "hard",
        1,
        lambda facts, rules: facts.hard,
        lambda win: Message("reason.hard", tile=win.wild),
        lambda win: Message("lacks.hard", tile=win.wild),
    ),
    ScoringItem(
        "nine_tiles",
        1,
        lambda facts, rules: facts.nine_of_a_suit,
        lambda win: Message("reason.nine_tiles", suit=win.longest_suit, count=win.longest),
        lambda win: Message("lacks.nine_tiles", count=win.longest),
    ),
    ScoringItem(
        "replacements",
        1,
        lambda facts, rules: facts.replacements,
        _replacements_reason,
        lambda win: Message("lacks.replacements", count=win.hand.bonus_tiles + len(win.hand.kongs)),
    ),
    ScoringItem(
        "any_tile_wait",
        3,
        lambda facts, rules: facts.any_tile_wait,
        lambda win: Message("reason.any_tile_wait", tile=win.winning_tile, other_tile=win.wild),
        _says("lacks.any_tile_wait"),
    ),
    ScoringItem(
        "kong_bloom",
        3,
        lambda facts, rules: facts.chain if rules.chain_scales == "both" else facts.chain > 0,
        lambda win: Message("reason.kong_bloom", count=win.hand.chain),
        lambda win: Message("lacks.kong_bloom", count=win.hand.chain),
    ),
    ScoringItem(
        "direct_call",
        6,
        lambda facts, rules: (
            facts.any_tile_wait and (facts.chain > 0 if rules.chain_scales == "neither" else facts.chain)
        ),
        lambda win: Message("reason.direct_call", count=win.hand.chain, tile=win.winning_tile, other_tile=win.wild),
        _says("lacks.direct_call"),
        replaces=("any_tile_wait", "kong_bloom"),
        pricing=lambda rules, links: (
            ITEMS_BY_ID["kong_bloom"].points(rules, links) + ITEMS_BY_ID["any_tile_wait"].points(rules, 1)
        ),
    ),
    ScoringItem(
        "red_dragons",
        1,
        lambda facts, rules: max(facts.reds - 2, 0),
        lambda win: Message("reason.dragons", tile="C", count=win.pattern.reds),
        lambda win: Message("lacks.dragons", tile="C", count=win.pattern.reds),
    ),
    ScoringItem(
        "white_dragons",
        1,
        lambda facts, rules: max(facts.whites - 2, 0),
        lambda win: Message("reason.dragons", tile="P", count=win.whites),
        lambda win: Message("lacks.dragons", tile="P", count=win.whites),
    ),
    ScoringItem(
        "half_flush",
        6,
        lambda facts, rules: facts.suits == 1 and facts.honours,
        lambda win: Message("reason.half_flush", suit=win.longest_suit),
        _why_no_flush,
    ),
    ScoringItem(
        "full_flush",
        10,
        lambda facts, rules: facts.suits == 1 and not facts.honours,
        lambda win: Message("reason.full_flush", suit=win.longest_suit),
        _why_no_flush,
    ),
    ScoringItem("all_honours", 60, lambda facts, rules: not facts.suits, _says("reason.all_honours"), _suits_held),
    ScoringItem(
        "seven_pairs",
        6,
        lambda facts, rules: facts.shape == "seven_pairs",
        _says("reason.seven_pairs"),
        _says("lacks.shape"),
    ),
    ScoringItem(
        "luxury_seven_pairs",
        12,
        lambda facts, rules: facts.shape == "seven_pairs" and facts.four_alike,
        lambda win: Message("reason.luxury_seven_pairs", tile=NAMES[win.four_alike or 0]),
        _says("lacks.luxury_seven_pairs"),
        replaces=("seven_pairs",),
    ),
    ScoringItem(
        "straight",
        8,
        lambda facts, rules: facts.straight,
        lambda win: Message("reason.straight", suit=win.longest_suit),
        _says("lacks.straight"),
    ),
    ScoringItem(
        "thirteen_scattered",
        30,
        lambda facts, rules: facts.shape == "thirteen_scattered",
        lambda win: Message(
            "reason.thirteen_scattered", tiles=[name for name in names_of(sorted(win.hand.tiles)) if name != win.wild]
        ),
        _says("lacks.shape"),
    ),
    ScoringItem("heavenly", 20, lambda facts, rules: facts.heavenly, _says("reason.heavenly"), _says("lacks.heavenly")),
    ScoringItem(
        "wild_discard",
        10,
        lambda facts, rules: facts.wild_run,
        lambda win: Message("reason.wild_discard", tile=win.wild, count=win.hand.wild_run),
        lambda win: Message("lacks.wild_discard", count=win.hand.wild_run),
        replaces=("win",),
        pricing=lambda rules, run: rules.wild_discard_points[run - 1],
    ),
)
ITEMS_BY_ID: dict[str, ScoringItem] = {item.id: item for item in ITEMS}


def items_held(facts: Facts, rules: ZongyangRules) -> dict[str, int]:
    """The steps of each item that holds. One that another replaces does not."""
    held: dict[str, int] = {item.id: steps for item in ITEMS if (steps := item.steps(facts, rules))}
    for item in ITEMS:
        if item.id in held:
            for replaced in item.replaces:
                del held[replaced]
    return held


def items_paid(held: dict[str, int], rules: ZongyangRules) -> dict[str, int]:
    """The points of each item that is listed."""
    dropped = {other for item, others in rules.excludes.items() if item in held for other in others}
    return {
        item: points
        for item, steps in held.items()
        if item not in dropped and (points := ITEMS_BY_ID[item].points(rules, steps))
    }
