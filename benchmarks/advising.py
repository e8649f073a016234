"""A simulated player who follows the advice, against three ordinary ones, and what advice and a review cost."""

from collections.abc import Iterator
from math import sqrt
from random import Random
from statistics import mean, median, stdev
from time import process_time

from benchmarks.figures import Figure
from games import engine
from games.engine.simulation import simulate_game

HANDS = 4000
_TIMED_HANDS = 40


def run(rng: Random) -> Iterator[Figure]:
    for variant in engine.VARIANTS:
        yield from _costs(rng, variant)
        yield from _strength(rng, variant)


def _strength(rng: Random, variant: str) -> Iterator[Figure]:
    """Games of one hand, so that hands are independent. The advised player takes each seat, and the deal, in turn."""
    wins, points = [], []
    for number in range(HANDS):
        seat = number % 4
        (hand,) = engine.verify(simulate_game(rng, 1, {"variant": variant}, advised=seat)).hands
        points.append(hand.deltas[seat])
        if hand.winner is not None:
            wins.append(hand.winner == seat)
    share, error = mean(wins), stdev(wins) / sqrt(len(wins))
    measured = f"{share:.1%} ± {error:.1%} of {len(wins):,}"
    yield Figure(f"Advised player's share of won hands, {variant}", measured, "25%", "> 25%", share - 3 * error > 0.25)
    yield Figure("  points a hand", f"{mean(points):+.2f} ± {stdev(points) / sqrt(HANDS):.2f}", "0")


def _costs(rng: Random, variant: str) -> Iterator[Figure]:
    """Each hand is timed once, so that nothing of it is in a cache."""
    turns, reviews = [], []
    for number in range(_TIMED_HANDS):
        game = simulate_game(rng, 2, {"variant": variant})
        replayer = engine.HandReplayer(game, 0)
        for frame, move in enumerate(game.hands[0].moves or ()):
            if move.type == "discard":
                started = process_time()
                replayer.hints(frame, move.seat)
                turns.append(1000 * (process_time() - started))
        started = process_time()
        engine.HandReplayer(game, 1).review(number % 4)
        reviews.append(1000 * (process_time() - started))
    for what, times, target in ("Advice for a turn", turns, 10), ("Review of a hand for a seat", reviews, 200):
        yield Figure(
            f"{what}, {variant}: median CPU", f"{median(times):.1f} ms", "", f"≤ {target} ms", median(times) <= target
        )
