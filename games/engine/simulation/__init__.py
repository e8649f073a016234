"""Legal games between simulated players, for tests, benchmarks and the demo. Every move goes through `Table.play`."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from games.engine.judge import outcomes, settle, verify
from games.engine.outcome import play_out
from games.engine.record import Claim, Evidence, Hand, Move, Record
from games.engine.simulation.bot import Bot
from games.engine.simulation.evidence import hide, weaken
from games.engine.table import Table
from games.engine.tiles import COPIES, NAMES, SEATS, TILES
from games.engine.variants.base import Variant
from games.engine.variants.registry import variant_for

__all__ = ["hide_tiles", "simulate_game"]

PLAYERS = ("Simulated A", "Simulated B", "Simulated C", "Simulated D")


def simulate_game(
    rng: Random,
    hands: int = 8,
    rules: Mapping[str, Any] | None = None,
    players: Sequence[str] = PLAYERS,
    evidence: Evidence = "wall",
) -> Record:
    """A game with a right claim on every hand. One seed plays the same game at every level of evidence."""
    variant = variant_for(rules or {})
    record = Record(format=1, players=list(players), rules=dict(rules or {}), hands=[])
    dealer = streak = 0
    for _ in range(hands):
        hand = _play_hand(rng, variant, dealer)
        outcome = play_out(variant, hand, dealer, streak)
        verdict = settle(variant, hand, outcome)
        hand.claim = Claim(points=verdict.points, deltas=verdict.deltas)
        record.hands.append(weaken(variant, hand, outcome, evidence))
        dealer, streak = variant.next_deal(dealer, streak, outcome.winner)
    if evidence == "totals":
        record.hands, record.totals = [], verify(record).totals
    return record


def hide_tiles(record: Record, hidden: Callable[[int], bool]) -> Record:
    """A game of legal logs at the `moves` level, as an onlooker would have it.

    `hidden(seat)` is asked about each tile that a seat is dealt or draws. Each win gets its `shown`.
    """
    variant = variant_for(record.rules)
    hands = [hide(hand, outcome.winning_hand(hand, variant), hidden) for hand, outcome in outcomes(variant, record)]
    return replace(record, hands=hands)


def _play_hand(rng: Random, variant: Variant, dealer: int) -> Hand:
    wall = sorted(variant.kinds, key=TILES.__getitem__) * COPIES
    wall.sort(key=lambda _: rng.random())  # unlike `shuffle`, the same in every Python version
    dice = [[1 + int(6 * rng.random()) for _ in range(2)] for _ in range(2)]
    moves: list[Move] = []
    hand = Hand(wall=wall, dice=None if "dice" in variant.foreign_fields else dice, moves=moves)
    table = Table(variant, hand, dealer)
    bots = [Bot(table, seat, rng) for seat in SEATS]
    while table.winner is None and (move := _next_move(table, bots)):
        table.play(move)
        moves.append(move)
    return hand


def _next_move(table: Table, bots: list[Bot]) -> Move | None:
    if table.to_draw is None:
        for bot in () if table.any_discard else bots:
            if move := bot.set_aside():
                return move
        return bots[table.turn].act()
    if table.open_discard is not None:
        for bot in bots:
            if bot.seat != table.turn and (move := bot.claim(table.open_discard)):
                return move
    if table.wall is None or not table.tiles_left:
        return None
    return Move("draw", table.to_draw, NAMES[table.wall.peek(table.replacing is not None)])
