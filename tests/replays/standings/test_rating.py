import random

import pytest

from replays.standings.rating import Rating, RatingSums, fit_ratings
from tests.replays.standings import naive_rating


def fit(games):
    sums = RatingSums()
    for points, hands in games:
        sums.count(points, hands, hands)
    return fit_ratings(sums)


def random_games(players, count, seed=0):
    rng = random.Random(seed)
    tables = (rng.sample(players, rng.randint(2, min(8, len(players)))) for _ in range(count))
    return [({player: rng.randint(-60, 60) for player in table}, rng.randint(1, 20)) for table in tables]


def test_one_game_worked_by_hand():
    """The winner's r solves 300 r + 150 × 4/3 r = 250."""
    ratings = fit([({1: 250, 2: -250}, 150)])
    assert (ratings[1].value, ratings[2].value, ratings[1].points_per_hand) == (0.5, -0.5, 250 / 150)


def test_the_same_points_are_worth_more_against_a_stronger_opponent():
    strong, weak = 1, 2
    ratings = fit([({strong: 900, weak: -900}, 300), ({3: 50, strong: -50}, 100), ({4: 50, weak: -50}, 100)])
    assert ratings[3].value > ratings[4].value


def test_a_group_that_keeps_to_itself_is_less_certain_than_players_with_a_quarter_of_its_hands():
    apart = [({1: 30, 2: -10, 3: -10, 4: -10}, 10)] * 1000
    ratings = fit(apart + random_games(range(5, 25), 1000))
    assert ratings[1].uncertainty > max(ratings[player].uncertainty for player in range(5, 25))


def test_nobody_is_rated_before_any_points_have_moved():
    assert fit([({1: 0, 2: 0}, 3)]) == {1: Rating(None, None, 0), 2: Rating(None, None, 0)}


def test_a_large_club_agrees_with_the_dense_fit():
    games = random_games(range(30), 600)
    exact = naive_rating.ratings(games)
    for player, rating in fit(games).items():
        value, uncertainty = exact[player]
        assert rating.value == value
        assert rating.uncertainty == pytest.approx(uncertainty.expected, rel=0.05)


def test_the_order_of_games_and_the_numbers_of_players_change_nothing():
    games = random_games(range(30), 200)
    renumbered = [({-player: own for player, own in points.items()}, hands) for points, hands in reversed(games)]
    assert fit(games) == {-player: rating for player, rating in fit(renumbered).items()}
