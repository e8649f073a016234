from datetime import date

import pytest

from games.archive.seasons import create_season
from games.models import Role
from tests.records import reported, won
from tests.replays.web.records import store

POINTS_ONLY = reported(seat=1, points=4)
NOT_RANKED = "but not on the leaderboard"


@pytest.fixture(autouse=True)
def _scorer(client, club, member):
    client.force_login(member(club, Role.RECORDER))


def preview(client, game, hand):
    return client.post(f"/games/{game.public_id}/sheet/preview/", hand, content_type="application/json").text


def test_a_hand_that_the_leaderboard_will_leave_out_says_so_before_it_is_saved(client, club):
    game = store(club)
    assert NOT_RANKED in preview(client, game, POINTS_ONLY)
    shown = preview(client, game, won())
    assert ("Straight" in shown, NOT_RANKED in shown) == (True, False)


def test_points_alone_bring_no_warning_in_a_season_that_counts_them(client, club, actor):
    days = {"starts_on": date(2026, 1, 1), "ends_on": date(2026, 12, 31)}
    create_season(club, actor, name="Paper", min_evidence="reported", **days)
    answer = preview(client, store(club, played_at="2026-03-14"), POINTS_ONLY)
    assert ("+12" in answer, NOT_RANKED in answer) == (True, False)


def test_a_table_that_was_started_by_mistake_shows_the_way_out(client, club, member):
    game = store(club)
    sheet, voiding = f"/games/{game.public_id}/sheet/", f"/games/{game.public_id}/manage/"
    page = client.get(sheet).text
    assert ("Wrong players?" in page, voiding in page) == (True, False)
    client.force_login(member(club, Role.REFEREE))
    assert voiding in client.get(sheet).text
