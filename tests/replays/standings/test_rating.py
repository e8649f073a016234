import random

import pytest

from replays.standings import rating
from replays.standings.rating import RatedGame, fit_ratings
from tests.replays.standings import naive_rating


def fit(games):
    return fit_ratings(RatedGame(list(points), list(points.values()), hands) for points, hands in games)


def random_games(players, count, seed=0):
    rng = random.Random(seed)
    tables = (rng.sample(players, rng.randint(2, min(8, len(players)))) for _ in range(count))
    return [({player: rng.randint(-60, 60) for player in table}, rng.randint(1, 20)) for table in tables]


def test_one_game_worked_by_hand():
    """The winner's r solves 300 r + 150 × 4/3 r = 250."""
    ratings = fit([({1: 250, 2: -250}, 150)])
    assert (ratings[1].value, ratings[2].value) == (0.5, -0.5)


def test_the_same_points_are_worth_more_against_a_stronger_opponent():
    strong, weak = 1, 2
    ratings = fit([({strong: 900, weak: -900}, 300), ({3: 50, strong: -50}, 100), ({4: 50, weak: -50}, 100)])
    assert ratings[3].value > ratings[4].value


def test_a_group_that_keeps_to_itself_is_less_certain_than_players_with_a_quarter_of_its_hands():
    apart = [({1: 30, 2: -10, 3: -10, 4: -10}, 10)] * 1000
    ratings = fit(apart + random_games(range(5, 25), 1000))
    assert ratings[1].uncertainty > max(ratings[player].uncertainty for player in range(5, 25))


def test_nobody_is_rated_before_any_points_have_moved():
    assert fit([({1: 0, 2: 0}, 3)]) == fit([]) == {}


def test_a_club_agrees_with_the_textbook_fit():
    games = [*random_games(range(30), 600), ({1: 3000, 2: -3000}, 1)]
    assert {player: list(each) for player, each in fit(games).items()} == naive_rating.ratings(games)


def test_a_large_club_has_the_same_ratings_and_nearly_the_same_uncertainties(monkeypatch):
    games = random_games(range(200), 2000)
    exact = fit(games)
    monkeypatch.setattr(rating, "MOST_PLAYERS_EXACTLY", 100)
    for player, (value, uncertainty) in fit(games).items():
        assert (value, uncertainty) == (exact[player].value, pytest.approx(exact[player].uncertainty, rel=0.02))


def test_one_huge_score_makes_only_its_own_table_less_certain():
    games = random_games(range(20), 300)
    before, after = fit(games), fit([*games, ({0: 300_000, 1: -100_000, 2: -100_000, 3: -100_000}, 8)])
    widened = [after[player].uncertainty / before[player].uncertainty for player in range(20)]
    assert min(widened[:4]) > 10
    assert max(widened[4:]) < 1.05


def test_the_order_of_games_and_the_numbers_of_players_change_nothing():
    games = random_games(range(30), 200)
    renumbered = [({-player: own for player, own in points.items()}, hands) for points, hands in reversed(games)]
    assert fit(games) == {-player: each for player, each in fit(renumbered).items()}
