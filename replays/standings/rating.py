"""Ratings: regularised least squares on points.

In each hand at a table of four, a player is expected to net their rating less the mean of their opponents'. At any
table it is 4/3 of their rating less the table's mean, since the same edge earns less from fewer opponents. The ratings
are those that fit the results best when everyone also starts with PRIOR_HANDS level hands against average players. The
fit needs only whole-number sums, so it does not depend on the order in which games were added or taken out.
"""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import combinations
from math import sqrt
from operator import add, mul

from msgspec import Struct

# One hand's luck is taken to be about 17 times (the root of this) the spread of the players' strengths.
PRIOR_HANDS = 300
# A player's uncertainty allows for that of this many opponents. Allowing for all would take cubic time.
CLOSEST_OPPONENTS = 12
# A game recorded only as totals is weighed as four rounds.
HANDS_OF_TOTALS = 16
DECIMALS = 4

# Sums are kept in these parts of a hand or a point. A share that is no whole number of them is rounded down.
_PARTS = 840
_TOLERANCE = 1e-11
_MAX_ITERATIONS = 1000

# For each player, the hands played against each opponent. A hand at a table of four is a third against each.
_Meetings = dict[int, dict[int, float]]


class Rating(Struct, array_like=True):
    """All in points a hand. There is no rating until some points have changed hands."""

    value: float | None = None
    uncertainty: float | None = None
    points_per_hand: float | None = None


class RatingSums(Struct, array_like=True):
    """All that a fit needs to know of some games."""

    players: dict[int, list[int]] = {}  # length, points above the table's mean, the squares of those points
    hands: dict[int, list[int]] = {}  # hands, points; only of games whose hands were recorded
    pairs: dict[int, dict[int, int]] = {}  # the lower player, then the higher: length against each other

    def count(self, points: Mapping[int, int], length: int, hands: int, sign: int = 1) -> None:
        """Add one game, or take it out. It weighs as much as `length` hands, of which `hands` were recorded."""
        if not length:
            return
        mean = _PARTS * sum(points.values()) // len(points)
        for player, own in points.items():
            gain = _PARTS * own - mean
            _add_row(self.players, player, [sign * length, sign * gain, sign * gain**2])
            if hands:
                _add_row(self.hands, player, [sign * hands, sign * own])
        share = 4 * _PARTS * length // (3 * len(points))
        for lower, higher in combinations(sorted(points), 2):
            self._pair(lower, {higher: share}, sign)

    def add(self, other: "RatingSums", sign: int = 1) -> None:
        for mine, theirs in ((self.players, other.players), (self.hands, other.hands)):
            for player, row in theirs.items():
                _add_row(mine, player, [sign * value for value in row])
        for lower, shares in other.pairs.items():
            self._pair(lower, shares, sign)

    def _pair(self, lower: int, shares: Mapping[int, int], sign: int) -> None:
        row = self.pairs.setdefault(lower, {})
        for higher, share in shares.items():
            if total := row.get(higher, 0) + sign * share:
                row[higher] = total
            else:
                del row[higher]
        if not row:
            del self.pairs[lower]


def fit_ratings(sums: RatingSums) -> dict[int, Rating]:
    ratings = {player: Rating() for player in sums.players}
    for player, (hands, points) in sums.hands.items():
        ratings[player].points_per_hand = points / hands
    if squares := sum(row[2] for row in sums.players.values()):
        luck = squares / _PARTS**2 / sum(row[0] for row in sums.players.values())  # The variance of a hand's points.
        # Sorted, so that floating-point sums come out the same after any history.
        players = sorted(sums.players)
        meetings = _meetings(sums, players)
        weights = [sum(met.values()) + PRIOR_HANDS for met in meetings.values()]
        values = _solve(weights, meetings, [sums.players[player][1] / _PARTS for player in players])
        for index, player in enumerate(players):
            ratings[player].value = round(values[index], DECIMALS) or 0.0  # Never -0.0.
            ratings[player].uncertainty = round(sqrt(luck * _variance(index, weights, meetings)), DECIMALS)
    return ratings


def _add_row(rows: dict[int, list[int]], player: int, row: list[int]) -> None:
    rows[player] = list(map(add, rows[player], row)) if player in rows else row
    if not any(rows[player]):
        del rows[player]


def _meetings(sums: RatingSums, players: Sequence[int]) -> _Meetings:
    """Players are numbered by their place in `players`."""
    numbers = {player: number for number, player in enumerate(players)}
    meetings: _Meetings = {number: {} for number in numbers.values()}
    for lower in sorted(sums.pairs):
        one, shares = numbers[lower], sums.pairs[lower]
        for higher in sorted(shares):
            other = numbers[higher]
            meetings[one][other] = meetings[other][one] = shares[higher] / _PARTS
    return meetings


def _solve(weights: Sequence[float], meetings: _Meetings, gains: list[float]) -> list[float]:
    """The ratings whose expected gains are `gains`, by conjugate gradients with `weights` as the preconditioner."""

    def expected_gains(ratings: list[float]) -> list[float]:
        return [
            weights[player] * ratings[player] - sum(map(mul, met.values(), map(ratings.__getitem__, met)))
            for player, met in meetings.items()
        ]

    ratings, residual = [0.0] * len(gains), gains
    direction = [gain / weight for gain, weight in zip(gains, weights, strict=True)]
    error = first_error = _dot(residual, direction)
    for _ in range(_MAX_ITERATIONS):
        if error <= first_error * _TOLERANCE**2:
            break
        change = expected_gains(direction)
        step = error / _dot(direction, change)
        ratings, residual = _moved(ratings, step, direction), _moved(residual, -step, change)
        scaled = [gain / weight for gain, weight in zip(residual, weights, strict=True)]
        last_error, error = error, _dot(residual, scaled)
        direction = _moved(scaled, error / last_error, direction)
    return ratings


def _variance(player: int, weights: Sequence[float], meetings: _Meetings) -> float:
    """Of the player's rating less the board's mean, as a share of one hand's variance.

    Only the closest opponents' ratings are treated as unknown. That catches a group who play mostly with each other,
    of whom little is known against the rest however often they play.
    """
    met = meetings[player]
    most = nlargest(CLOSEST_OPPONENTS + 1, met.values())
    too_few = most[-1] if len(most) > CLOSEST_OPPONENTS else 0
    group = [player, *(other for other, hands in met.items() if hands > too_few)]

    # A Cholesky factor of the group's equations, and forward substitution, both a row at a time.
    factor: list[list[float]] = []
    solved: list[float] = []
    for member in group:
        row: list[float] = []
        for other, above in zip(group, factor, strict=False):
            row.append((-meetings[member].get(other, 0) - _dot(row, above)) / above[-1])
        row.append(sqrt(weights[member] - _dot(row, row)))
        factor.append(row)
        solved.append(((member == player) - 1 / len(weights) - _dot(row, solved)) / row[-1])
    return _dot(solved, solved)


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    total: float = sum(map(mul, left, right))
    return total


def _moved(start: Sequence[float], step: float, direction: Sequence[float]) -> list[float]:
    return [value + step * change for value, change in zip(start, direction, strict=True)]
