"""Likely slips of entry that the format accepts. They are for warning whoever enters a hand, and change no verdict."""

from collections.abc import Mapping, Sequence
from typing import Any

from games.engine.record import Hand, KongPayment, Meld
from games.engine.seating import FOUR_SEATS, Seating
from games.engine.variants import variant_for
from games.engine.verdict import HandVerdict, Note


def cautions(hand: Hand, rules: Mapping[str, Any], seating: Seating = FOUR_SEATS) -> list[Note]:
    """`rules` are the record's."""
    variant, notes = variant_for(rules, seating), []
    if hand.winner is not None and hand.claim is not None and (points := hand.claim.points) is not None:
        if points < variant.capped(variant.minimum_points):
            notes.append(Note.of("below_minimum", points=points, minimum=variant.minimum_points))
        elif points > variant.capped(points):
            notes.append(Note.of("above_cap", points=points, limit=variant.max_points))
    if hand.showdown is not None and variant.kong_points:
        seat = hand.showdown.seat
        unpaid = unpaid_kongs(hand.showdown.melds, seat, hand.kong_payments)
        notes += [Note.of("unpaid_kong", seat=seating.wind(seat), tile=meld.tile) for meld in unpaid]
    return notes


def points_if_whole_take(hand: Hand, verdict: HandVerdict, rules: Mapping[str, Any]) -> int | None:
    """The points of the win that would pay a points-only hand's figure to its winner in all, if there is such a win."""
    seat, claim = hand.winner, hand.claim
    if seat is None or claim is None or claim.points is None or claim.deltas is not None or verdict.error:
        return None
    variant = variant_for(rules, Seating(len(verdict.deltas)))
    points = variant.points_for_take(
        claim.points, seat, variant.terms(verdict.dealer, verdict.streak, hand.side_stakes)
    )
    least = max(variant.capped(variant.minimum_points), 1)
    return (
        points if points is not None and least <= points == variant.capped(points) and points != claim.points else None
    )


def unpaid_kongs(melds: Sequence[Meld], seat: int, payments: Sequence[KongPayment]) -> list[Meld]:
    """The kongs among `seat`'s melds that have no payment (Z5)."""
    names_payer = [payment.payer is not None for payment in payments if payment.seat == seat]
    unmatched = []
    for meld in melds:
        if meld.type == "pung":
            continue
        if (claimed := meld.type == "claimed_kong") in names_payer:
            names_payer.remove(claimed)
        else:
            unmatched.append(meld)
    return unmatched[len(names_payer) :]  # a payment of the other sort still pays for a kong


def with_kongs_paid(melds: Sequence[Meld], seat: int, payments: Sequence[KongPayment] = ()) -> list[KongPayment]:
    """`payments`, and one from all for each unpaid kong. A claimed kong stays unpaid, as its discarder is not known."""
    unpaid = unpaid_kongs(melds, seat, payments)
    return [*payments, *(KongPayment(seat) for meld in unpaid if meld.type != "claimed_kong")]
