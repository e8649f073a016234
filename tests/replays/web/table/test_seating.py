import pytest

from games import engine
from games.archive.contents import content_of
from games.archive.live import add_hand
from games.archive.players import create_player
from games.models import Role
from tests.records import reported
from tests.replays.web.records import NAMES, store


@pytest.fixture(autouse=True)
def _scorer(client, club, member):
    client.force_login(member(club, Role.RECORDER))


def seat(client, game, names, **more):
    fields = {f"seat{index}": name for index, name in enumerate(names)}
    return client.post(f"/games/{game.public_id}/sheet/seats/", {**fields, "first_dealer": 0, **more})


def test_a_seating_is_saved_only_as_it_was_shown(client, club, actor):
    game, names = store(club), ["大刘", *NAMES[1:]]
    add_hand(game, engine.read_hand(reported(seat=0, points=5)), actor)
    shown = seat(client, game, names).context["reviewed"]
    assert seat(client, game, names[::-1], reviewed=shown).status_code == 200
    add_hand(game, engine.read_hand({"exhausted": True}), actor)
    shown = seat(client, game, names, reviewed=shown).context["reviewed"]
    assert content_of(game).record.players == NAMES
    assert seat(client, game, names, reviewed=shown).status_code == 302
    assert content_of(game).record.players == names


def test_a_namesake_is_chosen_by_the_offered_name(client, club):
    game = store(club)
    chosen = [create_player(club, "小王", "test") for _ in range(2)][1]
    seat(client, game, ["小王 (2)", *NAMES[1:]])
    assert content_of(game).players[0] == chosen


def test_one_name_in_two_seats_is_refused(client, club):
    game = store(club)
    assert seat(client, game, [NAMES[1], *NAMES[1:]]).status_code == 400
    assert content_of(game).record.players == NAMES


def test_the_first_dealers_streak_is_set(client, club):
    game = store(club)
    seat(client, game, NAMES, first_dealer=1, first_streak=2)
    verdict = content_of(game).verdict
    assert (verdict.next_dealer, verdict.next_streak) == (1, 2)
    assert (
        "first_streak"
        not in client.get(f"/games/{store(club, rules={'variant': 'hongzhong'}).public_id}/sheet/seats/").text
    )
