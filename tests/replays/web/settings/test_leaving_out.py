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


def test_more_evidence_is_asked_for_only_once_the_loss_of_exactly_those_games_is_accepted(client, club, season):
    question = edit(client, f"seasons/{season.public_id}/", {"min_evidence": engine.EVIDENCE[0]})
    assert "2 games would stop counting, wholly" in question.text
    store(club, played_at="2024-03-03", hands=[won()])
    question = accept(client, question)
    assert ("3 games would stop counting" in question.text, club.seasons.get().min_evidence) == (True, "totals")
    accept(client, question)
    assert club.seasons.get().min_evidence == engine.EVIDENCE[0]


def test_rules_and_days_change_at_once_and_unrank_nothing(client, club, season):
    path = f"seasons/{season.public_id}/"
    assert edit(client, f"{path}rules/zongyang/", {"max_points": 60}).status_code == 302
    assert edit(client, path, {"starts_on": "2024-03-02"}).status_code == 302
    assert edit(client, "rules/zongyang/", {"max_pungs": 2}).status_code == 302
    assert client.post(f"{CLUB}{path}delete/").status_code == 302
    assert ranked(club) == 2
