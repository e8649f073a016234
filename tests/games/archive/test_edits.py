"""Fixing any hand of an open game gives the game that entering it rightly would have."""

from uuid import uuid4

import pytest

from games import engine
from games.models import Adjustment, GameEdit
from games.models.blobs import unpack
from tests.records import EXHAUSTED, PLAYERS, act, answer, correct, logged, read, record, reported, send, won

REASON = {"reason": "A slip."}
HANDS = [won(0), reported(0, 5), won(1), EXHAUSTED, reported(2, 8), won(2)]


def once():
    return {"Idempotency-Key": uuid4().hex}


def played(client, hands, **fields):
    game = send(client, {"players": PLAYERS, **fields})
    for hand in hands:
        game = act(client, game, "hands", hand, 201, **once())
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
    after = act(recorder, game, "hands/0/remove", **once())
    assert (after["status"], deals(after)) == ("verified", deals(game)[1:])


def test_inserting_and_removing_undo_each_other(recorder, game):
    forfeit = {"claim": {"deltas": [-3, 1, 1, 1]}}
    preview = act(recorder, game, "hands/2/preview", {"action": "insert", "hand": forfeit})
    assert [(each["hand"], each["before"]) for each in preview["effect"]["hands"]] == [(2, None)]
    longer = act(recorder, game, "hands/2/insert", forfeit, 201, **once())
    assert longer["totals"] == totals_of([*HANDS[:2], forfeit, *HANDS[2:]])

    preview = act(recorder, game, "hands/2/preview", {"action": "remove"})
    assert [(each["hand"], each["after"]) for each in preview["effect"]["hands"]] == [(2, None)]
    key = {"Idempotency-Key": "remove"}
    for _ in range(2):
        assert act(recorder, game, "hands/2/remove", **key)["record"] == game["record"]
    assert read(recorder, game)["hand_count"] == 6


def test_edits_that_are_refused(recorder, game, settings):
    assert put(recorder, game, "hands/6/", won(), 409)["code"] == "no_such_hand"
    assert act(recorder, game, "hands/7/insert", won(), 409, **once())["code"] == "no_such_hand"
    act(recorder, game, "hands/0/remove", status=428)
    act(recorder, game, "hands/0/insert", won(), 428)
    assert act(recorder, game, "hands/0/preview", {}, 400)["code"] == "invalid_edit"
    assert (
        act(recorder, game, "hands/0/preview", {"hand": won(9)}, 400)["errors"][0]["pointer"] == "/hand/showdown/seat"
    )
    settings.MAX_HANDS = 6
    assert act(recorder, game, "hands/0/insert", won(), 409, **once())["code"] == "too_many_hands"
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


def test_a_kept_deal_is_released_when_the_dealers_are_worked_out_again(referee):
    hands = [reported(0, 5), reported(0, 6), reported(1, 4), EXHAUSTED, reported(2, 10), reported(3, 3)]
    game = played(referee, hands)
    put(referee, game, "hands/1/?keep_deals=true", reported(1, 6))
    assert put(referee, game, "hands/1/", reported(2, 6))["totals"] == [-9, -15, 40, -16]

    game = send(referee, record(*hands))
    act(referee, game, "hands/1/correct", {"correction": reported(1, 6), "keep_deals": True, **REASON}, 201)
    whole = read(referee, game)["record"]
    assert act(referee, game, "hands/1/correct", {"correction": reported(2, 6), **REASON}, 201)["totals"] == [
        -9,
        -15,
        40,
        -16,
    ]
    assert act(referee, game, "undo", {"edit": 2, **REASON})["record"] == whole
    whole["hands"][1] = reported(2, 6)
    assert correct(referee, game, whole)["totals"] == [-9, -15, 40, -16]


