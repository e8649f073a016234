"""Whether the deals were fair: luck against what is expected (E3), commitments (E4), and walls that were used twice."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import count, pairwise
from math import ceil, exp, log, log10, sqrt
from operator import attrgetter
from typing import Any, Literal

import rfc8785
from msgspec import Struct, field

from games.engine.record import Hand, Move, Record
from games.engine.texts import Message
from games.engine.tiles import COPIES, NAMES, UNSEEN, optional_tile
from games.engine.variants import variant_of
from games.engine.variants.base import Variant
from games.engine.verdict import HandVerdict, Verdict

Counted = Literal["wilds", "bonus_tiles"]
FALSE_ALARMS = 0.001  # the most fair audits that may raise any finding
MOST_EXTRA_WILDS = 300  # in 100 hands: about what is left of the four once a player has had their share
_LONGEST_ODDS = 9  # as a power of ten
_NINE_IN_TEN = 1.3  # standard deviations

# A seat's six sums are packed into one integer, in fixed point, so that a draw costs an audit a single addition.
# From the low end: the wilds received, expected and their variance, then the same for bonus tiles.
_BITS, _ONE = 64, 2**44
_SHARE_BITS = 3 * _BITS
_WILD, _BONUS = 1, 1 << _SHARE_BITS
_TILE = attrgetter("tile")
# A wall of positions in place of tiles. Dealing it shows which positions each seat takes.
_PLACES = list(range(COPIES * len(NAMES)))


class Share(Struct, gc=False):
    """Tiles of one sort that a player was dealt or drew."""

    received: int = 0
    expected: float = 0.0
    variance: float = 0.0

    def __add__(self, other: "Share") -> "Share":
        return Share(self.received + other.received, self.expected + other.expected, self.variance + other.variance)

    def __neg__(self) -> "Share":
        return Share(-self.received, -self.expected, -self.variance)

    @property
    def z(self) -> float:
        return (self.received - self.expected) / sqrt(self.variance) if self.variance > 0 else 0.0

    @property
    def chance(self) -> float:
        """A bound on the chance that fair deals stray this far in this direction.

        It is Chernoff's bound for a sum of rare events. Unlike the normal curve, it also holds for a few hands.
        """
        received, expected = self.received, self.expected
        if expected <= 0:
            return 1.0
        return exp(received - expected - (received * log(received / expected) if received else 0))

    def words(self, counted: Counted) -> Message:
        level = (
            "ordinary"
            if abs(self.z) < 2
            else f"{'very_' if self.chance < 0.01 else ''}{'high' if self.z > 0 else 'low'}"
        )
        expected = f"{self.expected:.{int(self.expected < 10)}f}"
        code = f"luck.{counted}.one" if self.received == 1 else f"luck.{counted}"
        return Message(code, count=self.received, expected=expected, parts=[Message(f"luck.{level}")])


class Luck(Struct, gc=False):
    """Over `hands` logs in which every tile was seen."""

    hands: int = 0
    wilds: Share = field(default_factory=Share)
    bonus_tiles: Share = field(default_factory=Share)

    def __add__(self, other: "Luck") -> "Luck":
        return Luck(self.hands + other.hands, self.wilds + other.wilds, self.bonus_tiles + other.bonus_tiles)

    def __neg__(self) -> "Luck":
        return Luck(-self.hands, -self.wilds, -self.bonus_tiles)

    @property
    def shares(self) -> dict[Counted, Share]:
        """Hongzhong has no bonus tile."""
        both: dict[Counted, Share] = {"wilds": self.wilds, "bonus_tiles": self.bonus_tiles}
        return {counted: share for counted, share in both.items() if share.expected}

    @property
    def messages(self) -> list[Message]:
        return [share.words(counted) for counted, share in self.shares.items()]


def luck(record: Record, verdict: Verdict) -> list[Luck]:
    """For each player. The record is as `read_record` returns it. Nothing is replayed, so audits stay fast."""
    variant, hands, sums = None, 0, record.seating.zeros()
    for hand, judged in zip(record.hands, verdict.hands, strict=True):
        # A fault with no move is in the deal itself.
        if judged.evidence in ("wall", "moves") and not (judged.error and judged.error.move is None):
            variant, hands = variant or variant_of(record), hands + 1
            _count_hand(variant, hand, judged, sums)
    return [Luck(hands, _unpacked(each), _unpacked(each >> _SHARE_BITS)) for each in sums]


def _count_hand(variant: Variant, hand: Hand, judged: HandVerdict, sums: list[int]) -> None:
    indicator, dealt, draws = _tiles_taken(variant, hand, judged)
    roles = variant.roles(optional_tile(indicator), optional_tile(hand.wild))
    wild, bonus = NAMES[roles.wild], "" if roles.bonus is None else NAMES[roles.bonus]
    tiles = left = COPIES * len(variant.kinds) - (indicator is not None)
    in_wall = wilds, bonuses = COPIES, COPIES - (bonus == indicator) if bonus else 0
    for seat, held in enumerate(dealt):
        own_wilds, own_bonuses = held.count(wild), held.count(bonus)
        sums[seat] += _taking(len(held), tiles, *in_wall) + own_wilds * _WILD + own_bonuses * _BONUS
        wilds, bonuses, left = wilds - own_wilds, bonuses - own_bonuses, left - len(held)
    drawing = _drawing(wilds, bonuses)
    for draw in draws:
        sums[draw.seat] += drawing[left]
        left -= 1
        if draw.tile == wild or draw.tile == bonus:
            is_wild = draw.tile == wild
            sums[draw.seat] += _WILD if is_wild else _BONUS
            wilds, bonuses = wilds - is_wild, bonuses - (not is_wild)
            drawing = _drawing(wilds, bonuses)


@cache
def _taking(taken: int, tiles: int, wilds: int, bonuses: int) -> int:
    """The packed expectations and hypergeometric variances of taking some of `tiles`."""
    packed = 0
    for p, shift in (wilds / tiles, 0), (bonuses / tiles, _SHARE_BITS):
        variance = taken * p * max(1 - p, 0) * (tiles - taken) / (tiles - 1) if tiles > 1 else 0
        packed += (round(taken * p * _ONE) << _BITS | round(variance * _ONE) << 2 * _BITS) << shift
    return packed


@cache
def _drawing(wilds: int, bonuses: int) -> list[int]:
    """What one draw adds, by the number of tiles not yet out."""
    return [0, *(_taking(1, tiles, wilds, bonuses) for tiles in range(1, COPIES * len(NAMES)))]


def _unpacked(packed: int) -> Share:
    mask = (1 << _BITS) - 1
    return Share(packed & mask, (packed >> _BITS & mask) / _ONE, (packed >> 2 * _BITS & mask) / _ONE)


def _tiles_taken(variant: Variant, hand: Hand, judged: HandVerdict) -> tuple[str | None, list[Any], list[Move]]:
    """The indicator, each seat's deal, and each legal draw with its tile."""
    moves = (hand.moves or [])[: judged.error.move] if judged.error else hand.moves or []
    draws = [move for move in moves if move.type == "draw"]
    if hand.wall is None:
        return hand.indicator, hand.deal or [], draws
    names: Any = hand.wall  # dealing only moves tiles about, so it serves for their names too
    deal: Any = variant.deal_from_wall(hand, names, judged.dealer)
    if not all(map(_TILE, draws)):
        draws = []
        for before, move in pairwise(moves):
            if move.type == "draw":
                replacing = before.type in ("kong", "bonus")
                draws.append(Move("draw", move.seat, deal.wall.peek(replacing)))
                deal.wall.take(replacing)
    return deal.indicator, deal.hands, draws


