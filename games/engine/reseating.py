"""Hands and verdicts with the same players in other seats. `seats` has each old seat's new one."""

from typing import TypeVar

from msgspec.structs import replace

from games.engine.record import Hand
from games.engine.verdict import Verdict

T = TypeVar("T")


def moved_hand(hand: Hand, seats: list[int]) -> Hand:
    """Its wall, if it has one, would no longer fit."""
    claim = hand.claim
    return replace(
        hand,
        deal=hand.deal and in_new_seats(hand.deal, seats),
        moves=hand.moves and [replace(move, seat=seats[move.seat]) for move in hand.moves],
        dealer=_seat(hand.dealer, seats),
        winner=_seat(hand.winner, seats),
        showdown=hand.showdown and replace(hand.showdown, seat=seats[hand.showdown.seat]),
        kong_payments=[
            replace(kong, seat=seats[kong.seat], payer=_seat(kong.payer, seats)) for kong in hand.kong_payments
        ],
        side_stakes=hand.side_stakes and in_new_seats(hand.side_stakes, seats),
        claim=replace(claim, deltas=in_new_seats(claim.deltas, seats)) if claim and claim.deltas else claim,
    )


def with_results_moved(verdict: Verdict, seats: list[int]) -> Verdict:
    """The verdict's figures in a new order of the same players, to compare it with the verdict after they moved."""
    hands = [
        replace(
            hand, dealer=seats[hand.dealer], winner=_seat(hand.winner, seats), deltas=in_new_seats(hand.deltas, seats)
        )
        for hand in verdict.hands
    ]
    return replace(verdict, totals=in_new_seats(verdict.totals, seats), hands=hands)


def in_new_seats(by_seat: list[T], seats: list[int]) -> list[T]:
    return [by_seat[seats.index(seat)] for seat in range(len(seats))]


def _seat(old: int | None, seats: list[int]) -> int | None:
    return None if old is None else seats[old]
