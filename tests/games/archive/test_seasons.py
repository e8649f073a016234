from datetime import date

import pytest
from django.db import transaction

from games import engine
from games.archive.players import create_player
from games.archive.policy import Policy
from games.archive.seasons import create_season, delete_season, update_season
from games.archive.settings import update_club
from games.archive.submit import prepare, store, submit
from games.models import Club, Game, Seat
from tests.records import act, correct, read, record, send, won


def rules(**values):
    return {"zongyang": values}


@pytest.fixture
def spring(club, actor):
    def make(**more):
        return create_season(club, actor, name="Spring", starts_on=date(2026, 3, 1), ends_on=date(2026, 3, 31), **more)

    return make


def standing(game):
    return game["season"] and game["season"]["name"], game["standard_rules"], game["ranked"]


def test_the_record_then_the_season_then_the_club_give_the_rules(club, actor, spring, recorder):
    update_club(club, actor, house_rules=rules(max_pungs=2, base_points=1, minimum_points=4))
    spring(house_rules=rules(base_points=2, minimum_points=5))
    applied = send(recorder, record(rules={"minimum_points": 6}))["record"]["rules"]
    assert [applied[name] for name in ("max_pungs", "base_points", "minimum_points")] == [2, 2, 6]


def test_each_variant_has_its_own_rules(club, actor, recorder):
    update_club(club, actor, house_rules=rules(max_pungs=2) | {"hongzhong": {"horses": 2}})
    game = send(recorder, record({"exhausted": True}, rules={"variant": "hongzhong"}))
    assert (game["variant"], game["record"]["rules"]["horses"], game["ranked"]) == ("hongzhong", 2, True)


@pytest.mark.parametrize(
    ("played_at", "day", "season"),
    [
        ("2026-02-28T15:59:59Z", "2026-02-28", None),
        ("2026-02-28T16:00:00Z", "2026-03-01", "Spring"),
        ("2026-03-31T23:59:59", "2026-03-31", "Spring"),
        ("2026-04-01", "2026-04-01", None),
    ],
)
def test_days_and_seasons_are_in_the_clubs_zone(spring, recorder, played_at, day, season):
    spring()
    game = send(recorder, record(played_at=played_at))
    assert (game["day"], standing(game)[0]) == (day, season)


def test_an_undated_game_is_dated_by_its_arrival(recorder):
    game = send(recorder, record(played_at=None))
    assert game["played_at"] == game["created_at"]
    assert "played_at" not in game["record"]


def test_a_clients_own_point_values_are_not_ranked_until_a_referee_says_so(referee):
    game = send(referee, record(rules={"points": {"straight": 9000}}))
    assert standing(game) == (None, False, False)
    assert standing(act(referee, game, "ranking", {"ranked": True, "reason": "Agreed."})) == (None, False, True)
    assert standing(act(referee, game, "ranking", {"ranked": None, "reason": "It was not."})) == (None, False, False)
    assert [event["kind"] for event in read(referee, game, "history/")["results"]] == ["ranked", "ranking_cleared"]


@pytest.mark.parametrize(("streak", "ranked"), [(10, True), (11, False)])
def test_an_unlikely_starting_streak_is_not_ranked(recorder, streak, ranked):
    assert send(recorder, record(first_streak=streak))["ranked"] is ranked


def test_stating_the_clubs_own_rules_is_ranked(club, actor, recorder):
    update_club(club, actor, house_rules=rules(max_pungs=2))
    assert send(recorder, record(rules={"max_pungs": 2, "wild_discard_points": [10, 30, 90, 200]}))["ranked"]


def test_changing_the_clubs_rules_unranks_no_game(club, actor, spring, referee):
    old, early = send(referee, record()), send(referee, record(rules={"max_pungs": 2}))
    for max_pungs in (2, 3):
        update_club(club, actor, house_rules=rules(max_pungs=max_pungs))
    spring()

    assert standing(read(referee, old)) == standing(read(referee, early)) == ("Spring", True, True)
    corrected = correct(referee, old, record(won(1)))
    assert (corrected["record"]["rules"]["max_pungs"], corrected["ranked"]) == (1, True)
    assert not send(referee, record(won(2), rules={"max_pungs": 1}))["ranked"]


def test_no_change_of_seasons_unranks_a_game(actor, spring, referee):
    game = send(referee, record())
    season = spring(house_rules=rules(base_points=2))
    in_season, clubs_own = send(referee, record(won(1))), send(referee, record(won(2), rules={"base_points": 0}))
    assert standing(read(referee, game)) == standing(in_season) == ("Spring", True, True)
    assert standing(clubs_own) == ("Spring", False, False)

    update_season(season, actor, house_rules=rules(base_points=3))
    assert [read(referee, each)["ranked"] for each in (game, in_season, clubs_own)] == [True, True, False]
    delete_season(season, actor)
    assert [read(referee, each)["ranked"] for each in (game, in_season, clubs_own)] == [True, True, True]
    assert standing(act(referee, game, "ranking", {"ranked": False, "reason": "A practice."})) == (None, True, False)


def test_a_correction_to_other_rules_unranks_until_it_is_taken_back(club, actor, referee):
    game = send(referee, record())
    update_club(club, actor, house_rules=rules(base_points=1))
    ranked = [correct(referee, game, record(rules={"base_points": base}))["ranked"] for base in (5, 1, 0)]
    assert ranked == [False, True, True]


def test_a_new_zone_moves_days_but_keeps_clock_times(club, actor, spring, recorder):
    spring()
    zoned, naive = (send(recorder, record(played_at=f"2026-03-01T01:00:00{zone}")) for zone in ("+08:00", ""))
    update_club(club, actor, time_zone="UTC")

    zoned, naive = read(recorder, zoned), read(recorder, naive)
    assert (zoned["played_at"], zoned["day"], zoned["season"]) == ("2026-02-28T17:00:00Z", "2026-02-28", None)
    assert (naive["played_at"], naive["day"], naive["season"]["name"]) == (
        "2026-03-01T01:00:00Z",
        "2026-03-01",
        "Spring",
    )
    assert set(Seat.objects.values_list("game", "played_at")) == set(Game.objects.values_list("pk", "played_at"))


def test_settings_that_change_while_a_record_is_prepared_are_applied(club, actor):
    entry = prepare(engine.read_record(record()), Policy.of(club))
    update_club(Club.objects.get(), actor, house_rules=rules(base_points=2))
    [stored] = store(club, [entry], "importer")
    assert (stored.content.record.rules["base_points"], stored.game.ranked) == (2, True)


def test_each_submission_sees_the_seasons_as_they_are(transactional_db, actor, spring, recorder):
    assert send(recorder, record())["season"] is None
    season = spring(house_rules=rules(base_points=1))
    assert send(recorder, record(won(1)))["record"]["rules"]["base_points"] == 1
    update_season(season, actor, house_rules=rules(base_points=2))
    assert send(recorder, record(won(2)))["record"]["rules"]["base_points"] == 2


def test_an_old_copy_of_the_club_does_not_pass_its_rules_off_as_current(club, actor):
    update_club(Club.objects.get(), actor, house_rules=rules(base_points=2))
    create_player(club, "Eve", "importer")
    assert submit(club, engine.read_record(record()), actor).content.record.rules["base_points"] == 2


def test_settings_that_were_rolled_back_are_not_taken_for_later_ones(transactional_db, club, actor, spring, recorder):
    with transaction.atomic():
        spring()
        transaction.set_rollback(True)
    assert Policy.of(club).seasons == []
    club.refresh_from_db()
    spring()
    assert send(recorder, record())["season"]["name"] == "Spring"
