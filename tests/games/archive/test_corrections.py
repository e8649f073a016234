import copy

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import engine
from games.common.diffs import diff
from games.models import Player, Revision
from tests.records import act, answer, correct, logged, read, record, reported, send, won


@pytest.fixture
def game(recorder):
    return send(recorder, record())


def test_a_correction_is_a_new_revision_that_names_the_one_before(referee, viewer, game):
    corrected = correct(referee, game, record(won(2)), base_revision=1)
    assert (corrected["revision"], corrected["verdict"]["hands"][0]["winner"]) == (2, 2)
    assert corrected["totals"] == corrected["verdict"]["totals"] != game["totals"]

    first, second = (read(viewer, game, f"revisions/{number}/") for number in (1, 2))
    assert (first["record"], first["verdict"], first["diff"]) == (game["record"], game["verdict"], None)
    assert (second["previous_digest"], second["digest"]) == (game["digest"], corrected["digest"])
    assert (first["author"], second["author"], second["reason"]) == ("recorder", "referee", "A slip of the pen.")
    assert second["diff"] == [{"op": "replace", "path": "/hands/0/showdown/seat", "value": 2, "old": 0}]
    assert [each["number"] for each in read(viewer, game, "revisions/")["results"]] == [1, 2]
    for missing in (0, 3, 10**30):
        read(viewer, game, f"revisions/{missing}/", 404)


def test_a_correction_can_be_corrected_back(referee, game):
    correct(referee, game, record(won(2)))
    assert correct(referee, game, record())["digest"] == game["digest"]


def test_a_correction_can_change_the_date_and_the_players(referee, game):
    corrected = correct(referee, game, record(players=["Bo", "Ann", "Cai", "Eve"], played_at="2025-01-01"))
    assert corrected["players"] == [game["players"][seat] for seat in (1, 0, 2)] + corrected["new_players"]
    for player, count in ((game["players"][3], 0), (corrected["players"][3], 1)):
        found = referee.get("/api/v1/clubs/riverside/games/", {"player": player["id"], "date_to": "2025-01-01"})
        assert len(answer(found, 200)["results"]) == count


def test_a_seat_can_be_given_to_a_namesake(referee, game):
    other = answer(referee.post("/api/v1/clubs/riverside/players/", {"name": "Ann"}), 201)["id"]
    corrected = correct(referee, game, record(), player_ids=[other, None, None, None])
    assert (corrected["players"][0]["id"], corrected["digest"]) == (other, game["digest"])
    assert read(referee, game, "revisions/1/")["players"] == game["players"]


def test_refused_corrections_leave_nothing(referee, game):
    other = send(referee, record(external_id="x", players=["Ann", "Bo", "Cai", "Eve"]))
    correct(referee, game, record(won(1)))
    change = record(won(2), players=["Ann", "Bo", "Cai", "New"])

    assert correct(referee, game, change, 409, base_revision=1)["code"] == "outdated_revision"
    act(referee, game, "revisions", {"record": change, "reason": "x"}, 412, **{"If-Match": game["etag"]})
    assert correct(referee, game, change, 400, reason=" ")["errors"][0]["pointer"] == "/reason"
    assert correct(referee, game, record(won(9)), 400)["errors"][0]["pointer"] == "/record/hands/0/showdown/seat"
    assert correct(referee, game, record(won(1)), 409)["code"] == "nothing_changed"
    assert correct(referee, game, other["record"], 409)["code"] == "duplicate_game"
    assert correct(referee, game, change | {"external_id": "x"}, 409)["game"] == other["id"]
    assert (Revision.objects.count(), Player.objects.count()) == (3, 5)


def test_voiding_and_restoring_keep_their_reasons(referee, game):
    act(referee, game, "void", {"reason": ""}, 400)
    act(referee, game, "restore", {"reason": "Too early."}, 409)
    assert act(referee, game, "void", {"reason": "Practice."})["state"] == "void"
    act(referee, game, "void", {"reason": "Again."}, 409)
    assert correct(referee, game, record(won(1)), 409)["code"] == "game_void"
    restored = act(referee, game, "restore", {"reason": "It counted."})

    assert (restored["state"], restored["digest"]) == ("finished", game["digest"])
    assert [(each["kind"], each["reason"], each["author"]) for each in read(referee, game, "history/")["results"]] == [
        ("voided", "Practice.", "referee"),
        ("restored", "It counted.", "referee"),
    ]
    assert referee.delete(f"/api/v1/games/{game['id']}/").status_code == 405


def test_a_forgotten_move_is_one_operation():
    whole = logged()
    short = copy.deepcopy(whole)
    move = short["hands"][0]["moves"].pop(5)
    assert diff(engine.read_record(short), engine.read_record(whole)) == [
        {"op": "add", "path": "/hands/0/moves/5", "value": move}
    ]


keys = st.sampled_from(["a", "b/c", "~"])
values = st.recursive(
    st.sampled_from([None, True, 1, 0, "x"]),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(keys, inner),
    max_leaves=10,
)


@given(values, values)
def test_a_diff_is_a_patch_from_one_record_to_the_other(one, other):
    before, after = (engine.read_record(record(metadata={"value": value})) for value in (one, other))
    patched = jsonpatch.apply_patch(engine.to_builtins(before), diff(before, after))
    assert engine.digest(engine.read_record(patched)) == engine.digest(after)


def test_a_correction_that_names_no_variant_keeps_the_games(referee):
    game = send(referee, record(reported(0, 2), rules={"variant": "hongzhong", "horses": 6}))
    assert correct(referee, game, record(reported(1, 2)))["record"]["rules"] == game["record"]["rules"]

    dispute = act(referee, game, "disputes", {"hand": 0, "statement": "It was West."}, 201)
    ruling = {"outcome": "corrected", "reason": "So it was.", "record": record(reported(2, 2))}
    assert referee.post(f"/api/v1/disputes/{dispute['id']}/ruling/", ruling).status_code == 200
    assert (read(referee, game)["revision"], read(referee, game)["variant"]) == (3, "hongzhong")

    assert correct(referee, game, record(reported(2, 2), rules={"variant": "zongyang"}))["variant"] == "zongyang"
