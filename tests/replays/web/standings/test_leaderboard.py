import html
import re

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
