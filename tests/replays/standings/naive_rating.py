"""Ratings as a textbook regression, with a row for each seat and dense matrices, sharing no code with the product's."""

from math import hypot
from statistics import pvariance

import pytest


def ratings(games):
    """From each game's points by player, and its hands."""
    games = [(totals, hands) for totals, hands in games if hands]
    people = sorted({who for totals, _ in games for who in totals})
    normal = {a: {b: 300.0 * (a == b) for b in people} for a in people}
    right, usual_right = dict.fromkeys(people, 0.0), dict.fromkeys(people, 0.0)
    unevenness = [pvariance(totals.values()) / hands for totals, hands in games]
    if not (uneven := sorted(filter(None, unevenness))):
        return {}
    most = 4 * uneven[round(0.9 * (len(uneven) - 1))]
    squares = seat_hands = 0
    for (totals, hands), own in zip(games, unevenness, strict=True):
        seats, scale = len(totals), (most / own) ** 0.5 if own > most else 1
        # At a table of four, only three of a game's results are free, since they add up to nothing.
        weight = 3 / 4 / hands
        for who, points in totals.items():
            result = points - sum(totals.values()) / seats
            design = {other: 4 / 3 * hands * ((other == who) - 1 / seats) for other in totals}
            for a in design:
                right[a] += weight * design[a] * result
                usual_right[a] += weight * design[a] * result * scale
                for b in design:
                    normal[a][b] += weight * design[a] * design[b]
            squares, seat_hands = squares + (result * scale) ** 2, seat_hands + hands
    values, pulls, found = solve(normal, right), solve(normal, solve(normal, usual_right)), {}
    for who in people:
        contrast = {other: (other == who) - 1 / len(people) for other in people}
        variance = sum(contrast[other] * value for other, value in solve(normal, contrast).items())
        errors = 1.2 * 300 * pulls[who], (right[who] - usual_right[who]) / normal[who][who]
        figures = values[who], hypot((variance * squares / seat_hands) ** 0.5, *errors)
        found[who] = [pytest.approx(figure, abs=1e-4) for figure in figures]
    return found


def solve(matrix, right):
    """Gauss-Jordan elimination, on the rows and columns that `right` names."""
    rows = {a: {**{b: matrix[a][b] for b in right}, "=": right[a]} for a in right}
    for pivot in right:
        rows[pivot] = {key: value / rows[pivot][pivot] for key, value in rows[pivot].items()}
        for other in right.keys() - {pivot}:
            rows[other] = {key: value - rows[other][pivot] * rows[pivot][key] for key, value in rows[other].items()}
    return {a: row["="] for a, row in rows.items()}
