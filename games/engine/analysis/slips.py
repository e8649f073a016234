"""The mistakes that a table makes, and the search for the fewest that lead to exactly the claimed figures.

The search is bounded: two slips at most, or as many as the claim's own list of items shows.
"""

import json
from collections.abc import Iterator
from itertools import combinations
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from games.engine.judge import Deal, HandOutcome, play_out, settle, summed
from games.engine.record import Claim, Hand
from games.engine.rules import write_out
from games.engine.scoring.holding import Holding
from games.engine.seating import Seating
from games.engine.texts import Message
from games.engine.variants import variant_for
from games.engine.variants.base import HandTerms, Variant
from games.engine.verdict import HandVerdict, Reading, Score

MOST_SLIPS = 2
_FAR_FETCHED = 4  # above this rarity, such as counting a large item that is not there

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
    changes: dict[str, int]  # item → the points counted for it


class PaymentSlip(NamedTuple):
    slip: Slip
    rarity: float
    bonus: int
    charged: tuple[int, ...]  # the losers who pay the bonus
    kongs_paid: bool = True
    side_stakes_paid: bool = True


def _item_slips(variant: Variant, hand: Holding, verdict: HandVerdict) -> Iterator[ItemSlip]:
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


def _payment_slips(variant: Variant, verdict: HandVerdict, hand: Hand) -> Iterator[PaymentSlip]:
    winner, dealer, streak, due = verdict.winner, verdict.dealer, verdict.streak, verdict.dealer_bonus
    losers, liable = tuple(variant.seating.others(winner)), _bonus_payers(variant.seating, verdict)
    if verdict.kong_deltas:
        forgotten = Slip(kind="item_omitted", item="kong_payments", message=Message("slip.kongs_omitted"))
        yield PaymentSlip(forgotten, 1, due, liable, kongs_paid=False)
    if winner is None:
        return
    if any(hand.side_stakes or ()):
        forgotten = Slip(kind="item_omitted", item="side_stakes", message=Message("slip.side_stakes_omitted"))
        yield PaymentSlip(forgotten, 1, due, liable, side_stakes_paid=False)

    def slip(wording: str, **params: Any) -> Slip:
        return Slip(kind="dealer_bonus", message=variant.seating.message(f"slip.bonus.{wording}", due=due, **params))

    if due:
        yield PaymentSlip(slip("omitted"), 1, 0, ())
        if losers != liable:
            yield PaymentSlip(slip("everyone", seat=dealer), 1.5, due, losers)
        for loser in losers:
            if (loser,) != liable:
                yield PaymentSlip(slip("wrong_seat", seat=loser, other_seat=dealer), 2, due, (loser,))
    nearby = range(max(streak - 3, 1), streak + 4)
    for other in sorted(nearby, key=lambda other: abs(other - streak)):
        if (bonus := variant.dealer_bonus(other)) != due:
            wrong_streak = slip("wrong_streak", streak=streak, other_streak=other, bonus=bonus)
            yield PaymentSlip(wrong_streak, 1 + abs(other - streak), bonus, liable)
    if due > streak:
        yield PaymentSlip(slip("by_ones", streak=streak), 2.5, streak, liable)


def _bonus_payers(seating: Seating, verdict: HandVerdict) -> tuple[int, ...]:
    return tuple(seat for seat in seating.others(verdict.winner) if verdict.dealer in (seat, verdict.winner))


class TableScore(NamedTuple):
    """The hand as a table would have scored it after `slips`."""

    slips: tuple[Slip, ...]
    rarity: float
    variant: Variant
    verdict: HandVerdict
    items: dict[str, int]
    points: int
    written: int | None = None  # what was noted as the points, if that is not what was paid for

    def after(self, slip: Slip, rarity: float, **changes: Any) -> "TableScore":
        return self._replace(slips=(*self.slips, slip), rarity=self.rarity + rarity, **changes)