def test_a_deal_that_the_table_stated_is_never_released(recorder):
    game = played(recorder, [reported(0), reported(0) | {"dealer": 2, "streak": 3}])
    assert deals(put(recorder, game, "hands/0/", reported(1)))[1] == (2, 3)
    assert deals(put(recorder, game, "hands/1/", reported(3)))[1] == (2, 3)


def test_a_change_of_payments_gives_one_result_by_every_route(referee):
    before, after = ({"winner": 1, "claim": {"points": 8, "deltas": [-n, 3 * n, -n, -n]}} for n in (8, 5))
    games = [
        put(referee, played(referee, [before]), "hands/0/", after),
        act(referee, send(referee, record(before)), "hands/0/correct", {"correction": after, **REASON}, 201),
        correct(referee, send(referee, record(before, title="Another")), record(after)),
    ]
    assert [(game["status"], game["totals"]) for game in games] == [("unverified", [-5, 15, -5, -5])] * 3


def test_a_whole_record_keeps_what_it_omits_and_the_deal_of_later_logs(referee):
    details = {"title": "Friday", "played_at": "2026-03-14T19:30:00", "external_id": "x-1", "metadata": {"table": 2}}
    sent = logged(hands=3)
    game = send(referee, sent | details)
    winner = game["verdict"]["hands"][0]["winner"]
    after = correct(referee, game, sent | {"hands": [reported(1 if winner in (0, None) else 0), *sent["hands"][1:]]})
    assert {name: after["record"][name] for name in details} == details
    assert [(hand["status"], hand["deltas"]) for hand in after["verdict"]["hands"][1:]] == [
        ("verified", hand["deltas"]) for hand in game["verdict"]["hands"][1:]
    ]
    after = correct(referee, game, sent | dict.fromkeys(details))
    assert (after["record"].keys() & details.keys(), after["hand_ids"]) == (set(), [0, 1, 2])
    assert after["record"]["hands"] == game["record"]["hands"]


def test_the_seating_sets_the_first_deal(recorder):
    game = played(recorder, [reported(1, 5)])
    after = put(recorder, game, "players/", {"first_dealer": 1, "first_streak": 2})
    assert after["totals"] == totals_of([reported(1, 5)], first_dealer=1, first_streak=2) != game["totals"]


def test_a_star_does_not_tell_a_retry_from_a_new_hand(recorder):
    game, star = played(recorder, [won()]), {"If-Match": "*"}
    for action, body in (("hands", won()), ("hands/0/insert", won(1)), ("hands/0/remove", None), ("undo", None)):
        act(recorder, game, action, body, 428, **star)
    assert read(recorder, game)["etag"] == game["etag"]


def test_an_edit_by_id_survives_a_later_hand_that_it_leaves_alone(recorder, game):
    seen = {"If-Match": game["etag"]}
    act(recorder, game, "hands", reported(3), 201, **once())
    put(recorder, game, "hands/1/", reported(0, 6), 412, **seen)
    # Another winner would move the deal of the hand that this phone has not seen.
    put(recorder, game, "hands/5/?hand_id=5", won(1), 412, **seen)
    assert put(recorder, game, "hands/1/?hand_id=1", reported(0, 6), **seen)["hand_count"] == 7
    put(recorder, game, "hands/1/?hand_id=1", reported(0, 7), 412, **seen)
    assert act(recorder, game, "hands/0/remove", **once())["hand_ids"] == [1, 2, 3, 4, 5, 6]
    assert put(recorder, game, "hands/0/?hand_id=0", won(), 409)["code"] == "no_such_hand"


