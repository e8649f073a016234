from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import engine
from games.engine.simulation import simulate_game
from games.models import Draft
from tests.live import DISCARD, DRAW, HAND, open_with, play, whole_hand
from tests.records import PLAYERS, act, read, send, won

NOT_HELD = {"type": "discard", "seat": 1, "tile": "1m"}


def actions(club):
    return list(club.changes.filter(kind="game").order_by("number").values_list("action", flat=True))


def moves_of(client, game):
    return read(client, game)["record"]["hands"][-1]["moves"]


@pytest.mark.parametrize(
    ("variant", "evidence", "sealed"),
    [("zongyang", "wall", True), ("zongyang", "observed", False), ("hongzhong", "moves", False)],
)
def test_a_streamed_game_is_the_game_sent_whole(club, recorder, variant, evidence, sealed):
    record = simulate_game(Random(3), hands=2, players=PLAYERS, rules={"variant": variant}, evidence=evidence)
    game = send(recorder, {"players": PLAYERS, "rules": record.rules, "sealed": sealed})
    hands = engine.to_builtins(record.hands)
    for index, hand in enumerate(hands):
        ending = {name: hand[name] for name in ("shown", "horses", "claim") if name in hand}
        act(recorder, game, "hands", {key: hand[key] for key in hand.keys() - ending} | {"moves": []}, 201)
        *moves, last = hand["moves"]
        for after in range(0, len(moves), 5):
            answer = play(recorder, game, after, *moves[after : after + 5], hand=index)
            assert (answer["status"], answer["frame"]["index"]) == ("incomplete", answer["move_count"])
        answer = play(recorder, game, len(moves), last, hand=index, **ending)
        assert answer == play(recorder, game, len(moves), last, hand=index, status=200, **ending)
        assert answer["status"] == "verified"
    finished = act(recorder, game, "finish")
    assert finished["record"]["hands"] == hands
    assert finished["totals"] == answer["totals"] == engine.verify(record).totals
    assert actions(club) == ["opened", *["hand_added", "hand_ended"] * 2, "finished"]


def test_a_move_is_read_back_at_once_and_changes_the_etag(recorder, viewer):
    game = open_with(recorder)
    answer = play(recorder, game, 0, DISCARD | {"tile": "北"})
    assert answer["frame"]["open_discard"] == "N"
    assert moves_of(viewer, game) == [DISCARD]
    assert game["etag"] != answer["etag"] == read(recorder, game)["etag"] != read(viewer, game)["etag"]


def test_a_retry_adds_only_what_is_new(recorder):
    game = open_with(recorder)
    first = play(recorder, game, 0, DISCARD)
    assert play(recorder, game, 0, DISCARD | {"tile": "北"}, status=200) == first
    assert play(recorder, game, 0, DISCARD, DRAW)["move_count"] == 2
    assert play(recorder, game, 0, DISCARD, status=200)["move_count"] == 2
    assert moves_of(recorder, game) == [DISCARD, DRAW]


@pytest.mark.parametrize(("after", "code"), [(2, "move_gap"), (0, "move_differs")])
def test_a_gap_or_another_move_conflicts(recorder, after, code):
    game = open_with(recorder, HAND | {"moves": [DISCARD]})
    problem = play(recorder, game, after, DRAW, status=409)
    assert (problem["code"], problem["move_count"]) == (code, 1)
    assert moves_of(recorder, game) == [DISCARD]


def test_only_the_last_logged_hand_of_an_open_game_takes_moves(recorder):
    game = open_with(recorder)
    assert play(recorder, game, 0, DISCARD, hand=1, status=409)["code"] == "not_the_last_hand"
    act(recorder, game, "hands", won(), 201)
    assert play(recorder, game, 0, DISCARD, status=409)["hand_count"] == 2
    assert play(recorder, game, 0, DISCARD, hand=1, status=409)["code"] == "no_move_log"
    act(recorder, game, "finish")
    assert play(recorder, game, 0, DISCARD, hand=1, status=409)["code"] == "game_finished"


def test_an_illegal_move_is_refused_unless_it_is_to_be_recorded(club, recorder):
    game = open_with(recorder, HAND | {"moves": [DISCARD]})
    problem = play(recorder, game, 1, DRAW, NOT_HELD, status=422)
    assert (problem["fault"]["code"], problem["fault"]["move"]) == ("tile_not_held", 2)
    assert (problem["code"], problem["errors"][0]["pointer"]) == ("illegal_move", "/moves/1")
    assert moves_of(recorder, game) == [DISCARD]

    answer = play(recorder, game, 1, DRAW, NOT_HELD, record_anyway=True)
    assert (answer["status"], answer["error"], answer["frame"]["index"]) == ("illegal", problem["fault"], 2)
    assert play(recorder, game, 3, DRAW | {"seat": 2})["move_count"] == 4
    assert read(recorder, game)["status"] == "illegal"
    assert actions(club) == ["opened", "hand_added", "hand_faulted"]


def test_an_unreadable_move_is_named_by_its_place_in_the_request(recorder):
    game = open_with(recorder, HAND | {"moves": [DISCARD]})
    assert play(recorder, game, 1, DRAW | {"tile": "0z"}, status=400)["errors"][0]["pointer"] == "/moves/0/tile"


def test_a_claim_may_follow_the_win(recorder):
    hand = whole_hand()
    game = open_with(recorder, hand)
    assert play(recorder, game, len(hand["moves"]), claim={"points": 999})["status"] == "score_mismatch"
    assert read(recorder, game)["status"] == "score_mismatch"


def test_a_record_cannot_grow_past_its_limit(recorder, settings):
    game = open_with(recorder)
    settings.MAX_RECORD_BYTES = len(Draft.objects.get().canonical) + 20
    assert play(recorder, game, 0, DISCARD, status=413)["code"] == "too_large"


def test_a_draft_of_release_1_0_takes_moves(recorder):
    game = open_with(recorder, HAND | {"moves": [DISCARD]})
    Draft.objects.update(live_data=None)
    play(recorder, game, 1, DRAW)
    assert moves_of(recorder, game) == [DISCARD, DRAW]


def test_a_move_touches_no_other_hand(recorder):
    game = open_with(recorder, sealed=True)
    with CaptureQueriesContext(connection) as queries:
        play(recorder, game, 0, DISCARD)
    of_draft = [query["sql"] for query in queries if "games_draft" in query["sql"]]
    assert of_draft
    assert [sql for sql in of_draft if '"data"' in sql or '"verdict_data"' in sql] == []


@pytest.mark.parametrize("sealed", [False, True])
def test_a_case_file_has_the_latest_move(recorder, viewer, sealed):
    game = open_with(recorder, sealed=sealed)
    play(recorder, game, 0, DISCARD)
    assert b'"type":"discard"' in viewer.get(f"/api/v1/games/{game['id']}/case-file/").content