def smallest_fits(variant: Variant, hand: Hand, outcome: HandOutcome, claim: Claim) -> list[list[Slip]]:
    """Likeliest first."""
    claimed_items = {item: points for item, points in (claim.items or {}).items() if points}
    fits = [
        fit
        for tally in _tallies(variant, hand, outcome, claim)
        if claim.points in (None, tally.points if tally.written is None else tally.written)
        for fit in ([tally] if claim.deltas is None else _with_payments(tally, hand, claim.deltas))
        if fit.slips
    ]
    same_items = [fit for fit in fits if claimed_items and fit.items == claimed_items]
    fits = same_items or [fit for fit in fits if len(fit.slips) <= MOST_SLIPS]
    if any(fit.slips[0].kind == "total_as_points" and len(fit.slips) == 1 for fit in fits):
        fits = [fit for fit in fits if fit.rarity <= _FAR_FETCHED]
    fewest = min((len(fit.slips) for fit in fits), default=0)
    distinct: dict[tuple[str, ...], list[Slip]] = {}
    for fit in sorted((fit for fit in fits if len(fit.slips) == fewest), key=lambda fit: fit.rarity):
        # Several values of one house rule are one explanation.
        identity = tuple(",".join(slip.rules) if slip.rules else repr(slip.message) for slip in fit.slips)
        distinct.setdefault(identity, list(fit.slips))
    return list(distinct.values())


def _tallies(variant: Variant, hand: Hand, outcome: HandOutcome, claim: Claim) -> Iterator[TableScore]:
    verdict = settle(variant, hand, outcome, check_claim=False)
    yield from _under_other_rules(variant, hand, outcome, claim)
    if outcome.fault or not outcome.complete:
        return
    truth = TableScore((), 0, variant, verdict, _items_of(verdict), verdict.points or 0)
    yield truth
    yield from _payment_as_points(truth, hand, claim)
    holding = outcome.winning_hand(hand, variant)
    if holding is None:
        return
    for lower in variant.lower_scores(holding):
        items = _items_of(lower)
        missed = [item for item, points in truth.items.items() if items.get(item, 0) < points]
        message = Message("slip.lower_reading", points=lower.points, due=truth.points, items=missed)
        slip = Slip(kind="lower_reading", reading=lower.reading, message=message)
        yield truth.after(slip, 2, items=items, points=lower.points)
    slips = list(_item_slips(variant, holding, verdict))
    yield from (_miscounted(truth, [slip]) for slip in slips)
    for one, other in combinations(slips, 2):
        if one.changes.keys().isdisjoint(other.changes):
            yield _miscounted(truth, [one, other])
    if claim.items:
        shown: list[ItemSlip] = []
        for candidate in sorted(slips, key=lambda slip: -len(slip.changes)):
            agrees = all(claim.items.get(item, 0) == points for item, points in candidate.changes.items())
            if agrees and all(candidate.changes.keys().isdisjoint(taken.changes) for taken in shown):
                shown.append(candidate)
        if len(shown) > MOST_SLIPS:
            yield _miscounted(truth, shown)


def _payment_as_points(truth: TableScore, hand: Hand, claim: Claim) -> Iterator[TableScore]:
    """A payment that was written down as the points, and perhaps then paid as if it were."""
    variant, verdict, winner, written = truth.variant, truth.verdict, truth.verdict.winner, claim.points
    if written is None or winner is None:
        return
    points: int | None = truth.points
    terms = variant.terms(verdict.dealer, verdict.streak, hand.side_stakes)
    if hand.evidence == "reported":  # then only the payments can show what the hand was worth
        points = variant.points_paid(claim.deltas or verdict.deltas, winner, terms)
    if points is None or points == written:
        return
    won = variant.settle(points, winner, terms)
    if written in (won[winner], summed(won, verdict.kong_deltas)[winner]):
        message = Message("slip.total_as_points", points=written, due=points)
        slipped = truth.after(Slip(kind="total_as_points", message=message), 0.5)
    elif payers := [seat for seat in variant.seating.others(winner) if won[seat] == -written]:
        message = variant.seating.message("slip.payment_as_points", points=written, due=points, seat=payers[0])
        slipped = truth.after(Slip(kind="payment_as_points", message=message), 0.8)
    else:
        return
    yield slipped._replace(points=points, written=written)
    yield slipped._replace(points=written)


