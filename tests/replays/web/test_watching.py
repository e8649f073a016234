"""Those who watch a game share what is drawn, and see no more and no later than they would alone."""

import pytest

from games.archive.players import create_player, merge_players, update_player
from games.models import Club, Role
from tests.live import DISCARD, open_with, play


@pytest.fixture
def game(club, recorder):
    Club.objects.update(is_public=True)
    return open_with(recorder)


def poll(client, game, version=0, **headers):
    return client.get(f"/games/{game['id']}/watch/update/?version={version}", headers=headers)


def test_a_move_is_drawn_once_and_seen_at_once(client, game, recorder, django_assert_num_queries):
    first = poll(client, game)
    version = first.context["version"]
    with django_assert_num_queries(4):
        again, unchanged = poll(client, game), poll(client, game, version)
    assert (again.content, dict(again.headers), unchanged.status_code) == (first.content, dict(first.headers), 204)
    assert "实时观战" in poll(client, game, accept_language="zh-CN").text
    play(recorder, game, 0, DISCARD)
    assert f'data-tile="{DISCARD["tile"]}"' in poll(client, game, version).text.partition("data-discards")[2]


def test_a_members_poll_in_a_public_club_reads_no_session(client, club, game, member, django_assert_num_queries):
    client.force_login(member(club, Role.VIEWER))
    version = poll(client, game).context["version"]
    with django_assert_num_queries(2):
        assert poll(client, game, version).status_code == 204


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_new_name_is_seen_at_once_without_a_move(client, club, game, is_merged):
    version = poll(client, game).context["version"]
    player = club.players.get(public_id=game["players"][0]["id"])
    if is_merged:
        merge_players(player, create_player(club, "Newly named", "Owner"), "Owner")
    else:
        update_player(player, "Owner", name="Newly named")
    assert "Newly named" in poll(client, game, version).text
    assert "Newly named" in poll(client, game).text


def test_a_private_game_is_drawn_once_and_shown_to_members_alone(client, club, game, member):
    assert poll(client, game).status_code == 200
    Club.objects.update(is_public=False)
    assert poll(client, game).status_code == 404
    client.force_login(member(club, Role.VIEWER))
    first, again = poll(client, game), poll(client, game)
    assert (again.content, again.templates) == (first.content, [])
    client.logout()
    assert poll(client, game).status_code == 404
