import json

import pytest

from tests.examples import example

pytestmark = pytest.mark.django_db
HAND = {"indicator": "3s", "tiles": "12346789m 4s 234p EE", "winning_tile": "1m"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_verify_reads_a_body_as_people_save_it_and_answers_in_their_language(anonymous, encoding):
    body = json.dumps(example("illegal-game") | {"title": "周末牌局"}, ensure_ascii=False, indent=2).encode(encoding)
    answer = anonymous.post(
        "/api/v1/verify", body, content_type="application/json", headers={"Accept-Language": "zh-CN"}
    )
    assert answer.json()["hands"][0]["error"] == {
        "code": "tile_not_held",
        "move": 12,
        "rule": "P1",
        "message": "南家打出五万，但手里没有这张牌。",
    }


def test_what_cannot_be_read_is_a_problem_with_pointers(anonymous):
    answer = anonymous.post("/api/v1/score/", HAND | {"tiles": "5z", "chian": 1})
    assert (answer.status_code, answer["Content-Type"]) == (400, "application/problem+json")
    assert [error["pointer"] for error in answer.json()["errors"]] == ["/chian", "/tiles"]


def test_score_hints_and_rules(anonymous):
    assert anonymous.post("/api/v1/score/", HAND).json()["points"] == 14
    waits = anonymous.post("/api/v1/hints/", {"indicator": "3s", "tiles": "23567m 234678p EE"}).json()["waits"]
    assert [wait["tile"] for wait in waits] == ["1m", "4m", "4s"]
    assert [variant["id"] for variant in anonymous.get("/api/v1/rules/").json()["variants"]] == [
        "zongyang",
        "hongzhong",
    ]


def test_explain_takes_a_hand_or_a_record(anonymous):
    for_hand = anonymous.post("/api/v1/explain/", HAND | {"claim": {"points": 6}}).json()
    for_record = anonymous.post("/api/v1/explain/", example("mis-scored-game")).json()
    assert for_hand["explanations"][0]["kind"] == for_record["hands"][1]["explanations"][0]["kind"] == "item_omitted"


def test_a_position_is_the_last_frame_or_has_the_fault(anonymous):
    hand = {"indicator": "3s", "deal": ["?" * 14, *["?" * 13] * 3]}

    def after_discard_by(seat):
        moves = [{"type": "discard", "seat": seat, "tile": "N"}]
        return anonymous.post("/api/v1/position/", {"hand": hand | {"moves": moves}}).json()

    legal, illegal = after_discard_by(0), after_discard_by(2)
    assert (legal["to_act"], legal["legal_moves"][0], legal["error"]) == (1, {"type": "draw", "seat": 1}, None)
    assert (illegal["to_act"], illegal["error"]["code"]) == (0, "out_of_turn")
    unreadable = anonymous.post("/api/v1/position/", {"hand": hand | {"indicator": "?"}})
    assert (unreadable.status_code, unreadable.json()["errors"][0]["pointer"]) == (400, "/hand/indicator")