def _miscounted(tally: TableScore, slips: list[ItemSlip]) -> TableScore:
    for slip, rarity, changes in slips:
        items = {item: points for item, points in (tally.items | changes).items() if points}
        tally = tally.after(slip, rarity, items=items, points=tally.variant.capped(sum(items.values())))
    return tally


def _under_other_rules(variant: Variant, hand: Hand, outcome: HandOutcome, claim: Claim) -> Iterator[TableScore]:
    if outcome.fault and outcome.fault.code == "wrong_dealer":
        return
    rules = write_out(variant.rules)
    for option, value in variant.other_house_rules(claim, outcome.score):
        if rules[option] == value:
            continue
        other = variant_for(rules | {option: value}, variant.seating)
        again = _outcome_under(other, option, hand, outcome)
        verdict = settle(other, hand, again, check_claim=False)
        if not again.fault and again.complete:
            message = Message("slip.house_rule", option=option, parts=[setting_in_words(value)])
            slip = Slip(kind="house_rule", rules={option: value}, message=message)
            yield TableScore((slip,), 4, other, verdict, _items_of(verdict), verdict.points or 0)


def _outcome_under(other: Variant, option: str, hand: Hand, outcome: HandOutcome) -> HandOutcome:
    """A rule that bears on neither the play nor the choice of reading needs no second replay."""
    if option in other.payment_rules:
        return outcome
    if option == "max_points" and outcome.score:
        points = other.capped(sum(_items_of(outcome.score).values()))
        return replace(outcome, score=replace(outcome.score, points=points))
    return play_out(other, hand, Deal(outcome.dealer, outcome.streak))


def _with_payments(tally: TableScore, hand: Hand, claimed: list[int]) -> Iterator[TableScore]:
    """The tally, after each further slip that makes its payments the claimed ones."""
    seating = tally.variant.seating
    further = _payment_slips(tally.variant, tally.verdict, hand) if len(tally.slips) < MOST_SLIPS else ()
    for payment in (None, *further):
        deltas = _payments(tally, hand, payment)
        wrong = [seat for seat in seating.seats if deltas[seat] != claimed[seat]]
        if len(wrong) > 1:
            continue
        fit = tally.after(payment.slip, payment.rarity) if payment else tally
        for seat in wrong:
            figures = {"total": sum(claimed), "seat": seat, "points": claimed[seat], "due": deltas[seat]}
            fit = fit.after(Slip(kind="unbalanced", message=seating.message("slip.unbalanced.seat", **figures)), 1)
        yield fit


def _payments(tally: TableScore, hand: Hand, slip: PaymentSlip | None) -> list[int]:
    variant, verdict, deltas = tally.variant, tally.verdict, tally.variant.seating.zeros()
    if verdict.winner is not None:
        sides = hand.side_stakes if slip is None or slip.side_stakes_paid else None
        deltas = variant.settle(tally.points, verdict.winner, HandTerms(None, 0, sides))
        bonus = (slip.bonus if slip else verdict.dealer_bonus) * variant.rules.stake
        for seat in slip.charged if slip else _bonus_payers(variant.seating, verdict):
            deltas[seat] -= bonus
            deltas[verdict.winner] += bonus
    return summed(deltas, verdict.kong_deltas) if verdict.kong_deltas and (slip is None or slip.kongs_paid) else deltas


def _items_of(scored: HandVerdict | Score) -> dict[str, int]:
    return {item.id: item.points for item in scored.items}


def setting_in_words(value: Any) -> Message:
    if isinstance(value, str):
        return Message(f"choice.{value}")
    if value is None or isinstance(value, bool):
        return Message(f"setting.{json.dumps(value)}")
    if isinstance(value, dict):
        parts = [
            Message("setting.drops", item=item, items=entry)
            if isinstance(entry, list)
            else Message("setting.worth", item=item, points=entry)
            for item, entry in value.items()
        ]
        return Message("setting.list", parts=parts) if parts else Message("setting.null")
    return Message("setting.number", number=" / ".join(map(str, value)) if isinstance(value, list) else value)
