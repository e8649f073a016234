"""A club is told why its leaderboard differs from its score sheets, and starts on the variant that it plays."""

import re

import pytest

from games.archive.settings import update_club
from games.models import Role
from replays.standings.upkeep import bring_up_to_date
from tests.records import reported, won
from tests.replays.web.records import store

CLUB = "/clubs/riverside/"
HONGZHONG = {"rules": {"variant": "hongzhong"}, "hands": [reported()]}


@pytest.fixture(autouse=True)
def _referee(client, club, member):
    client.force_login(member(club, Role.REFEREE))


@pytest.mark.parametrize(("hands", "left_out"), [([won(), reported()], 1), ([won(), won()], 0)])
def test_hands_with_too_little_evidence_are_pointed_out(client, club, hands, left_out, actor):
    update_club(club, actor, min_evidence="showdown")
    game = store(club, hands=hands)
    bring_up_to_date(club)
    assert client.get(f"/games/{game.public_id}/").text.count("but not on the leaderboard") == left_out
    above_the_board = client.get(CLUB + "leaderboard/").text.split("<table")[0]
    assert above_the_board.count("Some hands are left out") == left_out


@pytest.mark.parametrize(
    ("records", "variant"),
    [([], "zongyang"), ([HONGZHONG], "hongzhong"), ([HONGZHONG, {"hands": [won()]}], "zongyang")],
)
def test_forms_start_on_the_variant_that_the_club_plays(client, club, records, variant):
    for record in records:
        store(club, **record)
    for path in ("sheet/", "leaderboard/", "adjustments/"):
        assert re.findall(r'value="(zongyang|hongzhong)" (?:checked|selected)', client.get(CLUB + path).text) == [
            variant
        ]
