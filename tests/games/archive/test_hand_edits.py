"""Fixing any hand of an open game gives the game that entering it rightly would have."""

import pytest

from games import engine
from tests.records import EXHAUSTED, PLAYERS, act, answer, logged, read, record, reported, send, won

HANDS = [won(0), reported(0, 5), won(1), EXHAUSTED, reported(2, 8), won(2)]
ANY = {"If-Match": "*"}


def played(client, hands, **fields):
    game = send(client, {"players": PLAYERS, **fields})
    for hand in hands:
        game = act(client, game, "hands", hand, 201, **ANY)
    return game


def put(client, game, below, body, status=200, **headers):
    return answer(client.put(f"/api/v1/games/{game['id']}/{below}", body, headers=headers), status)


def totals_of(hands, **fields):
    return engine.verify(engine.read_record(record(*hands, **fields))).totals


def deals(game):
    return [(hand["dealer"], hand["streak"]) for hand in game["verdict"]["hands"]]


@pytest.fixture
def game(recorder):
    return played(recorder, HANDS)


def test_replacing_a_hand_keeps_the_later_ones_and_scores_them_again(recorder, game):
    preview = act(recorder, game, "hands/1/preview", {"hand": reported(3, 5)})
    assert read(recorder, game)["etag"] == game["etag"]
    after = put(recorder, game, "hands/1/", reported(3, 5), **{"If-Match": game["etag"]})

    assert after["record"]["hands"][2:] == game["record"]["hands"][2:]
    assert after["totals"] == totals_of([HANDS[0], reported(3, 5), *HANDS[2:]]) == preview["effect"]["totals_after"]
    assert preview["verdict"] == after["verdict"]
    assert [each["hand"] for each in preview["effect"]["hands"]][:2] == [1, 2]
    assert put(recorder, game, "hands/1/", reported(3, 5))["etag"] == after["etag"]
    put(recorder, game, "hands/1/", won(), 412, **{"If-Match": game["etag"]})


def test_later_hands_can_keep_the_deals_that_they_were_played_with(recorder, game):
    assert act(recorder, game, "hands/1/preview", {"hand": reported(3, 5)})["moves_deals"]
    assert not act(recorder, game, "hands/1/preview", {"hand": reported(0, 6)})["moves_deals"]
    assert deals(put(recorder, game, "hands/1/?keep_deals=true", reported(3, 5))) == deals(game)


def test_a_later_hand_with_a_move_log_stays_legal(recorder):
    game = played(recorder, logged(hands=3)["hands"])
    after = act(recorder, game, "hands/0/remove", **ANY)
    assert (after["status"], deals(after)) == ("verified", deals(game)[1:])


def test_inserting_and_removing_undo_each_other(recorder, game):
    forfeit = {"claim": {"deltas": [-3, 1, 1, 1]}}
    preview = act(recorder, game, "hands/2/preview", {"action": "insert", "hand": forfeit})
    assert [(each["hand"], each["before"]) for each in preview["effect"]["hands"]] == [(2, None)]
    longer = act(recorder, game, "hands/2/insert", forfeit, 201, **ANY)
    assert longer["totals"] == totals_of([*HANDS[:2], forfeit, *HANDS[2:]])

    preview = act(recorder, game, "hands/2/preview", {"action": "remove"})
    assert [(each["hand"], each["after"]) for each in preview["effect"]["hands"]] == [(2, None)]
    once = {"Idempotency-Key": "remove"}
    for _ in range(2):
        assert act(recorder, game, "hands/2/remove", **once)["record"] == game["record"]
    assert read(recorder, game)["hand_count"] == 6


def test_edits_that_are_refused(recorder, game, settings):
    assert put(recorder, game, "hands/6/", won(), 409)["code"] == "no_such_hand"
    assert act(recorder, game, "hands/7/insert", won(), 409, **ANY)["code"] == "no_such_hand"
    act(recorder, game, "hands/0/remove", status=428)
    act(recorder, game, "hands/0/insert", won(), 428)
    assert act(recorder, game, "hands/0/preview", {}, 400)["code"] == "invalid_edit"
    assert (
        act(recorder, game, "hands/0/preview", {"hand": won(9)}, 400)["errors"][0]["pointer"] == "/hand/showdown/seat"
    )
    settings.MAX_HANDS = 6
    assert act(recorder, game, "hands/0/insert", won(), 409, **ANY)["code"] == "too_many_hands"
    assert act(recorder, game, "finish")["record"] == game["record"]
    assert put(recorder, game, "hands/0/", won(1), 409)["code"] == "game_finished"


def test_a_wrong_name_is_replaced_and_its_seat_keeps_its_results(recorder, game):
    after = put(recorder, game, "players/", {"players": ["Ann", "Eve", "Cai", "Dan"]})
    assert (after["totals"], [each["name"] for each in after["new_players"]]) == (game["totals"], ["Eve"])
    assert [each["name"] for each in act(recorder, game, "finish")["players"]] == ["Ann", "Eve", "Cai", "Dan"]


def test_results_can_follow_the_players_to_their_seats(recorder):
    paid = {"winner": 1, "claim": {"deltas": [-1, 6, -2, -3]}}
    game = played(recorder, [won(0), paid])
    seating = {"players": ["Bo", "Cai", "Ann", "Dan"], "first_dealer": 2, "move_results": True}
    preview, after = act(recorder, game, "players/preview", seating), put(recorder, game, "players/", seating)
    assert after["record"]["hands"][1] == {"winner": 0, "claim": {"deltas": [6, -2, -1, -3]}}
    assert after["totals"] == [game["totals"][seat] for seat in (1, 2, 0, 3)]
    assert (preview["effect"]["change"], preview["effect"]["hands"]) == ([0, 0, 0, 0], [])


@pytest.mark.parametrize(
    ("seating", "status", "code"),
    [
        ({"players": ["Ann", "ANN", "Cai", "Dan"]}, 409, "same_player_twice"),
        ({"players": ["Eve", "Bo", "Cai", "Dan"], "move_results": True}, 400, "other_players"),
        ({"players": PLAYERS[::-1], "move_results": True}, 409, "hand_has_log"),
    ],
)
def test_seatings_that_are_refused(club, recorder, seating, status, code):
    game = played(recorder, logged()["hands"])
    assert put(recorder, game, "players/", seating, status)["code"] == code
    assert (read(recorder, game)["etag"], club.players.count()) == (game["etag"], 4)


def test_only_a_game_with_no_hands_can_be_discarded(recorder, game):
    assert act(recorder, game, "discard", status=409)["code"] == "has_hands"
    empty = played(recorder, [])
    discarded = act(recorder, empty, "discard")
    assert discarded["state"] == "void"
    assert act(recorder, empty, "discard") == discarded
