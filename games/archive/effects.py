"""What a change to a game does to each hand and each player's total."""

from itertools import zip_longest
from typing import Annotated, Self

from msgspec import Meta, Struct

from games import engine

# Four, except in a game that has only totals.
BySeat = Annotated[list[int], Meta(min_length=2, max_length=8)]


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


def effect_of(
    before: engine.Verdict, after: engine.Verdict, *, inserted: int | None = None, removed: int | None = None
) -> Effect:
    """Hands are compared by position. Name a hand that was `inserted` or `removed` to line up those after it.

    Hands are numbered as in the longer of the two games.
    """
    old: list[HandFigures | None] = [HandFigures.of(hand) for hand in before.hands]
    new: list[HandFigures | None] = [HandFigures.of(hand) for hand in after.hands]
    if inserted is not None:
        old.insert(inserted, None)
    if removed is not None:
        new.insert(removed, None)
    hands = [HandEffect(index, was, now) for index, (was, now) in enumerate(zip_longest(old, new)) if was != now]
    change = [now - was for was, now in zip(before.totals, after.totals, strict=True)]
    return Effect(totals_before=before.totals, totals_after=after.totals, change=change, hands=hands)
