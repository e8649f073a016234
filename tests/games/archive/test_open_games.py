import pytest

from games.archive.settings import update_club
from games.models import Draft
from tests.records import EXHAUSTED, PLAYERS, act, answer, correct, read, record, reported, send, won


@pytest.fixture
def game(recorder):
    return send(recorder, {"players": PLAYERS})


def add(client, game, hand, status=201):
    return act(client, game, "hands", hand, status, **{"If-Match": game["etag"]})


def take_back(client, game, index, status=200, **headers):
    return answer(client.delete(f"/api/v1/games/{game['id']}/hands/{index}/", headers=headers), status)


def test_hand_by_hand_gives_the_game_that_a_whole_record_would(recorder, referee, outsider):
    hands = [won(0), EXHAUSTED, reported(2)]
    game = send(recorder, {"players": PLAYERS, "played_at": record()["played_at"]})
    assert (game["state"], game["revision"], game["digest"], game["totals"]) == ("open", None, None, [0, 0, 0, 0])

    game = add(recorder, game, hands[0])
    assert (game["verdict"]["next_dealer"], game["verdict"]["next_streak"]) == (0, 1)
    assert game["totals"] == game["verdict"]["hands"][0]["deltas"]
    for hand in hands[1:]:
        game = add(recorder, game, hand)
    game = act(referee, game, "finish")

    whole = send(outsider, record(*hands), club="hilltop")
    assert (game["state"], game["revision"]) == ("finished", 1)
    assert (game["digest"], game["verdict"]) == (whole["digest"], whole["verdict"])
    assert send(recorder, record(*hands), 200)["id"] == game["id"]
    assert not Draft.objects.exists()


def test_the_rules_are_fixed_when_it_opens(club, actor, recorder, game):
    update_club(club, actor, house_rules={"zongyang": {"base_points": 5}})
    game = act(recorder, add(recorder, game, won()), "finish")
    assert (game["record"]["rules"]["base_points"], game["ranked"]) == (0, True)


def test_the_same_four_can_open_two_games_unless_they_give_an_external_id(recorder, game):
    assert send(recorder, {"players": PLAYERS})["id"] != game["id"]
    named = {"players": PLAYERS, "external_id": "table-1"}
    first = add(recorder, send(recorder, named), won())
    assert send(recorder, named, 200) == first


def test_empty_hands_open_a_game_too(recorder, game):
    for opening in ({"players": PLAYERS, "hands": []}, game["record"], game["record"] | {"player_ids": None}):
        assert send(recorder, opening)["record"] == game["record"]


def test_with_neither_header_a_hand_that_may_be_a_retry_is_refused(recorder, game):
    respelt = {"showdown": won()["showdown"] | {"tiles": "五筒 4s 111p 987654321万"}}
    act(recorder, game, "hands", won(), 201)
    game = act(recorder, game, "hands", EXHAUSTED, 201)
    for again in (won(), respelt, EXHAUSTED):
        refusal = act(recorder, game, "hands", again, 428)
        assert (refusal["code"], refusal["etag"]) == ("precondition_required", game["etag"])
    assert add(recorder, game, EXHAUSTED)["hand_count"] == 3


def test_hands_sent_to_finish_are_not_dropped_in_silence(recorder, game):
    game = add(recorder, game, won())
    assert act(recorder, game, "finish", {"hands": [won(1)]}, 400)["code"] == "unexpected_body"
    assert read(recorder, game)["state"] == "open"
    assert act(recorder, game, "finish", {})["state"] == "finished"


def test_a_retry_never_adds_a_hand_twice(recorder, game):
    after = add(recorder, game, won())
    assert add(recorder, game, won(), 412)["etag"] == after["etag"]

    both = {"If-Match": after["etag"], "Idempotency-Key": "second"}
    assert act(recorder, game, "hands", won(), 201, **both) == act(recorder, game, "hands", won(), 201, **both)
    assert read(recorder, game)["hand_count"] == 2


@pytest.mark.parametrize(
    ("form", "status"),
    [
        ('W/"{}"', 201),
        ("{}", 201),
        ('"7", "{}-gzip"', 201),
        ("*", 201),
        ('"1"', 412),
        ('"1{}"', 412),
        ("9" * 5000, 412),
    ],
)
def test_forms_of_if_match(recorder, game, form, status):
    act(recorder, game, "hands", won(), status, **{"If-Match": form.format(game["etag"].strip('"'))})


def test_only_the_last_hand_is_taken_back_and_only_once(recorder, game):
    one = add(recorder, game, won())
    two = add(recorder, one, won(1))

    assert take_back(recorder, game, 0, 409)["code"] == "not_the_last_hand"
    take_back(recorder, game, 1, 412, **{"If-Match": one["etag"]})
    back = take_back(recorder, game, 1, **{"If-Match": two["etag"]})
    take_back(recorder, game, 1, 409)

    assert back | {"etag": ""} == one | {"etag": ""}
    add(recorder, one, won(2), 412)


def test_a_preview_stores_nothing(recorder, game):
    verdict = act(recorder, game, "hands/preview", won())
    assert read(recorder, game)["etag"] == game["etag"]
    assert add(recorder, game, won())["verdict"] == verdict


def test_an_unreadable_hand_and_one_too_many_are_refused(recorder, game, settings):
    assert add(recorder, game, won(seat=9), 400)["errors"][0]["pointer"] == "/showdown/seat"
    settings.MAX_HANDS = 1
    assert add(recorder, add(recorder, game, won()), won(), 409)["code"] == "too_many_hands"


def test_an_open_game_cannot_outgrow_a_record(recorder, game, settings):
    settings.MAX_RECORD_BYTES = 2000
    long = won(metadata={"note": "x" * 1000})
    assert add(recorder, add(recorder, game, long), long, 413)["code"] == "too_large"


def test_what_each_state_refuses(referee, game):
    assert act(referee, game, "finish", status=409)["code"] == "no_hands"
    assert correct(referee, game, record(), 409)["code"] == "game_open"
    game = act(referee, add(referee, game, won()), "void", {"reason": "Abandoned."})
    assert add(referee, game, won(), 409)["code"] == "game_void"

    assert act(referee, game, "restore", {"reason": "They came back."})["state"] == "open"
    game = act(referee, game, "finish")
    assert act(referee, game, "finish") == game
    assert add(referee, game, won(), 409)["code"] == take_back(referee, game, 0, 409)["code"] == "game_finished"
