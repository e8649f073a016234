"""Ratings: regularised least squares on points. Only workers import this module, and with it numpy.

In each hand at a table of four, a player is expected to net their rating less the mean of their opponents'. At any
table it is 4/3 of their rating less the table's mean, since the same edge earns less from fewer opponents. The ratings
are those that fit the results best when everyone also starts with PRIOR_HANDS level hands against average players.
"""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# One hand's luck is taken to be about 17 times (the root of this) the spread of the players' strengths.
PRIOR_HANDS = 300
# Exact variances take a matrix of all the players. In a larger club, opponents' ratings are treated as known.
MOST_PLAYERS_EXACTLY = 1000
# In measuring luck, a game counts as at most this many times as uneven as the game that one in ten exceeds.
MOST_UNEVEN = 4
# People sit with those of like strength, so the prior pulls a whole group the same way. This much of its pull on a
# rating is counted as error, which puts the truth within the uncertainty 68% of the time in `benchmarks.rating`.
PULL_AS_ERROR = 1.2
DECIMALS = 4

_TOLERANCE = 1e-11
_MAX_ITERATIONS = 1000

Vector = NDArray[np.float64]


class RatedGame(NamedTuple):
    players: Sequence[int]
    points: Sequence[int]
    # Its weight, in hands.
    length: int


class Rating(NamedTuple):
    """Both in points a hand."""

    value: float
    uncertainty: float


def fit_ratings(games: Iterable[RatedGame]) -> dict[int, Rating]:
    """By player. Nobody is rated until some points have changed hands."""
    seats = _Seats(games)
    if not seats.gains.any():
        return {}
    usual = seats.usual_gains()
    luck = usual @ usual / seats.length.sum()  # The variance of one hand's points.
    pull = PRIOR_HANDS * seats.solve(seats.solve(seats.by_player(usual)))
    # A huge score makes only those at its table less certain.
    excess = seats.by_player(seats.gains - usual) / seats.weights
    uncertainties = np.sqrt(luck * seats.variances() + (PULL_AS_ERROR * pull) ** 2 + excess**2)
    values = seats.solve(seats.by_player(seats.gains))
    rounded = np.column_stack([values, uncertainties]).round(DECIMALS) + 0.0  # Never -0.0.
    return dict(zip(seats.ids.tolist(), map(Rating._make, rounded.tolist()), strict=True))


class _Seats:
    """Arrays with an entry for each seat of each game, and the normal equations that they make."""

    def __init__(self, games: Iterable[RatedGame]) -> None:
        players, points, lengths, sizes = array("q"), array("q"), array("q"), array("q")
        for game in games:
            if game.length:
                players.extend(game.players)
                points.extend(game.points)
                lengths.append(game.length)
                sizes.append(len(game.players))
        self.ids, self.player = np.unique(np.array(players, dtype=np.int64), return_inverse=True)
        self.game = np.repeat(np.arange(len(sizes)), sizes)
        self.size, self.length = np.array(sizes)[self.game], np.array(lengths)[self.game]
        self.gains = np.array(points, dtype=float)
        self.gains -= self._table_means(self.gains)
        self.weights = PRIOR_HANDS + self.by_player(4 / 3 * self.length * (1 - 1 / self.size))

    def by_player(self, values: Vector) -> Vector:
        return np.bincount(self.player, values).astype(float)

    def _table_means(self, values: Vector) -> Vector:
        means: Vector = np.bincount(self.game, values)[self.game] / self.size
        return means

    def usual_gains(self) -> Vector:
        """The gains, with those of freak games scaled down."""
        uneven = self._table_means(self.gains**2) / self.length
        by_game = uneven[np.diff(self.game, prepend=-1) > 0]
        most = MOST_UNEVEN * np.quantile(by_game[by_game > 0], 0.9, method="nearest")
        gains: Vector = self.gains * np.sqrt(most / np.maximum(uneven, most))
        return gains

    def _expected_gains(self, ratings: Vector) -> Vector:
        seated = ratings[self.player]
        return PRIOR_HANDS * ratings + self.by_player(4 / 3 * self.length * (seated - self._table_means(seated)))

    def solve(self, gains: Vector) -> Vector:
        """The ratings whose expected gains are `gains`, by conjugate gradients with `weights` as the preconditioner."""
        ratings, residual, direction = np.zeros_like(gains), gains, gains / self.weights
        error = first_error = residual @ direction
        for _ in range(_MAX_ITERATIONS):
            if error <= first_error * _TOLERANCE**2:
                break
            change = self._expected_gains(direction)
            step = error / (direction @ change)
            ratings, residual = ratings + step * direction, residual - step * change
            last_error, error = error, residual @ (residual / self.weights)
            direction = residual / self.weights + error / last_error * direction
        return ratings

    def variances(self) -> Vector:
        """Of each rating less the board's mean, as a share of one hand's variance."""
        count = len(self.ids)
        if count > MOST_PLAYERS_EXACTLY:
            return 1 / self.weights
        meetings = np.zeros((count, count))
        for gap in range(1, self.size.max()):
            seat = np.flatnonzero(self.game[:-gap] == self.game[gap:])
            np.add.at(meetings, (self.player[seat], self.player[seat + gap]), 4 / 3 * (self.length / self.size)[seat])
        inverse = np.asarray(np.linalg.inv(np.diag(self.weights) - meetings - meetings.T), dtype=np.float64)
        return inverse.diagonal() - 1 / (PRIOR_HANDS * count)
