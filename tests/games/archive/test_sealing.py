"""What a sealed game allows. tests/permissions/test_sealed.py checks that no route or page shows its tiles."""

import pytest
from rest_framework.test import APIClient

from games.clubs.access import Actor
from games.clubs.tokens import issue_token
from games.models import Club, Game, Role
from tests.live import DISCARD, DRAW, HAND, open_with, play, whole_hand
from tests.records import PLAYERS, act, read, record, send, won
from tests.transfers import download, imported

UNSEEN_DEAL = [["?"] * 14, *[["?"] * 13] * 3]


@pytest.fixture
def game(recorder):
    return open_with(recorder, HAND | {"moves": [DISCARD, DRAW]})


def last_hand(client, game):
    return read(client, game)["record"]["hands"][-1]


def test_others_see_the_discards_and_the_opener_sees_everything(recorder, owner, game):
    assert last_hand(owner, game) == {"indicator": "3s", "deal": UNSEEN_DEAL, "moves": [DISCARD, DRAW | {"tile": "?"}]}
    assert read(recorder, game) == game
    assert (game["sealed"], game["record"]["hands"][0]["moves"]) == (True, [DISCARD, DRAW])
    assert "9s" in read(recorder, game, "hands/0/frames/2/")["seats"][1]["tiles"]


def test_only_the_openers_files_have_the_tiles(recorder, owner, game):
    for path in ("clubs/riverside/export/", f"games/{game['id']}/case-file/"):
        assert b'"9s"' in download(recorder, path)
        assert b'"9s"' not in download(owner, path)


def test_the_openers_preview_is_what_saving_gives(recorder, game):
    play(recorder, game, 2, {"type": "discard", "seat": 1, "tile": "1m"}, record_anyway=True)
    assert act(recorder, game, "hands/preview", won()) == act(recorder, game, "hands", won(), 201)["verdict"]


def test_a_hand_is_shown_once_it_ends(recorder, viewer):
    hand = whole_hand()
    *moves, last = hand["moves"]
    game = open_with(recorder, hand | {"moves": moves}, sealed=True)
    assert "wall" not in last_hand(viewer, game)
    play(recorder, game, len(moves), last)
    assert last_hand(viewer, game) == hand


def test_an_illegal_move_and_voiding_leave_it_sealed(recorder, referee, game):
    play(recorder, game, 2, {"type": "discard", "seat": 1, "tile": "1m"}, record_anyway=True)
    assert read(recorder, game)["verdict"]["hands"][0]["error"]["code"] == "tile_not_held"
    voided = act(referee, game, "void", {"reason": "A look at the tiles."})
    assert voided["record"]["hands"][0]["deal"] == UNSEEN_DEAL
    assert voided["verdict"]["hands"][0]["error"] is None


def test_nobody_else_can_change_or_probe_the_hand(club, recorder, client_for, game):
    other = client_for(club, Role.RECORDER)
    assert play(other, game, 0, DISCARD, status=403)["code"] == "game_sealed"
    assert act(other, game, "hands", won(), 403)["code"] == "game_sealed"
    assert act(other, game, "finish", status=403)["code"] == "game_sealed"
    assert other.delete(f"/api/v1/games/{game['id']}/hands/0/").status_code == 403
    assert read(recorder, game) == game


def test_the_sheet_tells_another_recorder_why_it_takes_no_hand(club, member, client, game):
    client.force_login(member(club, Role.RECORDER))
    assert "This game is sealed." in client.get(f"/games/{game['id']}/sheet/").text


def test_a_referee_can_finish_an_abandoned_game_and_nothing_is_lost(referee, game):
    assert act(referee, game, "finish")["record"] == game["record"]


def test_a_members_token_does_not_unseal_it_for_the_member(club, member):
    user = member(club, Role.RECORDER)
    _, secret = issue_token(club, Actor(Role.RECORDER, user.name, user), name="App", role=Role.RECORDER)
    app, browser = APIClient(headers={"Authorization": f"Bearer {secret}"}), APIClient()
    browser.force_login(user)
    for opener, other in [(app, browser), (browser, app)]:
        game = open_with(opener, sealed=True)
        assert last_hand(other, game)["deal"] == UNSEEN_DEAL != last_hand(opener, game)["deal"]


@pytest.mark.parametrize("body", [record(sealed=True), {"players": PLAYERS, "sealed": "yes"}])
def test_only_an_open_game_is_sealed_and_only_by_true(recorder, body):
    assert send(recorder, body, 400)["errors"][0]["pointer"] == "/sealed"
    assert not Game.objects.exists()


def test_the_word_in_a_title_seals_nothing(recorder):
    assert send(recorder, record(title="sealed", metadata={"sealed": True}))["sealed"] is False


def test_a_game_that_asks_to_be_unsealed_is_open_to_all(recorder, viewer):
    game = open_with(recorder, sealed=False)
    assert read(viewer, game)["record"] == game["record"]


def test_another_recorder_who_deals_a_hand_can_play_it(club, recorder, client_for, viewer):
    game, other = send(recorder, {"players": PLAYERS}), client_for(club, Role.RECORDER)
    act(other, game, "hands", HAND, 201)
    play(other, game, 0, DISCARD)
    assert last_hand(viewer, game)["deal"] == UNSEEN_DEAL != last_hand(recorder, game)["deal"]


def new_app(club, role=Role.RECORDER):
    token, secret = issue_token(club, Actor.operator(), name="Spare phone", role=role)
    return token.public_id, APIClient(headers={"Authorization": f"Bearer {secret}"})


def test_an_owner_passes_the_game_to_another_token(club, recorder, owner, game):
    assert act(owner, game, "opener", {"token": new_app(club, Role.VIEWER)[0]}, 400)["code"] == "invalid_opener"
    token, app = new_app(club)
    passed = act(owner, game, "opener", {"token": token, "reason": "Flat battery."})
    assert passed["record"]["hands"][0]["deal"] == last_hand(recorder, game)["deal"] == UNSEEN_DEAL
    assert read(app, game)["record"] == game["record"]
    play(app, game, 2, {"type": "discard", "seat": 1, "tile": "9s"})
    [event] = read(owner, game, "history/")["results"]
    assert (event["kind"], event["reason"]) == ("seal_passed", "Token “Spare phone” · Flat battery.")


def test_an_owner_takes_the_game_over_on_its_page(club, member, client, game):
    client.force_login(user := member(club, Role.OWNER))
    page = f"/games/{game['id']}/"
    assert f"{page}opener/" in client.get(page).text
    client.post(f"{page}opener/", {"opener": club.memberships.get(user=user).public_id})
    assert client.get(f"/api/v1{page}").json()["record"] == game["record"]
    assert "passed to another opener" in client.get(f"{page}history/").text


def test_an_imported_game_stays_sealed_until_an_owner_names_its_opener(recorder, client_for, game):
    copy = Club.objects.create(slug="copy", name="Copy")
    owner = client_for(copy, Role.OWNER)
    imported(owner, download(recorder, "clubs/riverside/export/"), club="copy")
    game_copy = {"id": copy.games.get().public_id}
    assert last_hand(owner, game_copy)["deal"] == UNSEEN_DEAL
    assert play(owner, game_copy, 0, DISCARD, status=403)["code"] == "game_sealed"
    token, app = new_app(copy)
    act(owner, game_copy, "opener", {"token": token})
    assert read(app, game_copy)["record"] == game["record"]
