from random import Random

from games.archive.submit import submit
from games.engine.simulation import simulate_game
from games.erasure.erase import erase_player
from games.models import Membership, Role


def test_a_member_says_who_they_are_and_only_an_owner_can_change_it_for_them(club, actor, member, client):
    game = submit(club, simulate_game(Random(1), 4), actor).game
    player = game.seats.get(seat=1).player
    first, second, owner = (member(club, role) for role in (Role.VIEWER, Role.REFEREE, Role.OWNER))
    page, firsts = f"/clubs/riverside/players/{player.public_id}/", first.memberships.get().public_id

    def say(user, **form):
        client.force_login(user)
        return client.post("/clubs/riverside/me/", form, follow=True)

    assert f"/games/{game.public_id}/hands/" in say(first, player=player.public_id).text
    assert all(page in client.get(path).text for path in ("/", "/account/"))
    assert "has already said that this is them" in say(second, player=player.public_id).text
    assert say(second, member=firsts).status_code == 403
    assert 'name="undo"' in say(first, player=player.public_id).text
    undone = say(first, undo=1)
    assert (undone.request["PATH_INFO"], "This is me" in undone.text) == (page, True)
    assert 'name="undo"' in say(owner, member=firsts, player=player.public_id).text
    say(owner, member=firsts, player=player.public_id, undo=1)
    assert not Membership.objects.exclude(player=None).exists()
    say(owner, member=firsts, player=player.public_id)
    assert first.memberships.get().player == player
    erase_player(player, actor, reason="Asked.")
    assert first.memberships.get().player is None