def test_an_open_game_is_undone_change_by_change(recorder):
    states = [played(recorder, [])]
    game = states[0]
    states += [act(recorder, game, "hands", hand, 201, **once()) for hand in HANDS[:3]]
    states.append(put(recorder, game, "hands/0/?keep_deals=true", won(3)))
    states.append(put(recorder, game, "players/", {"players": PLAYERS[::-1], "move_results": True}))
    states.append(put(recorder, game, "players/", {"players": ["Eve", *PLAYERS[1:]]}))
    states.append(act(recorder, game, "hands/1/remove", **once()))
    edits = read(recorder, game, "edits/")["results"]
    assert [(edit["action"], edit["author"], edit["totals_after"]) for edit in edits[2:4]] == [
        ("hand_added", "recorder", states[3]["totals"]),
        ("hand_replaced", "recorder", states[4]["totals"]),
    ]
    for state in states[-2::-1]:
        assert act(recorder, game, "undo/preview")["verdict"] == state["verdict"]
        undone = act(recorder, game, "undo", **once())
        assert all(undone[name] == state[name] for name in ("record", "hand_ids", "players", "totals"))
    assert act(recorder, game, "undo", None, 409, **once())["code"] == "nothing_to_undo"
    assert act(recorder, game, "hands", won(), 201)["hand_ids"] == [3]


def test_a_correction_is_undone_around_later_ones_or_refused(recorder, referee):
    game = send(referee, record(*HANDS))
    act(referee, game, "hands/4/correct", {"correction": reported(3, 8), **REASON}, 201)
    correct(referee, game, record(*HANDS[1:4], reported(3, 8), HANDS[5]))
    act(recorder, game, "undo", {"edit": 1, **REASON}, 403)
    act(referee, game, "undo", {"edit": 1}, 400)
    assert act(referee, game, "undo", {"edit": 1, **REASON})["totals"] == totals_of(HANDS[1:])
    assert act(referee, game, "undo", {"edit": 1, **REASON}, 409)["code"] == "already_undone"
    for points in (1, 2):
        act(referee, game, "hands/0/correct", {"correction": reported(0, points), **REASON}, 201)
    assert act(referee, game, "undo", {"edit": 4, **REASON}, 409)["code"] == "cannot_undo"
    assert [edit["is_undone"] for edit in read(referee, game, "edits/")["results"]] == [True, *[False] * 4]


def test_a_sealed_hand_leaves_a_trace_and_no_tile(recorder, referee):
    first, second = (logged(seed, evidence="wall")["hands"][0] | {"moves": [], "claim": None} for seed in (1, 2))
    game = played(recorder, [first], sealed=True)
    put(recorder, game, "hands/0/", second)
    assert act(recorder, game, "undo", None, 409, **once())["code"] == "cannot_undo"
    act(recorder, game, "hands/0/remove", **once())
    assert [row["kind"] for row in read(referee, game, "history/")["results"]] == [
        "sealed_hand_replaced",
        "sealed_hand_removed",
    ]
    stored = b"".join(unpack(edit.data) for edit in GameEdit.objects.all())
    assert (stored.count(b'"is_sealed":true'), b"wall" in stored, b"dice" in stored) == (3, False, False)


def test_a_penalty_moves_with_its_players_results(referee):
    game = played(referee, [reported(0)])
    penalty = {"player": game["players"][0]["id"], "points": -5, "game": game["id"], **REASON}
    answer(referee.post("/api/v1/clubs/riverside/adjustments/", penalty), 201)
    put(referee, game, "players/", {"players": [*PLAYERS[1:], "Ann"], "first_dealer": 3, "move_results": True})
    assert Adjustment.objects.values_list("seat", "player__name").get() == (3, "Ann")
    assert act(referee, game, "undo/preview")["effect"]["change"] == [0, 0, 0, 0]
    act(referee, game, "undo", **once())
    assert Adjustment.objects.values_list("seat", "player__name").get() == (0, "Ann")


def test_a_move_of_results_is_not_undone_beneath_a_later_result(recorder):
    game = played(recorder, [EXHAUSTED])
    put(recorder, game, "players/", {"players": PLAYERS[::-1], "move_results": True})
    put(recorder, game, "hands/0/", reported(0))
    assert act(recorder, game, "undo", {"edit": 2}, 409)["code"] == "cannot_undo"
