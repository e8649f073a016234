"""The one control for choosing a player, and pages that do not grow with the club."""

import pytest

from games.archive.players import create_player, merge_players, update_player
from games.common.problems import BadRequest
from games.models import Role
from replays.web.forms import chosen_player

CLUB = "/clubs/riverside/"


def test_suggestions_find_aliases_number_namesakes_and_leave_out_the_hidden(client, club, member):
    client.force_login(member(club, Role.VIEWER))
    annabel, ann, other, hidden, old, bo = (
        create_player(club, name, "test") for name in ("Annabel", "Ann", "Ann", "Anna", "Joanne", "Bo")
    )
    update_player(hidden, "test", is_hidden=True)
    merge_players(old, bo, "test")
    expected = [(ann, "Ann (1)"), (other, "Ann (2)"), (bo, "Bo"), (annabel, "Annabel")]
    found = client.get(CLUB + "suggest-players/?name=aNN").json()["players"]
    assert found == [[player.public_id, label] for player, label in expected]
    assert len(client.get(CLUB + "suggest-players/").json()["players"]) == 4


def test_a_player_is_chosen_by_label_name_alias_or_id_and_never_guessed(club):
    _, other, bo = (create_player(club, name, "test") for name in ("Ann", "Ann", "Bo"))
    update_player(bo, "test", aliases=["老波"])
    assert [chosen_player(club, text) for text in ("Ann (2)", " ｂｏ", "老波", bo.public_id)] == [other, bo, bo, bo]
    for text, said in (("Ann", r"Ann \(1\), Ann \(2\)"), ("Cai", "no player of that name"), ("\0", "no player")):
        with pytest.raises(BadRequest, match=said):
            chosen_player(club, text)


def test_no_form_lists_every_player(client, club, member):
    client.force_login(member(club, Role.OWNER))
    players = [create_player(club, f"Player {number:02}", "test") for number in range(45)]
    for path in (
        "?variant=zongyang",
        "adjustments/",
        "totals/",
        "sheet/",
        "audits/",
        f"players/{players[0].public_id}/edit/",
    ):
        page = client.get(CLUB + path).text
        assert ("suggest-players" in page, "Player 44" in page) == (True, False), path
    assert 'value="Player 44"' in client.get(CLUB + f"?player={players[44].public_id}").text
