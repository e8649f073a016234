import pytest

from tests.examples import example
from tests.records import correct, read, record, send


@pytest.fixture
def game(recorder):
    return send(recorder, example("mis-scored-game"))


def test_one_frame_is_the_same_as_in_the_list(viewer, game):
    replay = read(viewer, game, "hands/1/frames/?seat=2")
    assert read(viewer, game, "hands/1/frames/9/?seat=2") == replay["frames"][9]
    assert [seat["tiles"] is None for seat in replay["frames"][9]["seats"]] == [True, True, False, True]
    assert (replay["claim"]["points"], replay["verdict"]["points"], replay["verdict"]["streak"]) == (3, 6, 1)


def test_hints_review_and_explanation(viewer, game):
    last = len(game["record"]["hands"][1]["moves"])
    assert read(viewer, game, f"hands/1/frames/{last - 2}/hints/")["any_tile"]
    review = read(viewer, game, "hands/1/review/?seat=2")
    assert (review["missed_wins"], [seat["seat"] for seat in review["seats"]]) == ([], [2])
    whole = read(viewer, game, "review/?seat=2")
    assert (whole["hands"][1], whole["seats"][0]["discards"] > len(review["seats"][0]["turns"])) == (review, True)
    assert read(viewer, game, "hands/1/explain/")["explanations"][0]["slips"][0]["item"] == "any_tile_wait"


def test_an_earlier_revision_can_be_replayed(referee, game):
    correct(referee, game, record(players=game["record"]["players"]))
    assert read(referee, game, "hands/0/frames/")["frames"] == []
    assert read(referee, game, "hands/0/frames/?revision=1")["frames"][0]["tiles_left"] == 82


def test_a_move_s_metadata_stays_out_of_frames(recorder):
    data = example("clean-game")
    data["hands"][0]["moves"][0]["metadata"] = {"note": "private"}
    assert "private" not in str(read(recorder, send(recorder, data), "hands/0/frames/"))


@pytest.mark.parametrize(
    ("path", "status"),
    [("2/frames/", 404), ("0/frames/999/", 404), ("0/frames/?revision=2", 404), ("0/frames/?seat=4", 400)],
)
def test_what_is_not_there(viewer, game, path, status):
    read(viewer, game, f"hands/{path}", status)
