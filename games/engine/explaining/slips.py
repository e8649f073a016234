"""The mistakes that a table makes, each with the figures it leads to."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from games.engine.messages import Message
from games.engine.rules import ItemId
from games.engine.scoring.holding import Holding
from games.engine.tiles import SEATS
from games.engine.variants.base import Variant
from games.engine.verdict import HandVerdict, Reading

SlipKind: TypeAlias = Literal[
    "item_omitted",
    "item_added",
    "lower_reading",
    "dealer_bonus",
    "house_rule",
    "unbalanced",
    "total_as_points",
    "payment_as_points",
]


class Slip(Struct, kw_only=True, omit_defaults=True):
    """One mistake. It names its `item`, the lower `reading`, or the `rules` under which it would be none."""

    kind: SlipKind
    message: Message
    item: str | None = None
    reading: Reading | None = None
    rules: dict[str, Any] | None = None


class ItemSlip(NamedTuple):
    slip: Slip
    rarity: float  # lower is likelier; a judgement, not a measurement
    changes: dict[ItemId, int]  # item → the points counted for it


class PaymentSlip(NamedTuple):
    slip: Slip
    rarity: float
    bonus: int
    charged: tuple[int, ...]  # the losers who pay the bonus
    kongs_paid: bool = True


def item_slips(variant: Variant, hand: Holding, verdict: HandVerdict) -> Iterator[ItemSlip]:
    paid = {item.id: item.points for item in verdict.items}
    for item, points in paid.items():
        slip = Slip(kind="item_omitted", item=item, message=Message("slip.omitted", item=item, points=points))
        # The items that nearly every win has are seldom forgotten.
        yield ItemSlip(slip, 2.5 if item in ("win", "missing_suits") else 1, {item: 0})
    for item, changes, why_not in variant.miscounts(hand):
        points, due = sum(changes.values()), paid.get(item, 0)
        if why_not is None:
            message = Message("slip.undercounted", item=item, points=points, due=due)
            yield ItemSlip(Slip(kind="item_omitted", item=item, message=message), 1.5, changes)
        else:
            wording = "slip.overcounted" if due else "slip.added"
            message = Message(wording, item=item, points=points, due=due, parts=[why_not])
            yield ItemSlip(Slip(kind="item_added", item=item, message=message), 3 + points / 20, changes)


def figure_slips(variant: Variant, verdict: HandVerdict, points: int, written: int) -> Iterator[tuple[Slip, float]]:
    """A payment for a win of `points` that was `written` down as the points, with the slip's rarity."""
    if verdict.winner is None or written == points:
        return
    won = variant.settle(points, verdict.winner, verdict.dealer, verdict.dealer_bonus)
    with_kongs = [win + kongs for win, kongs in zip(won, verdict.kong_deltas or [0, 0, 0, 0], strict=True)]
    if written in (won[verdict.winner], with_kongs[verdict.winner]):
        yield Slip(kind="total_as_points", message=Message("slip.total_as_points", points=written, due=points)), 0.5
    elif payers := [seat for seat in SEATS if seat != verdict.winner and won[seat] == -written]:
        message = Message("slip.payment_as_points", points=written, due=points, seat=payers[0])
        yield Slip(kind="payment_as_points", message=message), 0.8


def payment_slips(variant: Variant, verdict: HandVerdict) -> Iterator[PaymentSlip]:
    winner, dealer, streak, due = verdict.winner, verdict.dealer, verdict.streak, verdict.dealer_bonus
    losers = tuple(seat for seat in SEATS if seat != winner)
    liable = bonus_payers(winner, dealer)
    if verdict.kong_deltas:
        forgotten = Slip(kind="item_omitted", item="kong_payments", message=Message("slip.kongs_omitted"))
        yield PaymentSlip(forgotten, 1, due, liable, kongs_paid=False)
    if winner is None:
        return

    def slip(wording: str, **params: Any) -> Slip:
        return Slip(kind="dealer_bonus", message=Message(f"slip.bonus.{wording}", due=due, **params))

    if due:
        yield PaymentSlip(slip("omitted"), 1, 0, ())
        if winner != dealer:
            yield PaymentSlip(slip("everyone", seat=dealer), 1.5, due, losers)
        for loser in losers:
            if (loser,) != liable:
                yield PaymentSlip(slip("wrong_seat", seat=loser, other_seat=dealer), 2, due, (loser,))
    nearby = range(max(streak - 3, 1), streak + 4)
    for other in sorted(nearby, key=lambda other: abs(other - streak)):
        if (bonus := variant.dealer_bonus(other)) != due:
            rarity = 1 + abs(other - streak)
            yield PaymentSlip(
                slip("wrong_streak", streak=streak, other_streak=other, bonus=bonus), rarity, bonus, liable
            )
    if due > streak:
        yield PaymentSlip(slip("by_ones", streak=streak), 2.5, streak, liable)


def bonus_payers(winner: int | None, dealer: int) -> tuple[int, ...]:
    return tuple(seat for seat in SEATS if seat != winner and dealer in (seat, winner))
