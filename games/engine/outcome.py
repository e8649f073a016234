"""How one hand ended, at whichever level of evidence, before any points change hands."""

from collections.abc import Callable

from msgspec import Struct

from games.engine.messages import Message
from games.engine.record import Hand, KongPayment, Move, Showdown
from games.engine.scoring.holding import Holding, impossible
from games.engine.spelling import parse_tiles
from games.engine.table import IllegalMove, Table
from games.engine.tiles import NAMES
from games.engine.variants.base import Kong, Variant
from games.engine.verdict import Fault, Note, Score


class Outcome(Struct, kw_only=True):
    dealer: int
    streak: int
    wild: str | None = None
    winner: int | None = None
    score: Score | None = None  # None for a reported win
    kongs: list[Kong] = []
    fault: Fault | None = None
    complete: bool = True
    notes: list[Note] = []
    table: Table | None = None

    def winning_hand(self, hand: Hand, variant: Variant) -> Holding | None:
        """The winner's tiles, as `variant` would score them."""
        if hand.showdown is not None:
            return variant.holding(hand.showdown)
        if self.table is None or self.table.winner is None:
            return None
        return self.table.declared_hand(self.table.winner, variant)


def play_out(
    variant: Variant, hand: Hand, dealer: int, streak: int, watch: Callable[[Table], None] | None = None
) -> Outcome:
    """`dealer` and `streak` are those due by S3. `watch` sees a log's table after the deal and each legal move."""
    outcome = Outcome(dealer=dealer, streak=streak)
    stated = stated_dealer(hand)
    if stated is not None and hand.streak is not None:  # A5
        outcome = Outcome(dealer=stated, streak=hand.streak)
        if (stated, hand.streak) != (dealer, streak):
            due = {"other_seat": dealer, "other_streak": streak}
            outcome.notes.append(Note.of("deal_restated", seat=stated, streak=hand.streak, **due))
    elif stated is not None and stated != dealer:
        fault = Fault("wrong_dealer", None, "S3", Message("wrong_dealer", seat=stated, other_seat=dealer))
        outcome = Outcome(dealer=stated, streak=0, fault=fault)
    if hand.moves is not None:
        _replay(variant, hand, hand.moves, outcome, watch)
    elif outcome.fault is None:
        outcome.winner = hand.winner
        outcome.kongs = kongs_of(hand.kong_payments)
        if hand.showdown is not None:
            _show_down(variant, hand.showdown, outcome)
    return outcome


def kongs_of(payments: list[KongPayment]) -> list[Kong]:
    return [Kong(payment.seat, payment.payer) for payment in payments]


def stated_dealer(hand: Hand) -> int | None:
    if hand.deal is None:
        return hand.dealer
    return [len(parse_tiles(held, unseen=True)) for held in hand.deal].index(14)


def apparent_winner(hand: Hand) -> int | None:
    """S4: who won as the table saw it."""
    if hand.moves:
        return hand.moves[-1].seat if hand.moves[-1].type == "win" else None
    return hand.winner if hand.showdown is None else hand.showdown.seat


def deal_after(variant: Variant, hand: Hand, dealer: int, streak: int) -> tuple[int, int]:
    """The dealer and streak that are due after `hand`, which was played with these."""
    return (dealer, streak) if hand.is_payment else variant.next_deal(dealer, streak, apparent_winner(hand))


def _replay(
    variant: Variant,
    hand: Hand,
    moves: list[Move],
    outcome: Outcome,
    watch: Callable[[Table], None] | None,
) -> None:
    table = outcome.table = Table(variant, hand, outcome.dealer)
    outcome.wild = NAMES[table.roles.wild]
    if watch:
        watch(table)
    if not outcome.fault and (misdeal := table.misdeal()):
        outcome.fault = Fault.at(None, misdeal)
    if outcome.fault:
        return
    try:
        for index, move in enumerate(moves):  # noqa: B007
            table.play(move)
            if watch:
                watch(table)
    except IllegalMove as illegal:
        outcome.fault = Fault.at(index, illegal.refusal)
        return
    outcome.winner, outcome.score, outcome.kongs = table.winner, table.score, table.kongs
    outcome.complete = table.winner is not None or not table.tiles_left  # P9


def _show_down(variant: Variant, showdown: Showdown, outcome: Outcome) -> None:
    score = variant.score_shown(variant.holding(showdown))
    outcome.wild = score.wild
    if showdown.heavenly and showdown.seat != outcome.dealer:
        outcome.fault = Fault.at(None, impossible("P6", "heavenly_seat", seat=showdown.seat))
    elif score.error:
        outcome.fault = Fault.at(None, score.error)
    else:
        outcome.winner, outcome.score = showdown.seat, score
