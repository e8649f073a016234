"""Winning hands scored a second, with 0 to 4 wilds in equal shares, beside the `mahjong` package."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from multiprocessing import get_context
from random import Random
from statistics import median
from time import thread_time
from typing import TypeVar

from mahjong.hand_calculating.hand import HandCalculator
from mahjong.hand_calculating.hand_config import HandConfig

from benchmarks.figures import Figure, at_least
from games import engine
from games.engine.simulation import simulate_game

HANDS = 5000
# The two take turns, so that a slow spell of the machine falls on both.
HANDS_A_TURN = 250
T = TypeVar("T")


def run(rng: Random) -> Iterator[Figure]:
    requests, peer_hands = zip(*_winning_hands(rng), strict=True)
    with get_context("spawn").Pool(1) as pool:  # with nothing memoised
        times, peer_times = pool.apply(_time_in_turns, [requests, peer_hands])
    yield at_least("Scoring winning hands", HANDS / sum(times), HANDS / sum(peer_times), "hands/s", 1.5)
    spread = max(times) / median(times)
    slowest = f"{max(times) * 1e6:,.0f} µs ({spread:.1f}×)"
    yield Figure("Slowest hand scored", slowest, f"median {median(times) * 1e6:.0f} µs", "≤ 20×", spread <= 20)


def _winning_hands(rng: Random) -> Iterator[tuple[engine.ScoreRequest, list[int]]]:
    """Concealed wins from simulated play. The peer gets the tiles as read; ours has some of them turned into wilds."""
    found = 0
    while found < HANDS:
        game = simulate_game(rng, rules={"max_pungs": 0}, evidence="showdown")
        for hand, verdict in zip(game.hands, engine.verify(game).hands, strict=True):
            if found == HANDS or not hand.showdown or hand.showdown.melds or not verdict.reading:
                continue
            kinds = [kind or "" for group in verdict.reading.groups for kind in group.read_as]
            if "" in kinds or max(Counter(kinds).values()) > 4:
                continue
            indicator = rng.choice([name for name in engine.TILE_NAMES if not {name, _wild(name)} & {*kinds, "F"}])
            tiles = kinds.copy()
            for place in rng.sample(range(14), found % 5):
                tiles[place] = _wild(indicator)
            request = {"indicator": indicator, "tiles": tiles, "winning_tile": rng.choice(tiles)}
            physical = [
                4 * engine.TILE_NAMES.index(kind) + kinds[:place].count(kind) for place, kind in enumerate(kinds)
            ]
            if verdict.reading.shape == "standard" or len(set(kinds)) == 7:
                found += 1
                yield engine.read_score_request(request), physical


def _wild(indicator: str) -> str:
    return engine.layout_of("zongyang").wilds[indicator]


def _time_in_turns(requests: list[engine.ScoreRequest], hands: list[list[int]]) -> tuple[list[float], list[float]]:
    gc.disable()  # a collection's pause belongs to no one hand
    estimate, config = HandCalculator.estimate_hand_value, HandConfig(is_tsumo=True)
    times, peer_times = [], []
    for start in range(0, HANDS, HANDS_A_TURN):
        turn = slice(start, start + HANDS_A_TURN)
        times += _time_each(requests[turn], lambda request: engine.score(request).valid)
        peer_times += _time_each(hands[turn], lambda tiles: not estimate(tiles, tiles[0], config=config).error)
    return times, peer_times


def _time_each(hands: list[T], wins: Callable[[T], bool]) -> list[float]:
    times = []
    for hand in hands:
        start = thread_time()
        won = wins(hand)
        times.append(thread_time() - start)
        assert won, hand
    return times