def unlikely_luck(lucks: Mapping[int, Luck]) -> Iterator[tuple[int, Counted, int]]:
    """Each player and share that is beyond chance, with N: fewer than 1 in N fair audits have any so extreme."""
    tests = _tests(lucks)
    for player, each in lucks.items():
        for counted, share in each.shares.items():
            if (chance := share.chance * tests) < FALSE_ALARMS:
                yield player, counted, 10 ** int(-log10(max(chance, 10**-_LONGEST_ODDS)))


def detectable_wilds(lucks: Mapping[int, Luck]) -> Iterator[int]:
    """For each player, the extra wilds in 100 hands that `unlikely_luck` would find nine times in ten."""
    limit = FALSE_ALARMS / _tests(lucks)
    for each in lucks.values():
        expected = each.wilds.expected
        found = next(total for total in count(ceil(expected)) if Share(total, expected).chance < limit)
        yield ceil(100 * (found - expected + _NINE_IN_TEN * sqrt(each.wilds.variance)) / each.hands)


def _tests(lucks: Mapping[int, Luck]) -> int:
    """Every share can be too high or too low, and all these tests divide the false alarms between them."""
    return 2 * sum(len(each.shares) for each in lucks.values())


def wall_commitment(hand: Hand, salt: str) -> str:
    parts = {"salt": salt, "wall": hand.wall, "dice": hand.dice, "wild": hand.wild}
    return hashlib.sha256(rfc8785.dumps({name: part for name, part in parts.items() if part is not None})).hexdigest()


def deal_fingerprints(record: Record, verdict: Verdict) -> Iterator[tuple[int, bytes]]:
    """Pairs of a hand's index and a 16-byte hash: one for its deal in any seating, and one for its wall if recorded.

    The record is as `read_record` returns it, so its tiles' names can be hashed as they stand.
    """
    variant = variant_of(record)
    # With less than half of a deal seen, two different deals in a large archive could look alike by chance.
    most_unseen = variant.seating.tiles_dealt // 2
    for index, (hand, judged) in enumerate(zip(record.hands, verdict.hands, strict=True)):
        if (wall := hand.wall) is not None:
            yield index, _fingerprint("".join(wall))
            dealt = variant.deal_from_wall(hand, _PLACES, judged.dealer).hands
            yield index, _of_deal([[wall[place] for place in places] for places in dealt])
        elif hand.deal is not None and sum(held.count(UNSEEN) for held in hand.deal) <= most_unseen:
            yield index, _of_deal(hand.deal)


def _of_deal(hands: Iterable[Iterable[str]]) -> bytes:
    return _fingerprint(" ".join(sorted(map("".join, map(sorted, hands)))))


def _fingerprint(tiles: str) -> bytes:
    return hashlib.blake2b(tiles.encode(), digest_size=16).digest()
