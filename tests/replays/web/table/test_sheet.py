import html
import re
from datetime import date

import pytest

from games import engine
from games.archive.contents import content_of
from games.archive.seasons import create_season
from games.archive.settings import update_club
from games.models import Role
from replays.web.table.sheet import next_deals
from tests.records import reported, won
from tests.replays.web.records import store

POINTS_ONLY = reported(seat=1, points=4)
NOT_RANKED = "Will not count on the leaderboard"


@pytest.fixture(autouse=True)
def _scorer(client, club, member):
    client.force_login(member(club, Role.RECORDER))


def preview(client, game, hand, query=""):
    return client.post(f"/games/{game.public_id}/sheet/preview/{query}", hand, content_type="application/json")


def test_a_hand_that_the_leaderboard_will_leave_out_says_so_before_it_is_saved(client, club, actor):
    game = store(club)
    sheet = f"/games/{game.public_id}/sheet/"
    assert NOT_RANKED not in preview(client, game, POINTS_ONLY).text + client.get(sheet).text
    update_club(club, actor, min_evidence="showdown")
    assert NOT_RANKED in preview(client, game, POINTS_ONLY).text
    assert NOT_RANKED in client.get(sheet).text
    shown = preview(client, game, won()).text
    assert ("Straight" in shown, NOT_RANKED in shown) == (True, False)


def test_points_alone_bring_no_warning_in_a_season_that_counts_them(client, club, actor):
    update_club(club, actor, min_evidence="showdown")
    days = {"starts_on": date(2026, 1, 1), "ends_on": date(2026, 12, 31)}
    create_season(club, actor, name="Paper", min_evidence="reported", **days)
    answer = preview(client, store(club, played_at="2026-03-14"), POINTS_ONLY).text
    assert ("+12" in answer, NOT_RANKED in answer) == (True, False)


@pytest.mark.parametrize(
    ("hand", "question"),
    [
        (POINTS_ONLY, ""),
        (won(claim={"points": 1}), ""),
        (POINTS_ONLY | {"dealer": 2, "streak": 1}, ""),
        (reported(seat=1, points=2), "below the minimum"),
        (POINTS_ONLY | {"dealer": 2}, "Nobody will be paid"),
        ({"winner": 0, "claim": {"deltas": [-3, 1, 1, 1]}}, "named as the winner but pays"),
        ({"claim": {"deltas": [5, -1, -1, -1]}}, "sum to 2"),
        ({"winner": 7}, "3"),
    ],
)
def test_only_what_changes_the_payments_is_asked_about(client, club, hand, question):
    asked = html.unescape(re.search('data-question="(.*?)"', preview(client, store(club), hand).text)[1])
    assert question in asked if question else asked == ""


@pytest.mark.parametrize(("query", "status"), [("?hand=1", 409), ("?hand=-1", 400), ("?action=swap", 400)])
def test_a_place_that_does_not_exist_is_refused(client, club, query, status):
    assert preview(client, store(club), POINTS_ONLY, query).status_code == status


@pytest.mark.parametrize("rules", [{}, {"winner_deals": True}, {"variant": "hongzhong"}])
def test_the_table_of_deals_leads_where_the_engine_does(club, rules):
    endings = ["0", "exhausted", "payment", "0", "2", "exhausted", "payment", "1", "3", "3"]
    others = {"exhausted": {"exhausted": True}, "payment": {"claim": {"deltas": [1, -1, 0, 0]}}}
    hands = [others.get(ending) or reported(seat=int(ending), points=5) for ending in endings]
    record = content_of(store(club, rules=rules, hands=hands)).record
    table, deal = next_deals(record), (0, 0)
    for ending, hand in zip(endings, engine.verify(record).hands, strict=True):
        assert deal == (hand.dealer, hand.streak)
        step = table[deal[0]][ending]
        deal = step["dealer"], step["keeps_streak"] * deal[1] + step["adds"]


def test_a_game_of_totals_has_no_sheet(client, club):
    game = store(club, players=list("ABCDE"), totals=[4, -1, -1, -1, -1])
    assert client.get(f"/games/{game.public_id}/sheet/").url == f"/games/{game.public_id}/"
