"""Which figure best recovers the order of simulated players whose strengths are known."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import exp, sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from openskill.models import PlackettLuce

from benchmarks.figures import Figure
from replays.standings.rating import RatedGame, fit_ratings

CLUBS = 40
# What the standings weigh a game of totals as.
HANDS_OF_TOTALS = 16
# Of a hand that is won. Scores are mostly small, with a long tail.
MEAN_LOG_POINTS, SPREAD_OF_LOG_POINTS = 2.0, 0.6
EXHAUSTED_SHARE = 0.1
# The standard deviation of a player's chance to win a hand, around one in four.
USUAL_SPREAD = 0.03


class Setting(NamedTuple):
    name: str
    players: int = 40
    games: int = 1000
    spread: float = USUAL_SPREAD
    # How far a player sits from those of like strength, in spreads. A large figure seats players at random.
    mixing: float = 0.7
    totals_share: float = 0


SETTINGS = (
    Setting("40 players, 1,000 games"),
    Setting("200 games", games=200),
    Setting("5,000 games", games=5000),
    Setting("tables drawn at random", mixing=100),
    Setting("strengths half as far apart", spread=USUAL_SPREAD / 2),
    Setting("strengths twice as far apart", spread=USUAL_SPREAD * 2),
    Setting("half the games as totals only", totals_share=0.5),
)


class Game(NamedTuple):
    players: list[int]
    points: list[int]
    hands: int
    is_totals: bool


def run(rng: Random) -> Iterator[Figure]:
    for setting in SETTINGS:
        yield from compare(rng, setting)
    for players in (200, 500):
        yield _cost(rng, players)


def compare(rng: Random, setting: Setting) -> Iterator[Figure]:
    scores, errors = defaultdict(list), []
    for _ in range(CLUBS):
        edges = [max(-0.12, min(0.12, rng.gauss(0, setting.spread))) for _ in range(setting.players)]
        games = list(_play(rng, setting, edges))
        ratings = fit_ratings(_rated(games))
        values = {player: rating.value for player, rating in ratings.items()}
        for name, figures in {"rating": values, **_rivals(games)}.items():
            scores[name].append(_pairs_in_order(figures, edges))
        mean_edge = fmean(edges[player] for player in ratings)
        for player, rating in ratings.items():
            errors.append(abs(values[player] - _points_a_hand(edges[player] - mean_edge)) / rating.uncertainty)

    ours = scores.pop("rating")
    leads = {name: [a - b for a, b in zip(ours, theirs, strict=True)] for name, theirs in scores.items()}
    error = max(stdev(each) for each in leads.values()) / sqrt(CLUBS)
    yield Figure(
        f"Pairs in the true order: {setting.name}",
        f"{fmean(ours):.1%} (leads ± {error:.1%})",
        ", ".join(f"{name} {fmean(theirs):.1%}" for name, theirs in scores.items()),
        "above net and mean points",
        all(fmean(leads[name]) > 0 for name in ("net points", "mean points")),
    )
    within = (f"{fmean(error <= times for error in errors):.0%}" for times in (1, 2))
    yield Figure("↳ truth within one and two uncertainties", ", ".join(within), "68%, 95%")


def _play(rng: Random, setting: Setting, edges: Sequence[float]) -> Iterator[Game]:
    """Evenings of up to four tables. Attendance is log-normal, and has nothing to do with strength."""
    keenness = [rng.lognormvariate(0, 1) for _ in edges]
    for _ in range(setting.games // 4):
        present = sorted(range(len(edges)), key=lambda player: rng.expovariate(keenness[player]))[:16]
        present.sort(key=lambda player: rng.gauss(edges[player], setting.mixing * setting.spread))
        for first in range(0, 16, 4):
            table, hands = present[first : first + 4], rng.randint(4, 20)
            points = _points(rng, [edges[player] for player in table], hands)
            yield Game(table, points, hands, rng.random() < setting.totals_share)


def _points(rng: Random, edges: Sequence[float], hands: int) -> list[int]:
    """Each hand's winner is paid by the other three."""
    chances = [0.25 + edge - (sum(edges) - edge) / 3 for edge in edges]
    points = [0] * 4
    for winner in rng.choices(range(4), chances, k=hands):
        if rng.random() >= EXHAUSTED_SHARE:
            paid = round(rng.lognormvariate(MEAN_LOG_POINTS, SPREAD_OF_LOG_POINTS))
            points = [own + (3 * paid if seat == winner else -paid) for seat, own in enumerate(points)]
    return points


def _points_a_hand(edge: float) -> float:
    """What that much more chance to win is worth, against average players."""
    return 4 * edge * (1 - EXHAUSTED_SHARE) * exp(MEAN_LOG_POINTS + SPREAD_OF_LOG_POINTS**2 / 2)


def _rated(games: Iterable[Game]) -> list[RatedGame]:
    return [RatedGame(game.players, game.points, HANDS_OF_TOTALS if game.is_totals else game.hands) for game in games]


def _rivals(games: Sequence[Game]) -> dict[str, dict[int, float]]:
    model = PlackettLuce(tau=0)  # Strengths do not drift here.
    skills = {player: model.rating() for player in {player for game in games for player in game.players}}
    results = defaultdict(list)
    for game in games:
        rated = model.rate([[skills[player]] for player in game.players], scores=list(game.points))
        for player, points, (skill,) in zip(game.players, game.points, rated, strict=True):
            skills[player] = skill
            results[player].append(points)
    return {
        "net points": {player: sum(points) for player, points in results.items()},
        "mean points": {player: fmean(points) for player, points in results.items()},
        "openskill": {player: skill.mu for player, skill in skills.items()},
    }


def _pairs_in_order(figures: dict[int, float], edges: Sequence[float]) -> float:
    """A tie counts as half."""
    agreements = ((figures[a] - figures[b]) * (edges[a] - edges[b]) for a, b in combinations(figures, 2))
    return fmean(0.5 if agreement == 0 else agreement > 0 for agreement in agreements)


def _cost(rng: Random, players: int) -> Figure:
    """Everyone meets nearly everyone, which is the costliest case."""
    tables = (rng.sample(range(players), 4) for _ in range(125_000))
    games = _rated(Game(table, _points(rng, [0] * 4, 8), 8, False) for table in tables)
    start = time.process_time()
    fit_ratings(games)
    return Figure(f"Fitting {players} players to a million hands", f"{1000 * (time.process_time() - start):.0f} ms")
