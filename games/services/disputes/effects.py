"""What a correction does to each seat, found by comparing the verdicts on the whole game before and after it."""

from itertools import zip_longest
from typing import Annotated, Self

from msgspec import Meta, Struct

from games import engine

BySeat = Annotated[list[int], Meta(min_length=4, max_length=4)]


class HandFigures(Struct, kw_only=True):
    status: engine.Status
    dealer: int
    streak: int
    winner: int | None
    points: int | None
    deltas: BySeat

    @classmethod
    def of(cls, hand: engine.HandVerdict) -> Self:
        return cls(**{name: getattr(hand, name) for name in cls.__struct_fields__})


class HandEffect(Struct):
    """One side is null where a correction adds or removes hands."""

    hand: int
    before: HandFigures | None
    after: HandFigures | None


class Effect(Struct, kw_only=True):
    """What a correction does to the game's totals. A new winner can change the dealer and streak of later hands."""

    totals_before: BySeat
    totals_after: BySeat
    change: Annotated[BySeat, Meta(description="What each seat gains or loses by it.")]
    hands: Annotated[list[HandEffect], Meta(description="Every hand whose figures or status change.")]


def effect_of(before: engine.Verdict, after: engine.Verdict) -> Effect:
    pairs = zip_longest(map(HandFigures.of, before.hands), map(HandFigures.of, after.hands))
    return Effect(
        totals_before=before.totals,
        totals_after=after.totals,
        change=[new - old for old, new in zip(before.totals, after.totals, strict=True)],
        hands=[HandEffect(index, old, new) for index, (old, new) in enumerate(pairs) if old != new],
    )
