"""The wins that tables claimed, priced under any house rules without replaying them each time."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from games.engine.judge import HandOutcome, apparent_winner, outcomes
from games.engine.record import Claim, Hand, Record
from games.engine.rules import resolve_rules, write_out
from games.engine.seating import FOUR_SEATS, TABLE_SIZES, Seating
from games.engine.table import IllegalMove
from games.engine.variants import variant_for
from games.engine.variants.base import ItemSteps, Variant
from games.engine.verdict import is_false_win

# These say what a reading is worth, or who may pay what. Every other rule can change the readings themselves.
_PRICES = ("points", "excludes", "wild_discard_points", "own_items", "minimum_points", "max_points")
# Logs are replayed under these, so that a win is reached whatever the house allows.
_LENIENT = {"max_pungs": 4, "wild_run_counted": "longest"}


class ClaimedWin(NamedTuple):
    game: int
    place: int
    hand: Hand
    winner: int
    claim: Claim
    seating: Seating
    declared: dict[str, int]  # with the points in its own record, for an item that other rules lack


class PricedWin(Struct, gc=False):
    """`points` is None where the rules refuse the win, and `claimed` where no points give the claimed figures."""

    points: int | None
    claimed: int | None
    reading: ItemSteps | None = None  # the best, even if it is below the minimum
    total: int = 0  # its worth with any declared items, before the cap

    @property
    def agrees(self) -> bool:
        return self.points is not None and self.points == self.claimed


class ClaimedWins:
    """Each step of pricing is remembered by the rules that bear on it."""

    def __init__(self, records: Sequence[Record], variant: str) -> None:
        self._records = {game: record for game, record in enumerate(records) if record.variant == variant}
        self._defaults = write_out(resolve_rules({"variant": variant}))
        self.wins = [
            ClaimedWin(game, index, hand, winner, hand.claim, record.seating, _declared(record, hand))
            for game, record in self._records.items()
            for index, hand in enumerate(record.hands)
            if (winner := apparent_winner(hand)) is not None and hand.evidence != "reported"
            if hand.claim and (hand.claim.points is not None or hand.claim.deltas is not None)
        ]
        self._outcomes: dict[str, list[HandOutcome | None]] = {}
        self._readings: dict[str, dict[int, tuple[ItemSteps, ...]]] = {}
        self._claimed: dict[str, dict[int, int | None]] = {}

    def priced(self, rules: dict[str, Any], numbers: Iterable[int] | None = None) -> list[PricedWin]:
        """The wins of these numbers, or all of them. `rules` are written out in full."""
        variant = variant_for(rules, FOUR_SEATS)
        variants = {size: variant_for(rules, Seating(size)) for size in TABLE_SIZES}
        played = self.outcomes(rules)
        of_readings = [rule for rule in rules if rule not in (*_PRICES, *variant.payment_rules)]
        readings = self._readings.setdefault(_key(rules, of_readings), {})
        claimed = self._claimed.setdefault(_key(rules, (*variant.deal_rules, *variant.payment_rules)), {})
        best: dict[tuple[ItemSteps, ...], tuple[int, ItemSteps]] = {}
        priced = []
        for number in range(len(self.wins)) if numbers is None else numbers:
            win, outcome = self.wins[number], played[number]
            if number not in readings:
                readings[number] = _readings(variant, win, outcome) if outcome else ()
            if number not in claimed:
                claimed[number] = _claimed_points(variants[win.seating.size], win, outcome) if outcome else None
            if not (ways := readings[number]):
                priced.append(PricedWin(None, claimed[number]))
                continue
            if ways not in best:
                best[ways] = max((sum(variant.item_points(way).values()), way) for way in ways)
            worth, reading = best[ways]
            total = worth + sum([variant.own_items.get(name, points) for name, points in win.declared.items()])
            points = variant.capped(total) if worth >= variant.minimum_points else None
            priced.append(PricedWin(points, claimed[number], reading, total))
        return priced

    def outcomes(self, rules: dict[str, Any]) -> list[HandOutcome | None]:
        """None for a win whose hand went wrong before it was declared."""
        deal_rules = variant_for(rules, FOUR_SEATS).deal_rules
        if (key := _key(rules, deal_rules)) not in self._outcomes:
            lenient = {rule: _LENIENT.get(rule, default) for rule, default in self._defaults.items()}
            lenient |= {rule: rules[rule] for rule in deal_rules}
            games = {
                game: [outcome for _, outcome in outcomes(variant_for(lenient, record.seating), record)]
                for game, record in self._records.items()
                if record.hands
            }
            self._outcomes[key] = [_up_to_the_win(win, games[win.game][win.place]) for win in self.wins]
        return self._outcomes[key]


def points_of_payments(variant: Variant, win: ClaimedWin, outcome: HandOutcome, deltas: list[int]) -> int | None:
    kongs = variant.kong_deltas(outcome.table.kongs if outcome.table else win.hand.kong_payments)
    for_the_win = [delta - paid for delta, paid in zip(deltas, kongs, strict=True)] if kongs else deltas
    terms = variant.terms(outcome.dealer, outcome.streak, win.hand.side_stakes)
    return variant.points_paid(for_the_win, win.winner, terms)


def _declared(record: Record, hand: Hand) -> dict[str, int]:
    return {name: record.rules.get("own_items", {}).get(name, 0) for name in hand.declared}


def _key(rules: dict[str, Any], names: Iterable[str]) -> str:
    return repr([rules[name] for name in names])


def _up_to_the_win(win: ClaimedWin, outcome: HandOutcome) -> HandOutcome | None:
    """A win that was only refused may stand under other rules."""
    fault, table = outcome.fault, outcome.table
    if fault is None:
        return outcome
    if not is_false_win(fault):
        return None
    if table is None:
        is_dealers = win.winner == outcome.dealer
        return None if win.hand.showdown and win.hand.showdown.heavenly and not is_dealers else outcome
    if fault.move != len(win.hand.moves or ()) - 1:
        return None
    try:
        outcome.table = table.laid_down(win.winner)
    except IllegalMove:
        return None
    return outcome


def _readings(variant: Variant, win: ClaimedWin, outcome: HandOutcome) -> tuple[ItemSteps, ...]:
    if outcome.table is None:
        holding = outcome.winning_hand(win.hand, variant)
    elif outcome.table.breaks_limits_of(variant):
        return ()
    else:
        holding = outcome.table.winning_hand(win.winner, variant)
    return () if holding is None or variant.impossibility(holding) else tuple(variant.item_steps(holding))


def _claimed_points(variant: Variant, win: ClaimedWin, outcome: HandOutcome) -> int | None:
    if win.claim.deltas is None:
        return win.claim.points
    points = points_of_payments(variant, win, outcome, win.claim.deltas)
    return points if win.claim.points in (None, points) else None
