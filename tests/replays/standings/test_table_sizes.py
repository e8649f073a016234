"""Nobody gains by playing at a small table."""

from random import Random
from statistics import fmean

import pytest

from replays.standings.rating import RatedGame, fit_ratings
from replays.standings.table_sizes import TableSizes
from replays.standings.tallies import Figures

HANDS, GAMES = 8, 6000
# More tiles are left for each player at a small table, so fewer hands are exhausted.
EXHAUSTED = {2: 0.0, 3: 0.05, 4: 0.15}
STRENGTHS = {"weak": 0.8, "even": 1.0, "strong": 1.25}


@pytest.fixture(scope="module")
def board():
    """For each size and strength, one player who meets average opponents at only that size of table."""
    rng, games, ids, figures = Random(1), [], {}, {}
    for seats, exhausted in EXHAUSTED.items():
        for name, strength in STRENGTHS.items():
            table = [(name, seats), *(("opponent", place) for place in range(seats - 1))]
            for _ in range(GAMES):
                winners = rng.choices(range(seats), [strength] + [1] * (seats - 1), k=HANDS)
                winners = [seat for seat in winners if rng.random() >= exhausted]
                points = [seats * winners.count(seat) - len(winners) for seat in range(seats)]
                games.append(RatedGame([ids.setdefault(player, len(ids)) for player in table], points, HANDS))
                for seat, (player, own) in enumerate(zip(table, points, strict=True)):
                    half_place = 2 * sum(other > own for other in points) + points.count(own) + 1
                    by_size = figures.setdefault(player, {})
                    by_size[seats] = by_size.get(seats, Figures()) + Figures(
                        1, own, half_place, HANDS, winners.count(seat)
                    )
    sizes, ratings = TableSizes(figures.values()), fit_ratings(games)
    return {
        (name, seats): {
            "win_rate": sizes.win_rate({seats: figures[name, seats][seats].wins}, GAMES * HANDS),
            "mean_place": sizes.mean_place(figures[name, seats]),
            "rating": ratings[ids[name, seats]].value,
        }
        for name in STRENGTHS
        for seats in EXHAUSTED
    }


@pytest.mark.parametrize(("column", "noise"), [("win_rate", 0.006), ("mean_place", 0.05), ("rating", 0.03)])
def test_equal_players_stand_level_and_strength_outweighs_the_size_of_the_table(board, column, noise):
    figures = {name: [board[name, seats][column] for seats in EXHAUSTED] for name in STRENGTHS}
    assert figures["even"] == pytest.approx([fmean(figures["even"])] * 3, abs=noise)
    low, even, high = list(figures.values())[:: -1 if column == "mean_place" else 1]
    assert max(low) < min(even) <= max(even) < min(high)


def test_a_board_of_one_size_is_not_scaled():
    winner, loser = {2: Figures(games=1, half_places=2, hands=4, wins=3)}, {2: Figures(1, 0, 4, 4, 1)}
    sizes = TableSizes([winner, loser])
    assert (sizes.win_rate({2: 3}, 4), sizes.mean_place(winner), sizes.mean_place(loser)) == (0.75, 1, 2)
