"""Fitting house rules to 400 wins, of which one in twenty is claimed wrongly.

Each club changes three item values and one option. The fitted rules then price wins that the fit did not see.
"""

from collections.abc import Iterator
from random import Random
from time import process_time
from typing import Any

from msgspec.structs import replace

from benchmarks.figures import Figure
from games import engine
from games.engine.simulation import simulate_game

CLUBS = 20
WINS = 400
_OPTIONS: list[dict[str, Any]] = [
    {"bonus_tile_blooms": False},
    {"chain_scales": "both"},
    {"straight_needs_runs": True},
    {"dealer_bonus": False},
    {"winner_deals": True},
    {"max_pungs": 2},
    {"base_points": 2},
    {"stake": 5},
    {"max_points": 12},
    {"minimum_points": 0},
    {"excludes": {"half_flush": ["nine_tiles", "missing_suits"]}},
]


def run(rng: Random, clubs: int = CLUBS) -> Iterator[Figure]:
    shares, seconds = [], []
    for _ in range(clubs):
        rules = odd_rules(rng)
        games = claimed_games(rng, rules, WINS)
        started = process_time()
        fit = engine.fit_rules(games)
        seconds.append(process_time() - started)
        shares.append(share_priced_right(claimed_games(rng, rules, WINS, wrong=0), fit.rules))
    worst, mean = min(shares), sum(shares) / clubs
    yield Figure(
        "Other wins priced right: worst, mean", f"{worst:.1%}, {mean:.1%}", f"{clubs} clubs", "≥ 97%", worst >= 0.97
    )
    yield Figure("Slowest fit", f"{max(seconds):.1f} s", f"{WINS} wins", "< 30 s", max(seconds) < 30)
    games = claimed_games(rng, rules, 8 * WINS)
    started = process_time()
    engine.fit_rules(games)
    growth = (process_time() - started) / seconds[-1]
    yield Figure("Time for 8 times the wins", f"{growth:.1f}×", "", "≤ 8×", growth <= 8)


def odd_rules(rng: Random) -> dict[str, Any]:
    items = engine.describe_rules().variants[0].items
    # Mostly items that are common enough to matter.
    priced = [item for item in items if item.id not in ("direct_call", "wild_discard") and item.points < 20]
    values = {
        item.id: rng.choice([value for value in range(2 * item.points + 3) if value != item.points])
        for item in rng.sample(priced, 3)
    }
    return {"points": values, **rng.choice(_OPTIONS)}


def claimed_games(rng: Random, rules: dict[str, Any], wins: int, wrong: float = 0.05) -> list[engine.Record]:
    """Games that were played under `rules` but do not state them. Each claims points, payments or both."""
    games = []
    while wins > 0:
        game = simulate_game(rng, rules=rules, evidence=rng.choice(["moves", "showdown"]))
        figures = rng.choice([("points",), ("deltas",), ("points", "deltas")])
        for hand, judged in zip(game.hands, engine.verify(game).hands, strict=True):
            points, deltas = judged.points or 0, judged.deltas
            if judged.winner is not None:
                wins -= 1
                if rng.random() < wrong:
                    slip = rng.choice([slip for slip in (-3, -1, 1, 2, 3) if points + slip > 0])
                    points += slip
                    deltas = [
                        delta + (3 * slip if seat == judged.winner else -slip) for seat, delta in enumerate(deltas)
                    ]
            hand.claim = engine.Claim(
                points=points if "points" in figures else None, deltas=deltas if "deltas" in figures else None
            )
        games.append(replace(game, rules={}))
    return games


def share_priced_right(games: list[engine.Record], rules: dict[str, Any]) -> float:
    """By the engine's own verdicts, not the fit's count."""
    judged = [hand for game in games for hand in engine.verify(replace(game, rules=rules)).hands]
    wins = [hand for hand in judged if hand.winner is not None or hand.error]
    return sum(hand.status == "verified" for hand in wins) / len(wins)
