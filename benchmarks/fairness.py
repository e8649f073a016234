"""How often the test of fair dealing raises a false alarm, and how often it finds an extra wild in half the deals.

Audits are put together from a pool of simulated hands, with players seated at random.
"""

from collections.abc import Iterator
from random import Random

from benchmarks.figures import Figure
from games import engine
from games.engine.simulation import simulate_game

POOL = 6000
PLAYERS = range(8)
FAIR_AUDITS = {2: 100_000, 20: 50_000, 400: 10_000}  # by the hands in each
STACKED_AUDITS = 1000


def run(rng: Random) -> Iterator[Figure]:
    fair, stacked = _pool(rng, POOL, 0), _pool(rng, POOL // 6, 1)
    for hands, audits in FAIR_AUDITS.items():
        alarms = sum(bool(_audit(rng, rng.choices(fair, k=hands))) for _ in range(audits))
        measured = f"{alarms} of {audits:,}"
        yield Figure(
            f"Fair audits of {hands} hands with a finding", measured, "", "≤ 1 in 1,000", alarms <= audits / 1000
        )
    for hands in (100, 400):
        deals = ([*rng.choices(fair, k=hands // 2), *rng.choices(stacked, k=hands // 2)] for _ in range(STACKED_AUDITS))
        found = sum((0, "wilds") in _audit(rng, each, favoured=True) for each in deals)
        target = ("found", found >= 0.99 * STACKED_AUDITS) if hands == 400 else ()
        yield Figure(f"An extra wild in half of {hands} deals, found", f"{found:,} of {STACKED_AUDITS:,}", "", *target)


def _pool(rng: Random, hands: int, extra_wilds: int) -> list[list[engine.Luck]]:
    games = (simulate_game(rng, 1, extra_wilds=extra_wilds) for _ in range(hands))
    return [engine.luck(game, engine.verify(game)) for game in games]


def _audit(rng: Random, hands: list[list[engine.Luck]], *, favoured: bool = False) -> set[tuple[int, str]]:
    """A `favoured` player 0 sits in seat 0 in every hand."""
    totals: dict[int, engine.Luck] = {}
    for lucks in hands:
        seated = [0, *rng.sample(PLAYERS[1:], 3)] if favoured else rng.sample(PLAYERS, 4)
        for player, luck in zip(seated, lucks, strict=True):
            totals[player] = totals[player] + luck if player in totals else luck
    return {(player, counted) for player, counted, _ in engine.unlikely_luck(totals)}
