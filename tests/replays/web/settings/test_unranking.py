from datetime import date

import pytest

from games import engine
from games.archive.seasons import create_season
from tests.records import won
from tests.replays.web.records import store
from tests.replays.web.settings.test_house_rules import CLUB, edit

YEAR = {"name": "2024", "starts_on": date(2024, 1, 1), "ends_on": date(2024, 12, 31)}


@pytest.fixture
def season(club, actor):
    season = create_season(club, actor, **YEAR, house_rules={"zongyang": {"max_points": 50}})
    for day in (1, 2):
        store(club, played_at=f"2024-03-0{day}", hands=[won()])
    return season


def accept(client, question):
    sent = dict(question.context["sent"]) | {"accepted_loss": question.context["loss"]}
    return client.post(question.request["PATH_INFO"], sent, follow=True)


def ranked(club):
    return club.games.filter(ranked=True).count()


def test_a_seasons_rule_changes_only_once_the_loss_of_exactly_those_games_is_accepted(client, club, season):
    question = edit(client, f"seasons/{season.public_id}/rules/zongyang/", {"max_points": 60})
    assert ("2 games would stop counting" in question.text, ranked(club)) == (True, 2)
    store(club, played_at="2024-03-03", hands=[won()])
    question = accept(client, question)
    assert ("3 games would stop counting" in question.text, ranked(club)) == (True, 3)
    assert ("no longer count" in accept(client, question).text, ranked(club)) == (True, 0)
    assert edit(client, f"seasons/{season.public_id}/rules/zongyang/", {"max_points": 50}).status_code == 302
    assert ranked(club) == 3


def test_moving_deleting_or_raising_the_evidence_of_a_season_asks_too(client, club, season):
    path = f"seasons/{season.public_id}/"
    assert "1 game would stop counting" in edit(client, path, {"starts_on": "2024-03-02"}).text
    assert "2 games would stop counting, wholly" in edit(client, path, {"min_evidence": engine.EVIDENCE[0]}).text
    question = client.post(f"{CLUB}{path}delete/")
    assert ("2 games would stop counting" in question.text, club.seasons.count(), ranked(club)) == (True, 1, 2)
    accept(client, question)
    assert not club.seasons.exists()


def test_a_change_that_costs_no_game_is_saved_at_once(client, season):
    assert edit(client, f"seasons/{season.public_id}/", {"name": "Dragon"}).status_code == 302
    assert edit(client, "rules/zongyang/", {"max_pungs": 2}).status_code == 302
