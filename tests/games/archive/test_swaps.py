"""Swapping a player: one step that finishes a game and opens the next."""

from functools import partial

import pytest

from games import engine
from games.archive import meet_games
from games.archive.settings import update_club
from games.models import Game
from tests.live import open_with
from tests.races import race
from tests.records import PLAYERS, act, read, record, reported, send

SWAPPED = ["Ann", "Eve", "Cai", "Dan"]


def table(client, *hands, **fields):
    game = send(client, {"players": PLAYERS, **fields})
    for number, hand in enumerate(hands):
        game = act(client, game, "hands", hand, 201, **{"Idempotency-Key": f"{game['id']}{number}"})
    return game


def swap(client, game, players=SWAPPED, status=201, **headers):
    return act(client, game, "swap", {"players": players}, status, **headers)


@pytest.mark.parametrize("variant", engine.VARIANTS)
def test_the_next_game_pays_as_if_the_first_had_gone_on(recorder, variant):
    hands, rules = [reported(1), reported(1), reported(1), reported(2)], {"variant": variant}
    unbroken = send(recorder, record(*hands, rules=rules))["verdict"]
    first = table(recorder, *hands[:2], rules=rules, title="Table 1")
    second = swap(recorder, first)
    assert (second["state"], second["title"], second["record"]["players"]) == ("open", "Table 1", SWAPPED)
    assert [player["name"] for player in second["new_players"]] == ["Eve"]
    assert (read(recorder, first)["state"], read(recorder, first)["meet"]) == ("finished", second["meet"])
    for hand in hands[2:]:
        second = act(recorder, second, "hands", hand, 201)
    played = [(hand["dealer"], hand["streak"], hand["deltas"]) for hand in second["verdict"]["hands"]]
    assert played == [(hand["dealer"], hand["streak"], hand["deltas"]) for hand in unbroken["hands"][2:]]
    assert swap(recorder, second, PLAYERS)["meet"] == second["meet"]


def test_a_repeat_finds_the_next_game_and_another_swap_is_told_of_it(club, recorder):
    first = table(recorder, reported())
    seen = {"If-Match": first["etag"]}
    second = swap(recorder, first, **seen)
    assert swap(recorder, first, status=200, **seen)["id"] == second["id"]
    refused = swap(recorder, first, ["Fay", *PLAYERS[1:]], 409)
    assert (refused["code"], refused["game"]) == ("already_swapped", second["id"])
    assert (club.games.count(), club.meets.count(), club.players.count()) == (2, 1, 5)


def test_two_phones_that_swap_at_once_open_one_game(transactional_db, club, recorder, actor):
    table(recorder, reported())
    copies = [Game.objects.select_related("club").get() for _ in range(2)]
    results = race(*(partial(meet_games.swap_players, game, SWAPPED, actor) for game in copies))
    assert sorted(result.created for result in results) == [False, True]
    assert (club.games.count(), club.meets.count()) == (2, 1)


def test_each_table_gets_a_meet_of_its_own_unless_it_names_one(recorder):
    one, two = (swap(recorder, table(recorder, reported()))["meet"] for _ in range(2))
    assert two["name"] == f"{one['name']} (2)"
    third = table(recorder, reported())
    assert act(recorder, third, "swap", {"players": SWAPPED, "meet": one["id"]}, 201)["meet"] == one
    assert read(recorder, third)["meet"] == one


@pytest.mark.parametrize(
    ("players", "headers", "status"),
    [
        (PLAYERS, {}, 400),
        (["Ann", "Cai", "Cai", "Eve"], {}, 400),
        (SWAPPED[:1], {}, 400),
        (SWAPPED, {"If-Match": '"1"'}, 412),
    ],
)
def test_a_refused_swap_changes_nothing(club, recorder, players, headers, status):
    game = table(recorder, reported())
    swap(recorder, game, players, status, **headers)
    assert read(recorder, game) == game
    assert (club.games.count(), club.meets.count(), club.players.count()) == (1, 0, 4)


def test_a_failure_at_the_last_step_undoes_the_first(club, recorder, actor, monkeypatch):
    table(recorder, reported())
    monkeypatch.setattr(meet_games, "submit", lambda *args, **kwargs: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        meet_games.swap_players(Game.objects.get(), SWAPPED, actor)
    assert (Game.objects.get().state, club.meets.count(), club.players.count()) == ("open", 0, 4)


def test_a_swap_needs_an_open_game_between_hands(recorder):
    games = table(recorder), open_with(recorder), send(recorder, record())
    assert [swap(recorder, game, status=409)["code"] for game in games] == [
        "no_hands",
        "hand_in_progress",
        "game_finished",
    ]


def test_rules_and_ranking_outlast_a_change_of_the_clubs_rules(club, recorder, actor):
    first = table(recorder, reported(), sealed=True)
    update_club(club, actor, house_rules={"zongyang": {"base_points": 7}})
    second = swap(recorder, first)
    assert second["record"]["rules"] == first["record"]["rules"]
    assert (second["ranked"], second["ranked_override"], second["sealed"]) == (True, None, True)


def test_a_streak_that_was_played_does_not_unrank_the_next_game(recorder):
    second = swap(recorder, table(recorder, reported(), reported(), first_streak=10))
    assert second["record"]["first_streak"] == 12
    act(recorder, second, "hands", reported(), 201)
    assert act(recorder, second, "finish")["ranked"] is True


@pytest.mark.parametrize(
    ("rules", "decision", "ranked"),
    [({"base_points": 9}, None, False), ({"base_points": 9}, True, True), ({}, False, False)],
)
def test_ranking_is_carried(referee, rules, decision, ranked):
    first = table(referee, reported(), rules=rules)
    act(referee, first, "ranking", {"ranked": decision, "reason": "Agreed."})
    assert swap(referee, first)["ranked"] is ranked
