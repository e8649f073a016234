import html
import re
from datetime import date

import pytest

from games.archive.players import create_player
from games.archive.seasons import create_season
from games.clubs.access import Actor
from replays.standings.upkeep import bring_up_to_date
from tests.records import record
from tests.replays.web.records import store

CLUB = "/clubs/riverside/"


def test_the_board_sorts_charts_and_counts_a_penalty_until_it_is_cancelled(client, club):
    store(club, **record())
    assert "data-live" in client.get(CLUB + "leaderboard/").text
    bring_up_to_date(club)
    ann = club.players.get(name="Ann").public_id
    penalty = {"player": ann, "sign": -1, "points": 500, "variant": "zongyang", "reason": "Late."}
    client.post(CLUB + "adjustments/", penalty)
    board = client.get(CLUB + "leaderboard/?order=asc&from=wechat")
    assert board.context["page"][0].player.id == ann
    assert len({(line.dashes, line.shape) for line in board.context["chart"].lines}) == 4
    assert client.get(html.unescape(re.search(r'href="(/api[^"]*csv)"', board.text)[1])).status_code == 200
    client.post(f"{CLUB}adjustments/{club.adjustments.get().public_id}/cancel/", {"reason": "On time."})
    assert client.get(CLUB + "leaderboard/").context["page"][0].player.id == ann


def test_a_player_with_only_a_penalty_has_no_rank_and_the_penalty_shows_beside_net_points(client, club):
    store(club, **record())
    bring_up_to_date(club)
    idle = create_player(club, "Idle", "operator").public_id
    penalty = {"player": idle, "sign": -1, "points": 1, "variant": "zongyang", "reason": "Absent."}
    client.post(CLUB + "adjustments/", penalty)
    board = client.get(CLUB + "leaderboard/")
    last = board.context["page"][4]
    assert (last.player.id, last.rank, last.rating) == (idle, None, None)
    assert "incl. penalty 1" in board.text


def test_the_board_ranks_by_rating_and_the_player_page_agrees(client, club):
    store(club, players=["Ann", "Bo"], totals=[83, -83])
    bring_up_to_date(club)
    board = client.get(CLUB + "leaderboard/?sort=rating&order=asc")
    assert [(row.rank, row.rating) for row in board.context["page"]] == [(2, -0.2583), (1, 0.2583)]
    page = client.get(f"{CLUB}players/{club.players.get(name='Ann').public_id}/")
    for text in (board.text, page.text):
        assert '+0.26<small class="margin">±0.87</small>' in text
        assert "A rating estimates" in text


def test_a_tie_is_not_shown_as_half_a_place(client, club):
    store(club, players=["Ann", "Bo", "Cy"], totals=[1, 1, -2])
    bring_up_to_date(club)
    assert "Tied 1–2" in client.get(f"{CLUB}players/{club.players.get(name='Ann').public_id}/").text


@pytest.mark.parametrize(
    ("typed", "keeps_season"),
    [("show=1&min_games=3", True), ("show=1&date_from=2026-02-01", False), ("date_from=2026-02-01", True)],
)
def test_only_showing_chosen_days_drops_the_season(client, club, typed, keeps_season):
    season = create_season(club, Actor.operator(), name="2026", starts_on=date(2026, 1, 1), ends_on=date(2026, 12, 31))
    board = client.get(f"{CLUB}leaderboard/?season={season.public_id}&{typed}")
    assert '<button class="button primary" name="show"' in board.text
    assert board.context["scope"].season == (season if keeps_season else None)


def test_the_penalty_form_presets_the_variant_of_the_board_it_was_opened_from(client, club):
    board = client.get(CLUB + "leaderboard/?variant=hongzhong")
    form = client.get(html.unescape(re.search(r'href="([^"]*/adjustments/[^"]*)"', board.text)[1]))
    assert '<option value="hongzhong" selected>' in form.text


def test_a_penalty_counts_on_the_past_seasons_board_it_was_given_from(client, club):
    season = create_season(club, Actor.operator(), name="2020", starts_on=date(2020, 1, 1), ends_on=date(2020, 6, 30))
    board = f"{CLUB}leaderboard/?variant=hongzhong&season={season.public_id}"
    path = html.unescape(re.search(r'href="([^"]*/adjustments/[^"]*)"', client.get(board).text)[1])
    preset = client.get(path).context["form"].initial
    sent = {"player": create_player(club, "Ann", "test").public_id, "sign": -1, "points": 4, "reason": "Late."}
    next_form = client.post(path, sent | preset, follow=True).context["form"]
    assert [row.net_points for row in client.get(board).context["page"]] == [-4]
    assert next_form.initial == preset == {"variant": "hongzhong", "day": date(2020, 6, 30)}
